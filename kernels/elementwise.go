package kernels

import (
	"math"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// Affine computes dst[i,j] = scale·(x[i,j] + shift). dst may be x.
func Affine[F Float](t *Team, dst Matrix[F], scale float64, x Matrix[F], shift float64) {
	need(x.valid() && dst.has(x.Rows, x.Cols), "Affine")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		dst, x := dst, x
		s.share(func(t *Team) { Affine(t, dst, scale, x, shift) })
		return
	}
	for s.next() {
		if k, lo, hi := t.Backend(), s.lo, s.hi; k == Generic {
			generic.Affine(dst.plain(lo, hi), F(scale), x.plain(lo, hi), F(shift))
		} else {
			asm.Affine(variant[F](k), hi-lo, x.Cols, dst.out(lo, hi), dst.Stride, scale, x.in(lo, hi), x.Stride, shift)
		}
	}
}

// Scale computes dst[i,j] = u[i]·x[i,j]·v[j], and returns the L1 norm of the change in dst.
// dst may be x.
func Scale[F Float](t *Team, dst Matrix[F], u []F, x Matrix[F], v []F) float64 {
	need(x.has(len(u), len(v)) && dst.has(len(u), len(v)), "Scale")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		dst, x := dst, x
		return s.share(func(t *Team) { Scale(t, dst, u, x, v) })
	}
	for s.next() {
		if k, lo, hi, u := t.Backend(), s.lo, s.hi, u[s.lo:s.hi]; k == Generic {
			s.add(generic.Scale(dst.plain(lo, hi), u, x.plain(lo, hi), v))
		} else {
			s.add(asm.Scale(variant[F](k), hi-lo, x.Cols, dst.out(lo, hi), dst.Stride, in(u), x.in(lo, hi), x.Stride, in(v)))
		}
	}
	return s.sum
}

// Convert copies x to dst, which may have another precision.
func Convert[To, From Float](t *Team, dst Matrix[To], x Matrix[From]) {
	need(x.valid() && dst.has(x.Rows, x.Cols), "Convert")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		dst, x := dst, x
		s.share(func(t *Team) { Convert(t, dst, x) })
		return
	}
	for s.next() {
		switch k, lo, hi := t.Backend(), s.lo, s.hi; {
		case k == Generic:
			generic.Convert(dst.plain(lo, hi), x.plain(lo, hi))
		case sizeOf[To]() == sizeOf[From]():
			asm.Affine(variant[To](k), hi-lo, x.Cols, dst.out(lo, hi), dst.Stride, 1, x.in(lo, hi), x.Stride, math.Copysign(0, -1))
		default:
			asm.Convert(variant[To](k), hi-lo, x.Cols, dst.out(lo, hi), dst.Stride, x.in(lo, hi), x.Stride)
		}
	}
}

// Transpose computes dst = xᵀ.
func Transpose[F Float](t *Team, dst, x Matrix[F]) {
	need(x.valid() && dst.has(x.Cols, x.Rows), "Transpose")
	const side = 64
	if 0 < x.Rows && 0 < x.Cols && x.Rows*x.Cols <= side*side {
		transpose(t.Backend(), &dst, &x)
		return
	}
	var s split
	s.over(t, dst.Rows, dst.Cols)
	s.step = roundUp(s.step, side/2)
	if s.shared() {
		dst, x := dst, x
		s.share(func(t *Team) { Transpose(t, dst, x) })
		return
	}
	for s.next() {
		for i := 0; i < x.Rows; i += side {
			i1 := min(i+side, x.Rows)
			to, from := dst.Slice(s.lo, s.hi, i, i1), x.Slice(i, i1, s.lo, s.hi)
			transpose(t.Backend(), &to, &from)
		}
	}
}

func transpose[F Float](k Backend, dst, x *Matrix[F]) {
	if k == Generic || x.Rows < 32/sizeOf[F]() || x.Cols < 16/sizeOf[F]() {
		generic.Transpose(dst.plain(0, dst.Rows), x.plain(0, x.Rows))
	} else {
		asm.Transpose(variant[F](k), x.Rows, x.Cols, dst.out(0, dst.Rows), dst.Stride, x.in(0, x.Rows), x.Stride)
	}
}
