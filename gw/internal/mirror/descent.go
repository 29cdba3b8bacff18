package mirror

import (
	"math"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A task is what the descents of one call share.
type task struct {
	w       *mem.Workspace
	p       *problem.Problem
	monitor *stop.Monitor
	aim     Aim

	temperature, damping float64
	modelRate            float64 // the share of the residual that a correction of the model leaves, once one has run
}

// resolution is the residual below which rounding in the exponents hides progress.
func resolution[F kernels.Float](t *task) float64 {
	return mem.ByPrecision[F](singleNoise, doubleNoise) * (baseExponent + mem.ByPrecision[F](t.p.Size, t.p.Magnitude)/t.temperature)
}

// isExhausted reports whether the steps have become too fine for the precision, and there is a better one.
func isExhausted[F kernels.Float](t *task) bool {
	return mem.Single[F]() && resolution[F](t) > finestStep*t.damping
}

func (t *task) entries() float64 { return float64(t.p.Rows.Len()) * float64(t.p.Cols.Len()) }

// ghost returns the mass that the mixer sees in an entry for each unit of x.
func (t *task) ghost() float64 {
	mass := ghostMass / (t.temperature * t.entries())
	switch {
	case t.p.Self.Exist(): // whose large gains would drown the slopes, and let jumps between corners pass for descents
		return 0
	case t.monitor.Iterations > slowSteps:
		return fadedGhost * mass
	}
	return mass
}

// A descent iterates x ← x + damping·(Core(Reduce(Sinkhorn(Expand(x)))) − x) in one precision.
type descent[F kernels.Float] struct {
	*task
	op                 *problem.Operator[F] // model or full
	linear, plan, gain kernels.Matrix[F]    // views
	value              float64              // estimates φ at the plan

	model, full problem.Operator[F]
	x           kernels.Matrix[F]
	ownLinear   kernels.Matrix[F] // the linear term, if that is converted or corrected
	sinkhorn    sinkhorn.Solver[F]
	mixer       anderson.Mixer[F]
	corrector   corrector[F]
}

// open makes the descent work in the memory of plan and gain, from an iterate's plan and potentials.
func (d *descent[F]) open(t *task, plan, gain kernels.Matrix[F], it *transport.Iterate) {
	w, rows, cols := t.w, t.p.Rows.Weights, t.p.Cols.Weights
	d.task, d.plan, d.gain, d.value = t, plan, gain, it.Value
	d.sinkhorn.Reset(w, &t.p.Sides)
	d.sinkhorn.SetSmooth(t.p.B.Model.Basis)
	if it.Status != transport.Blank {
		d.sinkhorn.SetPotential(it.Potential, 1/t.temperature)
		if mem.Single[F]() {
			kernels.Convert(&w.Team, plan, it.Plan)
		}
		return
	}
	defer w.Release(w.Mark())
	p, q := mem.Take[F](w, len(rows)), mem.Take[F](w, len(cols))
	kernels.Convert(&w.Team, mem.Row(p), mem.Row(rows))
	kernels.Convert(&w.Team, mem.Row(q), mem.Row(cols))
	transport.Outer(w, plan, 1, p, q, 0)
}

// close gives the iterate the latest plan and potentials.
func (d *descent[F]) close(it *transport.Iterate) {
	if mem.Single[F]() {
		kernels.Convert(&d.w.Team, it.Plan, d.plan)
	}
	d.sinkhorn.Potential(it.Potential)
	it.Status, it.Value = transport.Unrounded, d.value
}

// load readies the operator of some matrices.
func (d *descent[F]) load(which matrices) *problem.Operator[F] {
	if which == full {
		d.full.Load(&d.w.Team, &d.p.A.Full, &d.p.B.Full, d.p.Weight, &d.p.Self)
		return &d.full
	}
	d.model.Load(&d.w.Team, &d.p.A.Model, &d.p.B.Model, d.p.Weight, &d.p.Self)
	return &d.model
}

// use steers by an operator and the problem's own linear term. x is undefined if its shape changes.
func (d *descent[F]) use(op *problem.Operator[F]) {
	d.op = op
	d.x.Resize(op.Shape())
	d.linear = mem.InPrecision(&d.w.Team, &d.ownLinear, &d.p.Linear)
}

// correct makes the model right at the current plan, given its true gain. That less
// the model's gain, which is the linear term and all that the model gets wrong, becomes the linear term.
func (d *descent[F]) correct(trueGain kernels.Matrix[F]) {
	defer d.w.Release(d.w.Mark())
	x := mem.TakeOperand[F](d.w, d.x.Rows, d.x.Cols)
	d.op.Core(d.w, x, d.op.Reduce(d.w, d.plan))
	d.ownLinear.Resize(trueGain.Rows, trueGain.Cols)
	d.linear = d.ownLinear
	d.op.Expand(d.w, d.linear, trueGain, -1, x)
}

// startAtPlan sets x to that of the plan.
func (d *descent[F]) startAtPlan() { d.op.Core(d.w, d.x, d.op.Reduce(d.w, d.plan)) }

// perturb adds the gain of a random matrix to x. It leans on the spaces' main directions, as the
// gains of real plans do, and no symmetry survives it.
func (d *descent[F]) perturb(noise Noise) {
	if noise.Size == 0 {
		return
	}
	defer d.w.Release(d.w.Mark())
	w, t, rows, cols := d.w, &d.w.Team, d.p.Rows.Weights, d.p.Cols.Weights
	push := mem.TakeMatrix[F](w, d.x.Rows, d.x.Cols)
	left, right := mem.TakeOperand[F](w, noiseRank+noise.Rank, len(rows)), mem.TakeOperand[F](w, noiseRank+noise.Rank, len(cols))
	var random rand.PCG
	random.Seed(noise.Seed, noise.Stream)
	draw := func(dst []F, weights []float64) {
		for i, weight := range weights {
			dst[i] = F(math.Sqrt(weight) * geometry.Uniform(&random))
		}
	}
	for k := range left.Rows {
		draw(left.Row(k), rows)
		draw(right.Row(k), cols)
	}
	kernels.Gemm(t, true, false, 1, left, right, 0, d.gain)
	d.op.Core(w, push, d.op.Reduce(w, d.gain))
	d.op.Expand(w, d.gain, kernels.Matrix[F]{}, 1, push)
	if size := math.Sqrt(kernels.Dot(t, d.gain.Data, d.gain.Data) / d.entries()); size > leastNoise*d.p.Spread {
		kernels.Axpby(t, d.x.Data, 1, d.x.Data, noise.Size/size, push.Data)
	}
}

// currentGain expands x.
func (d *descent[F]) currentGain() kernels.Matrix[F] {
	if !d.op.IsFactored() && d.linear.Rows == 0 {
		return d.x
	}
	d.op.Expand(d.w, d.gain, d.linear, 1, d.x)
	return d.gain
}

// A move describes the way from one plan to the next.
type move struct {
	change            float64 // its L1 length
	leaving, arriving float64 // how fast the objective falls at its ends
}

// record takes the plan from the Sinkhorn solver, and gives the mixer its image under the operator.
// In the coordinates y, the objective falls along image − x. If x is again that of the mixer's newest
// iterate, this one replaces it.
func (d *descent[F]) record(again bool) (m move, err error) {
	t := &d.w.Team
	if err := t.Err(); err != nil {
		return m, err
	}
	m.change = d.sinkhorn.Plan(d.plan)
	at, y, image := d.mixer.Next(t), d.op.Reduce(d.w, d.plan), d.x
	image.Data = at.Image
	d.op.Core(d.w, image, y)
	if err := t.Err(); err != nil {
		return m, err
	}
	kernels.Axpby(t, at.Position, 1, y.Data, d.ghost(), d.x.Data)
	kernels.Axpby(t, at.Slope, 1, at.Image, -1, d.x.Data)
	if again {
		d.mixer.Replace(t)
	} else {
		m.leaving, m.arriving = d.mixer.Push(t)
	}
	d.estimate(image, y)
	return m, nil
}

// estimate sets the value from the plan's y and its image under the core.
func (d *descent[F]) estimate(image, y kernels.Matrix[F]) {
	d.value = kernels.Dot(&d.w.Team, image.Data, y.Data) / 2
	if d.linear.Rows > 0 {
		d.value += kernels.Dot(&d.w.Team, d.linear.Data, d.plan.Data)
	}
}

// plainStep sets x to that of the mixer's newest iterate plus the damped slope.
func (d *descent[F]) plainStep() {
	at := d.mixer.Newest()
	kernels.Axpby(&d.w.Team, d.x.Data, 1, at.Image, d.damping-1, at.Slope)
}

func (d *descent[F]) count(residual float64) error {
	return d.monitor.Count(d.p.Discrepancy(d.value), residual)
}
