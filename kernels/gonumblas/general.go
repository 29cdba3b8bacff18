package gonumblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/gromov/gromov/kernels"
)

// Each routine reports whether it took the call. It leaves those that are small, empty or invalid to gonum.

func gemm[F kernels.Float](impl Implementation, tA, tB blas.Transpose, m, n, k int, alpha F, a []F, lda int, b []F, ldb int, beta F, c []F, ldc int) bool {
	left, okA := view(tA, m, k, a, lda)
	right, okB := view(tB, k, n, b, ldb)
	result, okC := view(blas.NoTrans, m, n, c, ldc)
	return okA && okB && okC && run(impl, generalMatrix, m, n, k, func(e *engine[F]) { e.multiply(alpha, left, right, beta, result) })
}

func gemv[F kernels.Float](impl Implementation, tA blas.Transpose, m, n int, alpha F, a []F, lda int, x []F, incX int, beta F, y []F, incY int) bool {
	if tA != blas.NoTrans {
		m, n = n, m
	}
	matrix, okA := view(tA, m, n, a, lda)
	from, to := vector[F]{x, n, incX}, vector[F]{y, m, incY}
	return okA && from.isValid() && to.isValid() && run(impl, generalVector, m, n, 1, func(e *engine[F]) {
		result := to.gather(&e.y)
		e.multiply(alpha, matrix, from.gather(&e.x), beta, result)
		to.scatter(result)
	})
}

// A vector has n elements that lie inc apart. If that is negative, the last comes first.
type vector[F kernels.Float] struct {
	data   []F
	n, inc int
}

func (v vector[F]) isValid() bool { return v.inc != 0 && len(v.data) > (v.n-1)*max(v.inc, -v.inc) }

func (v vector[F]) first() int { return max((1-v.n)*v.inc, 0) }

// gather returns the vector as a column without gaps: itself, or a copy in the buffer.
func (v vector[F]) gather(buffer *[]F) operand[F] {
	if v.inc == 1 {
		return dense(v.n, 1, v.data)
	}
	elements, first := resize(buffer, v.n), v.first()
	for i := range elements {
		elements[i] = v.data[first+i*v.inc]
	}
	return dense(v.n, 1, elements)
}

// scatter writes back what gather returned.
func (v vector[F]) scatter(column operand[F]) {
	if v.inc == 1 {
		return
	}
	first := v.first()
	for i, element := range column.stored.Data {
		v.data[first+i*v.inc] = element
	}
}
