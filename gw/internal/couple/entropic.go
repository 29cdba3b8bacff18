package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/kernels"
)

// A level is a precision and a model to descend with.
type level struct{ precise, exact bool }

// beyondSingle is the resolution from which float32 is of no use.
const beyondSingle = 3e-3

// relax finds a fixed point for ε > 0. Each descent is followed by an exact step, which measures the
// residual and corrects an approximate model so that it is right at that plan.
func (s *Solver) relax(from start) error {
	p, tolerance := &s.problem, s.settings.Tolerance
	at := level{exact: !p.a.Approximate && !p.b.Approximate}
	s.double.sinkhorn.Reset(s.team, p.a.Weights, p.b.Weights)
	usable, warm := s.single.resolution() < beyondSingle, from.fromPlan()
	descended := false
	if !warm || s.settings.Rough && usable {
		if err := s.steer(from); err != nil {
			return err
		}
		// Following the paper's iteration from the start needs a plan that is not yet frozen.
		if !warm && p.temperature < Tune[15]*p.spread/4 || from.shake > gentle {
			if err := s.single.anneal(from.heat*p.spread, max(2*p.temperature, p.spread*1e-2), Tune[13]); err != nil {
				return err
			}
		}
		if usable {
			target := Tune[14] * tolerance
			if !at.exact && !s.settings.Rough {
				target = max(target, Tune[23])
			}
			if err := s.single.converge(target, 1); err != nil {
				return err
			}
			descended = true
		}
		s.single.sinkhorn.Potential(s.potential)
	}

	previous, target, stalls := math.Inf(1), Tune[14]*tolerance, 0
	for {
		s.settlePlan()
		if descended && s.settings.Rough {
			return nil
		}
		if err := s.measure(); err != nil || s.residual <= tolerance {
			return err
		}
		if Trace {
			println("check", s.residual)
		}
		next, stalled := at, s.residual > previous/Tune[22]
		next.precise = at.precise || !usable || s.residual < 30*s.single.resolution() && target < s.single.resolution() || stalled && at.exact
		next.exact = at.exact || stalled || s.residual > 0.5 && descended
		if stalled && at == (level{true, true}) {
			if stalls++; stalls > 4 {
				return fault.NotConverged("the descent stalled at a residual of %.3g, above the tolerance %g; raise Tolerance or Epsilon", s.residual, tolerance)
			}
		}
		if at.exact && at == next && descended {
			target = min(target, s.residual) / 4 // the estimate was too hopeful
		}
		previous = s.residual
		var err error
		if next.precise {
			err = resume(s, &s.double, at, next, descended, target)
		} else {
			err = resume(s, &s.single, at, next, descended, target)
		}
		if err != nil {
			return err
		}
		at, descended = next, true
	}
}

// resume descends at the next level from where the last one stopped.
func resume[F kernels.Float](s *Solver, d *descent[F], last, next level, descended bool, target float64) error {
	t, p := s.team, &s.problem
	op, shared := any(&s.exact).(*operator[F])
	if !shared || !next.exact {
		op = &d.model
		a, b := &p.a.Rough, &p.b.Rough
		if next.exact {
			a, b = &p.a.Exact, &p.b.Exact
		}
		op.load(t, a, b, p.weight)
	}
	d.use(op)
	if next.exact {
		d.useLinear()
	} else {
		// The linear term takes up whatever the model gets wrong at this plan.
		assign(t, &d.ownedLinear, s.double.gain)
		if !next.precise {
			kernels.Convert(t, d.plan, s.double.plan)
		}
		x := d.shaped(d.mixer.Next().Image)
		op.core(x, op.reduce(d.plan))
		op.expand(d.ownedLinear, d.ownedLinear, -1, x)
		d.linear = d.ownedLinear
		target = max(target, Tune[17]*s.residual)
	}
	switch {
	case !descended || next.exact != last.exact:
		d.startAt(s.double.plan)
	case next.precise != last.precise:
		kernels.Convert(t, d.x, s.single.x)
		d.damping = s.single.damping
	}
	if !next.precise {
		d.sinkhorn.Reset(t, p.a.Weights, p.b.Weights)
	}
	d.sinkhorn.SetPotential(s.potential, 1/p.temperature)
	err := d.converge(target, s.residual)
	d.sinkhorn.Potential(s.potential)
	return err
}

// useLinear takes the problem's own linear term.
func (d *descent[F]) useLinear() {
	linear := &d.solver.problem.linear
	if same, ok := any(linear).(*kernels.Matrix[F]); ok {
		d.linear = *same
		return
	}
	assign(d.solver.team, &d.ownedLinear, *linear)
	d.linear = d.ownedLinear
}

// measure evaluates the plan, and finds how far one exact step would move it.
func (s *Solver) measure() error {
	if err := s.evaluate(); err != nil {
		return err
	}
	step, tolerance := &s.double.sinkhorn, s.settings.Tolerance
	step.SetPotential(s.potential, 1/s.problem.temperature)
	missed := step.Solve(s.double.gain, 1/s.problem.temperature, min(tolerance, 1)/16)
	if err := s.team.Err(); err != nil {
		return err
	}
	step.Potential(s.potential)
	s.residual = step.Distance(s.double.plan) + missed
	return s.checkSinkhorn(missed)
}

func (s *Solver) checkSinkhorn(missed float64) error {
	if tolerance := s.settings.Tolerance; !(missed <= max(tolerance, sinkhorn.Resolution[float64]())) {
		return fault.NotConverged("the Sinkhorn solve stopped with marginals off by %.3g, above the tolerance %g; raise Epsilon", missed, tolerance)
	}
	return nil
}
