package transport

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// Outer computes dst = alpha·p·qᵀ + beta·dst, even after an interruption.
func Outer[F kernels.Float](w *mem.Workspace, dst kernels.Matrix[F], alpha float64, p, q []F, beta float64) {
	w.Finish(func() { kernels.Gemm(&w.Team, false, false, alpha, mem.Column(p), mem.Row(q), beta, dst) })
}

// Round moves a non-negative matrix onto the marginals, or the nearest that a relaxed side allows. It scales down the rows and then the
// columns that are too heavy, and spreads the mass that is missing as a product. That moves the plan
// by at most twice the violation of its marginals (Altschuler, Weed and Rigollet, 2017, Algorithm 2).
func Round(w *mem.Workspace, plan mem.Matrix, sides *marginal.Sides) {
	defer w.Release(w.Mark())
	t, p, q := &w.Team, sides.Rows.Weights, sides.Cols.Weights
	if sides.AreRelaxed() {
		p, q = marginal.Sums(w, plan)
		sides.Rows.Project(w, p)
		sides.Cols.Project(w, q)
	}
	u, rows := mem.Take[float64](w, len(p)), mem.Take[float64](w, len(p))
	v, cols := mem.Ones[float64](w, len(q)), mem.Take[float64](w, len(q))
	kernels.MatVec(t, rows, plan, v)
	shrink(u, rows, p)
	clear(cols)
	kernels.VecMat(t, cols, u, plan)
	shrink(v, cols, q)
	kernels.MatVec(t, rows, plan, v)
	kernels.Scale(t, plan, u, plan, v)
	if missing := max(deficit(rows, u, p), deficit(cols, v, q)); missing > negligibleMass {
		Outer(w, plan, 1/missing, rows, cols, 1)
	}
}

func shrink(factors, sums, masses []float64) {
	for i, sum := range sums {
		factors[i] = 1
		if sum > masses[i] {
			factors[i] = masses[i] / sum
		}
	}
}

// deficit replaces each sum by what it lacks after scaling, and returns the total.
func deficit(sums, factors, masses []float64) (total float64) {
	for i, sum := range sums {
		sums[i] = max(masses[i]-factors[i]*sum, 0)
		total += sums[i]
	}
	return total
}

// Roundable returns the violation that Round may mend without moving the next entropic plan by more
// than target. It spreads mass over all entries, which moves the exponents by that mass times their size.
func Roundable(target, exponents float64) float64 {
	return roundingShare * target / (roundingMoves + exponents)
}
