package kernels

import "github.com/gromov/gromov/asm"

// The register tile needs B's rows along its vectors. This file has the ways round a B that is transposed.

const (
	dotSide       = 4       // rows of each operand in one call of asm.Dots
	mostDotRows   = 16      // of A; more repay the packing of B
	leastDotBytes = 1 << 10 // of a row, which repay the sums across lanes
	dotBytes      = 1 << 12 // of a row at a time, so that those of one call stay in the first-level cache
)

// suitsDots reports whether the product is best taken as dot products of rows.
func (p *product[F]) suitsDots() bool {
	return p.backend != Generic && p.transB && p.c.Rows <= mostDotRows && p.depth()*sizeOf[F]() >= leastDotBytes
}

// dots computes c = alpha·a·bᵀ + beta·c.
func (p *product[F]) dots(a, b *Matrix[F], beta F, c *Matrix[F]) {
	var sums [dotSide * dotSide]F
	for j := 0; j < c.Cols; j += dotSide {
		for i, cols := 0, min(dotSide, c.Cols-j); i < c.Rows; i += dotSide {
			rows := min(dotSide, c.Rows-i)
			asm.Dots(variant[F](p.backend), rows, cols, a.Cols, out(sums[:]), a.in(i, i+rows), a.Stride, b.in(j, j+cols), b.Stride)
			for r := range rows {
				blend(c.Row(i + r)[j:j+cols], F(p.alpha), sums[r*dotSide:], beta)
			}
		}
	}
}

// blend computes dst = alpha·x + beta·dst, and does not read dst if beta is 0.
func blend[F Float](dst []F, alpha F, x []F, beta F) {
	for j, entry := range x[:len(dst)] {
		if beta == 0 {
			dst[j] = alpha * entry
		} else {
			dst[j] = alpha*entry + beta*dst[j]
		}
	}
}

// flipped runs a small product whose B is transposed.
func (p *product[F]) flipped(t *Team) {
	m, n, depth := p.c.Rows, p.c.Cols, p.depth()
	switch {
	case p.transA && 2*m <= depth: // cᵀ = b·a, and c is cheaper to transpose than b
		c := scratchMatrix[F](t, n, m)
		if p.beta != 0 {
			transpose(p.backend, &c, &p.c)
		}
		p.multiply(&p.b, false, &p.a, false, p.beta, &c)
		transpose(p.backend, &p.c, &c)
	case !p.transA && p.suitsDots():
		p.dots(&p.a, &p.b, F(p.beta), &p.c)
	default:
		b := scratchMatrix[F](t, depth, n)
		transpose(p.backend, &b, &p.b)
		p.multiply(&p.a, p.transA, &b, false, p.beta, &p.c)
	}
}

func scratchMatrix[F Float](t *Team, rows, cols int) Matrix[F] {
	stride := (cols + 7) &^ 7
	return Matrix[F]{rows, cols, stride, scratch[F](&t.private, rows*stride)}
}
