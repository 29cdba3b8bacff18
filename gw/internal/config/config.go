// Package config holds a caller's options once they are valid, and checks that the spaces of one
// call fit them and each other.
package config

import (
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/kernels"
)

// Config is a caller's validated options.
type Config struct {
	problem.Objective
	Search  search.Options
	Backend kernels.Backend
	Workers int
	Limit   check.Limit
	Budget  check.Budget
	Seats   int // the most pairs that the budget lets a batch solve at once; 0 for any number
}

// HasBounds reports whether the lower bounds of package bound hold.
func (c *Config) HasBounds() bool { return c.Loss.IsSquare && !c.IsRelaxed() }

// Extent returns that of an input whose shape has been checked.
func (c *Config) Extent(in geometry.Input) geometry.Extent {
	e := in.Extent(c.Loss, c.UsesFeatures())
	if c.IsRelaxed() && !c.Loss.IsSquare {
		e.Own = e.Dense
	}
	return e
}

// Geometry returns how to prepare a space for a role, against spaces of up to partner points. Without a
// numberer, its points keep their order.
func (c *Config) Geometry(role loss.Role, partner int, by *geometry.Numberer) geometry.Config {
	return geometry.Config{Loss: c.Loss, Role: role, Features: c.UsesFeatures(), Relaxed: c.Marginals[role].IsRelaxed(), Limit: c.Limit, Partner: partner, Numberer: by}
}

// A Survey checks the shapes of the spaces of one call, before anything is allocated.
// The zero Survey has seen none.
type Survey struct {
	Largest  int             // the most points of any space
	Features int             // of each point of the first space
	Extent   geometry.Extent // of any space
	first    fault.Place
}

// Add checks another space.
func (v *Survey) Add(c *Config, place fault.Place, in geometry.Input) error {
	if err := in.CheckShape(place, c.Limit); err != nil {
		return err
	}
	features := len(in.Features) / in.N
	if v.Largest == 0 {
		v.first, v.Features = place, features
	}
	v.Largest, v.Extent = max(v.Largest, in.N), v.Extent.Union(c.Extent(in))
	switch {
	case !c.UsesFeatures():
	case features == 0:
		return fault.Invalid("%v has no %v, but %v is %g", place, fault.Name("Features"), fault.Name("FeatureWeight"), c.FeatureWeight)
	case features != v.Features:
		return fault.Invalid("%v has %d features a point, but %v has %d", place, features, v.first, v.Features)
	}
	return nil
}

// CheckPlan refuses a plan between n points and the largest space that is above the limit.
func (v *Survey) CheckPlan(c *Config, n int) error { return c.Limit.Check("a plan", n, v.Largest) }
