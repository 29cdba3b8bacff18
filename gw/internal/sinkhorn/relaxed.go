package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A relaxed side is an exact one whose masses are fitted anew before each of its updates
// (Chizat, Peyré, Schmitzer and Vialard, 2018).

// sweepRelaxedRows is the row update, and the column sums after it.
func (s *scaling[F]) sweepRelaxedRows(kernel kernels.Matrix[F]) {
	defer s.w.Release(s.w.Mark())
	t, dots := &s.w.Team, mem.Take[F](s.w, len(s.p))
	kernels.MatVec(t, dots, kernel, s.v[:kernel.Cols])
	s.rows.Fit(s.w, s.p, dots, s.f, 1/s.scale, s.fitTolerance)
	kernels.Balance(t, s.u, s.p, dots, dots)
	clear(s.sums)
	kernels.VecMat(t, s.sums[:kernel.Cols], s.u, kernel)
}

// fitCols sets the columns' masses from their sums. One that has been flushed to 0 may well stay empty.
func (s *scaling[F]) fitCols() {
	kernels.Affine(&s.w.Team, mem.Row(s.sums), 1, mem.Row(s.sums), leastSum[F]())
	s.cols.Fit(s.w, s.q, s.sums, s.g, 1/s.scale, s.fitTolerance)
}

// relaxPotential turns the g that gives the columns their weights into the one that gives them their best masses.
func (s *scaling[F]) relaxPotential() {
	defer s.w.Release(s.w.Mark())
	potential := mem.Take[float64](s.w, len(s.g))
	for j, g := range s.g {
		potential[j] = float64(g-s.logQ[j]) / s.scale
	}
	s.cols.Relax(s.w, potential, 1/s.scale)
	for j, h := range potential {
		s.g[j] = s.logQ[j] + F(s.scale*h)
	}
	s.cols.Forget()
}

// A demand is the mass that the columns ask for, as their log v moves by δ from where a Newton step began:
// masses·exp(−elasticity·δ), for δ up to room. The dual's gradient is that less what they get.
type demand[F kernels.Float] struct {
	masses, room []F // room is nil unless the columns are partial
	elasticity   float64
}

// takeDemand reads that of relaxed columns from the last sweep, for the v that it proposes. The caller releases the memory.
func (s *scaling[F]) takeDemand() (d demand[F]) {
	d.masses = mem.Take[F](s.w, len(s.q))
	if s.cols.Kind != marginal.Partial {
		copy(d.masses, s.q)
		d.elasticity = min(1/s.scale/s.cols.Rho, rigid)
		return d
	}
	d.room = mem.Take[F](s.w, len(s.q))
	for j := range d.room {
		d.masses[j], d.room[j] = s.cols.Cap(j), s.cols.Excess(j)
	}
	return d
}

// isPinned reports whether a partial column would stay below its cap even if it used all its room.
func (d *demand[F]) isPinned(j int, mass F) bool {
	return d.room != nil && d.room[j] < longestStep && mass*F(math.Exp(float64(d.room[j]))) < d.masses[j]
}

// curvature returns what a column's demand adds to the Hessian's diagonal.
func (d *demand[F]) curvature(j int, mass F) F {
	if d.isPinned(j, mass) {
		return rigid * d.masses[j]
	}
	return F(d.elasticity) * d.masses[j]
}

// slope writes the gradient after a move, which may be nil.
func (d *demand[F]) slope(s *scaling[F], dst, move []F) {
	t := &s.w.Team
	kernels.Mul(t, dst, s.v, s.sums)
	if move == nil || d.elasticity == 0 {
		kernels.Axpby(t, dst, 1, d.masses, -1, dst)
		return
	}
	for j, mass := range d.masses {
		dst[j] = mass*F(math.Exp(min(-d.elasticity*float64(move[j]), reach[F]()))) - dst[j]
	}
}

// couple writes −Tᵀ·diag(stiffness/r)·T − a·aᵀ/Σa, from a kernel that holds T/√r and a u that holds √r. a is the
// mass that the columns get from rows that yield, all of which follow when the total is fitted to 1.
func (s *scaling[F]) couple(dst kernels.Matrix[F]) {
	defer s.w.Release(s.w.Mark())
	t, stiffness, stiff := &s.w.Team, s.rows.Stiffness(1/s.scale), s.kernel
	if !s.rows.IsRelaxed() {
		kernels.Gemm(t, true, false, -1, stiff, stiff, 0, dst)
		return
	}
	yielding, a := mem.Take[F](s.w, len(s.p)), mem.Take[F](s.w, len(s.q))
	mem.Rescale(t, yielding, 1-stiffness, s.u)
	if s.rows.Kind == marginal.Partial {
		stiff = mem.TakeOperand[F](s.w, len(s.p), len(s.q))
		for i, root := range s.u {
			if copy(stiff.Row(i), s.kernel.Row(i)); s.rows.Excess(i) == 0 {
				yielding[i] = root
				clear(stiff.Row(i))
			}
		}
	}
	kernels.Gemm(t, true, false, -stiffness, stiff, stiff, 0, dst)
	clear(a)
	kernels.VecMat(t, a, yielding, s.kernel)
	if total := kernels.Dot(t, yielding, s.u); total > leastMass[F]() {
		kernels.Gemm(t, false, false, -1/total, mem.Column(a), mem.Row(a), 1, dst)
	}
}
