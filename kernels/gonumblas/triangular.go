package gonumblas

import (
	"gonum.org/v1/gonum/blas"

	"github.com/gromov/gromov/kernels"
)

// An action is what a triangular matrix does to another.
type action int

const (
	multiplying action = iota
	solving
)

// A triangle says how to read a triangular operand, and what to do with it.
type triangle struct {
	action
	lower, unit bool
}

// triangular is trmm or trsm.
func triangular[F kernels.Float](impl Implementation, act action, side blas.Side, uplo blas.Uplo, tA blas.Transpose, diag blas.Diag, m, n int, alpha F, a []F, lda int, b []F, ldb int) bool {
	right, okB := viewFromLeft(side, m, n, b, ldb)
	k, _ := right.dims()
	left, okA := view(tA, k, k, a, lda)
	left.transposed = left.transposed != right.transposed
	how := triangle{act, (uplo == blas.Lower) != left.transposed, diag == blas.Unit}
	known := (uplo == blas.Lower || uplo == blas.Upper) && (how.unit || diag == blas.NonUnit)
	return okA && okB && known && run(impl, triangularMatrix, m, n, k, func(e *engine[F]) {
		if e.scale(alpha, right.stored); alpha != 0 {
			e.apply(how, left, right)
		}
	})
}

// apply replaces b by a·b or by a⁻¹·b. One half of b depends on itself alone, and feeds the other: with
// its old rows in a product, and with its new rows in a solve.
func (e *engine[F]) apply(how triangle, a, b operand[F]) {
	n, cols := b.dims()
	if n <= e.triangle {
		for j := 0; j < cols; j += panelCols {
			e.applyToPanel(how, a, b.slice(0, n, j, min(j+panelCols, cols)))
		}
		return
	}
	h := halve(n, e.triangle)
	source, target := [2]int{0, h}, [2]int{h, n}
	if !how.lower {
		source, target = target, source
	}
	first, last, sign := target, source, F(1)
	if how.action == solving {
		first, last, sign = source, target, -1
	}
	e.apply(how, a.slice(first[0], first[1], first[0], first[1]), b.rows(first[0], first[1]))
	e.multiply(sign, a.slice(target[0], target[1], source[0], source[1]), b.rows(source[0], source[1]), 1, b.rows(target[0], target[1]))
	e.apply(how, a.slice(last[0], last[1], last[0], last[1]), b.rows(last[0], last[1]))
}

// applyToPanel is apply by substitution. Unlike a product with the inverted or the zero-filled triangle,
// that keeps the reference's stability, and lets no infinity spread to other rows.
func (e *engine[F]) applyToPanel(how triangle, a, b operand[F]) {
	n, cols := b.dims()
	panel := b.stored
	if b.transposed {
		panel = kernels.Dense(n, cols, resize(&e.block, n*cols))
		kernels.Transpose(&e.team, panel, b.stored)
	}
	for step := range n {
		i := step
		if how.lower != (how.action == solving) {
			i = n - 1 - step
		}
		e.substitute(how, &a, &panel, i)
	}
	if b.transposed {
		kernels.Transpose(&e.team, b.stored, panel)
	}
}

// substitute finishes row i of a panel.
func (e *engine[F]) substitute(how triangle, a *operand[F], panel *kernels.Matrix[F], i int) {
	first, end := 0, i
	if !how.lower {
		first, end = i+1, panel.Rows
	}
	before, sign, after := F(1), F(1), F(1)
	if !how.unit {
		before = *a.at(i, i)
	}
	if how.action == solving {
		before, sign, after = 1, -1, 1/before
	}
	row, factors := panel.Slice(i, i+1, 0, panel.Cols), resize(&e.x, end-first)
	for j := range factors {
		factors[j] = sign * *a.at(i, first+j)
	}
	e.scale(before, row)
	kernels.VecMat(&e.team, row.Row(0), factors, panel.Slice(first, end, 0, panel.Cols))
	e.scale(after, row)
}
