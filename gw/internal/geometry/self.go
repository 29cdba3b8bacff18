package geometry

import (
	"math"

	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// With fixed marginals, the part of the loss that depends on one space alone is a constant. On a relaxed
// side with sums r it is a quadratic form in r. Its matrix blends P with the space's own term: P∘P under
// the square loss, and otherwise f(C).

// An OwnTerm is the symmetric part of f(C) − MeanF.
type OwnTerm struct {
	Matrix      mem.Matrix // no rows under the square loss, or unless Config.Relaxed
	Range, Size float64    // Size is the root mean square
}

// keepOwnTerm finishes the term from a matrix of f(C).
func (s preparer) keepOwnTerm() {
	defer s.w.Release(s.w.Mark())
	t, own, n := &s.w.Team, &s.Own, s.Len()
	transposed := mem.TakeMatrix[float64](s.w, n, n)
	kernels.Affine(t, own.Matrix, 0.5, own.Matrix, -s.MeanF)
	kernels.Transpose(t, transposed, own.Matrix)
	kernels.Axpby(t, own.Matrix.Data, 1, own.Matrix.Data, 1, transposed.Data)
	low, high, _ := kernels.Range(t, own.Matrix)
	if own.Range, own.Size = high-low, 0; own.Range > leastScale {
		kernels.Affine(t, transposed, 1/own.Range, own.Matrix, 0)
		own.Size = own.Range * math.Sqrt(measure.MeanSquare(s.w, transposed, s.Weights, s.Weights))
	}
}

// productRank is the number of products of two vectors of a basis.
func productRank(rank int) int { return rank * (rank + 1) / 2 }

// Blend makes dst the symmetric form own·(the space's own term) + linear·P, less its mean.
func (s *Space) Blend(w *mem.Workspace, dst *Form[float64], own, linear float64) {
	t, n, mean := &w.Team, s.Len(), own*s.Square+linear*s.Residue
	if !s.hasMatrix && s.Full.Rank() < n && productRank(s.Full.Rank()) < n {
		s.blendFactors(t, dst, own, linear, mean)
		return
	}
	defer w.Release(w.Mark())
	dst.Basis.Resize(0, 0)
	dst.Sym.Resize(n, n)
	buffer := mem.Take[float64](w, n)
	for i := 0; i < n && (i%leastStripRows > 0 || w.Err() == nil); i++ {
		row, entries := dst.Sym.Row(i), buffer
		if s.hasMatrix {
			entries = s.dense.Sym.Row(i)
		} else {
			entries = s.Full.Row(w, buffer, i)
		}
		if s.Own.Matrix.Rows > 0 {
			kernels.Axpby(t, row, own, s.Own.Matrix.Row(i), linear, entries)
			mean = linear * s.Residue
			continue
		}
		kernels.Mul(t, row, entries, entries)
		kernels.Axpby(t, row, own, row, linear, entries)
		if s.hasMatrix && s.dense.HasSkew() {
			kernels.Mul(t, buffer, s.dense.Skew.Row(i), s.dense.Skew.Row(i))
			kernels.Axpby(t, row, 1, row, own, buffer)
		}
	}
	kernels.Affine(t, dst.Sym, 1, dst.Sym, -mean)
}

// blendFactors is Blend for Points, whose last basis vector is all ones. The products of two basis vectors
// then span P∘P, P and the constants.
func (s *Space) blendFactors(t *kernels.Team, dst *Form[float64], own, linear, mean float64) {
	basis, core, rank := s.Full.Basis, s.Full.Sym, s.Full.Rank()
	size := productRank(rank)
	dst.Basis.Resize(size, s.Len())
	dst.Sym.Resize(size, size)
	for c := range rank {
		for a := range c + 1 {
			kernels.Mul(t, dst.Basis.Row(productRank(c)+a), basis.Row(a), basis.Row(c))
			row := dst.Sym.Row(productRank(c) + a)
			for d := range rank {
				for b := range d + 1 {
					orders := float64((1 + min(c-a, 1)) * (1 + min(d-b, 1)))
					entry := own * orders / 2 * (core.Row(a)[b]*core.Row(c)[d] + core.Row(a)[d]*core.Row(c)[b])
					if min(c, d) == rank-1 {
						entry += linear * core.Row(a)[b]
					}
					row[productRank(d)+b] = entry
				}
			}
		}
	}
	dst.Sym.Row(size - 1)[size-1] -= mean
}

// BlendExtent returns the side of the core and the rank of the basis that Blend may need.
func (e Extent) BlendExtent() Extent {
	if e.Dense < e.N && productRank(e.Rank) < e.N {
		return Extent{N: e.N, Dense: productRank(e.Rank), Rank: productRank(e.Rank)}
	}
	return Extent{N: e.N, Dense: e.N, Rank: min(productRank(e.Dimension+2), e.N) * min(e.Dimension, 1)}
}

// ReserveBlend makes room for Blend.
func (e Extent) ReserveBlend(r *mem.Room, dst *Form[float64]) {
	e = e.BlendExtent()
	mem.Matrices(r, e.Dense, e.Dense, &dst.Sym)
	mem.Matrices(r, e.Rank, e.N, &dst.Basis)
}

// Apply writes matrix·x for a symmetric form.
func (f *Form[F]) Apply(w *mem.Workspace, dst, x []F) {
	t := &w.Team
	if !f.HasBasis() {
		kernels.MatVec(t, dst, f.Sym, x)
		return
	}
	defer w.Release(w.Mark())
	coordinates, image := mem.Take[F](w, f.Basis.Rows), mem.Take[F](w, f.Basis.Rows)
	kernels.MatVec(t, coordinates, f.Basis, x)
	kernels.MatVec(t, image, f.Sym, coordinates)
	clear(dst)
	kernels.VecMat(t, dst, image, f.Basis)
}
