package geometry

import (
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A SparseForm is the matrix Background·1·1ᵀ + Sym + Skew. Without rows it is absent.
type SparseForm[F kernels.Float] struct {
	Sym, Skew  kernels.Sparse[F]
	Background float64
}

// compress gives the dense form a sparse twin if nearly all its entries are the same, as a network's
// are, and reports whether it did.
func (s *Space) compress(t *kernels.Team) bool {
	f, n := &s.dense, s.Len()
	f.Sparse.Sym.Rows, f.Sparse.Skew.Rows = 0, 0
	if n < leastSparse {
		return false
	}
	background, common := commonEntry(f.Sym)
	most := n * n / leastSparsity
	if !common || !collect(t, &f.Sparse.Sym, f.Sym, background, most) || f.HasSkew() && !collect(t, &f.Sparse.Skew, f.Skew, 0, most) {
		f.Sparse.Sym.Rows, f.Sparse.Skew.Rows = 0, 0
		return false
	}
	f.Sparse.Background = background
	return true
}

// commonEntry returns the entry that most of a scattered sample have, if there is one.
func commonEntry(m mem.Matrix) (entry float64, common bool) {
	var sample [sparseSample]float64
	var random rand.PCG
	for k := range sample {
		sample[k] = m.Row(int(random.Uint64() % uint64(m.Rows)))[random.Uint64()%uint64(m.Cols)]
	}
	slices.Sort(sample[:])
	median := sample[len(sample)/2]
	return median, sample[len(sample)/4] == median || sample[3*len(sample)/4] == median
}

// collect lists how the entries of m differ from a background, unless more than most do.
func collect[F kernels.Float](t *kernels.Team, s *kernels.Sparse[F], m kernels.Matrix[F], background F, most int) bool {
	mem.Resize(m.Rows+1, &s.Starts)
	s.Rows, s.Cols, s.Starts[0], s.Columns, s.Values = m.Rows, m.Cols, 0, s.Columns[:0], s.Values[:0]
	for i := range m.Rows {
		row := m.Row(i)
		s.Columns = kernels.Locate(t, s.Columns, row, background)
		for _, j := range s.Columns[len(s.Values):] {
			s.Values = append(s.Values, row[j]-background)
		}
		if len(s.Values) > most {
			return false
		}
		s.Starts[i+1] = int32(len(s.Values))
	}
	return true
}

// sparseInPrecision is mem.InPrecision for a sparse matrix, whose indices are always shared.
func sparseInPrecision[F kernels.Float](t *kernels.Team, own *[]F, src *kernels.Sparse[float64]) kernels.Sparse[F] {
	if same, ok := any(src).(*kernels.Sparse[F]); ok {
		return *same
	}
	if src.Rows == 0 {
		return kernels.Sparse[F]{}
	}
	mem.Resize(len(src.Values), own)
	kernels.Convert(t, mem.Row(*own), mem.Row(src.Values))
	return kernels.Sparse[F]{Rows: src.Rows, Cols: src.Cols, Starts: src.Starts, Columns: src.Columns, Values: *own}
}

// ForProducts returns a form in precision F, with or without its skew part. In float32 it is a copy in
// the memory of own, and of a sparse form it copies only the sparse twin.
func ForProducts[F kernels.Float](t *kernels.Team, own *Form[F], form *Form[float64], skew bool) (view Form[F]) {
	view.Basis = mem.InPrecision(t, &own.Basis, &form.Basis)
	if form.IsSparse() {
		view.Sparse.Background, view.Sparse.Sym = form.Sparse.Background, sparseInPrecision(t, &own.Sparse.Sym.Values, &form.Sparse.Sym)
		if skew {
			view.Sparse.Skew = sparseInPrecision(t, &own.Sparse.Skew.Values, &form.Sparse.Skew)
		}
		if mem.Single[F]() {
			return view
		}
	}
	view.Sym = mem.InPrecision(t, &own.Sym, &form.Sym)
	if skew {
		view.Skew = mem.InPrecision(t, &own.Skew, &form.Skew)
	}
	return view
}

// PullBackPlan is [Form.PullBack] for mixtures that may have as few entries as a plan at ε = 0.
func (f *Form[F]) PullBackPlan(w *mem.Workspace, dst, z kernels.Matrix[F]) {
	defer w.Release(w.Mark())
	most := entriesPerPoint * (z.Rows + z.Cols)
	s := kernels.Sparse[F]{Starts: mem.Take[int32](w, z.Rows+1), Columns: mem.Take[int32](w, most+z.Cols), Values: mem.Take[F](w, most+z.Cols)}
	if f.HasBasis() || min(z.Rows, z.Cols) < leastListed || !collect(&w.Team, &s, z, 0, most) {
		f.PullBack(w, dst, z)
		return
	}
	// A sparse product combines rows, so this is z·(z·matrixᵀ)ᵀ.
	t, zeros := &w.Team, mem.Zeros[F](w, max(z.Rows, z.Cols))
	half, flipped := mem.TakeOperand[F](w, z.Rows, z.Cols), mem.TakeOperand[F](w, z.Cols, z.Rows)
	kernels.SparseMul(t, half, 1, s, f.Sym, zeros[:z.Cols], 0)
	if f.HasSkew() {
		kernels.SparseMul(t, half, -1, s, f.Skew, zeros[:z.Cols], 1)
	}
	kernels.Transpose(t, flipped, half)
	kernels.SparseMul(t, dst, 1, s, flipped, zeros[:z.Rows], 0)
}
