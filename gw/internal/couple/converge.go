package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/kernels"
)

// resolution is the residual below which rounding in the exponents hides progress.
func (d *descent[F]) resolution() float64 {
	p := &d.solver.problem
	return mem.ByPrecision[F](1e-6, 2e-15) * (10 + mem.ByPrecision[F](p.size, p.felt)/d.temperature)
}

// exhausted reports whether the steps have become too fine for float32.
func (d *descent[F]) exhausted() bool {
	return mem.Single[F]() && (d.broken || d.resolution() > 0.01*d.damping)
}

// cool follows the solution down to the problem's temperature, converges there, and polishes the
// plan. From a frozen plan the objective looks piecewise constant, so a cold problem cannot be
// entered directly.
func (d *descent[F]) cool(target, residual float64) error {
	const passing = 0.1 // the residual to reach on the way
	for final := d.solver.problem.temperature; d.temperature > final && !d.exhausted(); {
		if err := d.converge(passing, 1); err != nil {
			return err
		}
		next := max(d.temperature/2, final)
		if d.damping < 1 {
			d.damping *= next / d.temperature
		}
		d.temperature = next
	}
	if d.exhausted() {
		return nil
	}
	target = max(target, d.resolution())
	if err := d.converge(target, residual); err != nil || d.broken {
		return err
	}
	return d.polish(target)
}

// roundable is the marginal error that rounding may mend within a target. It spreads what is
// missing over all entries, which moves the exponents by that mass times their size.
func roundable(target, exponents float64) float64 { return 0.3 * target / (4 + exponents) }

// polish tightens the marginals before the plan is rounded onto them.
func (d *descent[F]) polish(target float64) error {
	s := d.solver
	tolerance := roundable(target, s.problem.size/d.temperature)
	if s.settings.Slack > 0 {
		tolerance = min(tolerance, s.settings.Slack)
	}
	if moved := d.sinkhorn.Polish(tolerance); !moved || s.team.Err() != nil {
		return s.team.Err()
	}
	d.sinkhorn.Plan(d.plan)
	return nil
}

// A stride is the last step of a descent, and what is known of the iterate that it left.
type stride struct {
	plain    bool    // or accelerated
	length   float64 // in x; 0 if the plan before was not that iterate's
	norm     float64 // of the iterate's residual in x
	residual float64 // estimated: the L1 change of its plan under an undamped step
	missed   float64 // the error of its marginals
	reach    float64 // bounds an accelerated step, in plain steps
}

// converge descends from x until the residual is estimated to be below target, or stops falling.
// It returns with the plan of x. A step that raises the objective is taken back: an accelerated
// one is replaced by a plain one, and a plain one is halved.
func (d *descent[F]) converge(target, residual float64) error {
	const patience = 50
	s, last := d.solver, stride{plain: true, residual: residual, reach: 4}
	leastNorm, stale := math.Inf(1), 0
	if err := s.checkLimit(); err != nil {
		return err
	}
	d.mixer.Forget(0)
	for {
		// The marginals need only be right to a small share of the coming change.
		tolerance := min(0.04*max(last.residual, target)*d.damping, 0.01)
		missed := d.sinkhorn.Solve(d.currentGain(), 1/d.temperature, tolerance)
		m, err := d.look()
		if err != nil {
			return err
		}
		if !(missed <= max(tolerance, 100*sinkhorn.Resolution[F]())) {
			return d.lost(missed)
		}
		if leastNorm > math.MaxFloat64 {
			d.opening, target = m.change, max(target, d.share*m.change)
		}
		// A move that the marginals' errors could explain says nothing about the objective.
		m.unclear = m.change <= 2*(missed+last.missed)+d.resolution()/100
		if stale++; d.mixer.Len() > 1 && stale < patience && !d.descends(&last, m) {
			d.retreat(&last)
			if err := s.count(last.residual); err != nil {
				return err
			}
			continue
		}
		d.accept(&last, m)
		last.missed = missed
		fell := m.change > 100*d.resolution() && m.leaving+m.arriving > d.temperature*m.change*m.change/100
		if fell || last.norm < 0.9*leastNorm {
			leastNorm, stale = min(last.norm, leastNorm), 0
		}
		// Damped steps can hold the plan still while the exponents of empty entries have far to go.
		settled := d.damping == 1 || last.norm < 5*d.temperature*math.Sqrt(d.entries())
		if err := s.count(last.residual); last.residual <= target && settled || last.norm == 0 {
			return nil
		} else if err != nil || stale >= patience || d.exhausted() {
			return err
		}
		d.advance(&last, m)
	}
}

// lost gives up a descent whose Sinkhorn solve did not finish. Float32 hands over to float64.
func (d *descent[F]) lost(missed float64) error {
	if d.broken = mem.Single[F](); d.broken {
		return nil
	}
	return unfinishedSinkhorn(missed)
}

// descends reports whether a move lowered the objective. After a plain step of damping α, the
// objective has fallen by at least (arriving + (1−α)·leaving)/2. After any short move it has fallen
// by the mean of the two, up to third order.
func (d *descent[F]) descends(last *stride, m move) bool {
	const short, margin = 0.25, 0.9
	switch plain := last.plain; {
	case plain && (m.unclear || d.damping <= d.safeDamping()):
		return true
	case m.leaving <= 0: // after a plain step, only by rounding
		return plain || m.leaving+m.arriving > 0
	case plain && m.change > short:
		return m.arriving >= -margin*(1-d.damping)*m.leaving
	}
	return m.arriving >= -margin*m.leaving
}

// safeDamping always descends: by Pinsker's inequality the entropy's curvature then outweighs that
// of φ, which the size of the sides' entries bounds.
func (d *descent[F]) safeDamping() float64 { return d.temperature / (d.temperature + 16) }

// retreat goes back to the iterate before the last step, and takes a safer one.
func (d *descent[F]) retreat(last *stride) {
	if last.plain {
		d.damping /= 2
	} else {
		last.reach = max(last.length/(last.norm*d.damping)/2, 2)
	}
	d.mixer.Pop()
	d.mixer.Forget(1)
	d.plainStep()
	last.plain, last.length = true, 0
}

// accept describes the newest iterate, and grows bolder if the objective was still falling there.
func (d *descent[F]) accept(last *stride, m move) {
	if last.length > 0 && (m.arriving > 0 || m.unclear) {
		growth := 1.25
		if !last.plain {
			growth, last.reach = 1.1, max(last.reach, 3*last.length/(last.norm*d.damping))
		}
		d.damping = min(growth*d.damping, 1)
	}
	slope := d.mixer.Newest().Slope
	last.norm = math.Sqrt(kernels.Dot(d.solver.team, slope, slope))
	if last.length > 0 { // the plan would move in the same proportion again
		last.residual = min(m.change/last.length*last.norm, 2)
	}
}

// advance takes the next step. While the plan changes much, plain steps keep to the basin that the
// paper's iteration finds, and while they gain fast there is nothing to accelerate.
func (d *descent[F]) advance(last *stride, m move) {
	const accelerateBelow, longestChange = 0.06, 0.1
	plainLength, change := d.damping*last.norm, d.damping*last.residual
	brisk := last.plain && d.damping == 1 && math.Abs(m.arriving) < 0.4*m.leaving
	if d.mixer.Len() > 1 && change < accelerateBelow && !brisk {
		if last.length = d.accelerate(plainLength * min(last.reach, longestChange/change)); last.length > 0 {
			last.plain = false
			return
		}
	}
	d.plainStep()
	last.plain, last.length = true, plainLength
}

// accelerate moves x towards the mixer's proposal by at most longest, and returns how far.
func (d *descent[F]) accelerate(longest float64) float64 {
	t, step := d.solver.team, d.op.half.Data
	d.mixer.Mix(t, step, d.damping-1)
	kernels.Axpby(t, step, 1, step, -1, d.x.Data)
	size := math.Sqrt(kernels.Dot(t, step, step))
	if !(size > 0 && size < math.MaxFloat32) {
		kernels.Copy(t, step, nil) // its gaps must stay zero
		return 0
	}
	kernels.Axpby(t, d.x.Data, 1, d.x.Data, min(longest/size, 1), step)
	return min(longest, size)
}
