package problem

import (
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// With sums r on a relaxed side, φ gains the self term ½·rᵀ·H·r. H holds the part of the loss that the side's
// own relations make, and that of their product with the other space's mean.

// A selfTerm is what a relaxed side adds to the discrepancy: rᵀ·(own·(its own term) + linear·P)·r, less its
// value at the weights.
type selfTerm struct {
	own, linear float64
	unit, size  float64 // bound its gradient, and the root mean square of that
}

func (o *Objective) selfTerm(s, other *geometry.Space, side *marginal.Side) (t selfTerm) {
	share := 1 - o.FeatureWeight
	if !side.IsRelaxed() || share == 0 {
		return t
	}
	ownRange, ownSize := s.Own.Range, s.Own.Size
	if t.own, t.linear = share, -share*o.Loss.Factor*other.Mean*s.Scale; o.Loss.IsSquare {
		t.own, t.linear = share*s.Scale*s.Scale, 2*share*(s.Mean-other.Mean)*s.Scale
		ownRange, ownSize = 1, s.Square
	}
	if t.size = 2 * (t.own*ownSize + math.Abs(t.linear)*math.Sqrt(s.Square)); t.size > 0 {
		t.unit = 2 * (t.own*ownRange + math.Abs(t.linear))
	}
	return t
}

// form makes dst the term's H, for a problem's unit.
func (t *selfTerm) form(w *mem.Workspace, dst *geometry.Form[float64], s *geometry.Space, unit float64) {
	if t.unit == 0 || w.Err() != nil { // the space may be only half prepared
		dst.Sym.Resize(0, 0)
		dst.Basis.Resize(0, 0)
		return
	}
	s.Blend(w, dst, -2*t.own/unit, -2*t.linear/unit)
}

// SelfForms are the H of the rows and of the columns. One without rows is absent.
type SelfForms[F kernels.Float] struct{ Rows, Cols geometry.Form[F] }

// Exist reports whether either is present.
func (h *SelfForms[F]) Exist() bool { return h.Rows.Rank()+h.Cols.Rank() > 0 }

// apply writes H·sums for each side, from the rows' and the columns' sums.
func (h *SelfForms[F]) apply(w *mem.Workspace, rowGains, colGains, rows, cols []F) {
	clear(rowGains)
	clear(colGains)
	if h.Rows.Rank() > 0 {
		h.Rows.Apply(w, rowGains, rows)
	}
	if h.Cols.Rank() > 0 {
		h.Cols.Apply(w, colGains, cols)
	}
}

// addGain adds alpha times the self terms' gain at these sums.
func (h *SelfForms[F]) addGain(w *mem.Workspace, gain kernels.Matrix[F], alpha float64, rows, cols []F) {
	defer w.Release(w.Mark())
	rowGains, colGains := mem.Take[F](w, len(rows)), mem.Take[F](w, len(cols))
	h.apply(w, rowGains, colGains, rows, cols)
	addByLines(w, gain, alpha, rowGains, colGains)
}

// addByLines computes dst[i,j] += alpha·(byRow[i] + byCol[j]).
func addByLines[F kernels.Float](w *mem.Workspace, dst kernels.Matrix[F], alpha float64, byRow, byCol []F) {
	defer w.Release(w.Mark())
	left, right := mem.TakeOperand[F](w, 2, dst.Rows), mem.TakeOperand[F](w, 2, dst.Cols)
	copy(left.Row(0), byRow)
	mem.Fill(left.Row(1), 1)
	mem.Fill(right.Row(0), 1)
	copy(right.Row(1), byCol)
	kernels.Gemm(&w.Team, true, false, alpha, left, right, 1, dst)
}

// Between factored forms, an operator's y and x have further rows for the self terms. Read one after another,
// those hold a number for each of the plan's rows and columns: their sums in y, and their gains in x.

// extraRows returns how many those are.
func (o *Operator[F]) extraRows() int {
	if !o.Self.Exist() || !o.IsFactored() {
		return 0
	}
	return (o.A.Len() + o.B.Len() + o.B.Rank() - 1) / o.B.Rank()
}

// split returns the core's part of an x or a y, and the further rows.
func (o *Operator[F]) split(m kernels.Matrix[F]) (core, extra kernels.Matrix[F]) {
	if rank := o.A.Rank(); m.Rows > rank {
		return m.Slice(0, rank, 0, m.Cols), m.Slice(rank, m.Rows, 0, m.Cols)
	}
	return m, extra
}

// lines returns a matrix of the shape of the further rows, all 0, and its numbers for the plan's rows and
// columns. The caller releases the memory.
func (o *Operator[F]) lines(w *mem.Workspace) (all kernels.Matrix[F], rows, cols []F) {
	all = kernels.Dense(o.extraRows(), o.B.Rank(), mem.Take[F](w, o.extraRows()*o.B.Rank()))
	clear(all.Data)
	return all, all.Data[:o.A.Len()], all.Data[o.A.Len():][:o.B.Len()]
}

func (o *Operator[F]) reduceSums(w *mem.Workspace, y, plan kernels.Matrix[F]) {
	defer w.Release(w.Mark())
	all, rows, cols := o.lines(w)
	rowSums, colSums := marginal.Sums(w, plan)
	copy(rows, rowSums)
	copy(cols, colSums)
	kernels.Convert(&w.Team, y, all)
}

// addSelf computes x = alpha·H·y + beta·x on the further rows.
func (o *Operator[F]) addSelf(w *mem.Workspace, x kernels.Matrix[F], alpha float64, y kernels.Matrix[F], beta float64) {
	defer w.Release(w.Mark())
	t := &w.Team
	sums, rows, cols := o.lines(w)
	gains, rowGains, colGains := o.lines(w)
	kernels.Convert(t, sums, y)
	o.Self.apply(w, rowGains, colGains, rows, cols)
	if beta != 0 {
		kernels.Convert(t, sums, x)
	}
	kernels.Axpby(t, gains.Data, alpha, gains.Data, beta, sums.Data)
	kernels.Convert(t, x, gains)
}

func (o *Operator[F]) expandSelf(w *mem.Workspace, dst kernels.Matrix[F], sign float64, x kernels.Matrix[F]) {
	defer w.Release(w.Mark())
	all, rows, cols := o.lines(w)
	kernels.Convert(&w.Team, all, x)
	addByLines(w, dst, sign, rows, cols)
}
