package simplex

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// Reserve makes room for n rows and m columns.
func (s *Solver) Reserve(r *mem.Room, n, m int) {
	mem.Slices(r, n+m, &s.nodes)
	if areListed(n, m) {
		mem.Slices(r, n, &s.lists)
	}
	mem.Slices(r, n+m, &s.masses, &s.start.left)
	mem.Slices(r, n+kernels.Stride[float64](m), &s.potential, &s.start.open, &s.rowBest)
}
