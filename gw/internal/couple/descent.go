package couple

import (
	"fmt"
	"math"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/kernels"
)

// A descent iterates x ← core(reduce(Sinkhorn(expand(x)))) in one precision. That is the paper's
// step; with damping α it is mirror descent of step α/ε.
type descent[F kernels.Float] struct {
	solver   *Solver
	op       *operator[F]
	linear   kernels.Matrix[F]
	sinkhorn sinkhorn.Solver[F]
	mixer    anderson.Mixer[F]

	x, gain, plan     kernels.Matrix[F]
	damping, lastNorm float64

	model       operator[F]       // op, unless that is the solver's exact one
	ownedLinear kernels.Matrix[F] // linear, if it is converted or corrected
}

// use switches to an operator and forgets the history. It leaves x undefined if its shape changes.
func (d *descent[F]) use(op *operator[F]) {
	p := &d.solver.problem
	d.op = op
	d.x.Resize(op.shape())
	d.plan.Resize(p.a.Len(), p.b.Len())
	// The history of a large dense problem is cut to fit the documented memory.
	words := 6 * p.a.Len() * p.b.Len()
	if op.a.HasSkew() {
		words = words * 2 / 3
	}
	depth := float64(max(words, 1<<19)) / float64(anderson.Arrays*len(d.x.Data)) * mem.ByPrecision[F](2, 1)
	d.mixer.Reset(&d.solver.history, int(min(max(math.Round(depth), 2), Tune[10])), len(d.x.Data))
	d.mixer.ClearImages(d.solver.team)
}

// startAt sets x to the gain of a plan.
func (d *descent[F]) startAt(plan matrix) {
	if any(&d.plan) != any(&d.solver.double.plan) {
		kernels.Convert(d.solver.team, d.plan, plan)
	}
	d.op.core(d.x, d.op.reduce(d.plan))
	d.damping = 1
}

// currentGain expands x.
func (d *descent[F]) currentGain() kernels.Matrix[F] {
	if !d.op.factored() && d.linear.Rows == 0 {
		return d.x
	}
	d.gain.Resize(d.plan.Rows, d.plan.Cols)
	d.op.expand(d.gain, d.linear, 1, d.x)
	return d.gain
}

// shaped views a row of the history as x.
func (d *descent[F]) shaped(data []F) kernels.Matrix[F] {
	return kernels.Matrix[F]{Rows: d.x.Rows, Cols: d.x.Cols, Stride: d.x.Stride, Data: data}
}

// A move describes the way from one plan to the next.
type move struct {
	change            float64 // its L1 length
	leaving, arriving float64 // how fast the objective falls at its ends
}

// look takes the plan from the Sinkhorn solver and records it. In the coordinates y, the objective
// falls along the residual image − x.
func (d *descent[F]) look() (m move, err error) {
	s, t := d.solver, d.solver.team
	if err := t.Err(); err != nil {
		return m, err
	}
	m.change = d.sinkhorn.Plan(d.plan)
	s.planExists, s.planInSingle = true, mem.ByPrecision[F](1, 0) == 1
	at, y := d.mixer.Next(), d.op.reduce(d.plan)
	d.op.core(d.shaped(at.Image), y)
	if err := t.Err(); err != nil {
		return m, err
	}
	kernels.Copy(t, at.Position, y.Data)
	kernels.Axpby(t, at.Slope, 1, at.Image, -1, d.x.Data)
	m.leaving, m.arriving = d.mixer.Push(t)
	if s.phi = kernels.Dot(t, at.Image, y.Data) / 2; d.linear.Rows > 0 {
		s.phi += kernels.Dot(t, d.linear.Data, d.plan.Data)
	}
	return m, nil
}

// plainStep sets x to that of the newest iterate plus the damped residual.
func (d *descent[F]) plainStep() {
	at := d.mixer.Newest()
	kernels.Axpby(d.solver.team, d.x.Data, 1, at.Image, d.damping-1, at.Slope)
}

// anneal takes one loose step at each temperature of a falling series.
func (d *descent[F]) anneal(from, to, ratio float64) error {
	for temperature := from; temperature >= to; temperature *= ratio {
		d.sinkhorn.Approach(d.currentGain(), 1/temperature, Tune[0], int(Tune[1]))
		m, err := d.look()
		if err != nil {
			return err
		}
		if m.arriving < -math.Abs(m.leaving)/2 {
			d.damping /= 2
		} else {
			d.damping = min(d.damping*1.5, 1)
		}
		d.plainStep()
		if err := d.solver.count(m.change); err != nil {
			return err
		}
	}
	return nil
}

// resolution is the residual below which rounding in the exponents hides progress.
func (d *descent[F]) resolution() float64 {
	p := &d.solver.problem
	return mem.ByPrecision[F](1e-6, 2e-15) * (10 + p.size/p.temperature)
}

// descends reports whether a move lowered the objective. After a plain step of damping α the
// objective has fallen by at least (arriving + (1−α)·leaving)/2. After any short move it has fallen
// by the mean of the two, up to third order.
func (m move) descends(plain bool, damping float64) bool {
	const short = 0.25
	switch {
	case plain && m.leaving <= 0: // only rounding can do that
		return true
	case plain && m.change > short:
		return m.arriving >= -max(1-damping, Tune[8])*m.leaving*0.9
	}
	return m.arriving >= -Tune[5]*m.leaving && m.leaving > 0 || !plain && m.arriving+m.leaving > 0 && m.leaving <= 0
}

// converge descends from x until the residual is estimated to be below target, or stops falling.
// It returns with the plan of x. A step that raises the objective is taken back: an accelerated
// one is replaced by a plain one, and a plain one is halved.
func (d *descent[F]) converge(target, residual float64) error {
	const patience = 50
	s, t, scale := d.solver, d.solver.team, 1/d.solver.problem.temperature
	target = max(target, d.resolution())
	var (
		norm, moved float64 // of the newest residual, and of the step from there
		leastNorm   = math.Inf(1)
		stale       int // steps since the residual or the objective last fell clearly
		plain       = true
		reach       = Tune[4] // of an accelerated step, in plain steps
	)
	d.mixer.Forget(0)
	for {
		missed := d.sinkhorn.Solve(d.currentGain(), scale, min(Tune[2]*max(residual, target)*d.damping*d.damping, Tune[18]))
		m, err := d.look()
		if err != nil {
			return err
		}
		if Trace {
			fmt.Printf("f%v %d chg %.2e res %.2e miss %.1e plain %v len %.3g damp %.2g slopes %.2e %.2e sw %d nw %d\n", mem.ByPrecision[F](32, 64), s.iterations, m.change, residual, missed, plain, moved/norm, d.damping, m.leaving*scale, m.arriving*scale, sinkhorn.Sweeps, sinkhorn.Newtons)
		}
		if stale++; d.mixer.Len() > 1 && !m.descends(plain, d.damping) && stale < patience {
			if d.mixer.Pop(); plain {
				d.damping /= 2
			}
			reach = max(moved/norm/d.damping/2, 2)
			d.mixer.Forget(int(Tune[19]))
			d.plainStep()
			plain, moved = true, 0
			if err := s.count(residual); err != nil {
				return err
			}
			continue
		}
		slope := d.mixer.Newest().Slope
		norm = math.Sqrt(kernels.Dot(t, slope, slope))
		if norm < 0.9*leastNorm || m.change > 100*d.resolution() && (m.leaving+m.arriving)*scale > m.change*m.change/100 {
			leastNorm, stale = min(norm, leastNorm), 0
		}
		// The plan moved by change for a step of size moved, and would move in proportion again.
		if moved > 0 {
			residual = min(m.change/moved*norm, 2)
		}
		if err := s.count(residual); residual <= target || norm == 0 || stale >= patience && err == nil {
			return d.polish(target, missed)
		} else if err != nil {
			return err
		}

		if plain && moved > 0 && m.arriving > 0 {
			d.damping = min(d.damping*1.25, 1)
		}
		if !plain && m.arriving > 0 {
			reach = max(reach, Tune[6]*moved/d.lastNorm/d.damping)
		}
		d.lastNorm = norm
		if plain = d.mixer.Len() < 2 || residual*d.damping > Tune[3]; !plain {
			moved = d.accelerate(norm * d.damping * min(reach, max(1, Tune[7]/(residual*d.damping))))
			plain = moved == 0
		}
		if plain {
			d.plainStep()
			moved = d.damping * norm
		}
	}
}

// polish tightens the marginals before the plan is rounded onto them. Rounding spreads what is
// missing over all entries, which moves the exponents by that mass times their range.
func (d *descent[F]) polish(target, missed float64) error {
	s := d.solver
	tolerance := target * Tune[21] / (4 + s.problem.size/s.problem.temperature)
	if s.settings.Slack > 0 {
		tolerance = min(tolerance, s.settings.Slack)
	}
	if missed > tolerance {
		d.sinkhorn.Polish(tolerance)
		if err := s.team.Err(); err != nil {
			return err
		}
		d.sinkhorn.Plan(d.plan)
	}
	return nil
}

// accelerate moves x towards the mixer's proposal by at most longest, and returns how far.
func (d *descent[F]) accelerate(longest float64) float64 {
	t, step := d.solver.team, d.op.half.Data
	d.mixer.Mix(t, step, d.damping-1)
	kernels.Axpby(t, step, 1, step, -1, d.x.Data)
	size := math.Sqrt(kernels.Dot(t, step, step))
	if !(size > 0 && size < math.MaxFloat32) {
		return 0
	}
	kernels.Axpby(t, d.x.Data, 1, d.x.Data, min(longest/size, 1), step)
	return min(longest, size)
}

var Trace bool
var Tune = [32]float64{0: 0.02, 1: 6, 2: 0.03, 3: 0.1, 4: 4, 5: 0.9, 6: 3, 7: 0.1, 8: 0, 10: 6, 11: 2, 12: 0.1, 13: 0.72, 14: 0.5, 15: 0.02, 16: 1, 17: 0.03, 18: 0.01, 19: 1, 20: 0.01, 21: 0.3, 22: 2, 23: 1e-3}
