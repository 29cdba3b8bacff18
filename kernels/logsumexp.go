package kernels

import (
	"math"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// leastExponent is where exponentials are flushed to zero, well above the slow subnormal range.
func leastExponent[F Float]() float64 {
	if sizeOf[F]() == 4 {
		return -86
	}
	return -707
}

// gibbs works on the rows from lo, as many as f has, of both dst and x.
func gibbs[F Float](k Backend, dst *Matrix[F], sums []F, scale float64, x *Matrix[F], lo int, f, g []F, floor float64) {
	if hi := lo + len(f); k == Generic {
		generic.Gibbs(dst.plain(lo, hi), sums, F(scale), x.plain(lo, hi), f, g, F(floor), false)
	} else {
		asm.Gibbs(variant[F](k), hi-lo, x.Cols, dst.out(lo, hi), dst.Stride, out(sums), scale, x.in(lo, hi), x.Stride, in(f), in(g), floor)
	}
}

func colGibbs[F Float](k Backend, dst *Matrix[F], sums []F, scale float64, x *Matrix[F], f, g []F) {
	if n := len(f); k == Generic {
		generic.Gibbs(dst.plain(0, n), sums, F(scale), x.plain(0, n), f, g, F(leastExponent[F]()), true)
	} else {
		asm.ColGibbs(variant[F](k), n, x.Cols, dst.out(0, n), dst.Stride, out(sums), scale, x.in(0, n), x.Stride, in(f), in(g), leastExponent[F]())
	}
}

// negate turns maxima into the shifts that cancel them. An infinite maximum is left to show in the sum.
func negate[F Float](maxima []F) {
	for i, value := range maxima {
		if maxima[i] = -value; value-value != 0 {
			maxima[i] = 0
		}
	}
}

// peakedGibbs chooses f so that each row's greatest exponent is 0.
func peakedGibbs[F Float](k Backend, dst *Matrix[F], sums, f []F, scale float64, x *Matrix[F], lo int, g []F, floor float64) {
	rowMax(k, f, scale, x, lo, lo+len(f), g)
	negate(f)
	gibbs(k, dst, sums, scale, x, lo, f, g, floor)
}

// Gibbs computes dst[i,j] = exp(scale·x[i,j] + f[i] + g[j]), and writes the f that makes the
// greatest entry of each row 1. Entries below exp(floor) become 0. dst may be x.
// It turns a cost and column potentials into the matrix that [Sweep] works on.
func Gibbs[F Float](t *Team, dst Matrix[F], f []F, scale float64, x Matrix[F], g []F, floor float64) {
	need(x.has(len(f), len(g)) && dst.has(len(f), len(g)), "Gibbs")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		dst, x := dst, x
		s.share(func(t *Team) { Gibbs(t, dst, f, scale, x, g, floor) })
		return
	}
	for s.next() {
		peakedGibbs(t.Backend(), &dst, scratch[F](&t.private, s.hi-s.lo), f[s.lo:s.hi],
			scale, &x, s.lo, g, max(floor, leastExponent[F]()))
	}
}

// RowLogSumExp computes dst[i] = log Σ_j exp(scale·x[i,j] + g[j]) without overflow.
// A nil g stands for zeros.
func RowLogSumExp[F Float](t *Team, dst []F, scale float64, x Matrix[F], g []F) {
	need(x.has(len(dst), x.Cols) && (g == nil || len(g) == x.Cols), "RowLogSumExp")
	if x.Cols == 0 {
		fill(dst, F(math.Inf(-1)))
	}
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		x := x
		s.share(func(t *Team) { RowLogSumExp(t, dst, scale, x, g) })
		return
	}
	width := roundUp(x.Cols, cacheLine)
	buffer, shifts := scratch[F](&t.private, 2*width+s.step), g
	if g == nil {
		shifts = buffer[width:][:x.Cols]
		clear(shifts)
	}
	for s.next() {
		sums, f, k := dst[s.lo:s.hi], buffer[2*width:][:s.hi-s.lo], t.Backend()
		discard := Matrix[F]{len(f), x.Cols, 0, buffer}
		peakedGibbs(k, &discard, sums, f, scale, &x, s.lo, shifts, leastExponent[F]())
		logarithm(k, sums, sums)
		generic.Axpby(sums, 1, sums, -1, f)
	}
}

// ColLogSumExp computes dst[j] = log Σ_i exp(scale·x[i,j] + f[i]) without overflow.
// A nil f stands for zeros.
func ColLogSumExp[F Float](t *Team, dst []F, scale float64, x Matrix[F], f []F) {
	need(x.has(x.Rows, len(dst)) && (f == nil || len(f) == x.Rows), "ColLogSumExp")
	var s split
	height := s.overColumns(t, x.Rows, x.Cols, sizeOf[F]())
	if s.shared() {
		x := x
		s.share(func(t *Team) { ColLogSumExp(t, dst, scale, x, f) })
		return
	}
	width := min(s.step, x.Cols)
	buffer := scratch[F](&t.private, (height+1)*width+2*height+x.Rows)
	block, rest := buffer[:height*width], buffer[height*width:]
	shifts, ones, discard, offsets := rest[:width], rest[width:][:height], rest[width+height:][:height], f
	fill(ones, 1)
	if f == nil {
		offsets = rest[width+2*height:]
		clear(offsets)
	}
	for s.next() {
		sums, g, strip, k := dst[s.lo:s.hi], shifts[:s.hi-s.lo], x.Slice(0, x.Rows, s.lo, s.hi), t.Backend()
		colMax(k, g, scale, strip, offsets, height)
		negate(g)
		clear(sums)
		for i := 0; i < x.Rows; i += height {
			rows := min(height, x.Rows-i)
			terms, entries := Dense(rows, len(g), block), strip.Slice(i, i+rows, 0, len(g))
			colGibbs(k, &terms, discard[:rows], scale, &entries, offsets[i:i+rows], g)
			vecMat(k, sums, ones[:rows], &terms, 0)
		}
		logarithm(k, sums, sums)
		generic.Axpby(sums, 1, sums, -1, g)
	}
}
