package mirror

import (
	"math"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/gw/internal/transport"
)

// cool approaches a target, and polishes the plan.
func (d *descent[F]) cool(target, residual float64) (ending, error) {
	if end, err := d.approach(target, residual); end != finished || err != nil {
		return end, err
	}
	return finished, d.polish(max(target, resolution[F](d.task)))
}

// approach follows the solution down to the problem's temperature, and converges there. From a frozen plan the
// objective looks piecewise constant, so a cold problem cannot be entered directly. residual is a guess at the current one.
func (d *descent[F]) approach(target, residual float64) (ending, error) {
	for final := d.p.Temperature; d.temperature > final && !isExhausted[F](d.task); {
		if end, err := d.converge(passingResidual, unknownResidual); end != finished || err != nil {
			return end, err
		}
		next := max(coolingRatio*d.temperature, final)
		if d.damping < 1 {
			d.damping *= next / d.temperature
		}
		d.temperature = next
	}
	if isExhausted[F](d.task) {
		return exhausted, nil
	}
	return d.converge(max(target, resolution[F](d.task)), residual)
}

// polish tightens the marginals before the plan is rounded onto them.
func (d *descent[F]) polish(target float64) error {
	tolerance := transport.Roundable(target, d.p.Size/d.temperature)
	if d.aim != FixedPoint {
		// The objective rises with the mass that rounding moves, but only with the square of the residual.
		tolerance = min(tolerance, d.monitor.Tolerance*d.monitor.Tolerance)
	}
	moved := d.sinkhorn.Polish(tolerance)
	if err := d.w.Err(); err != nil {
		return err
	}
	if moved {
		d.sinkhorn.Plan(d.plan)
	}
	return nil
}

// A goal is met by a residual that is small enough, or is a share of the first step's change.
type goal struct{ residual, share float64 }

// converge descends from x until the residual is estimated to meet a target, or stops falling.
// It returns with the plan of x.
func (d *descent[F]) converge(target, residual float64) (ending, error) {
	defer d.w.Release(d.w.Mark())
	d.takeHistory(historyPlans)
	_, end, err := d.proceed(goal{residual: target}, residual)
	return end, err
}

// takeHistory gives the mixer memory that the caller releases: about that of so many float64 plans.
func (d *descent[F]) takeHistory(plans int) {
	words := max(plans*len(d.plan.Data), leastHistory)
	depth := float64(words) * mem.ByPrecision[F](2, 1) / float64(anderson.Arrays*len(d.x.Data))
	d.mixer.Reset(d.w, int(min(max(depth, leastDepth), anderson.MaxDepth)), len(d.x.Data))
}

// proceed is converge with the mixer's history, whose newest iterate, if any, is at x. It also returns the change
// of the plan in its first step.
func (d *descent[F]) proceed(g goal, residual float64) (opening float64, end ending, err error) {
	if err := d.monitor.Err(); err != nil {
		return 0, finished, err
	}
	share := violationShare
	if d.plan.Cols >= leastLarge {
		share = largeShare
	}
	s := stepper[F]{d: d, last: retreated, residual: residual, reach: firstReach, leastNorm: math.Inf(1)}
	for target, first := g.residual, true; ; first = false {
		tolerance := min(share*max(s.residual, target)*d.damping, mostViolation)
		violation := d.sinkhorn.Solve(d.currentGain(), 1/d.temperature, tolerance)
		m, err := d.record(first && d.mixer.Len() > 0)
		switch lost := !(violation <= max(tolerance, lostViolation*sinkhorn.Resolution[F]())); {
		case err != nil:
			return opening, finished, err
		case lost && mem.Single[F]():
			return opening, exhausted, nil
		case lost:
			return opening, finished, transport.CheckViolation(violation, tolerance)
		}
		if first {
			opening, target = m.change, max(target, g.share*m.change)
			if g.share > 0 { // the change tells what a correction did, but not what was left before it
				s.residual = max(m.change, 2*target)
			}
		}
		if !s.judge(m, violation) {
			s.retreat()
			if err := d.count(s.residual); err != nil {
				return opening, finished, err
			}
			continue
		}
		limit := d.count(s.residual)
		switch {
		case isExhausted[F](d.task):
			return opening, exhausted, limit
		case s.isWithin(target):
			return opening, finished, nil
		case limit != nil || s.idle >= patience:
			return opening, finished, limit
		}
		s.advance(m)
	}
}
