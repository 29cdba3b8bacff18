package geometry

import (
	"cmp"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
)

// Config says how to prepare a space.
type Config struct {
	Loss     *loss.Loss
	Role     loss.Role
	Features bool
	Relaxed  bool // the plan's sums on this side may differ from the weights
	Limit    check.Limit
	// Partner bounds the size of the spaces that this one will meet.
	Partner int
	// Numberer, unless it is nil, puts the points in canonical order. Marks, unless nil, has a number on
	// a scale of about 1 for each of the caller's points: what else the problem knows of it.
	Numberer *Numberer
	Marks    []float64
}

// Prepare fills s from an input whose shape has been checked. If the workspace is interrupted, s is
// good only for its Measure and the value of the product plan.
func (s *Space) Prepare(w *mem.Workspace, place fault.Place, in Input, config Config) error {
	s.Place, s.sketched, s.hasMatrix = place, 0, false
	s.Own.Matrix.Resize(0, 0)
	return preparer{Space: s, w: w, config: config}.prepare(in)
}

// A preparer is one call of Prepare.
type preparer struct {
	*Space
	w      *mem.Workspace
	config Config
	source source // of C
}

func (s preparer) prepare(in Input) error {
	if err := s.Set(s.Place.In("Weights"), in.Weights, in.N); err != nil {
		return err
	}
	if err := s.setFeatures(in.Features); err != nil {
		return err
	}
	s.RawMeans = s.RawMeans[:0]
	defer s.w.Release(s.w.Mark())
	if len(in.C) == 0 && !in.IsFactored() {
		if err := s.writeOut(&in); err != nil {
			return err
		}
		s.source = writtenOut
	}
	if s.config.Numberer != nil && s.w.Err() == nil {
		if err := cmp.Or(s.renumber(in), s.setFeatures(in.Features)); err != nil {
			return err
		}
	}
	var err error
	if len(in.Points) > 0 {
		err = s.fromPoints(in.Points)
	} else {
		err = s.fromMatrix(in.C)
	}
	if err == nil && s.w.Err() == nil {
		s.describeRows(s.w)
	}
	return err
}

func (s preparer) setFeatures(features []float64) error {
	if !s.config.Features {
		s.Features.clear()
		return nil
	}
	return s.Features.set(s.w, &s.Measure, s.Place.In("Features"), features, Largest)
}
