package kernels

import (
	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// Exp computes dst[i] = exp(x[i]), within 2 ulp. dst may be x.
func Exp[F Float](t *Team, dst, x []F) {
	need(len(dst) == len(x), "Exp")
	var s split
	s.over(t, len(x), 1)
	if s.shared() {
		s.share(func(t *Team) { Exp(t, dst, x) })
		return
	}
	for s.next() {
		if dst, x, k := dst[s.lo:s.hi], x[s.lo:s.hi], t.Backend(); k == Generic {
			generic.Exp(dst, x)
		} else {
			asm.Exp(variant[F](k), len(x), out(dst), in(x))
		}
	}
}

// Log computes dst[i] = log(x[i]), within 2 ulp. dst may be x.
func Log[F Float](t *Team, dst, x []F) {
	need(len(dst) == len(x), "Log")
	var s split
	s.over(t, len(x), 1)
	if s.shared() {
		s.share(func(t *Team) { Log(t, dst, x) })
		return
	}
	for s.next() {
		logarithm(t.Backend(), dst[s.lo:s.hi], x[s.lo:s.hi])
	}
}

func logarithm[F Float](k Backend, dst, x []F) {
	if k == Generic {
		generic.Log(dst, x)
	} else {
		asm.Log(variant[F](k), len(x), out(dst), in(x))
	}
}

// Axpby computes dst[i] = a·x[i] + b·y[i]. dst may be x or y.
func Axpby[F Float](t *Team, dst []F, a float64, x []F, b float64, y []F) {
	need(len(dst) == len(x) && len(x) == len(y), "Axpby")
	var s split
	s.over(t, len(x), 1)
	if s.shared() {
		s.share(func(t *Team) { Axpby(t, dst, a, x, b, y) })
		return
	}
	for s.next() {
		if dst, x, y, k := dst[s.lo:s.hi], x[s.lo:s.hi], y[s.lo:s.hi], t.Backend(); k == Generic {
			generic.Axpby(dst, F(a), x, F(b), y)
		} else {
			asm.Axpby(variant[F](k), len(x), out(dst), a, in(x), b, in(y))
		}
	}
}

// Mul computes dst[i] = x[i]·y[i]. dst may be x or y.
func Mul[F Float](t *Team, dst, x, y []F) {
	need(len(dst) == len(x) && len(x) == len(y), "Mul")
	var s split
	s.over(t, len(x), 1)
	if s.shared() {
		s.share(func(t *Team) { Mul(t, dst, x, y) })
		return
	}
	for s.next() {
		if dst, x, y, k := dst[s.lo:s.hi], x[s.lo:s.hi], y[s.lo:s.hi], t.Backend(); k == Generic {
			generic.Mul(dst, x, y)
		} else {
			asm.Mul(variant[F](k), len(x), out(dst), in(x), in(y))
		}
	}
}

// Dot returns Σ x[i]·y[i].
func Dot[F Float](t *Team, x, y []F) float64 {
	need(len(x) == len(y), "Dot")
	var s split
	s.over(t, len(x), 1)
	if s.shared() {
		return s.share(func(t *Team) { Dot(t, x, y) })
	}
	for s.next() {
		if x, y, k := x[s.lo:s.hi], y[s.lo:s.hi], t.Backend(); k == Generic {
			s.add(float64(generic.Dot(x, y)))
		} else {
			s.add(asm.Dot(variant[F](k), len(x), in(x), in(y)))
		}
	}
	return s.sum
}

// Copy is the built-in copy for slices of one length, in pieces between which the runtime can
// stop the world. A nil x stands for zeros.
func Copy[F Float](t *Team, dst, x []F) {
	need(x == nil || len(dst) == len(x), "Copy")
	var s split
	s.over(t, len(dst), 1)
	if s.shared() {
		s.share(func(t *Team) { Copy(t, dst, x) })
		return
	}
	for s.next() {
		copyPart(dst, x, s.lo, s.hi)
	}
}

//go:noinline
func copyPart[F Float](dst, x []F, lo, hi int) {
	if x == nil {
		clear(dst[lo:hi])
	} else {
		copy(dst[lo:hi], x[lo:hi])
	}
}

// ArgMax returns the first j with the greatest x[j] + g[j], or −1 if that is not above threshold.
// It prices one row of a transport problem, on the calling goroutine.
func ArgMax[F Float](t *Team, x, g []F, threshold float64) int {
	need(len(x) == len(g), "ArgMax")
	k := t.Backend()
	if k == Generic || len(x) == 0 {
		return generic.ArgMax(x, g, F(threshold))
	}
	return asm.ArgMax(variant[F](k), len(x), in(x), in(g), threshold)
}
