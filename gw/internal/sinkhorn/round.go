package sinkhorn

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Rounder moves non-negative matrices onto their marginals.
type Rounder struct{ u, v, rows, cols []float64 }

// Round scales down the rows and then the columns that are too heavy, and spreads the mass that is
// missing as a product. The plan moves by at most twice the L1 error of its marginals.
func (r *Rounder) Round(t *kernels.Team, plan kernels.Matrix[float64], p, q []float64) {
	const negligible = 1e-13 // better missing than spread over pairs that a huge cost forbids
	mem.Resize(len(p), &r.u, &r.rows)
	mem.Resize(len(q), &r.v, &r.cols)
	mem.Fill(r.v, 1)
	kernels.MatVec(t, r.rows, plan, r.v)
	shrink(r.u, r.rows, p)
	clear(r.cols)
	kernels.VecMat(t, r.cols, r.u, plan)
	shrink(r.v, r.cols, q)
	kernels.MatVec(t, r.rows, plan, r.v)
	kernels.Scale(t, plan, r.u, plan, r.v)
	if missing := max(deficit(r.rows, r.u, p), deficit(r.cols, r.v, q)); missing > negligible {
		kernels.Gemm(t, false, false, 1/missing, mem.Column(r.rows), mem.Row(r.cols), 1, plan)
	}
}

func shrink(factors, sums, masses []float64) {
	for i, sum := range sums {
		if factors[i] = 1; sum > masses[i] {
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
