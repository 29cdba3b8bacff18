package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/kernels"
)

// A level is a precision and a model to descend with.
type level struct {
	precise, exact bool
	begun          bool // a descent has left its x
}

// relax finds a fixed point for ε > 0. Each descent is followed by an exact step, which measures the
// residual and corrects an approximate model so that it is right at that plan. A level that stops
// gaining gives way to a dearer one.
func (s *Solver) relax(from start) error {
	p, tolerance := &s.problem, s.settings.Tolerance
	at := level{exact: p.cold() || !p.a.Approximate && !p.b.Approximate}
	target := tolerance / 2
	s.double.sinkhorn.Reset(s.team, p.a.Weights, p.b.Weights)
	s.single.temperature, s.single.damping, s.single.broken = p.temperature, 1, false
	if !from.fromPlan() || s.settings.Rough {
		if err := s.firstDescent(from, &at, target); err != nil || s.settings.Rough {
			return err
		}
	}
	for previous, stalls := math.Inf(1), 0; ; previous = s.residual {
		if err := s.measure(target); err != nil || s.residual <= tolerance {
			return err
		}
		next, stalled, floor := at, s.residual > previous/2, s.single.resolution()
		next.precise = at.precise || s.single.exhausted() || target < floor && s.residual < 30*floor || stalled && at.exact
		next.exact = at.exact || stalled || at.begun && s.residual > 0.5
		if at.exact && at.begun && at == next {
			target *= max(tolerance/s.residual, 0.1) / 2 // the estimate was too hopeful
		}
		if stalled && at.exact && at.precise {
			if stalls++; stalls > 4 {
				return fault.NotConverged("the descent stalled at a residual of %.3g, above the tolerance %g; raise Tolerance or Epsilon", s.residual, tolerance)
			}
		}
		measured := s.residual
		if err := s.resume(&at, next, target); err != nil {
			return err
		}
		s.residual = measured
	}
}

// cold reports whether the paper's first step would freeze the plan.
func (p *problem) cold() bool { return p.temperature < 0.005*p.spread }

// firstDescent goes as far as float32 can without any exact step.
func (s *Solver) firstDescent(from start, at *level, target float64) error {
	p, d := &s.problem, &s.single
	if !from.fromPlan() && (p.cold() || from.shake > gentle) {
		d.temperature = max(from.heat*p.spread, p.temperature)
	}
	if err := s.steer(from, at.exact); err != nil {
		return err
	}
	if !at.exact && !s.settings.Rough {
		if err := s.rehearse(at, target); err != nil {
			return err
		}
	} else if err := d.cool(target, 1); err != nil {
		return err
	}
	d.sinkhorn.Potential(s.potential)
	s.settlePlan()
	if at.begun = true; !d.exhausted() {
		return nil
	}
	if err := s.evaluate(); err != nil {
		return err
	}
	return s.resume(at, level{precise: true, exact: at.exact}, target)
}

// rehearse corrects the model with float32 products, at half the price of exact steps, until the next
// of those can be expected to succeed. If the corrections gain too little, it drops the model.
func (s *Solver) rehearse(at *level, target float64) error {
	t, p, d, dense := s.team, &s.problem, &s.single, &s.single.exact
	const uncorrected = 2e-3    // about the best that a model can be
	const mostEntries = 1 << 23 // beyond which float32 copies of the sides cost too much memory
	if err := d.cool(max(target, uncorrected), 1); err != nil || len(p.a.Exact.Sym.Data) > mostEntries {
		return err
	}
	dense.load(t, &p.a.Exact, &p.b.Exact, p.weight)
	target = max(target, d.resolution())
	for expected, previous := uncorrected, 0.0; expected > 2*target && !d.exhausted(); {
		if err := t.Err(); err != nil {
			return err
		}
		assign(t, d.ownedLinear, p.linear)
		linear := *d.ownedLinear
		d.ownedLinear.Resize(d.plan.Rows, d.plan.Cols)
		dense.gain(*d.ownedLinear, linear, d.plan)
		if err := t.Err(); err != nil {
			return err
		}
		d.anchor()
		d.share = outdated
		err := d.converge(target, expected)
		if d.share = 0; err != nil {
			return err
		}
		rate := max(d.opening, 0.05)
		if previous > 0 {
			rate = d.opening / previous
		}
		if previous, expected = d.opening, rate*d.opening; rate > 0.4 && expected > 2*target {
			at.exact = true
			d.use(dense)
			d.useLinear()
			d.startAtPlan()
			return d.cool(target, expected)
		}
	}
	if d.exhausted() {
		return nil
	}
	return d.polish(target)
}

// outdated is the share of a residual at which the correction that showed it no longer holds.
const outdated = 0.03

// resume descends at the next level from where the last one stopped. It needs the plan's exact gain.
func (s *Solver) resume(at *level, next level, target float64) (err error) {
	if !next.exact {
		target = max(target, outdated*s.residual)
	}
	if next.precise {
		err = s.double.resume(*at, next, target)
	} else {
		err = s.single.resume(*at, next, target)
	}
	if *at, at.begun = next, true; err == nil {
		s.settlePlan()
	}
	return err
}

func (d *descent[F]) resume(last, next level, target float64) error {
	s, t, p := d.solver, d.solver.team, &d.solver.problem
	d.load(next.exact)
	d.takePlan()
	if next.exact {
		d.useLinear()
	} else {
		assign(t, d.ownedLinear, s.double.gain)
		d.anchor()
	}
	if next.precise != last.precise {
		d.temperature, d.damping = s.single.temperature, s.single.damping
	}
	switch {
	case !last.begun || next.exact != last.exact:
		d.startAtPlan()
	case next.precise != last.precise:
		kernels.Convert(t, d.x, s.single.x)
	}
	if err := t.Err(); err != nil {
		return err
	}
	d.sinkhorn.Reset(t, p.a.Weights, p.b.Weights)
	d.sinkhorn.SetPotential(s.potential, 1/d.temperature)
	err := d.cool(target, s.residual)
	d.sinkhorn.Potential(s.potential)
	return err
}

// anchor takes the model's gain off the true one in ownedLinear. What is left, the linear term and
// whatever the model gets wrong at the current plan, becomes the model's linear term.
func (d *descent[F]) anchor() {
	x := d.shaped(d.mixer.Next(d.solver.team).Image)
	d.op.core(x, d.op.reduce(d.plan))
	d.linear = *d.ownedLinear
	d.op.expand(d.linear, d.linear, -1, x)
}

// useLinear takes the problem's own linear term.
func (d *descent[F]) useLinear() {
	linear := &d.solver.problem.linear
	if same, ok := any(linear).(*kernels.Matrix[F]); ok {
		d.linear = *same
		return
	}
	assign(d.solver.team, d.ownedLinear, *linear)
	d.linear = *d.ownedLinear
}

// measure evaluates the plan, and finds how far one exact step would move it.
func (s *Solver) measure(target float64) error {
	if err := s.evaluate(); err != nil {
		return err
	}
	// Mass may have far to go to mend the marginals, so the plan's error is a multiple of theirs.
	const detour = 16
	step := &s.double.sinkhorn
	step.SetPotential(s.potential, 1/s.problem.temperature)
	missed := step.Solve(s.double.gain, 1/s.problem.temperature, min(target, 1)/(4*detour))
	if err := s.team.Err(); err != nil {
		return err
	}
	step.Potential(s.potential)
	s.residual = step.Distance(s.double.plan) + max(missed, detour*(missed-sinkhorn.Resolution[float64]()))
	return s.checkSinkhorn(missed)
}

func (s *Solver) checkSinkhorn(missed float64) error {
	if !(missed <= max(s.settings.Tolerance, sinkhorn.Resolution[float64]())) {
		return unfinishedSinkhorn(missed)
	}
	return nil
}

func unfinishedSinkhorn(missed float64) error {
	return fault.NotConverged("the Sinkhorn solve stopped with its marginals off by %.3g; raise Epsilon or Tolerance", missed)
}
