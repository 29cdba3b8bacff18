package mirror

import (
	"math"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/kernels"
)

// A corrector keeps a model right as the plan moves, by defect correction (Stetter, 1978): what the model gets
// wrong at one plan joins the linear term of the descent to the next. That is a fixed-point iteration too, and is
// accelerated like the steps.
//
// It takes only the defect of the way from a plan at which the model was right, so float32 products can
// correct a float64 descent.
type corrector[F kernels.Float] struct {
	*descent[F]
	defect problem.Defect
	origin kernels.Matrix[F] // that plan; without rows it is 0

	history anderson.Mixer[float32]
	applied kernels.Matrix[float32] // the part of the linear term that corrects for the way since
}

// coolWithCorrections is cool for a model, until a certifying step can be expected to succeed. certified is the
// residual of the plan, if the model has been corrected there, and otherwise 0. It also returns the residual that it expects.
func coolWithCorrections[F kernels.Float](s *Solver, d *descent[F], target, certified float64) (end ending, expected float64, err error) {
	w := d.w
	defer w.Release(w.Mark())
	d.corrector = corrector[F]{descent: d}
	c, first, guess := &d.corrector, uncorrected, float64(unknownResidual)
	if certified > 0 {
		first, guess, target = outdated*certified, certified, max(target, finestCorrection*certified)
	}
	if len(d.p.A.Full.Sym.Data) > mostCopied {
		end, err = d.cool(max(target, first), guess)
		return end, first, err
	}
	if certified > 0 {
		c.origin = mem.TakeMatrix[F](w, d.plan.Rows, d.plan.Cols)
		kernels.Copy(&w.Team, c.origin.Data, d.plan.Data)
	}
	target = max(target, resolution[F](d.task))
	if end, err = d.approach(max(target, first), guess); end != finished || err != nil {
		return end, first, err
	}
	if expected = max(first, d.modelRate*certified); expected > target {
		c.open(s)
		if end, expected, err = c.iterate(target, expected, certified); end != finished || err != nil {
			return end, expected, err
		}
	}
	return finished, expected, d.polish(target)
}

// open takes memory that the caller releases.
func (c *corrector[F]) open(s *Solver) {
	t := &c.w.Team
	if s.single.task = c.task; !mem.Single[F]() {
		s.single.load(model)
	}
	c.defect = problem.Defect{Full: s.single.load(full), Model: &s.single.model}
	c.applied = mem.TakeMatrix[float32](c.w, c.plan.Rows, c.plan.Cols)
	kernels.Copy(t, c.applied.Data, nil)
	c.history.Reset(c.w, correctionDepth, len(c.applied.Data))
	c.takeHistory(correctedHistoryPlans)
	if c.linear.Rows == 0 {
		c.ownLinear.Resize(c.plan.Rows, c.plan.Cols)
		kernels.Copy(t, c.ownLinear.Data, nil)
		c.linear = c.ownLinear
	}
}

// iterate corrects and converges in turn. previous is the residual that the last correction showed, or 0.
func (c *corrector[F]) iterate(target, expected, previous float64) (ending, float64, error) {
	least, idle, poor := math.Inf(1), 0, false
	for expected > target {
		if idle >= correctionPatience || poor && c.plan.Rows < leastPatient {
			return misled, expected, nil
		}
		if err := c.update(); err != nil {
			return finished, expected, err
		}
		opening, end, err := c.proceed(goal{target, renewed}, expected)
		if end != finished || err != nil {
			return end, expected, err
		}
		if previous > 0 { // single ratios scatter, and a certifying step that fails costs several corrections
			c.modelRate = (c.modelRate + min(opening/previous, 1)) / 2
		} else {
			c.modelRate = max(opening, outdated)
		}
		previous, expected, poor = opening, c.modelRate*opening, c.modelRate > worstCorrection
		if idle++; opening < stallShare*least {
			least, idle = opening, 0
		}
	}
	return finished, expected, nil
}

// update corrects the linear term at the current plan.
func (c *corrector[F]) update() error {
	t, way, mark := &c.w.Team, c.plan, c.w.Mark()
	at := c.history.Next(t)
	position, image := c.applied, c.applied
	position.Data, image.Data = at.Position, at.Image
	if c.origin.Rows > 0 {
		way = c.gain
		kernels.Axpby(t, way.Data, 1, c.plan.Data, -1, c.origin.Data)
	}
	kernels.Copy(t, position.Data, nil) // for the gaps between its rows
	kernels.Convert(t, position, way)
	support := problem.FindSupport(c.w, c.p, c.plan)
	c.defect.Apply(c.w, image, position, &support)
	c.w.Release(mark)
	if err := t.Err(); err != nil {
		return err
	}
	kernels.Axpby(t, at.Slope, 1, at.Image, -1, c.applied.Data)
	c.history.Push(t)
	c.advance(at.Slope)
	return nil
}

// advance moves the linear term towards the mixed correction, given the way to the plain one.
func (c *corrector[F]) advance(plainStep []float32) {
	defer c.w.Release(c.w.Mark())
	t, step := &c.w.Team, mem.TakeOperand[float32](c.w, c.plan.Rows, c.plan.Cols)
	c.history.Mix(t, step.Data, 0)
	kernels.Axpby(t, step.Data, 1, step.Data, -1, c.applied.Data)
	length, plain := math.Sqrt(kernels.Dot(t, step.Data, step.Data)), math.Sqrt(kernels.Dot(t, plainStep, plainStep))
	if !(length < math.MaxFloat32) {
		step.Data = plainStep
	} else if length > correctionReach*plain {
		mem.Rescale(t, step.Data, correctionReach*plain/length, step.Data)
	}
	kernels.Axpby(t, c.applied.Data, 1, c.applied.Data, 1, step.Data)
	kernels.Convert(t, c.gain, step)
	kernels.Axpby(t, c.linear.Data, 1, c.linear.Data, 1, c.gain.Data)
}
