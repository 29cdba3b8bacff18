package kernels

import (
	"math"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// Affine computes dst[i,j] = scale·(x[i,j] + shift). dst may be x.
func Affine[F Float](t *Team, dst Matrix[F], scale float64, x Matrix[F], shift float64) {
	need(x.valid() && dst.has(x.Rows, x.Cols), "Affine")
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		s.share(func(t *Team) { Affine(t, dst, scale, x, shift) })
		return
	}
	for s.next() {
		affine(t.Backend(), dst.rows(s.lo, s.hi), scale, x.rows(s.lo, s.hi), shift)
	}
}

func affine[F Float](k Backend, dst Matrix[F], scale float64, x Matrix[F], shift float64) {
	if k == Generic {
		generic.Affine(dst.plain(), F(scale), x.plain(), F(shift))
	} else {
		asm.Affine(variant[F](k), x.Rows, x.Cols, dst.out(), dst.Stride, scale, x.in(), x.Stride, shift)
	}
}

// Scale computes dst[i,j] = u[i]·x[i,j]·v[j], and returns the L1 norm of the change in dst.
// dst may be x.
func Scale[F Float](t *Team, dst Matrix[F], u []F, x Matrix[F], v []F) float64 {
	need(x.has(len(u), len(v)) && dst.has(len(u), len(v)), "Scale")
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		return s.share(func(t *Team) { Scale(t, dst, u, x, v) })
	}
	for s.next() {
		if dst, u, x, k := dst.rows(s.lo, s.hi), u[s.lo:s.hi], x.rows(s.lo, s.hi), t.Backend(); k == Generic {
			s.add(generic.Scale(dst.plain(), u, x.plain(), v))
		} else {
			s.add(asm.Scale(variant[F](k), x.Rows, x.Cols, dst.out(), dst.Stride, in(u), x.in(), x.Stride, in(v)))
		}
	}
	return s.sum
}

// Convert copies x to dst, which may have another precision.
func Convert[To, From Float](t *Team, dst Matrix[To], x Matrix[From]) {
	need(x.valid() && dst.has(x.Rows, x.Cols), "Convert")
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		s.share(func(t *Team) { Convert(t, dst, x) })
		return
	}
	for s.next() {
		switch dst, x, k := dst.rows(s.lo, s.hi), x.rows(s.lo, s.hi), t.Backend(); {
		case k == Generic:
			generic.Convert(dst.plain(), x.plain())
		case sizeOf[To]() == sizeOf[From]():
			asm.Affine(variant[To](k), x.Rows, x.Cols, dst.out(), dst.Stride, 1, x.in(), x.Stride, math.Copysign(0, -1))
		default:
			asm.Convert(variant[To](k), x.Rows, x.Cols, dst.out(), dst.Stride, x.in(), x.Stride)
		}
	}
}

// Transpose computes dst = xᵀ.
func Transpose[F Float](t *Team, dst, x Matrix[F]) {
	need(x.valid() && dst.has(x.Cols, x.Rows), "Transpose")
	const side = 64
	s := t.split(dst.Rows, dst.Cols)
	s.step = roundUp(s.step, side/2)
	if s.shared() {
		s.share(func(t *Team) { Transpose(t, dst, x) })
		return
	}
	for s.next() {
		for i := 0; i < x.Rows; i += side {
			i1 := min(i+side, x.Rows)
			transpose(t.Backend(), dst.Slice(s.lo, s.hi, i, i1), x.Slice(i, i1, s.lo, s.hi))
		}
	}
}

func transpose[F Float](k Backend, dst, x Matrix[F]) {
	if k == Generic || x.Rows < 32/sizeOf[F]() || x.Cols < 16/sizeOf[F]() {
		generic.Transpose(dst.plain(), x.plain())
	} else {
		asm.Transpose(variant[F](k), x.Rows, x.Cols, dst.out(), dst.Stride, x.in(), x.Stride)
	}
}
