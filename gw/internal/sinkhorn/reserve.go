package sinkhorn

import "github.com/gromov/gromov/gw/internal/mem"

// Reserve makes room for n rows and m columns.
func (s *Solver[F]) Reserve(r *mem.Room, n, m int) {
	p := &s.plan
	mem.Slices(r, n, &p.p, &p.f, &p.u)
	mem.Slices(r, m, &p.q, &p.logQ, &p.g)
	p.rows.Reserve(r, n)
	p.cols.Reserve(r, m)
	mem.Matrices(r, 3, m, &p.columns)
	mem.Matrices(r, n, m, &p.kernel)
	mem.Matrices(r, m, m, &s.newton.factor)
	c, rank := &s.accelerator.coarse, coarseRank(m)
	mem.Matrices(r, rank, m, &c.basis)
	mem.Matrices(r, rank, rank, &c.hessian, &c.diagonal)
}

// CoarseScratch returns the float64s that a coarse space takes from the stack, beyond vectors.
func CoarseScratch(n, m int) float64 {
	return mem.Words(coarseRank(m), m) + mem.Words(n, coarseRank(m))
}
