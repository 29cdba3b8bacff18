package couple

import (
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

	x, gain, plan kernels.Matrix[F]
	damping       float64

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
	depth := float64(max(words, 1<<19)) / float64(len(d.x.Data)) * mem.ByPrecision[F](1, 0.5)
	d.mixer.Reset(&d.solver.history, int(min(max(math.Round(depth), 2), anderson.MaxDepth)), len(d.x.Data))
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

// A sight is what one Sinkhorn plan showed.
type sight struct {
	change float64 // L1, from the plan before
	along  float64 // ⟨x, y⟩ − ½⟨image, y⟩: the objective, less the Sinkhorn dual
}

// look takes the plan from the Sinkhorn solver, and writes its image and residual for the mixer.
func (d *descent[F]) look() (v sight, err error) {
	s, t := d.solver, d.solver.team
	if err := t.Err(); err != nil {
		return v, err
	}
	v.change = d.sinkhorn.Plan(d.plan)
	s.planExists, s.planInSingle = true, mem.ByPrecision[F](1, 0) == 1
	image, residual := d.mixer.Next()
	y := d.op.reduce(d.plan)
	d.op.core(kernels.Matrix[F]{Rows: y.Rows, Cols: y.Cols, Stride: y.Stride, Data: image}, y)
	if err := t.Err(); err != nil {
		return v, err
	}
	kernels.Axpby(t, residual, 1, image, -1, d.x.Data)
	quadratic := kernels.Dot(t, image, y.Data) / 2
	v.along = kernels.Dot(t, d.x.Data, y.Data) - quadratic
	if s.phi = quadratic; d.linear.Rows > 0 {
		s.phi += kernels.Dot(t, d.linear.Data, d.plan.Data)
	}
	return v, nil
}

// stepFromNewest sets x to the newest accepted x plus length times its residual.
func (d *descent[F]) stepFromNewest(length float64) {
	image, residual := d.mixer.Newest()
	kernels.Axpby(d.solver.team, d.x.Data, 1, image, length-1, residual)
}

// anneal takes one loose step at each temperature of a falling series, and leaves the potentials
// of the last.
func (d *descent[F]) anneal(from, to, ratio float64) error {
	s := d.solver
	for temperature := from; temperature >= to; temperature *= ratio {
		d.sinkhorn.Approach(d.currentGain(), 1/temperature, Tune[0], int(Tune[1]))
		v, err := d.look()
		if err != nil {
			return err
		}
		d.mixer.Forget(1)
		if d.mixer.Push(s.team); d.mixer.Rate() < -0.5 {
			d.damping /= 2
		} else {
			d.damping = min(d.damping*1.5, 1)
		}
		d.stepFromNewest(d.damping)
		if err := s.count(v.change); err != nil {
			return err
		}
	}
	d.mixer.Forget(0)
	return nil
}

// resolution is the residual below which rounding in the exponents hides progress.
func (d *descent[F]) resolution() float64 {
	p := &d.solver.problem
	return mem.ByPrecision[F](1e-6, 2e-15) * (10 + p.size/p.temperature)
}

// converge descends from x until the residual is estimated to be below target, or stops falling.
// It returns with the plan of x. A step that raises the objective is taken back: an accelerated
// one is replaced by a plain one, and a plain one is shortened.
func (d *descent[F]) converge(target, residual float64) error {
	s, t, temperature := d.solver, d.solver.team, d.solver.problem.temperature
	noise := d.resolution() * temperature
	target = max(target, d.resolution())
	var (
		lowest, leastNorm = math.Inf(1), math.Inf(1)
		norm, moved       float64 // of the newest residual, and of the step from there
		length            float64 // of that step, if it was plain
		expected          = min(residual, 1) * d.damping
		stale             int
		sensitivity       float64
	)
	d.mixer.Forget(0)
	for {
		missed := d.sinkhorn.Solve(d.currentGain(), 1/temperature, max(Tune[2]*expected*d.damping, Tune[2]*target*d.damping))
		v, err := d.look()
		if err != nil {
			return err
		}
		objective := d.sinkhorn.Dual() + v.along
		if Trace {
			println(mem.ByPrecision[F](32, 64) == 32, s.iterations, "obj", objective, "chg", v.change, "res", residual, "len", length, "sweeps", sinkhorn.Sweeps, sinkhorn.Newtons)
		}
		if stale++; objective < lowest-noise {
			stale = 0
		}
		if !(objective <= lowest+noise+Tune[8]*missed*expected*temperature) && stale <= 30 {
			if length > 0 {
				d.damping = min(length/2, 1)
			}
			length, expected = d.damping, min(residual, 1)*d.damping
			d.mixer.Forget(1)
			d.stepFromNewest(length)
			moved = -length * norm
			if err := s.count(residual); err != nil {
				return err
			}
			continue
		}
		lowest = objective
		before := norm
		if norm = d.mixer.Push(t); norm < 0.9*leastNorm {
			leastNorm, stale = norm, 0
		}
		// The plan moved by change for a step of size moved, and would move in proportion again.
		if moved > 0 {
			sensitivity = v.change / moved
		}
		if sensitivity > 0 {
			residual = min(sensitivity*norm, 2)
		}
		if err := s.count(residual); err != nil || residual <= target || norm == 0 || moved > 0 && v.change == 0 && length == 1 || stale > 30 {
			return err
		}

		rate := d.mixer.Rate()
		if length > 0 && moved > 0 && rate > -0.5 {
			d.damping = min(d.damping*1.25, 1)
		}
		if length == 0 && norm > 2*before {
			d.mixer.Forget(1)
		}
		if d.mixer.Len() > 1 && residual*d.damping < Tune[3] {
			if moved = d.accelerate(norm); moved > 0 {
				length, expected = 0, min(residual, 1)*d.damping
				continue
			}
		}
		if d.damping == 1 && length >= 1 && rate > Tune[5] && residual < Tune[7] {
			length = min(length*Tune[4], Tune[6])
		} else {
			length = d.damping
		}
		d.stepFromNewest(length)
		moved, expected = length*norm, min(residual, 1)*d.damping
	}
}

// accelerate moves x to the mixer's proposal and returns how far that is. It returns 0 instead if
// the proposal lies uphill: Anderson mixing is as happy with a saddle as with a minimum.
func (d *descent[F]) accelerate(norm float64) float64 {
	t, step := d.solver.team, d.op.half.Data
	_, residual := d.mixer.Newest()
	d.mixer.Mix(t, step, d.damping)
	kernels.Axpby(t, step, 1, step, -1, d.x.Data)
	size := math.Sqrt(kernels.Dot(t, step, step))
	if !(kernels.Dot(t, step, residual) > Tune[9]*size*norm) {
		d.mixer.Forget(int(Tune[10]))
		return 0
	}
	kernels.Axpby(t, d.x.Data, 1, d.x.Data, 1, step)
	return size
}

var Trace bool
var Tune = [32]float64{0: 0.02, 1: 6, 2: 0.05, 3: 0.1, 4: 2, 5: 0.8, 6: 4, 7: 0.1, 8: 2, 9: 0.0, 10: 6, 11: 2, 12: 0.1, 13: 0.72, 14: 0.5, 15: 0.02, 16: 1, 17: 0.03}
