package couple

import (
	"math"

	"github.com/gromov/gromov/kernels"
)

// harden finds a stationary plan for ε = 0. From a cold start it anneals first, which picks a far
// better basin than the product plan's first vertex does.
func (s *Solver) harden(from start) error {
	if from.fromPlan() {
		if err := s.evaluate(); err != nil {
			return err
		}
		if from.refine == 0 {
			return s.conditionalGradient(false)
		}
		d, p := &s.double, &s.problem
		d.load(true)
		d.useLinear()
		d.startAtPlan()
		d.sinkhorn.Reset(s.team, p.a.Weights, p.b.Weights)
		d.sinkhorn.SetPotential(s.potential, 1/from.refine)
		d.damping = 1
		return d.harden(8*from.refine, from.refine/4)
	}
	if err := s.steer(from, false); err != nil {
		return err
	}
	return s.single.harden(from.heat*s.problem.spread, s.problem.spread)
}

// harden anneals from a temperature to well below the spread, and hands over to the simplex.
func (d *descent[F]) harden(temperature, spread float64) error {
	s := d.solver
	// On large problems, slower and deeper cooling saves the simplex more than it costs.
	coolest, ratio := 0.1, 0.74
	if d.plan.Cols >= 64 {
		coolest, ratio = 0.05, 0.82
	}
	if err := d.anneal(temperature, coolest*spread, ratio); err != nil {
		return err
	}
	d.sinkhorn.Potential(s.potential)
	assign(s.team, &s.double.gain, d.currentGain())
	if err := s.team.Err(); err != nil {
		return err
	}
	return s.conditionalGradient(true)
}

// massQuantum is what the simplex's rounding of light masses can add to φ.
const massQuantum = 0x1p-58

// conditionalGradient moves the plan towards the vertex that its gain favours, by the best amount:
// φ is quadratic along the way. If jump is set, the gain is only a hint and the first move is whole.
func (s *Solver) conditionalGradient(jump bool) error {
	t, p, v := s.team, &s.problem, &s.vertex
	plan, gain := s.plan(), s.double.gain
	s.simplex.Reset(t, p.a.Weights, p.b.Weights, gain, s.potential)
	if err := t.Err(); err != nil {
		return err
	}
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
		residual := min(max(rise-massQuantum-0x1p-49*p.size, 0)/max(p.changeable(s.phi), 1e-8*p.size), 1)
		if err := s.count(residual); residual <= s.settings.Tolerance {
			return nil
		} else if err != nil {
			return err
		}
	}
}
