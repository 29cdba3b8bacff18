package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A coarse space holds smooth functions of the columns. Sweeps move mass only between neighbours, so errors of that
// shape are the last to go, and they are the ones that shift most mass. Newton's method within the space removes them
// for next to nothing, as the coarse grid of a two-level method does (Nicolaides, 1987).
type coarse[F kernels.Float] struct {
	basis kernels.Matrix[F] // no rows if there is none

	// Cholesky factors, within the space, of the dual's Hessian and of the diagonal that a sweep takes it for.
	hessian, diagonal kernels.Matrix[F]
	factored          bool
}

// SetSmooth offers independent smooth functions of the columns, the smoothest first, until the next Reset.
func (s *Solver[F]) SetSmooth(functions mem.Matrix) {
	p, rank := &s.plan, min(functions.Rows, coarseRank(functions.Cols))
	if rank > 0 && !p.rows.IsRelaxed() && !p.cols.IsRelaxed() { // a relaxed side mends its sums on the spot
		mem.Assign(&p.w.Team, &s.accelerator.coarse.basis, functions.Slice(0, rank, 0, functions.Cols))
	}
}

func coarseRank(columns int) int {
	if columns < leastCoarsened {
		return 0
	}
	return min(columns/columnsPerFunction&^7, mostCoarseRank)
}

// factorise takes the Hessian at the last sweep's plan. It serves for later plans too, as long as it helps.
func (c *coarse[F]) factorise(s *scaling[F]) {
	defer s.w.Release(s.w.Mark())
	t, rank := &s.w.Team, c.basis.Rows
	ones, weighted := mem.Ones[F](s.w, rank), mem.TakeMatrix[F](s.w, rank, len(s.q))
	masses, roots, means := mem.Take[F](s.w, len(s.q)), mem.Take[F](s.w, len(s.p)), mem.TakeMatrix[F](s.w, len(s.p), rank)
	c.hessian.Resize(rank, rank)
	c.diagonal.Resize(rank, rank)
	kernels.Mul(t, masses, s.v, s.sums)
	kernels.Scale(t, weighted, ones, c.basis, masses)
	kernels.Gemm(t, false, true, 1, weighted, c.basis, 0, c.diagonal)

	for i, mass := range s.p {
		roots[i] = s.u[i] / F(math.Sqrt(float64(mass)))
	}
	kernels.Scale(t, weighted, ones, c.basis, s.v)
	kernels.Gemm(t, false, true, 1, s.kernel, weighted, 0, means)
	kernels.Scale(t, means, roots, means, ones)
	kernels.Copy(t, c.hessian.Data, c.diagonal.Data)
	kernels.Gemm(t, true, false, -1, means, means, 1+coarseRidge, c.hessian)
	c.factored = t.Err() == nil && cholesky(t, c.hessian) && cholesky(t, c.diagonal)
}

// improve replaces the part of a sweep's step in log v that lies in the space by Newton's, given the dual's slope.
func (c *coarse[F]) improve(w *mem.Workspace, logV, slope []F) {
	defer w.Release(w.Mark())
	t, newton, swept, step := &w.Team, mem.Take[F](w, c.basis.Rows), mem.Take[F](w, c.basis.Rows), mem.Take[F](w, len(logV))
	kernels.MatVec(t, newton, c.basis, slope)
	copy(swept, newton)
	solveCholesky(t, c.hessian, newton)
	solveCholesky(t, c.diagonal, swept)
	kernels.Axpby(t, newton, 1, newton, -1, swept)
	clear(step)
	kernels.VecMat(t, step, newton, c.basis)
	if low, high, finite := kernels.Range(t, mem.Row(step)); finite {
		kernels.Axpby(t, logV, 1, logV, min(1, quadraticSpan/(high-low)), step)
	}
}
