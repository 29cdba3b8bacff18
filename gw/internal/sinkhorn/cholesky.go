package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/kernels"
)

// cholesky overwrites the upper triangle of a with U, where a = UᵀU, except that the diagonal holds
// 1/U[j,j]. It reports whether a was positive definite and the team was not interrupted.
func cholesky[F kernels.Float](t *kernels.Team, a kernels.Matrix[F]) bool {
	const block = 16
	m := a.Rows
	for first := 0; first < m; first += block {
		end := min(first+block, m)
		if first > 0 {
			kernels.Gemm(t, true, false, -1, a.Slice(0, first, first, end), a.Slice(0, first, first, m), 1, a.Slice(first, end, first, m))
			if t.Err() != nil {
				return false
			}
		}
		for j := first; j < end; j++ {
			if j > first {
				kernels.Gemm(t, true, false, -1, a.Slice(first, j, j, j+1), a.Slice(first, j, j, m), 1, a.Slice(j, j+1, j, m))
			}
			row := a.Row(j)[j:]
			if !(row[0] > 0) {
				return false
			}
			inverse := F(1 / math.Sqrt(float64(row[0])))
			for k := range row {
				row[k] *= inverse
			}
			row[0] = inverse
		}
	}
	return true
}

// solveCholesky overwrites x with (UᵀU)⁻¹x.
func solveCholesky[F kernels.Float](t *kernels.Team, u kernels.Matrix[F], x []F) {
	const short = 24 // a kernel call costs as much as this many scalar steps
	for j := range x {
		x[j] *= u.Row(j)[j]
		row, rest, factor := u.Row(j)[j+1:], x[j+1:], x[j]
		if len(rest) > short {
			kernels.Axpby(t, rest, -float64(factor), row, 1, rest)
			continue
		}
		for k, value := range row[:len(rest)] {
			rest[k] -= factor * value
		}
	}
	for j := len(x) - 1; j >= 0; j-- {
		row, rest, sum := u.Row(j)[j+1:], x[j+1:], x[j]
		if len(rest) > short {
			sum -= F(kernels.Dot(t, row, rest))
		} else {
			for k := len(rest) - 1; k >= 0; k-- {
				sum -= row[k] * rest[k]
			}
		}
		x[j] = sum * u.Row(j)[j]
	}
}
