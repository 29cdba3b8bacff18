package geometry

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Form is the matrix Basisᵀ·(Sym + Skew)·Basis. Without rows, Basis is the identity and Skew is 0.
type Form[F kernels.Float] struct {
	Basis, Sym, Skew kernels.Matrix[F]
	Sparse           SparseForm[F] // the same matrix, if it has no basis and few distinct entries
}

// IsSparse reports whether the form has a sparse twin.
func (f *Form[F]) IsSparse() bool { return f.Sparse.Sym.Rows > 0 }

// Rank returns the size of Sym.
func (f *Form[F]) Rank() int { return max(f.Sym.Rows, f.Sparse.Sym.Rows) }

// Len returns the number of points.
func (f *Form[F]) Len() int {
	if f.HasBasis() {
		return f.Basis.Cols
	}
	return f.Rank()
}

// HasBasis reports whether the form is factored.
func (f *Form[F]) HasBasis() bool { return f.Basis.Rows > 0 }

// HasSkew reports whether the form is asymmetric.
func (f *Form[F]) HasSkew() bool { return f.Skew.Rows > 0 || f.Sparse.Skew.Rows > 0 }

// SplitSkew moves the skew part of the matrix in Sym to Skew.
func (f *Form[F]) SplitSkew(t *kernels.Team) {
	f.Skew.Resize(f.Sym.Rows, f.Sym.Cols)
	kernels.Transpose(t, f.Skew, f.Sym)
	kernels.Axpby(t, f.Skew.Data, 0.5, f.Sym.Data, -0.5, f.Skew.Data)
	kernels.Axpby(t, f.Sym.Data, 1, f.Sym.Data, -1, f.Skew.Data)
}

// Row returns row i of the matrix, which is either in dst or the form's own.
func (f *Form[F]) Row(w *mem.Workspace, dst []F, i int) []F { return f.line(w, dst, i, 1) }

// Column is Row for the transposed matrix.
func (f *Form[F]) Column(w *mem.Workspace, dst []F, i int) []F { return f.line(w, dst, i, -1) }

func (f *Form[F]) line(w *mem.Workspace, dst []F, i int, skewSign float64) []F {
	t := &w.Team
	if !f.HasBasis() {
		if !f.HasSkew() {
			return f.Sym.Row(i)
		}
		kernels.Axpby(t, dst, 1, f.Sym.Row(i), skewSign, f.Skew.Row(i))
		return dst
	}
	defer w.Release(w.Mark())
	point, image := f.Basis.Slice(0, f.Basis.Rows, i, i+1), mem.Row(mem.Take[F](w, f.Basis.Rows))
	kernels.Gemm(t, true, false, 1, point, f.Sym, 0, image)
	if f.HasSkew() {
		kernels.Gemm(t, true, false, skewSign, point, f.Skew, 1, image)
	}
	clear(dst)
	kernels.VecMat(t, dst, image.Data, f.Basis)
	return dst
}

// Diagonal writes that of the matrix. An interruption may leave it unfinished.
func (f *Form[F]) Diagonal(w *mem.Workspace, dst []F) {
	if !f.HasBasis() {
		for i := range dst {
			dst[i] = f.Sym.Row(i)[i]
		}
		return
	}
	defer w.Release(w.Mark())
	t, term := &w.Team, mem.Take[F](w, len(dst))
	clear(dst)
	for k := 0; k < f.Basis.Rows && (k < unpolledRank || w.Err() == nil); k++ {
		clear(term)
		kernels.VecMat(t, term, f.Sym.Row(k), f.Basis)
		kernels.Mul(t, term, term, f.Basis.Row(k))
		kernels.Axpby(t, dst, 1, dst, 1, term)
	}
}

// Separations writes |m[i,i] + m[k,k] − 2·m[i,k]| for each point k, given the diagonal. That grows with
// the distance from point i, whether the matrix holds distances or a kernel.
func (f *Form[F]) Separations(w *mem.Workspace, dst, diagonal []F, i int) {
	for k, entry := range f.Row(w, dst, i) {
		dst[k] = F(math.Abs(float64(diagonal[i] + diagonal[k] - 2*entry)))
	}
}

// PullBack writes z·matrix·zᵀ: the relations between mixtures of the points, one for each row of z.
func (f *Form[F]) PullBack(w *mem.Workspace, dst, z kernels.Matrix[F]) {
	defer w.Release(w.Mark())
	t := &w.Team
	if f.HasBasis() {
		coordinates := mem.TakeOperand[F](w, z.Rows, f.Basis.Rows)
		kernels.Gemm(t, false, true, 1, z, f.Basis, 0, coordinates)
		z = coordinates
	}
	half := mem.TakeOperand[F](w, z.Rows, z.Cols)
	kernels.Gemm(t, false, false, 1, z, f.Sym, 0, half)
	if f.HasSkew() {
		kernels.Gemm(t, false, false, 1, z, f.Skew, 1, half)
	}
	kernels.Gemm(t, false, true, 1, half, z, 0, dst)
}
