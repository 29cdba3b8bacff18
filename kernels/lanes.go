package kernels

import (
	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// Lanes is the number of small problems that the Lane kernels advance at once, one in each lane of a
// vector, so that none needs a masked tail or a horizontal sum. Their matrices are interleaved: entry
// (i, j) of problem l is at row i and column j·Lanes + l, and element j of a vector at j·Lanes + l.
//
// The Lane kernels run on the calling goroutine.
const Lanes = generic.Lanes

// inLanes reports whether x is an interleaved matrix with a row for each block of u, and a column for
// each element of v.
func inLanes[F Float](x *Matrix[F], u, v []F) bool {
	return len(u)%Lanes == 0 && len(v)%Lanes == 0 && len(v) > 0 && x.has(len(u)/Lanes, len(v))
}

// LaneGibbs is [Gibbs] in each lane: dst[i,j] = exp(scale·x[i,j] + g[j] − peaks[i]), where peaks[i]
// is written so that the greatest entry of each row is 1. No entry is below exp(floor). dst may be x.
func LaneGibbs[F Float](t *Team, dst Matrix[F], peaks []F, scale float64, x Matrix[F], g []F, floor float64) {
	need(inLanes(&x, peaks, g) && dst.has(x.Rows, x.Cols), "LaneGibbs")
	floor = max(floor, leastExponent[F]())
	var s split
	for s.over(t, x.Rows, x.Cols); s.next(); {
		if k, lo, hi, peaks := t.Backend(), s.lo, s.hi, peaks[s.lo*Lanes:s.hi*Lanes]; k == Generic {
			generic.LaneGibbs(dst.plain(lo, hi), peaks, F(scale), x.plain(lo, hi), g, F(floor))
		} else {
			asm.LaneGibbs(variant[F](k), hi-lo, x.Cols/Lanes, dst.out(lo, hi), dst.Stride, out(peaks), scale, x.in(lo, hi), x.Stride, in(g), floor)
		}
	}
}

// LaneSweep is [Sweep] in each lane.
func LaneSweep[F Float](t *Team, u, sums []F, x Matrix[F], p, v []F) {
	need(inLanes(&x, u, v) && len(p) == len(u) && len(sums) == len(v), "LaneSweep")
	clear(sums)
	var s split
	for s.over(t, x.Rows, x.Cols); s.next(); {
		if k, lo, hi, u := t.Backend(), s.lo, s.hi, u[s.lo*Lanes:s.hi*Lanes]; k == Generic {
			generic.LaneSweep(u, sums, x.plain(lo, hi), p[lo*Lanes:hi*Lanes], v)
		} else {
			asm.LaneSweep(variant[F](k), hi-lo, x.Cols/Lanes, out(u), out(sums), x.in(lo, hi), x.Stride, in(p[lo*Lanes:hi*Lanes]), in(v))
		}
	}
}

// LaneSaturate fills caps as far as scores reach a threshold, in each lane:
//
//	dst[j] = caps[j]·exp(min(scale·(x[j] − threshold), 0)), with no exponent below floor.
//
// It writes the sum of dst over the scores below the threshold to open, and that over the others to capped.
// It is the step of Sinkhorn's iteration on a side whose sums are relaxed. dst must not overlap x.
func LaneSaturate[F Float](t *Team, dst, open, capped, caps []F, scale float64, x, thresholds []F, floor float64) {
	need(len(x)%Lanes == 0 && len(dst) == len(x) && len(caps) == len(x) && len(open) == Lanes && len(capped) == Lanes && len(thresholds) == Lanes, "LaneSaturate")
	floor = max(floor, leastExponent[F]())
	clear(open)
	clear(capped)
	var s split
	for s.over(t, len(x)/Lanes, Lanes); s.next(); {
		if k, lo, hi := t.Backend(), s.lo*Lanes, s.hi*Lanes; k == Generic {
			generic.LaneSaturate(dst[lo:hi], open, capped, caps[lo:hi], F(scale), x[lo:hi], thresholds, F(floor))
		} else {
			asm.LaneSaturate(variant[F](k), s.hi-s.lo, out(dst[lo:hi]), out(open), out(capped), in(caps[lo:hi]), scale, in(x[lo:hi]), in(thresholds), floor)
		}
	}
}

// LaneScale computes x[i,j] = u[i]·x[i,j]·v[j] in each lane.
func LaneScale[F Float](t *Team, x Matrix[F], u, v []F) {
	need(inLanes(&x, u, v), "LaneScale")
	var s split
	for s.over(t, x.Rows, x.Cols); s.next(); {
		if k, lo, hi, u := t.Backend(), s.lo, s.hi, u[s.lo*Lanes:s.hi*Lanes]; k == Generic {
			generic.LaneScale(x.plain(lo, hi), u, v)
		} else {
			asm.LaneScale(variant[F](k), hi-lo, x.Cols/Lanes, x.out(lo, hi), x.Stride, in(u), in(v))
		}
	}
}

// LanePour moves a mass from room to dst in each lane, until at most dust is left or there is no room. It fills
// the entries in order of falling x[j] + g[j], which must be finite; among equals, backends may differ. It is one
// row of a greedy transport plan.
func LanePour[F Float](t *Team, dst, room, x, g []F, mass, dust float64) {
	need(len(x)%Lanes == 0 && len(dst) == len(x) && len(room) == len(x) && len(g) == len(x) && dust >= 0, "LanePour")
	switch k := t.Backend(); {
	case len(x) == 0 || !(F(mass) > F(dust)):
	case k == Generic:
		generic.LanePour(dst, room, x, g, F(mass), F(dust))
	default:
		asm.LanePour(variant[F](k), len(x)/Lanes, out(dst), out(room), in(x), in(g), mass, dust)
	}
}

// LaneMul computes dst = x·bᵀ in each lane, for one square matrix b. A product from the left needs no
// kernel of its own: it is a [Gemm] with the interleaved matrix. dst must not overlap x or b.
func LaneMul[F Float](t *Team, dst, x, b Matrix[F]) {
	m := b.Rows
	need(b.has(m, m) && x.has(x.Rows, m*Lanes) && dst.has(x.Rows, x.Cols), "LaneMul")
	if m == 0 {
		return
	}
	p := product[F]{backend: t.Backend(), alpha: 1, a: b, b: Dense[F](m, Lanes, nil), c: Dense[F](m, Lanes, nil)}
	direct := p.small()
	for i := range x.Rows {
		p.b.Data, p.c.Data = x.Row(i), dst.Row(i)
		if direct {
			p.multiply(&p.a, false, &p.b, false, 0, &p.c)
		} else {
			Gemm(t, false, false, 1, b, p.b, 0, p.c)
		}
	}
}

// Overrelax is [Balance] with momentum. It moves v to next = q/sums and then further, by the factor
// 1 + excess·(next/v − 1) but no more than most. With an excess near ½, Sinkhorn needs about half the
// sweeps. Keep the excess at 1 or less, or v may turn negative.
func Overrelax[F Float](t *Team, v, q, sums []F, excess, most float64) {
	need(len(q) == len(v) && len(sums) == len(v), "Overrelax")
	var s split
	for s.over(t, len(v), 1); s.next(); {
		if k, v, q, sums := t.Backend(), v[s.lo:s.hi], q[s.lo:s.hi], sums[s.lo:s.hi]; k == Generic {
			generic.Overrelax(v, q, sums, F(excess), F(most))
		} else {
			asm.Overrelax(variant[F](k), len(v), out(v), in(q), in(sums), excess, most)
		}
	}
}
