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
}
