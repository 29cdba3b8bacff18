// Package svd finds the singular value decomposition of a small matrix, by one-sided Jacobi rotations (Hestenes, 1958).
package svd

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

const (
	// Rows are orthogonal once their cosine is below leastCosine, which takes about ten of mostSweeps.
	leastCosine, mostSweeps = 1e-10, 40
	// negligible, over the largest entry, is the length of a row that is only rounding.
	negligible = 1e-14
)

// Of returns a = leftᵀ·diag(values)·right, with the values that are not negligible, greatest first. The rows
// of left and of right are orthonormal. The caller releases the memory.
func Of(w *mem.Workspace, a mem.Matrix) (left mem.Matrix, values []float64, right mem.Matrix) {
	t, n, m := &w.Team, a.Rows, a.Cols
	left, values, right = mem.TakeMatrix[float64](w, n, n), mem.Take[float64](w, n), mem.TakeMatrix[float64](w, n, m)
	defer w.Release(w.Mark())
	// Each row of the work holds one of a, and the rotations that made it.
	work, squares := mem.TakeMatrix[float64](w, n, m+n), mem.Take[float64](w, n)
	low, high, _ := kernels.Range(t, a)
	unit := max(-low, high, math.SmallestNonzeroFloat64*0x1p60)
	clear(work.Data)
	kernels.Affine(t, work.Slice(0, n, 0, m), 1/unit, a, 0)
	for i := range n {
		work.Row(i)[m+i] = 1
	}
	orthogonalise(w, work, m, squares)

	order, rank := mem.Identity(mem.Take[int32](w, n)), 0
	mem.SortBy(order, squares)
	for _, i := range slices.Backward(order) {
		length := math.Sqrt(squares[i])
		if !(length > negligible) {
			break
		}
		copy(left.Row(rank), work.Row(int(i))[m:])
		mem.Rescale(t, right.Row(rank), 1/length, work.Row(int(i))[:m])
		values[rank], rank = length*unit, rank+1
	}
	return left.Slice(0, rank, 0, n), values[:rank], right.Slice(0, rank, 0, m)
}

// orthogonalise rotates pairs of rows until their first m entries are orthogonal, and leaves their squared lengths.
func orthogonalise(w *mem.Workspace, work mem.Matrix, m int, squares []float64) {
	t, rotated := &w.Team, mem.Take[float64](w, work.Cols)
	for sweep, turned := 0, true; ; sweep++ {
		for i := range squares {
			squares[i] = kernels.Dot(t, work.Row(i)[:m], work.Row(i)[:m])
		}
		if !turned || sweep == mostSweeps || w.Err() != nil {
			return
		}
		turned = false
		for i := range squares {
			for k := i + 1; k < len(squares); k++ {
				x, y := work.Row(i), work.Row(k)
				product := kernels.Dot(t, x[:m], y[:m])
				if product*product <= leastCosine*leastCosine*squares[i]*squares[k] || min(squares[i], squares[k]) < negligible*negligible {
					continue
				}
				ratio := (squares[k] - squares[i]) / (2 * product)
				tangent := math.Copysign(1, ratio) / (math.Abs(ratio) + math.Sqrt(1+ratio*ratio))
				cosine := 1 / math.Sqrt(1+tangent*tangent)
				kernels.Axpby(t, rotated, cosine, x, -cosine*tangent, y)
				kernels.Axpby(t, y, cosine*tangent, x, cosine, y)
				copy(x, rotated)
				squares[i], squares[k], turned = squares[i]-tangent*product, squares[k]+tangent*product, true
			}
		}
	}
}
