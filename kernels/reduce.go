package kernels

import (
	"math"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// MatVec computes u[i] = Σ_j x[i,j]·v[j].
func MatVec[F Float](t *Team, u []F, x Matrix[F], v []F) {
	need(x.has(len(u), len(v)), "MatVec")
	if x.Cols > partEntries || x.Cols == 0 {
		for i := range u {
			u[i] = F(Dot(t, x.Slice(i, i+1, 0, x.Cols).Row(0), v))
		}
		return
	}
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		s.share(func(t *Team) { MatVec(t, u, x, v) })
		return
	}
	for s.next() {
		if u, x, k := u[s.lo:s.hi], x.rows(s.lo, s.hi), t.Backend(); k == Generic {
			generic.MatVec(u, x.plain(), v)
		} else {
			asm.MatVec(variant[F](k), x.Rows, x.Cols, out(u), x.in(), x.Stride, in(v))
		}
	}
}

// RowSquares computes u[i] = Σ_j x[i,j]²·v[j]. x must have a column.
func RowSquares[F Float](t *Team, u []F, x Matrix[F], v []F) {
	need(x.has(len(u), len(v)) && x.Cols > 0, "RowSquares")
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		s.share(func(t *Team) { RowSquares(t, u, x, v) })
		return
	}
	for s.next() {
		if u, x, k := u[s.lo:s.hi], x.rows(s.lo, s.hi), t.Backend(); k == Generic {
			generic.RowSquares(u, x.plain(), v)
		} else {
			asm.RowSquares(variant[F](k), x.Rows, x.Cols, out(u), x.in(), x.Stride, in(v))
		}
	}
}

// splitColumns divides a matrix into strips wide enough for the hardware to prefetch.
// Go down a strip in steps of the returned height.
func splitColumns[F Float](t *Team, x Matrix[F]) (s split, height int) {
	const leastWidth = 512
	if x.Rows*x.Cols <= partEntries {
		return t.split(x.Cols, 1), x.Rows
	}
	s = t.split(x.Cols, x.Rows)
	s.step = evenly(x.Cols, max(s.step, leastWidth), cacheLine/sizeOf[F]())
	return s, roundUp(ceilDiv(partEntries, s.step), 4)
}

// VecMat computes sums[j] += Σ_i u[i]·x[i,j].
func VecMat[F Float](t *Team, sums, u []F, x Matrix[F]) {
	need(x.has(len(u), len(sums)), "VecMat")
	s, height := splitColumns(t, x)
	if s.shared() {
		s.share(func(t *Team) { VecMat(t, sums, u, x) })
		return
	}
	for s.next() {
		for i := 0; i < x.Rows; i += height {
			i1 := min(i+height, x.Rows)
			vecMat(t.Backend(), sums[s.lo:s.hi], u[i:i1], x.Slice(i, i1, s.lo, s.hi))
		}
	}
}

func vecMat[F Float](k Backend, sums, u []F, x Matrix[F]) {
	if k == Generic {
		generic.VecMat(sums, u, x.plain())
	} else {
		asm.VecMat(variant[F](k), x.Rows, x.Cols, out(sums), in(u), x.in(), x.Stride)
	}
}

// RowMax computes dst[i] = max_j scale·x[i,j] + g[j], passing over NaN. x must have a column.
func RowMax[F Float](t *Team, dst []F, scale float64, x Matrix[F], g []F) {
	need(x.has(len(dst), len(g)) && x.Cols > 0, "RowMax")
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		s.share(func(t *Team) { RowMax(t, dst, scale, x, g) })
		return
	}
	for s.next() {
		rowMax(t.Backend(), dst[s.lo:s.hi], scale, x.rows(s.lo, s.hi), g)
	}
}

func rowMax[F Float](k Backend, dst []F, scale float64, x Matrix[F], g []F) {
	if k == Generic {
		generic.RowMax(dst, F(scale), x.plain(), g)
	} else {
		asm.RowMax(variant[F](k), x.Rows, x.Cols, out(dst), scale, x.in(), x.Stride, in(g))
	}
}

// ColMax computes dst[j] = max_i scale·x[i,j] + f[i], passing over NaN.
func ColMax[F Float](t *Team, dst []F, scale float64, x Matrix[F], f []F) {
	need(x.has(len(f), len(dst)), "ColMax")
	s, height := splitColumns(t, x)
	if s.shared() {
		s.share(func(t *Team) { ColMax(t, dst, scale, x, f) })
		return
	}
	for s.next() {
		colMax(t.Backend(), dst[s.lo:s.hi], scale, x.Slice(0, x.Rows, s.lo, s.hi), f, height)
	}
}

func colMax[F Float](k Backend, dst []F, scale float64, x Matrix[F], f []F, height int) {
	fill(dst, F(math.Inf(-1)))
	for i := 0; i < x.Rows; i += height {
		if x := x.rows(i, min(i+height, x.Rows)); k == Generic {
			generic.ColMax(dst, F(scale), x.plain(), f[i:])
		} else {
			asm.ColMax(variant[F](k), x.Rows, x.Cols, out(dst), scale, x.in(), x.Stride, in(f[i:][:x.Rows]))
		}
	}
}

func fill[F Float](x []F, value F) {
	for i := range x {
		x[i] = value
	}
}

// Range returns the least and the greatest entry of x, passing over NaN, and whether all
// entries are finite.
func Range[F Float](t *Team, x Matrix[F]) (low, high float64, finite bool) {
	need(x.valid(), "Range")
	s := t.split(x.Rows, x.Cols)
	low, high = math.Inf(1), math.Inf(-1)
	if s.items == 0 {
		return low, high, true
	}
	ranges := scratch[F](&t.common, 2*s.parts())
	if s.shared() {
		s.sum = s.share(func(t *Team) { rangeParts(t.split(x.Rows, x.Cols), ranges, x) })
	} else {
		s.sum = rangeParts(s, ranges, x)
	}
	for i := 0; i < len(ranges); i += 2 {
		low, high = min(low, float64(ranges[i])), max(high, float64(ranges[i+1]))
	}
	return low, high, s.sum == 0
}

// rangeParts writes each part's range, and returns NaN if an entry is not finite.
func rangeParts[F Float](s split, ranges []F, x Matrix[F]) float64 {
	for s.next() {
		bounds, x, k := ranges[2*s.index:][:2], x.rows(s.lo, s.hi), s.team.Backend()
		if k != Generic {
			s.add(asm.Range(variant[F](k), x.Rows, x.Cols, out(bounds), x.in(), x.Stride))
			continue
		}
		var finite bool
		if bounds[0], bounds[1], finite = generic.Range(x.plain()); !finite {
			s.add(math.NaN())
		}
	}
	return s.sum
}

// Divergence returns KL(x | p qᵀ) = Σ x[i,j]·log(x[i,j] / p[i]q[j]) − x[i,j] + p[i]q[j], for x ≥ 0.
func Divergence[F Float](t *Team, x Matrix[F], p, q []F) float64 {
	need(x.has(len(p), len(q)), "Divergence")
	s := t.split(x.Rows, x.Cols)
	if s.shared() {
		return s.share(func(t *Team) { Divergence(t, x, p, q) })
	}
	for s.next() {
		if x, p, k := x.rows(s.lo, s.hi), p[s.lo:s.hi], t.Backend(); k == Generic {
			s.add(generic.Divergence(x.plain(), p, q))
		} else {
			s.add(asm.Divergence(variant[F](k), x.Rows, x.Cols, x.in(), x.Stride, in(p), in(q)))
		}
	}
	return s.sum
}
