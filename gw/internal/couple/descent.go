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

	x, gain, plan        kernels.Matrix[F]
	temperature, damping float64
	opening              float64 // the change of the plan in the first step of the last convergence
	share                float64 // of that, at which to stop
	broken               bool    // the precision has run out

	exact, model operator[F]        // op is one of them
	ownedLinear  *kernels.Matrix[F] // holds linear, if that is converted or corrected
}

// load switches to the exact operator or the model.
func (d *descent[F]) load(exact bool) {
	op, p := &d.model, &d.solver.problem
	if exact {
		op = &d.exact
	}
	op.load(d.solver.team, p.a.Form(exact), p.b.Form(exact), p.weight)
	d.use(op)
}

// use switches to an operator and forgets the history. It leaves x undefined if its shape changes.
func (d *descent[F]) use(op *operator[F]) {
	p := &d.solver.problem
	d.op = op
	d.x.Resize(op.shape())
	d.plan.Resize(p.a.Len(), p.b.Len())
	// The history of a large dense problem is cut to fit the documented memory.
	depth := float64(max(6*len(d.plan.Data), 1<<19)) / float64(anderson.Arrays*len(d.x.Data)) * mem.ByPrecision[F](2, 1)
	d.mixer.Reset(&d.solver.history, int(min(depth, anderson.MaxDepth)), len(d.x.Data))
}

// takePlan copies the settled plan, which is the float64 descent's own.
func (d *descent[F]) takePlan() {
	if mem.Single[F]() {
		kernels.Convert(d.solver.team, d.plan, d.solver.double.plan)
	}
}

// startAtPlan sets x to the gain of the plan.
func (d *descent[F]) startAtPlan() { d.op.core(d.x, d.op.reduce(d.plan)) }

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

func (d *descent[F]) entries() float64 { return float64(d.plan.Rows) * float64(d.plan.Cols) }

// A move describes the way from one plan to the next.
type move struct {
	change            float64 // its L1 length
	leaving, arriving float64 // how fast the objective falls at its ends
	unclear           bool    // those slopes may be noise
}

// look takes the plan from the Sinkhorn solver and records it. In the coordinates y, the objective
// falls along the residual image − x.
func (d *descent[F]) look() (m move, err error) {
	s, t := d.solver, d.solver.team
	if err := t.Err(); err != nil {
		return m, err
	}
	m.change = d.sinkhorn.Plan(d.plan)
	s.planExists, s.planInSingle = true, mem.Single[F]()
	at, y := d.mixer.Next(t), d.op.reduce(d.plan)
	d.op.core(d.shaped(at.Image), y)
	if err := t.Err(); err != nil {
		return m, err
	}
	// Adding some x is as if every entry had a little mass. Without it the mixer is blind to an
	// exponent that must rise far before its entry shows in the plan.
	kernels.Axpby(t, at.Position, 1, y.Data, 0.1/(d.temperature*d.entries()), d.x.Data)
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
	const tolerance, sweeps = 0.02, 6
	for d.temperature = from; d.temperature >= to; d.temperature *= ratio {
		if mem.Single[F]() {
			d.sinkhorn.Approach(d.currentGain(), 1/d.temperature, tolerance, sweeps)
		} else { // far below the size, where huge entries magnify the marginals' errors
			d.sinkhorn.Solve(d.currentGain(), 1/d.temperature, tolerance*math.Sqrt(d.temperature/d.solver.problem.size))
		}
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
