package transport

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
)

// The vectors that a solve holds on the stack at once, for rows and for columns. Most of the columns'
// are the history of Sinkhorn's acceleration.
const rowVectors, columnVectors = 20, 48

// Vectors returns the float64s that the vectors of a solve take from the stack.
func Vectors(rows, cols int) float64 {
	return mem.Words(rowVectors, rows) + mem.Words(columnVectors, cols)
}

// Reserve makes room for a plan in a layout of this size.
func (it *Iterate) Reserve(r *mem.Room, rows, cols int) {
	mem.Matrices(r, rows, cols, &it.Plan)
	mem.Slices(r, cols, &it.Potential)
}

// ReserveLinear makes room for a linear term in a layout of this size.
func (p *Problem) ReserveLinear(r *mem.Room, rows, cols int, relaxed bool) {
	mem.Matrices(r, rows, cols, &p.Linear)
	p.feasibility.oracle.Reserve(r, rows, cols, relaxed)
	mem.Slices(r, rows+cols, &p.feasibility.arcs)
}

// Reserve makes room for a layout of this size.
func (s *Solver) Reserve(r *mem.Room, rows, cols int, relaxed bool) {
	s.sinkhorn.Reserve(r, rows, cols)
	s.oracle.Reserve(r, rows, cols, relaxed)
	mem.Slices(r, rows+cols, &s.arcs)
}

// Reserve makes room for n sources and m targets.
func (s *Plain) Reserve(r *mem.Room, n, m int) {
	rows, cols, relaxed := max(n, m), min(n, m), s.Marginals != [2]marginal.Rule{}
	s.p.Reserve(r, n)
	s.q.Reserve(r, m)
	mem.Slices(r, rows, &s.f, &s.g)
	s.problem.ReserveLinear(r, rows, cols, relaxed)
	s.iterate.Reserve(r, rows, cols)
	s.solver.Reserve(r, rows, cols, relaxed)
	// A plan is borrowed for an observer, and on its way through a transposition.
	r.Borrow(max(mem.Words(rows, cols), mem.Words(cols, rows)) + Vectors(rows, cols))
}
