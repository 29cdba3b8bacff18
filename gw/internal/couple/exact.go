package couple

import (
	"math"

	"github.com/gromov/gromov/kernels"
)

// harden finds a stationary plan for ε = 0. From a cold start it anneals first, which picks a far
// better basin than the product plan's first vertex does.
func (s *Solver) harden(from start) error {
	p := &s.problem
	if from.fromPlan() || p.spread < singleColdest {
		if !s.planExists {
			s.productPlan()
		}
		if err := s.evaluate(); err != nil {
			return err
		}
		return s.conditionalGradient(false)
	}
	if err := s.steer(from, false); err != nil {
		return err
	}
	// On large problems, slower and deeper cooling saves the simplex more than it costs.
	coolest, ratio := 0.1, 0.74
	if p.b.Len() >= 64 {
		coolest, ratio = 0.05, 0.82
	}
	if err := s.single.anneal(from.heat*p.spread, coolest*p.spread, ratio); err != nil {
		return err
	}
	s.single.sinkhorn.Potential(s.potential)
	assign(s.team, &s.double.gain, s.single.currentGain())
	if err := s.team.Err(); err != nil {
		return err
	}
	return s.conditionalGradient(true)
}

// conditionalGradient moves the plan towards the vertex that its gain favours, by the best amount:
// φ is quadratic along the way. If jump is set, the gain is only a hint and the first move is whole.
func (s *Solver) conditionalGradient(jump bool) error {
	t, p, v := s.team, &s.problem, &s.vertex
	plan, gain := s.plan(), s.double.gain
	s.simplex.Reset(t, p.a.Weights, p.b.Weights, gain, s.potential)
	s.resetVertex()
	for ; ; jump = false {
		if err := s.simplex.Solve(gain); err != nil {
			return err
		}
		copy(s.potential, s.simplex.Potential())
		v.arcs, v.before = s.simplex.Plan(v.before[:0]), v.arcs
		if s.moveVertex(); t.Err() != nil {
			return t.Err()
		}

		length, rise := 1.0, math.Inf(1)
		if !jump {
			slope := dotArcs(v.arcs, gain) - kernels.Dot(t, plan.Data, gain.Data)
			curvature := dotArcs(v.arcs, v.gain) - kernels.Dot(t, plan.Data, v.gain.Data) - slope
			if curvature < 0 {
				length = min(max(slope, 0)/-curvature, 1)
			}
			rise = length * (slope + length*curvature/2)
		}
		if rise > 0 {
			if length == 1 {
				kernels.Copy(t, plan.Data, nil)
				kernels.Copy(t, gain.Data, v.gain.Data)
			} else {
				kernels.Affine(t, plan, 1-length, plan, 0)
				kernels.Axpby(t, gain.Data, 1-length, gain.Data, length, v.gain.Data)
			}
			addArcs(plan, length, v.arcs)
			s.planInSingle, s.planExists = false, true
			s.readValue()
		}
		// The decrease is set against the part of the discrepancy that plans can change, at most.
		changeable := min(math.Abs(p.base/p.unit-s.phi), 2*p.size)
		if p.unit == 0 {
			changeable = p.size - 2*s.phi
		}
		residual := min(max(rise, 0)/max(changeable, 1e-8*p.size), 1)
		if err := s.count(residual); residual <= s.settings.Tolerance {
			return nil
		} else if err != nil {
			return err
		}
	}
}
