package space

import (
	"math"
	"math/rand/v2"

	"github.com/gromov/gromov/kernels"
)

const (
	leastFactored = 64   // points; below, dense products are as cheap
	faint         = 0.08 // the most that an approximate basis leaves out, beside its first direction
)

// factor looks for a small basis that holds P exactly, or well enough to steer by. It multiplies
// P by random vectors, and doubles their number until the last directions found are faint.
func (b *Builder) factor(s *Side, partner int) {
	n := s.Len()
	if n < leastFactored || s.Square == 0 {
		return
	}
	most := n / 3
	if partner > 0 { // against a small space, products with all of P are cheaper than a long search
		most = min(most, max(4*partner, 64))
	}
	var random rand.PCG
	for rank := min(16+n/32&^7, 64); rank <= most; rank *= 2 {
		found, faintness := b.findBasis(s, rank, &random)
		if b.team.Err() != nil {
			return
		}
		if exact := found < rank-1; exact || faintness < faint {
			if b.project(s, found); b.team.Err() != nil {
				return
			}
			if s.Rough, s.Approximate = s.factored, !exact; exact {
				s.Exact = s.factored
			}
			return
		}
	}
}

// findBasis leaves orthonormal rows in b.sketch. It returns their number, and the length of P
// along the last of them over that along the first.
func (b *Builder) findBasis(s *Side, rank int, random *rand.PCG) (found int, faintness float64) {
	t, n := b.team, s.Len()
	b.work.Resize(rank, n)
	b.sketch.Resize(rank, n)
	for i, part := range [...]Matrix{s.dense.Sym, s.dense.Skew} {
		if part.Rows == 0 {
			continue
		}
		for k := range rank {
			row := b.work.Row(k)
			for j := range row {
				row[j] = float64(int64(random.Uint64())) * 0x1p-63
			}
		}
		kernels.Gemm(t, false, false, 1, b.work, part, float64(i), b.sketch)
	}
	// A remainder this short means entries of 1e-13 of the deviation, about what rounding leaves.
	found, faintness = b.orthonormalise(b.sketch, 1e-13*math.Sqrt(s.Square)*float64(n))
	if found == rank && !s.dense.HasSkew() {
		// A second product weighs the directions by their eigenvalues again, which sharpens the cut.
		kernels.Gemm(t, false, false, 1, b.sketch, s.dense.Sym, 0, b.work)
		b.sketch, b.work = b.work, b.sketch
		found, faintness = b.orthonormalise(b.sketch, 0)
	}
	return found, faintness
}

// orthonormalise runs Gram–Schmidt twice on each row, and drops those left shorter than negligible.
func (b *Builder) orthonormalise(m Matrix, negligible float64) (found int, faintness float64) {
	t, longest, last := b.team, 0.0, 0.0
	for k := 0; k < m.Rows && t.Err() == nil; k++ {
		row, basis, overlap := m.Row(k), m.Slice(0, found, 0, m.Cols), b.vector[:found]
		for range 2 {
			kernels.MatVec(t, overlap, basis, row)
			kernels.Axpby(t, overlap, -1, overlap, 0, overlap)
			kernels.VecMat(t, row, overlap, basis)
		}
		if length := math.Sqrt(kernels.Dot(t, row, row)); length > negligible {
			kernels.Axpby(t, m.Row(found), 1/length, row, 0, row)
			found, longest, last = found+1, max(longest, length), length
		}
	}
	return found, last / longest
}

// project sets the factored form to Q·P·Qᵀ on the first rank rows of b.sketch.
func (b *Builder) project(s *Side, rank int) {
	t, n, f := b.team, s.Len(), &s.factored
	f.Basis.Resize(rank, n)
	kernels.Convert(t, f.Basis, b.sketch.Slice(0, rank, 0, n))
	image := b.work.Slice(0, rank, 0, n)
	f.Skew.Resize(0, 0)
	for i, core := range [...]*Matrix{&f.Sym, &f.Skew} {
		if part := [...]Matrix{s.dense.Sym, s.dense.Skew}[i]; part.Rows > 0 {
			core.Resize(rank, rank)
			kernels.Gemm(t, false, false, 1, f.Basis, part, 0, image)
			kernels.Gemm(t, false, true, 1, image, f.Basis, 0, *core)
		}
	}
}
