package gonumblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/gromov/gromov/kernels"
)

func symm[F kernels.Float](impl Implementation, side blas.Side, uplo blas.Uplo, m, n int, alpha F, a []F, lda int, b []F, ldb int, beta F, c []F, ldc int) bool {
	right, okB := viewFromLeft(side, m, n, b, ldb)
	result, okC := viewFromLeft(side, m, n, c, ldc)
	k, _ := right.dims()
	lower, okA := viewLower(uplo, k, a, lda)
	return okA && okB && okC && run(impl, symmetricMatrix, m, n, k, func(e *engine[F]) { e.multiplySymmetric(alpha, lower, right, beta, result) })
}

func symv[F kernels.Float](impl Implementation, uplo blas.Uplo, n int, alpha F, a []F, lda int, x []F, incX int, beta F, y []F, incY int) bool {
	lower, okA := viewLower(uplo, n, a, lda)
	from, to := vector[F]{x, n, incX}, vector[F]{y, n, incY}
	return okA && from.isValid() && to.isValid() && run(impl, symmetricVector, n, n, 1, func(e *engine[F]) {
		result := to.gather(&e.y)
		e.multiplySymmetric(alpha, lower, from.gather(&e.x), beta, result)
		to.scatter(result)
	})
}

func syrk[F kernels.Float](impl Implementation, uplo blas.Uplo, tA blas.Transpose, n, k int, alpha F, a []F, lda int, beta F, c []F, ldc int) bool {
	left, okA := view(tA, n, k, a, lda)
	lower, okC := viewLower(uplo, n, c, ldc)
	return okA && okC && run(impl, symmetricMatrix, n, n, k, func(e *engine[F]) { e.updateLower(alpha, left, left, beta, lower) })
}

func syr2k[F kernels.Float](impl Implementation, uplo blas.Uplo, tA blas.Transpose, n, k int, alpha F, a []F, lda int, b []F, ldb int, beta F, c []F, ldc int) bool {
	left, okA := view(tA, n, k, a, lda)
	right, okB := view(tA, n, k, b, ldb)
	lower, okC := viewLower(uplo, n, c, ldc)
	return okA && okB && okC && run(impl, symmetricMatrix, n, n, k, func(e *engine[F]) {
		e.updateLower(alpha, left, right, beta, lower)
		e.updateLower(alpha, right, left, 1, lower)
	})
}

// halve splits n rows near their middle, at a multiple of the leaves' size. Halving a triangle leaves most
// of its work in large products (Elmroth, Gustavson, Jonsson and Kågström, 2004).
func halve(n, leaf int) int { return (n/leaf + 1) / 2 * leaf }

// multiplySymmetric computes c = alpha·a·b + beta·c, and reads only the lower triangle of a.
func (e *engine[F]) multiplySymmetric(alpha F, a, b operand[F], beta F, c operand[F]) {
	n, _ := a.dims()
	if n <= e.triangle {
		whole := resize(&e.block, n*n)
		for i := range n {
			for j := range i + 1 {
				entry := *a.at(i, j)
				whole[i*n+j], whole[j*n+i] = entry, entry
			}
		}
		e.multiply(alpha, dense(n, n, whole), b, beta, c)
		return
	}
	h := halve(n, e.triangle)
	corner := a.slice(h, n, 0, h)
	e.multiplySymmetric(alpha, a.slice(0, h, 0, h), b.rows(0, h), beta, c.rows(0, h))
	e.multiplySymmetric(alpha, a.slice(h, n, h, n), b.rows(h, n), beta, c.rows(h, n))
	e.multiply(alpha, corner, b.rows(0, h), 1, c.rows(h, n))
	e.multiply(alpha, corner.t(), b.rows(h, n), 1, c.rows(0, h))
}

// updateLower computes the lower triangle of c = alpha·a·bᵀ + beta·c, and touches no other entry.
func (e *engine[F]) updateLower(alpha F, a, b operand[F], beta F, c operand[F]) {
	n, _ := c.dims()
	if n > e.square {
		h := halve(n, e.square)
		e.updateLower(alpha, a.rows(0, h), b.rows(0, h), beta, c.slice(0, h, 0, h))
		e.multiply(alpha, a.rows(h, n), b.rows(0, h).t(), beta, c.slice(h, n, 0, h))
		e.updateLower(alpha, a.rows(h, n), b.rows(h, n), beta, c.slice(h, n, h, n))
		return
	}
	whole := dense(n, n, resize(&e.block, n*n))
	whole.transposed = c.transposed
	e.multiply(alpha, a, b.t(), 0, whole)
	for i := range n {
		first, end := 0, i+1
		if c.transposed {
			first, end = i, n
		}
		row := c.stored.Row(i)[first:end]
		if beta == 0 {
			clear(row)
		}
		for j, product := range whole.stored.Row(i)[first:end] {
			row[j] = beta*row[j] + product
		}
	}
}
