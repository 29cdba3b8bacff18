package geometry

import (
	"math"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// factor looks for a small basis that holds P to rounding, or well enough to steer by. It multiplies
// P by random vectors, and doubles their number until the last directions found are faint: the
// randomised range finder of Halko, Martinsson and Tropp (2011), with one power iteration.
func (s *Space) factor(w *mem.Workspace, partner int) {
	n := s.Len()
	if n < leastFactored || s.Square == 0 {
		return
	}
	const wholeTiles = ^7 // rounds a rank down to what the product kernels take at once
	var random rand.PCG
	for rank := min(leastFirstRank+n/pointsPerRank&wholeTiles, mostFirstRank); rank <= s.mostRank(partner) && w.Err() == nil; rank *= 2 {
		if s.tryRank(w, rank, &random) {
			s.sketched = rank
			return
		}
	}
}

func (s *Space) mostRank(partner int) int {
	return min(s.Len()/leastCompression, max(rankPerPartner*min(partner, s.Len()), mostFirstRank))
}

// Against returns s as it would have been prepared for this partner alone, so that a pair has one result
// in a collection and by itself. That is s, or a view of it in spare.
func (s *Space) Against(partner int, spare *Space) *Space {
	if s.sketched <= s.mostRank(partner) {
		return s
	}
	*spare = *s
	spare.Full, spare.Model, spare.Approximate = s.dense, s.dense, false
	return spare
}

// tryRank adopts a basis of at most this rank if that is good enough, and reports whether it was.
func (s *Space) tryRank(w *mem.Workspace, rank int, random *rand.PCG) bool {
	defer w.Release(w.Mark())
	basis, faintness := s.findBasis(w, rank, random)
	whole := basis.Rows < rank-1
	if w.Err() != nil || !whole && !(faintness < faint) {
		return false
	}
	s.project(w, basis)
	if w.Err() != nil {
		return false
	}
	s.Model, s.Approximate = s.factored, !whole
	if whole {
		s.Full = s.factored
	}
	return true
}

// findBasis returns orthonormal rows, in memory that the caller releases, and the length of P along
// the last of them over that along the first.
func (s *Space) findBasis(w *mem.Workspace, rank int, random *rand.PCG) (basis mem.Matrix, faintness float64) {
	t, n := &w.Team, s.Len()
	probes, sketch := mem.TakeOperand[float64](w, rank, n), mem.TakeOperand[float64](w, rank, n)
	probe := func(part mem.Matrix, beta float64) {
		for k := range rank {
			row := probes.Row(k)
			for j := range row {
				row[j] = Uniform(random)
			}
		}
		kernels.Gemm(t, false, false, 1, probes, part, beta, sketch)
	}
	probe(s.dense.Sym, 0)
	if s.dense.HasSkew() {
		probe(s.dense.Skew, 1)
	}
	basis, faintness = orthonormalise(w, sketch, rankNoise*math.Sqrt(s.Square)*float64(n))
	if basis.Rows < rank {
		return basis, faintness
	}
	// A second product weighs the directions by their eigenvalues again, which sharpens the cut.
	sharper := probes
	kernels.Gemm(t, false, false, 1, basis, s.dense.Sym, 0, sharper)
	if s.dense.HasSkew() { // the vectors take turns between P and Pᵀ, whose ranges may differ
		for k := 1; k < rank; k += 2 {
			mem.Rescale(t, basis.Row(k), -1, basis.Row(k))
		}
		kernels.Gemm(t, false, false, 1, basis, s.dense.Skew, 1, sharper)
	}
	return orthonormalise(w, sharper, 0)
}

// Uniform draws from [−1, 1].
func Uniform(random *rand.PCG) float64 { return float64(int64(random.Uint64())) * 0x1p-63 }

// orthonormalise runs Gram–Schmidt twice on each row, and drops those left shorter than negligible.
func orthonormalise(w *mem.Workspace, m mem.Matrix, negligible float64) (basis mem.Matrix, faintness float64) {
	defer w.Release(w.Mark())
	t, overlaps := &w.Team, mem.Take[float64](w, m.Rows)
	found, longest, last := 0, 0.0, 0.0
	for k := 0; k < m.Rows && w.Err() == nil; k++ {
		row, earlier, overlap := m.Row(k), m.Slice(0, found, 0, m.Cols), overlaps[:found]
		for range 2 {
			kernels.MatVec(t, overlap, earlier, row)
			mem.Rescale(t, overlap, -1, overlap)
			kernels.VecMat(t, row, overlap, earlier)
		}
		if length := math.Sqrt(kernels.Dot(t, row, row)); length > negligible {
			mem.Rescale(t, m.Row(found), 1/length, row)
			found, longest, last = found+1, max(longest, length), length
		}
	}
	return m.Slice(0, found, 0, m.Cols), last / longest
}

// project sets the factored form to basis·P·basisᵀ.
func (s *Space) project(w *mem.Workspace, basis mem.Matrix) {
	f := &s.factored
	mem.Assign(&w.Team, &f.Basis, basis)
	restrict := func(core *mem.Matrix, part mem.Matrix) {
		core.Resize(basis.Rows, basis.Rows)
		(&Form[float64]{Sym: part}).PullBack(w, *core, f.Basis)
	}
	restrict(&f.Sym, s.dense.Sym)
	if s.dense.HasSkew() {
		restrict(&f.Skew, s.dense.Skew)
	} else {
		f.Skew.Resize(0, 0)
	}
}
