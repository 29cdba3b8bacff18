package gw

import (
	"context"

	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/space"
)

// A Space is N weighted points known by their pairwise relations. Set either C or Points.
// All matrices are row-major.
type Space struct {
	N int
	// C holds N×N relations. They need not be symmetric, metric or positive.
	C []float64
	// Points holds N×d coordinates, and stands for their squared Euclidean distances. Under the
	// square loss that matrix is never formed, unless it is no larger than the coordinates.
	Points []float64
	// Weights are not negative, and are scaled to sum to 1; nil weighs the points equally.
	// Points of weight 0 are ignored.
	Weights []float64
	// Features holds N×d values, for fused GW. They count only if Options.FeatureWeight > 0.
	Features []float64
}

// A survey checks the shapes of the spaces of one call, before anything is allocated.
type survey struct {
	config  *crowd.Config
	first   space.Name
	columns int // of the first space's features
	largest int
}

func (v *survey) add(name space.Name, s Space) error {
	in := space.Input(s)
	if err := in.CheckShape(name, v.config.MaxEntries); err != nil {
		return err
	}
	columns := len(s.Features) / s.N
	if v.largest == 0 {
		v.first, v.columns = name, columns
	}
	v.largest = max(v.largest, s.N)
	switch {
	case !v.config.UsesFeatures():
	case columns == 0:
		return fault.Invalid("%v has no Features, but FeatureWeight is %g", name, v.config.FeatureWeight)
	case columns != v.columns:
		return fault.Invalid("%v has %d features a point, but %v has %d", name, columns, v.first, v.columns)
	}
	return nil
}

func (v *survey) addAll(label string, spaces []Space) ([]space.Input, error) {
	inputs := make([]space.Input, len(spaces))
	for i, s := range spaces {
		if err := v.add(space.Name{Label: label, Index: i}, s); err != nil {
			return nil, err
		}
		inputs[i] = space.Input(s)
	}
	return inputs, nil
}

// checkPlan refuses a plan between n points and the largest space that is above the limit.
func (v *survey) checkPlan(n int) error {
	return space.CheckSize("a plan", max(n, 1), v.largest, v.config.MaxEntries)
}

func checkContext(ctx context.Context) error {
	if ctx == nil {
		return fault.Invalid("the context is nil; pass context.Background()")
	}
	return nil
}
