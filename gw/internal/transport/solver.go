package transport

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/vertex"
	"github.com/gromov/gromov/kernels"
)

// A Solver holds the memory for problems whose gain is only their linear term.
type Solver struct {
	sinkhorn sinkhorn.Solver[float64]
	oracle   vertex.Oracle
	arcs     []simplex.Arc
	sweeps   sweepCounter
}

// Solve makes an adopted iterate the optimal plan, and returns the temperature at which it is so.
// After an interruption the iterate is blank or feasible.
func (s *Solver) Solve(w *mem.Workspace, p *Problem, it *Iterate, m *stop.Monitor) (temperature float64, err error) {
	if err := w.Err(); err != nil {
		return 0, err
	}
	if p.IsTrivial() {
		it.Forget()
		p.MakeFeasible(w, it)
		m.Residual = 0
		return p.Temperature, nil
	}
	var unfinished error
	if p.Temperature < coldest*p.Size {
		err = s.unregularised(w, p, p.Linear, it)
	}
	// Whether so small an ε can be resolved depends on the costs that the plan really pays.
	if err == nil && p.Temperature > coldest*min(p.Size, math.Abs(it.Value)) {
		temperature = p.Temperature
		s.sinkhorn.Reset(w, &p.Sides)
		s.sweeps = sweepCounter{w, p, &s.sinkhorn, m}
		s.sinkhorn.Watch(&s.sweeps)
		var violation float64
		violation, err = s.entropic(w, p, p.Linear, it, m.Tolerance)
		unfinished = s.sweeps.conclude(violation)
	}
	if err != nil {
		return 0, err
	}
	it.Status, it.Value = Evaluated, kernels.Dot(&w.Team, p.Linear.Data, it.Plan.Data)
	if temperature == 0 {
		_ = m.Count(p.Discrepancy(it.Value), 0) // the limit cannot forbid the only iteration
	}
	return temperature, unfinished
}

// Purge moves a feasible iterate off the forbidden pairs, where rounding has put some of its mass. Unless
// that is next to none, it takes one exact step under the iterate's gain. The value is then an estimate.
func (s *Solver) Purge(w *mem.Workspace, p *Problem, gain mem.Matrix, it *Iterate) (err error) {
	switch {
	case p.ForbiddenMass(it.Plan) <= negligibleMass:
		p.dropForbidden(it.Plan)
	case p.Temperature == 0:
		err = s.unregularised(w, p, gain, it)
	default:
		s.sinkhorn.Reset(w, &p.Sides)
		s.sinkhorn.SetPotential(it.Potential, 1/p.Temperature)
		_, err = s.entropic(w, p, gain, it, 0)
	}
	it.Status = Feasible
	return err
}

func (s *Solver) entropic(w *mem.Workspace, p *Problem, gain mem.Matrix, it *Iterate, tolerance float64) (violation float64, err error) {
	if p.Width > 0 { // rounding would spread the violation over pairs that cost dearly
		tolerance = 0
	}
	violation = s.sinkhorn.Solve(gain, 1/p.Temperature, Roundable(tolerance/4, p.Size/p.Temperature))
	if err := w.Err(); err != nil {
		return 0, err
	}
	s.sinkhorn.Plan(it.Plan)
	s.sinkhorn.Potential(it.Potential)
	Round(w, it.Plan, &p.Sides)
	p.dropForbidden(it.Plan)
	return violation, nil
}

func (s *Solver) unregularised(w *mem.Workspace, p *Problem, gain mem.Matrix, it *Iterate) error {
	s.sinkhorn.Reset(w, &p.Sides)
	s.warm(w, p, gain)
	if err := w.Err(); err != nil {
		return err
	}
	s.sinkhorn.Potential(it.Potential)
	s.oracle.Reset(w, &p.Sides, gain, it.Potential)
	if err := s.oracle.Solve(gain); err != nil {
		return err
	}
	copy(it.Potential, s.oracle.Potential())
	s.arcs = s.oracle.Plan(s.arcs[:0])
	it.SetArcs(&w.Team, s.arcs)
	p.dropForbidden(it.Plan)
	it.Value = simplex.Dot(s.arcs, gain)
	return nil
}

// warm finds potentials for the simplex to start from. In a thin problem, each row that they misplace costs
// a pass over all rows, so they must be right to within a few rows.
func (s *Solver) warm(w *mem.Workspace, p *Problem, gain mem.Matrix) {
	n, m := float64(p.Rows.Len()), float64(p.Cols.Len())
	if n > thinRatio*m*m {
		for heat := 1.0; heat > thinWarming*m/n && w.Err() == nil; heat /= warmingRatio {
			s.sinkhorn.Solve(gain, 1/(heat*p.Spread), heat/thinWarming/m)
		}
		return
	}
	for heat := 1.0; heat > coolestWarming && m > leastWarmed; heat /= warmingRatio {
		s.sinkhorn.Approach(gain, 1/(heat*p.Spread), warmingViolation, warmingSweeps)
	}
}

// CheckViolation returns an ErrNotConverged if a float64 Sinkhorn solve fell short of a tolerance.
func CheckViolation(violation, tolerance float64) error {
	if violation <= max(tolerance, sinkhorn.Resolution[float64]()) {
		return nil
	}
	return fault.NotConverged("the Sinkhorn solve stopped with its marginals off by %.3g; raise %v or %v",
		violation, fault.Name("Epsilon"), fault.Name("Tolerance"))
}
