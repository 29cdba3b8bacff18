// Package marginal says how a side's weights p bind a plan's sums r on that side, which always add up to 1.
//
// Every solver asks one question of a relaxed side: given a score for each point, which r is best?
// [Response] answers it exactly, and [Fitter] at the speed that Sinkhorn's iteration needs.
package marginal

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Kind is a way to bind r.
type Kind int

// The kinds.
const (
	Exact      Kind = iota // r = p
	Partial                // r ≤ p/Share
	Unbalanced             // any r, at a penalty of Rho·KL(r | p)
	Free                   // any r
)

// A Rule is a kind with its number. The zero Rule is exact.
type Rule struct {
	Kind  Kind
	Share float64
	// Rho is in the caller's units, or if Relative a multiple of the spread, until a problem is calibrated.
	// Then it is in the units of the gain.
	Rho      float64
	Relative bool
}

// IsRelaxed reports whether r may differ from p.
func (r Rule) IsRelaxed() bool { return r.Kind != Exact }

// IsLoose reports whether r may differ from p at no cost.
func (r Rule) IsLoose() bool { return r.Kind == Partial || r.Kind == Free }

// IsTighter reports whether r keeps the sums nearer to the weights than another rule does, roughly.
func (r Rule) IsTighter(other Rule) bool {
	return cmp.Or(cmp.Compare(other.Kind, r.Kind), cmp.Compare(r.Share, other.Share), cmp.Compare(r.Rho, other.Rho)) > 0
}

// Stiffness is the share of the way from its free mass to its weight, in logarithms, that a point goes at
// a temperature. A partial side's points go all the way to their caps, or not at all.
func (r Rule) Stiffness(temperature float64) float64 {
	switch r.Kind {
	case Unbalanced:
		return r.Rho / (r.Rho + temperature)
	case Free:
		return 0
	}
	return 1
}

// A Side is a rule with the weights that it binds.
type Side struct {
	Rule
	Weights []float64
}

// Bind returns the side of a rule, with the simplest rule that allows the same sums.
func (r Rule) Bind(weights []float64) Side {
	switch {
	case len(weights) == 1:
		r = Rule{}
	case r.Kind == Partial && r.Share <= slices.Min(weights):
		r = Rule{Kind: Free}
	}
	return Side{r, weights}
}

// Penalty returns Rho·KL(sums | p). Its terms are of second order in sums − p, so a large Rho does not magnify rounding.
func (s *Side) Penalty(sums []float64) (total float64) {
	if s.Rho == 0 {
		return 0
	}
	for i, weight := range s.Weights {
		if total += weight - sums[i]; sums[i] > weight*0x1p-52 {
			total += sums[i] * math.Log1p((sums[i]-weight)/weight)
		}
	}
	return s.Rho * max(total, 0)
}

// Project replaces non-negative sums by the allowed ones that are nearest in the sense of KL.
func (s *Side) Project(w *mem.Workspace, sums []float64) {
	if s.Kind == Exact {
		copy(sums, s.Weights)
		return
	}
	for i, weight := range s.Weights {
		sums[i] = math.Log(sums[i]/weight + leastDensity)
	}
	constraint := *s
	constraint.Rho = 0
	constraint.Best(w, sums, sums, 1)
}

// leastDensity gives a point without mass a logarithm.
const leastDensity = 1e-200

// Sides are those of a plan's rows and columns.
type Sides struct{ Rows, Cols Side }

// AreRelaxed reports whether either side is.
func (s *Sides) AreRelaxed() bool { return s.Rows.IsRelaxed() || s.Cols.IsRelaxed() }

// ArePenalised reports whether a plan's sums can cost anything.
func (s *Sides) ArePenalised() bool { return s.Rows.Rho > 0 || s.Cols.Rho > 0 }

// PenaltyOf returns both sides' penalties for a plan.
func (s *Sides) PenaltyOf(w *mem.Workspace, plan mem.Matrix) float64 {
	if !s.ArePenalised() {
		return 0
	}
	defer w.Release(w.Mark())
	rows, cols := Sums(w, plan)
	return s.Rows.Penalty(rows) + s.Cols.Penalty(cols)
}

// Sums returns those of a plan's rows and columns, in memory that the caller releases.
func Sums[F kernels.Float](w *mem.Workspace, plan kernels.Matrix[F]) (rows, cols []F) {
	rows, cols = mem.Take[F](w, plan.Rows), mem.Take[F](w, plan.Cols)
	WriteSums(w, rows, cols, plan)
	return rows, cols
}

// WriteSums is Sums into the caller's memory.
func WriteSums[F kernels.Float](w *mem.Workspace, rows, cols []F, plan kernels.Matrix[F]) {
	defer w.Release(w.Mark())
	ones := mem.Ones[F](w, max(plan.Rows, plan.Cols))
	clear(cols)
	kernels.MatVec(&w.Team, rows, plan, ones[:plan.Cols])
	kernels.VecMat(&w.Team, cols, ones[:plan.Rows], plan)
}

// SumPlan returns the sums of a caller's plan of n rows, in the memory of a buffer.
func SumPlan(w *mem.Workspace, plan []float64, n int, buffer *[]float64) (rows, cols []float64) {
	m := len(plan) / n
	mem.Resize(n+m, buffer)
	rows, cols = (*buffer)[:n:n], (*buffer)[n:n+m:n+m]
	WriteSums(w, rows, cols, kernels.Dense(n, m, plan))
	return rows, cols
}
