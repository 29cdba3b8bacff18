package gonumblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/gromov/gromov/kernels"
)

// An operand is a stored matrix or its transpose. That reduces the sides and triangles of each routine to one case.
type operand[F kernels.Float] struct {
	stored     kernels.Matrix[F]
	transposed bool
}

// view returns an operand that is rows×cols after trans, and whether that is valid and not empty.
func view[F kernels.Float](trans blas.Transpose, rows, cols int, data []F, stride int) (operand[F], bool) {
	transposed := trans == blas.Trans || trans == blas.ConjTrans
	if transposed {
		rows, cols = cols, rows
	}
	valid := (transposed || trans == blas.NoTrans) && rows > 0 && cols > 0 && stride >= cols && len(data) >= (rows-1)*stride+cols
	return operand[F]{kernels.Matrix[F]{Rows: rows, Cols: cols, Stride: stride, Data: data}, transposed}, valid
}

// viewLower returns an n×n operand whose lower triangle is the one that is stored.
func viewLower[F kernels.Float](uplo blas.Uplo, n int, data []F, stride int) (operand[F], bool) {
	a, valid := view(blas.NoTrans, n, n, data, stride)
	a.transposed = uplo == blas.Upper
	return a, valid && (a.transposed || uplo == blas.Lower)
}

// viewFromLeft returns an m×n operand, transposed if the square matrix is on its right.
func viewFromLeft[F kernels.Float](side blas.Side, m, n int, data []F, stride int) (operand[F], bool) {
	b, valid := view(blas.NoTrans, m, n, data, stride)
	b.transposed = side == blas.Right
	return b, valid && (b.transposed || side == blas.Left)
}

func dense[F kernels.Float](rows, cols int, data []F) operand[F] {
	return operand[F]{stored: kernels.Dense(rows, cols, data)}
}

func (a operand[F]) t() operand[F] { return operand[F]{a.stored, !a.transposed} }

func (a *operand[F]) dims() (rows, cols int) {
	if a.transposed {
		return a.stored.Cols, a.stored.Rows
	}
	return a.stored.Rows, a.stored.Cols
}

func (a *operand[F]) at(i, j int) *F {
	if a.transposed {
		i, j = j, i
	}
	return &a.stored.Data[i*a.stored.Stride+j]
}

func (a *operand[F]) slice(i0, i1, j0, j1 int) operand[F] {
	if a.transposed {
		i0, i1, j0, j1 = j0, j1, i0, i1
	}
	return operand[F]{a.stored.Slice(i0, i1, j0, j1), a.transposed}
}

func (a *operand[F]) rows(i0, i1 int) operand[F] {
	_, cols := a.dims()
	return a.slice(i0, i1, 0, cols)
}

// isColumn reports whether the operand is one column without gaps.
func (a *operand[F]) isColumn() bool {
	_, cols := a.dims()
	return cols == 1 && (a.transposed || a.stored.Stride == 1)
}

// multiply computes c = alpha·a·b + beta·c.
func (e *engine[F]) multiply(alpha F, a, b operand[F], beta F, c operand[F]) {
	switch rows, depth := a.dims(); {
	case alpha != 0 && b.isColumn() && c.isColumn():
		e.multiplyVector(alpha, a, b.stored.Data[:depth], beta, c.stored.Data[:rows])
	case c.transposed:
		e.multiply(alpha, b.t(), a.t(), beta, c.t())
	default:
		kernels.Gemm(&e.team, a.transposed, b.transposed, float64(alpha), a.stored, b.stored, float64(beta), c.stored)
	}
}

// multiplyVector computes y = alpha·a·x + beta·y, which would fill one lane of a product's tile.
func (e *engine[F]) multiplyVector(alpha F, a operand[F], x []F, beta F, y []F) {
	product := resize(&e.product, len(y))
	if a.transposed {
		clear(product)
		kernels.VecMat(&e.team, product, x, a.stored)
	} else {
		kernels.MatVec(&e.team, product, a.stored, x)
	}
	if beta == 0 {
		clear(y)
	}
	kernels.Axpby(&e.team, y, float64(alpha), product, float64(beta), y)
}

// scale multiplies a matrix by a factor. A factor of 0 does not read it.
func (e *engine[F]) scale(factor F, m kernels.Matrix[F]) {
	switch factor {
	case 1:
	case 0:
		for i := range m.Rows {
			clear(m.Row(i))
		}
	default:
		kernels.Affine(&e.team, m, float64(factor), m, 0)
	}
}
