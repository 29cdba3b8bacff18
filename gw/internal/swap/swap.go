// Package swap improves a plan by exchanging two of its rows, or two of its columns.
//
// A plan that a descent cannot leave is stationary only to first order. With M = T·B·Tᵀ fixed, exchanging
// two rows of equal weight is a move of the quadratic assignment problem between A and M. Its price, the
// exact rise of φ, is kept for all pairs, and a move updates them in one pass (Taillard, 1991). The
// entropy of the plan does not change. On a relaxed side, a move may also take a point in and leave another out.
package swap

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/kernels"
)

type matrix = kernels.Matrix[float32]

// A Swapper improves plans of one problem.
type Swapper struct {
	w          *mem.Workspace
	d          *problem.Dense
	rows, cols side

	plan, flipped         matrix // the second is the transpose of the first
	widePlan, wideFlipped matrix

	// RowSources and ColSources say where each row and column of the last plan improved came from.
	RowSources, ColSources []int32
}

// Open takes the memory for a problem, which the caller releases.
func (s *Swapper) Open(w *mem.Workspace, d *problem.Dense) {
	n, m := len(d.Rows.Weights), len(d.Cols.Weights)
	s.w, s.d, s.plan, s.flipped = w, d, mem.TakeMatrix[float32](w, n, m), mem.TakeMatrix[float32](w, m, n)
	s.widePlan, s.wideFlipped = mem.Widened(&w.Team, s.plan), mem.Widened(&w.Team, s.flipped)
	var flippedLinear matrix
	if d.Linear.Rows > 0 {
		flippedLinear = mem.TakeMatrix[float32](w, m, n)
		kernels.Transpose(&w.Team, flippedLinear, d.Linear)
	}
	s.rows.open(w, &d.A, &d.B, d.Linear, d.Self.Rows.Sym, d.Rows.Weights, d.Weight)
	s.cols.open(w, &d.B, &d.A, flippedLinear, d.Self.Cols.Sym, d.Cols.Weights, d.Weight)
	s.RowSources, s.ColSources = s.rows.sources, s.cols.sources
}

// Plan returns the memory of the plan to improve, whose gaps must stay zero.
func (s *Swapper) Plan() matrix { return s.plan }

// Effort says when to stop exchanging.
type Effort struct {
	// Least is the rise of φ that counts as progress. It must be above float32's rounding.
	Least float64
	// Patience is the number of exchanges to take after the last progress, the least harmful if none gains.
	// That makes a descent a tabu search.
	Patience int
}

// Improve takes the best exchanges of the plan's rows, and then those of its columns, and leaves the best
// plan that it met. It returns φ, of a problem without self terms, and how far that rose.
func (s *Swapper) Improve(how Effort) (value, rise float64) { return s.Screen(how, math.Inf(-1)) }

// Screen is Improve, but leaves the columns of a plan whose rows do not bring φ up to a bar.
func (s *Swapper) Screen(how Effort, bar float64) (value, rise float64) {
	t := &s.w.Team
	kernels.Transpose(t, s.flipped, s.plan)
	value, rise = s.rows.improve(s.w, &s.plan, &s.wideFlipped, how)
	mem.Identity(s.cols.sources)
	if value < bar && s.rows.hasTwins || !s.cols.hasTwins || !s.d.AreRelaxed() && isPermutation(t, s.plan, s.d.Rows.Weights) {
		return value, rise
	}
	if rise > 0 {
		kernels.Transpose(t, s.flipped, s.plan)
	}
	value, more := s.cols.improve(s.w, &s.flipped, &s.widePlan, how)
	if more > 0 {
		kernels.Transpose(t, s.plan, s.flipped)
	}
	return value, rise + more
}

// isPermutation reports whether each row has one entry, so that the columns offer the same exchanges. Only then
// are the plan's squares as great as the weights'.
func isPermutation(t *kernels.Team, plan matrix, weights []float64) bool {
	const rounding = 1e-5
	return plan.Rows == plan.Cols && kernels.Dot(t, plan.Data, plan.Data) > (1-rounding)*kernels.Dot(t, weights, weights)
}

// CanSwap reports whether any two points of a space weigh the same.
func (s *Swapper) CanSwap() bool { return s.rows.hasTwins || s.cols.hasTwins }
