package average

import (
	"context"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// A Fit is one input's plan against a barycenter, in their transport.Layout, and its values.
type Fit struct {
	transport.Iterate
	Discrepancy, Objective float64
}

// A State is a barycenter with a fit for each input. As a start it may lack any part.
type State struct {
	C, Features []float64
	Fits        []Fit
	Objective   float64
	Rounds      int

	mean blend // that C was made of, if an update made it
}

// total sets the objective from those of the fits.
func (s *State) total(lambda []float64) {
	s.Objective = 0
	for i, weight := range lambda {
		if weight > 0 {
			s.Objective += weight * s.Fits[i].Objective
		}
	}
}

// Discrepancies returns those of the fits.
func (s *State) Discrepancies() (values []float64) {
	for i := range s.Fits {
		values = append(values, s.Fits[i].Discrepancy)
	}
	return values
}

// Plans returns the fits' plans in the caller's numbering.
func (j *Job) Plans(s *State) [][]float64 {
	plans := make([][]float64, len(s.Fits))
	_ = j.Batch.Each(context.Background(), len(plans), func(w *mem.Workspace, _ *batch.Memory, i int) error {
		plans[i] = make([]float64, j.Measure.N*j.Inputs[i].N)
		transport.Arrange(&j.Measure, &j.Inputs[i].Measure).Export(w, plans[i], &s.Fits[i].Iterate)
		return nil
	})
	return plans
}
