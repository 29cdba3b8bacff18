package mirror

import (
	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
)

// Reserve makes room for the descents of a shape, and returns the float64s that they take from the stack.
func (s *Solver) Reserve(r *mem.Room, shape *problem.Shape) (stack float64) {
	n, m := shape.Rows.N, shape.Cols.N
	mem.Matrices(r, n, m, &s.singlePlan, &s.singleGain)
	s.single.reserve(r, shape, &s.single.model)
	s.double.reserve(r, shape, &s.double.full)
	s.double.model.Reserve(r, shape)
	if shape.Linear || shape.Entropic {
		mem.Matrices(r, n, m, &s.single.ownLinear)
	}
	// Annealing remembers two iterates, and may hold a float32 copy of its prior.
	stack = 2*anderson.Arrays*shape.Core() + max(shape.Product(), sinkhorn.CoarseScratch(n, m))
	if shape.Relaxed { // Newton's method copies the capped rows, and noise may have a high rank
		stack += shape.Plan() + mem.Words(mostNoiseRank, n+m)
	}
	if !shape.Entropic {
		return max(stack, shape.Plan()+stack/2)
	}
	s.single.full.Reserve(r, shape)
	history := func(plans, x float64) float64 {
		return min(max(plans*shape.Plan(), leastHistory, leastDepth*anderson.Arrays*x), anderson.MaxDepth*anderson.Arrays*x)
	}
	step := max(shape.Product(), stack-2*anderson.Arrays*shape.Core())
	stack = max(stack, history(historyPlans, shape.Core())+step)
	if shape.Rows.Skew > 0 || shape.Rows.Dense > shape.Rows.Dimension+2 { // only a matrix has a model to correct
		mem.Matrices(r, n, m, &s.double.ownLinear)
		if shape.Rows.Rank > 0 {
			// The origin, and in float32 the corrections and the one applied.
			corrector := shape.Plan() + (correctionDepth*anderson.Arrays+1)*shape.SinglePlan()
			steps := history(correctedHistoryPlans, shape.ModelCore())
			stack = max(stack, corrector+steps+max(step-shape.Product()+shape.ModelProduct(), shape.Defect()))
		}
	}
	return shape.Plan() + stack
}

func (d *descent[F]) reserve(r *mem.Room, shape *problem.Shape, op *problem.Operator[F]) {
	op.Reserve(r, shape)
	problem.ReserveCore(r, shape, shape.Rows.Dense, shape.Cols.Dense, &d.x)
	d.sinkhorn.Reserve(r, shape.Rows.N, shape.Cols.N)
}
