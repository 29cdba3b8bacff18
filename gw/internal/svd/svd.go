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
	// leastUnit has a finite reciprocal.
	leastUnit = 0x1p-1000
)

// Of returns a = leftᵀ·diag(values)·right, with the values that are not negligible, greatest first. The rows
// of left and of right are orthonormal. The caller releases the memory.
func Of(w *mem.Workspace, a mem.Matrix) (left mem.Matrix, values []float64, right mem.Matrix) {
	left, values, right = whole(w, a)
	return left.Slice(0, len(values), 0, left.Cols), values, right.Slice(0, len(values), 0, right.Cols)
}

// Axes returns left with all its rows, which for a covariance are its principal axes.
func Axes(w *mem.Workspace, a mem.Matrix) mem.Matrix {
	left, _, _ := whole(w, a)
	return left
}

func whole(w *mem.Workspace, a mem.Matrix) (left mem.Matrix, values []float64, right mem.Matrix) {
	t, n, m := &w.Team, a.Rows, a.Cols
	left, values, right = mem.TakeMatrix[float64](w, n, n), mem.Take[float64](w, n)[:0], mem.TakeMatrix[float64](w, n, m)
	defer w.Release(w.Mark())
	// Each row of the work holds one of a, and the rotations that made it.
	work, squares := mem.TakeMatrix[float64](w, n, m+n), mem.Take[float64](w, n)
	low, high, _ := kernels.Range(t, a)
	unit := max(-low, high, leastUnit)
	clear(work.Data)
	kernels.Affine(t, work.Slice(0, n, 0, m), 1/unit, a, 0)
	for i := range n {
		work.Row(i)[m+i] = 1
	}
	orthogonalise(w, work, m, squares)

	order := mem.Identity(mem.Take[int32](w, n))
	mem.SortBy(order, squares)
	slices.Reverse(order)
	for rank, i := range order {
		copy(left.Row(rank), work.Row(int(i))[m:])
		if length := math.Sqrt(squares[i]); length > negligible {
			mem.Rescale(t, right.Row(rank), 1/length, work.Row(int(i))[:m])
			values = append(values, length*unit)
		}
	}
	return left, values, right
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
