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
			u[i] = F(Dot(t, x.Data[min(i*x.Stride, len(x.Data)):][:x.Cols], v))
		}
		return
	}
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		x := x
		s.share(func(t *Team) { MatVec(t, u, x, v) })
		return
	}
	for s.next() {
		if k, lo, hi, u := t.Backend(), s.lo, s.hi, u[s.lo:s.hi]; k == Generic {
			generic.MatVec(u, x.plain(lo, hi), v)
		} else {
			asm.MatVec(variant[F](k), hi-lo, x.Cols, out(u), x.in(lo, hi), x.Stride, in(v))
		}
	}
}

// RowSquares computes u[i] = Σ_j x[i,j]²·v[j]. x must have a column.
func RowSquares[F Float](t *Team, u []F, x Matrix[F], v []F) {
	need(x.has(len(u), len(v)) && x.Cols > 0, "RowSquares")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		x := x
		s.share(func(t *Team) { RowSquares(t, u, x, v) })
		return
	}
	for s.next() {
		if k, lo, hi, u := t.Backend(), s.lo, s.hi, u[s.lo:s.hi]; k == Generic {
			generic.RowSquares(u, x.plain(lo, hi), v)
		} else {
			asm.RowSquares(variant[F](k), hi-lo, x.Cols, out(u), x.in(lo, hi), x.Stride, in(v))
		}
	}
}

// overColumns divides a matrix into strips wide enough for the hardware to prefetch.
// Go down a strip in steps of the returned height.
func (s *split) overColumns(t *Team, rows, cols, elementSize int) (height int) {
	const leastWidth = 512
	if rows*cols <= partEntries {
		s.over(t, cols, 1)
		return rows
	}
	s.over(t, cols, rows)
	s.step = evenly(cols, max(s.step, leastWidth), cacheLine/elementSize)
	return roundUp(ceilDiv(partEntries, s.step), 4)
}

// VecMat computes sums[j] += Σ_i u[i]·x[i,j].
func VecMat[F Float](t *Team, sums, u []F, x Matrix[F]) {
	need(x.has(len(u), len(sums)), "VecMat")
	var s split
	height := s.overColumns(t, x.Rows, x.Cols, sizeOf[F]())
	if s.shared() {
		x := x
		s.share(func(t *Team) { VecMat(t, sums, u, x) })
		return
	}
	for s.next() {
		strip := x.Slice(0, x.Rows, s.lo, s.hi)
		for i := 0; i < x.Rows; i += height {
			vecMat(t.Backend(), sums[s.lo:s.hi], u[i:min(i+height, x.Rows)], &strip, i)
		}
	}
}

func vecMat[F Float](k Backend, sums, u []F, x *Matrix[F], lo int) {
	if hi := lo + len(u); k == Generic {
		generic.VecMat(sums, u, x.plain(lo, hi))
	} else {
		asm.VecMat(variant[F](k), hi-lo, x.Cols, out(sums), in(u), x.in(lo, hi), x.Stride)
	}
}

// RowMax computes dst[i] = max_j scale·x[i,j] + g[j], passing over NaN. x must have a column.
func RowMax[F Float](t *Team, dst []F, scale float64, x Matrix[F], g []F) {
	need(x.has(len(dst), len(g)) && x.Cols > 0, "RowMax")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		x := x
		s.share(func(t *Team) { RowMax(t, dst, scale, x, g) })
		return
	}
	for s.next() {
		rowMax(t.Backend(), dst[s.lo:s.hi], scale, &x, s.lo, s.hi, g)
	}
}

func rowMax[F Float](k Backend, dst []F, scale float64, x *Matrix[F], lo, hi int, g []F) {
	if k == Generic {
		generic.RowMax(dst, F(scale), x.plain(lo, hi), g)
	} else {
		asm.RowMax(variant[F](k), hi-lo, x.Cols, out(dst), scale, x.in(lo, hi), x.Stride, in(g))
	}
}

// ColMax computes dst[j] = max_i scale·x[i,j] + f[i], passing over NaN.
func ColMax[F Float](t *Team, dst []F, scale float64, x Matrix[F], f []F) {
	need(x.has(len(f), len(dst)), "ColMax")
	var s split
	height := s.overColumns(t, x.Rows, x.Cols, sizeOf[F]())
	if s.shared() {
		x := x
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
		if lo, hi := i, min(i+height, x.Rows); k == Generic {
			generic.ColMax(dst, F(scale), x.plain(lo, hi), f[i:])
		} else {
			asm.ColMax(variant[F](k), hi-lo, x.Cols, out(dst), scale, x.in(lo, hi), x.Stride, in(f[lo:hi]))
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
	var s split
	s.over(t, x.Rows, x.Cols)
	low, high = math.Inf(1), math.Inf(-1)
	if s.items == 0 {
		return low, high, true
	}
	var one [2]F
	ranges := one[:]
	if s.items > s.step {
		ranges = scratch[F](&t.common, 2*s.parts())
	}
	if s.shared() {
		x := x
		count := len(ranges)
		s.sum = s.share(func(t *Team) {
			var s split
			x := x
			s.over(t, x.Rows, x.Cols)
			rangeParts(&s, scratch[F](&t.common, count), &x)
		})
	} else {
		rangeParts(&s, ranges, &x)
	}
	low, high = float64(ranges[0]), float64(ranges[1])
	for i := 2; i < len(ranges); i += 2 {
		low, high = min(low, float64(ranges[i])), max(high, float64(ranges[i+1]))
	}
	return low, high, s.sum == 0
}

// rangeParts writes each part's range, and adds NaN if an entry is not finite.
func rangeParts[F Float](s *split, ranges []F, x *Matrix[F]) {
	for s.next() {
		bounds, k, lo, hi := ranges[2*s.index:][:2], s.team.Backend(), s.lo, s.hi
		if k != Generic {
			s.add(asm.Range(variant[F](k), hi-lo, x.Cols, out(bounds), x.in(lo, hi), x.Stride))
			continue
		}
		var finite bool
		if bounds[0], bounds[1], finite = generic.Range(x.plain(lo, hi)); !finite {
			s.add(math.NaN())
		}
	}
}

// Divergence returns KL(x | p qᵀ) = Σ x[i,j]·log(x[i,j] / p[i]q[j]) − x[i,j] + p[i]q[j], for x ≥ 0.
func Divergence[F Float](t *Team, x Matrix[F], p, q []F) float64 {
	need(x.has(len(p), len(q)), "Divergence")
	var s split
	s.over(t, x.Rows, x.Cols)
	if s.shared() {
		x := x
		return s.share(func(t *Team) { Divergence(t, x, p, q) })
	}
	for s.next() {
		if k, lo, hi, p := t.Backend(), s.lo, s.hi, p[s.lo:s.hi]; k == Generic {
			s.add(generic.Divergence(x.plain(lo, hi), p, q))
		} else {
			s.add(asm.Divergence(variant[F](k), hi-lo, x.Cols, x.in(lo, hi), x.Stride, in(p), in(q)))
		}
	}
	return s.sum
}
