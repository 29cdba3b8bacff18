package kernels

import (
	"math"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// Softmax computes dst[i,j] = exp(scale·x[i,j]) / Σ_k exp(scale·x[i,k]) without overflow. An exponent of −Inf
// gives 0, as do results near or in the subnormal range. A row has NaN if its exponents include NaN or +Inf,
// or are all −Inf. dst may be x.
func Softmax[F Float](t *Team, dst Matrix[F], scale float64, x Matrix[F]) {
	need(x.valid() && dst.has(x.Rows, x.Cols), "Softmax")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		dst, x := dst, x
		s.share(func(t *Team) { Softmax(t, dst, scale, x) })
		return
	}
	width := roundUp(x.Cols, cacheLine)
	buffer := scratch[F](&t.private, width+2*s.step)
	zeros := buffer[:x.Cols]
	clear(zeros)
	floor := leastExponent[F]() + math.Log(float64(x.Cols)) // a row's sum is at most its length
	// A part is still in the cache when it is divided by its sums.
	for s.next() {
		sums, shifts, k := buffer[width:][:s.hi-s.lo], buffer[width+s.step:][:s.hi-s.lo], t.Backend()
		peakedGibbs(k, &dst, sums, shifts, scale, &x, s.lo, zeros, floor)
		for i, sum := range sums {
			if i += s.lo; k == Generic {
				generic.Affine(dst.plain(i, i+1), 1/sum, dst.plain(i, i+1), 0)
			} else {
				row := dst.out(i, i+1)
				asm.Affine(variant[F](k), 1, x.Cols, row, dst.Stride, float64(1/sum), row, dst.Stride, 0)
			}
		}
	}
}
