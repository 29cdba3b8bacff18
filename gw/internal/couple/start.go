package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// A start is where one attempt begins: at the current plan, or at the product plan with a random
// push of shake times the spread, annealing from heat times the spread.
type start struct {
	shake, heat float64
	number      uint64
	refine      float64 // if not 0, the current plan is annealed again around this temperature
}

func (s start) fromPlan() bool { return s.heat == 0 }

// gentle is the push that leaves a saddle without choosing the basin.
const gentle = 0.04

// firstStart is the product plan, pushed if a symmetry could hold it on a saddle. For ε > 0 the push
// stays far below that plan's own gain, so that the descent follows the paper's iteration.
func (p *problem) firstStart() start {
	first := start{heat: 3}
	switch {
	case p.weight == 0 || !hasTies(p.a) && !hasTies(p.b):
	case p.temperature == 0 || isFlat(p.a) || isFlat(p.b):
		first.shake = gentle
	default:
		tied := 1 - min(float64(p.a.Distinct)/float64(p.a.Len()), float64(p.b.Distinct)/float64(p.b.Len()))
		first.shake = 0.01 * tied * math.Sqrt(p.a.Eccentric*p.b.Eccentric)
	}
	return first
}

// hasTies reports whether a symmetry of the side could hold the descent on a saddle.
func hasTies(s *space.Side) bool { return s.Distinct < s.Len() || isFlat(s) }

// isFlat reports whether the product plan's gain says next to nothing about the side's points.
func isFlat(s *space.Side) bool { return s.Eccentric < 1e-3 }

// isSymmetric reports whether so many points are alike that the first basin is a matter of luck.
func isSymmetric(s *space.Side) bool { return s.Len() > 2 && (3*s.Distinct <= s.Len() || isFlat(s)) }

// steer prepares the float32 descent at a start.
func (s *Solver) steer(from start, exact bool) error {
	t, p, d := s.team, &s.problem, &s.single
	d.load(exact || !p.a.Approximate && !p.b.Approximate)
	d.useLinear()
	d.sinkhorn.Reset(t, p.a.Weights, p.b.Weights)
	if from.fromPlan() {
		d.takePlan()
		d.startAtPlan()
		d.sinkhorn.SetPotential(s.potential, 1/p.temperature)
		return t.Err()
	}
	s.outer(&d.plan, 1, func(dst []float32, side *space.Side) { kernels.Convert(t, mem.Row(dst), mem.Row(side.Weights)) })
	d.startAtPlan()
	if d.damping = 1; from.shake > 0 {
		s.shake(from)
	}
	return t.Err()
}

// outer writes the sum of rank products of vectors, which fill makes for each side.
func (s *Solver) outer(dst *kernels.Matrix[float32], rank int, fill func([]float32, *space.Side)) {
	s.left.Resize(rank, dst.Rows)
	s.right.Resize(rank, dst.Cols)
	for k := range rank {
		fill(s.left.Row(k), s.problem.a)
		fill(s.right.Row(k), s.problem.b)
	}
	kernels.Gemm(s.team, true, false, 1, s.left, s.right, 0, *dst)
}

// shake adds the gain of a random matrix to x. It leans on the sides' main directions, as the
// gains of real plans do, and no symmetry survives it.
func (s *Solver) shake(from start) {
	t, p, d := s.team, &s.problem, &s.single
	s.random.Seed(s.settings.Seed, from.number)
	s.outer(&d.plan, 3, func(dst []float32, side *space.Side) {
		for i, weight := range side.Weights {
			dst[i] = float32(math.Sqrt(weight) * float64(int64(s.random.Uint64())) * 0x1p-63)
		}
	})
	push := d.shaped(d.mixer.Next(t).Image)
	d.op.core(push, d.op.reduce(d.plan))
	d.op.expand(d.plan, kernels.Matrix[float32]{}, 1, push)
	if size := math.Sqrt(kernels.Dot(t, d.plan.Data, d.plan.Data) / float64(d.plan.Rows*d.plan.Cols)); size > 1e-15*p.spread {
		kernels.Axpby(t, d.x.Data, 1, d.x.Data, from.shake*p.spread/size, push.Data)
	}
}

// productPlan makes p·qᵀ the current plan.
func (s *Solver) productPlan() {
	p, plan := &s.problem, s.plan()
	for i, mass := range p.a.Weights {
		kernels.Affine(s.team, mem.Row(plan.Row(i)), mass, mem.Row(p.b.Weights), 0)
	}
	s.phi, s.planInSingle, s.planExists = p.product, false, true
}

// matchPlan makes a relabelling the current plan.
func (s *Solver) matchPlan(match []int32) {
	p, plan := &s.problem, s.plan()
	kernels.Copy(s.team, plan.Data, nil)
	for i, j := range match {
		plan.Row(i)[j] = p.a.Weights[i]
	}
	s.planExists = true
	s.settlePlan()
}

// initPlan makes the caller's plan the current one.
func (s *Solver) initPlan(init matrix) error {
	if low, _, finite := kernels.Range(s.team, init); !finite || low < 0 {
		i, j, value := space.Find(init, func(x float64) bool { return x >= 0 && x <= math.MaxFloat64 })
		return fault.Invalid("Init[%d,%d] is %g; a plan's entries are finite and not negative", i, j, value)
	}
	plan := s.plan()
	s.importMatrix(plan, init)
	if _, high, _ := kernels.Range(s.team, plan); high > 1 {
		kernels.Affine(s.team, plan, 1/high, plan, 0) // so that the row sums cannot overflow
	}
	s.planExists = true
	s.settlePlan()
	return nil
}
