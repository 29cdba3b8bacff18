package problem

import (
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// GainOf writes the gain of a sparse plan, which lists its arcs in order.
func (p *Problem) GainOf(w *mem.Workspace, gain mem.Matrix, arcs []simplex.Arc) {
	var linear []float64
	if p.HasLinear() {
		linear = p.Linear.Data
	}
	if kernels.Copy(&w.Team, gain.Data, linear); len(arcs) > 0 {
		p.AddChange(w, gain, nil, arcs)
	}
}

// AddChange turns the gain of one sparse plan into that of another. Both list their arcs in order.
// On dense forms it costs a product only as deep as the rows in which they differ, and on factored ones a
// single pass over the gain.
func (p *Problem) AddChange(w *mem.Workspace, gain mem.Matrix, from, to []simplex.Arc) {
	if slices.Equal(from, to) {
		return
	}
	defer w.Release(w.Mark())
	op := &p.full
	sparse := op.A.IsSparse() && op.B.IsSparse()
	if sparse && len(from) > 0 && !p.Sides.AreRelaxed() { // the backgrounds see only the sums, which do not change
		addEdges(w, gain, op.Weight, &op.A.Sparse.Sym, &op.B.Sparse.Sym, from, to)
		if op.A.HasSkew() {
			addEdges(w, gain, op.Weight, &op.A.Sparse.Skew, &op.B.Sparse.Skew, from, to)
		}
		return
	}
	if op.A.IsSparse() && !op.IsFactored() {
		change := p.Take(w)
		kernels.Copy(&w.Team, change.Data, nil)
		simplex.Add(change, 1, to)
		simplex.Add(change, -1, from)
		op.Gain(w, gain, gain, change)
		return
	}
	if op.IsFactored() {
		y := reduceChange(w, &op.A, &op.B, from, to)
		x := mem.TakeOperand[float64](w, y.Rows, y.Cols)
		op.addCross(w, x, 1, y, 0)
		op.Expand(w, gain, gain, 1, x)
	} else if addChange(w, gain, op.Weight, op.A.Sym, op.B.Sym, from, to); op.A.HasSkew() {
		addChange(w, gain, op.Weight, op.A.Skew, op.B.Skew, from, to)
	}
	if p.Self.Exist() {
		rows, cols := mem.Zeros[float64](w, gain.Rows), mem.Zeros[float64](w, gain.Cols)
		simplex.AddSums(rows, cols, 1, to)
		simplex.AddSums(rows, cols, -1, from)
		p.Self.addGain(w, gain, 1, rows, cols)
	}
}

// reduceChange is [Operator.Reduce] for the difference of two sparse plans, in memory that the caller releases.
func reduceChange(w *mem.Workspace, a, b *geometry.Form[float64], from, to []simplex.Arc) mem.Matrix {
	half := mem.TakeOperand[float64](w, a.Rank(), b.Len())
	kernels.Copy(&w.Team, half.Data, nil)
	for row := 0; row < a.Len() && (row%changedRows != 0 || w.Err() == nil); row++ {
		lost, gained := takeRow(&from, row), takeRow(&to, row)
		if slices.Equal(lost, gained) {
			continue
		}
		if !a.HasBasis() {
			simplex.Add(half, 1, gained)
			simplex.Add(half, -1, lost)
			continue
		}
		for k := range half.Rows {
			target, coordinate := half.Row(k), a.Basis.Row(k)[row]
			for _, arc := range gained {
				target[arc.Col] += coordinate * arc.Mass
			}
			for _, arc := range lost {
				target[arc.Col] -= coordinate * arc.Mass
			}
		}
	}
	if !b.HasBasis() {
		return half
	}
	y := mem.TakeOperand[float64](w, a.Rank(), b.Rank())
	multiply(w, false, true, 1, half, b.Basis, 0, y)
	return y
}

// addChange adds weight·a·change·bᵀ = weight·a[rows]ᵀ·(change[rows]·b), which holds for two
// symmetric matrices and for two skew ones.
func addChange(w *mem.Workspace, gain mem.Matrix, weight float64, a, b mem.Matrix, from, to []simplex.Arc) {
	defer w.Release(w.Mark())
	t, depth := &w.Team, min(changedRows, a.Rows)
	left, right := mem.TakeOperand[float64](w, depth, a.Cols), mem.Widened(&w.Team, mem.TakeOperand[float64](w, depth, b.Cols))
	starts, columns, values := mem.Take[int32](w, depth+1), mem.Take[int32](w, len(from)+len(to)), mem.Take[float64](w, len(from)+len(to))
	zeros := mem.Take[float64](w, right.Cols)
	clear(zeros)
	for row := 0; row < a.Rows && w.Err() == nil; {
		change := kernels.Sparse[float64]{Cols: b.Rows, Starts: append(starts[:0], 0), Columns: columns[:0], Values: values[:0]}
		for ; row < a.Rows && change.Rows < depth; row++ {
			lost, gained := takeRow(&from, row), takeRow(&to, row)
			if slices.Equal(lost, gained) {
				continue
			}
			for _, arc := range gained {
				change.Columns, change.Values = append(change.Columns, arc.Col), append(change.Values, arc.Mass)
			}
			for _, arc := range lost {
				change.Columns, change.Values = append(change.Columns, arc.Col), append(change.Values, -arc.Mass)
			}
			copy(left.Row(change.Rows), a.Row(row))
			change.Rows, change.Starts = change.Rows+1, append(change.Starts, int32(len(change.Values)))
		}
		if change.Rows > 0 {
			changed := right.Slice(0, change.Rows, 0, right.Cols)
			kernels.SparseMul(t, changed, 1, change, mem.Widened(&w.Team, b), zeros, 0)
			multiply(w, true, false, weight, left.Slice(0, change.Rows, 0, a.Cols), changed, 1, mem.Widened(&w.Team, gain))
		}
	}
}

// addEdges is addChange for sparse matrices: an arc adds to the pairs of its ends' neighbours.
func addEdges(w *mem.Workspace, gain mem.Matrix, weight float64, a, b *kernels.Sparse[float64], from, to []simplex.Arc) {
	for row := 0; row < a.Rows && w.Err() == nil; row++ {
		lost, gained := takeRow(&from, row), takeRow(&to, row)
		if slices.Equal(lost, gained) {
			continue
		}
		for edge := a.Starts[row]; edge < a.Starts[row+1]; edge++ {
			target, factor := gain.Row(int(a.Columns[edge])), -weight*a.Values[edge]
			for _, arcs := range [...][]simplex.Arc{lost, gained} {
				for _, arc := range arcs {
					for other := b.Starts[arc.Col]; other < b.Starts[arc.Col+1]; other++ {
						target[b.Columns[other]] += factor * arc.Mass * b.Values[other]
					}
				}
				factor = -factor
			}
		}
	}
}

// takeRow cuts the arcs of a row off the front of a list.
func takeRow(arcs *[]simplex.Arc, row int) []simplex.Arc {
	all, count := *arcs, 0
	for count < len(all) && int(all[count].Row) == row {
		count++
	}
	*arcs = all[count:]
	return all[:count]
}
