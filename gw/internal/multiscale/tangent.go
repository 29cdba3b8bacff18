package multiscale

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/svd"
	"github.com/gromov/gromov/kernels"
)

// With z = (a point's vector, its partner's), a plan's moments Σ mass·zᵀ·z are all that its value and its gain
// depend on. For the relations they hold G = Σ mass·uᵀ·u, G′ and Y = Σ mass·uᵀ·u′, and with cores S and S′
//
//	discrepancy = ⟨S·G·S, G⟩ + ⟨S′·G′·S′, G′⟩ − 2·⟨S·Y·S′, Y⟩.

// A tangent is the discrepancy around one plan. A pair's gain is x·cross·x′ᵀ − x·own[0]·xᵀ − x′·own[1]·x′ᵀ for
// vectors x and x′. The own terms count only on a partial side.
type tangent struct {
	cross mem.Matrix
	own   [2]mem.Matrix
	// value is the discrepancy between the levels' centroids, and size that of the terms that cancel in it.
	value, size float64
}

// moments have a row and a column for each entry of a's vectors, of b's, and last for a 1.
func (m *matcher) newMoments() (moments mem.Matrix) {
	width := m.sides[0].Vectors.Cols + m.sides[1].Vectors.Cols + 1
	moments.Resize(width, width)
	clear(moments.Data)
	return moments
}

// part returns the moments between two sides' vectors.
func (m *matcher) part(moments mem.Matrix, rows, cols int) mem.Matrix {
	bounds := [...]int{0, m.sides[0].Vectors.Cols, moments.Cols - 1}
	return moments.Slice(bounds[rows], bounds[rows+1], bounds[cols], bounds[cols+1])
}

// addMoments adds those of some flows.
func (m *matcher) addMoments(w *mem.Workspace, moments mem.Matrix, flows []simplex.Flow) {
	defer w.Release(w.Mark())
	a, b := &m.sides[0].centroids, &m.sides[1].centroids
	z := mem.TakeOperand[float64](w, min(len(flows), flowsAtOnce), moments.Cols)
	for batch := range slices.Chunk(flows, flowsAtOnce) {
		rows := 0
		for _, f := range batch {
			if f.Row == leftOut || f.Col == leftOut {
				continue
			}
			row, root := z.Row(rows), math.Sqrt(float64(f.Units)/float64(m.total))
			for k, x := range a.Row(int(f.Row)) {
				row[k] = root * x
			}
			for k, x := range b.Row(int(f.Col)) {
				row[a.Cols+k] = root * x
			}
			row[a.Cols+b.Cols], rows = root, rows+1
		}
		used := z.Slice(0, rows, 0, z.Cols)
		kernels.Gemm(&w.Team, true, false, 1, used, used, 1, moments)
	}
}

// tangentAt returns the tangent of a plan with these moments.
func (m *matcher) tangentAt(w *mem.Workspace, moments mem.Matrix) (at tangent) {
	features, share := m.sides[0].Features, m.config.FeatureWeight
	// term writes factor times the gradient of the term between two sides, and returns the term.
	term := func(dst *mem.Matrix, rows, cols int, factor float64) (value float64) {
		defer w.Release(w.Mark())
		t, whole := &w.Team, m.part(moments, rows, cols)
		dst.Resize(whole.Rows, whole.Cols)
		clear(dst.Data)
		y, image := whole.Slice(features, whole.Rows, features, whole.Cols), dst.Slice(features, whole.Rows, features, whole.Cols)
		half := mem.TakeOperand[float64](w, y.Rows, y.Cols)
		kernels.Gemm(t, false, false, 1, m.sides[rows].Core, y, 0, half)
		kernels.Gemm(t, false, false, 2*factor*(1-share), half, m.sides[cols].Core, 0, image)
		for k := range y.Rows {
			value += kernels.Dot(t, image.Row(k), y.Row(k)) / 2
		}
		for k := range features {
			dst.Row(k)[k], value = factor*share, value+factor*share*whole.Row(k)[k]
		}
		return value
	}
	at.size = term(&at.own[0], 0, 0, 1) + term(&at.own[1], 1, 1, 1)
	at.value = max(at.size-term(&at.cross, 0, 1, 2), 0)
	return at
}

// A chart places flows so that near ones have the most to gain from an exchange. Each side's vectors times its
// matrix, less its offset, give coordinates f and g in which the gain is about −½·|f − g|².
type chart struct {
	matrices [2]mem.Matrix // with a row for each coordinate, the longest first
	offsets  [2][]float64
}

// chartAt splits the cross term evenly between the sides, by its singular values between whitened vectors.
func (m *matcher) chartAt(w *mem.Workspace, moments mem.Matrix, cross mem.Matrix) (c chart) {
	defer w.Release(w.Mark())
	t, means := &w.Team, moments.Row(moments.Rows-1)
	sideMeans := [2][]float64{means[:cross.Rows], means[cross.Rows:][:cross.Cols]}
	var roots, inverses [2]mem.Matrix
	for side := range roots {
		roots[side], inverses[side] = whiten(w, m.part(moments, side, side), sideMeans[side])
	}
	half, core := mem.TakeOperand[float64](w, roots[0].Rows, cross.Cols), mem.TakeOperand[float64](w, roots[0].Rows, roots[1].Rows)
	if core.Rows == 0 || core.Cols == 0 {
		return c
	}
	kernels.Gemm(t, false, false, 1, roots[0], cross, 0, half)
	kernels.Gemm(t, false, true, 1, half, roots[1], 0, core)
	left, values, right := svd.Of(w, core)
	for side, directions := range [...]mem.Matrix{left, right} {
		matrix := &c.matrices[side]
		matrix.Resize(len(values), inverses[side].Cols)
		kernels.Gemm(t, false, false, 1, directions, inverses[side], 0, *matrix)
		c.offsets[side] = make([]float64, len(values))
		for k, value := range values {
			mem.Rescale(t, matrix.Row(k), math.Sqrt(value/values[0]), matrix.Row(k))
			c.offsets[side][k] = kernels.Dot(t, matrix.Row(k), sideMeans[side])
		}
	}
	return c
}

// whiten returns a root with rootᵀ·root = the covariance of some moments, and an inverse that maps centred
// vectors to uncorrelated ones of variance 1. The caller releases the memory.
func whiten(w *mem.Workspace, moments mem.Matrix, means []float64) (root, inverse mem.Matrix) {
	n := len(means)
	deviations, correlation := mem.Take[float64](w, n), mem.TakeOperand[float64](w, n, n)
	for i, mean := range means {
		square := moments.Row(i)[i]
		if deviations[i] = math.Sqrt(square - mean*mean); !(square-mean*mean > leastVariance*square) {
			deviations[i] = math.Inf(1) // a constant
		}
	}
	for i := range n {
		for k, product := range moments.Row(i) {
			correlation.Row(i)[k] = (product - means[i]*means[k]) / deviations[i] / deviations[k]
		}
	}
	root, values, inverse := svd.Of(w, correlation)
	rank := 0
	for ; rank < len(values) && values[rank] > leastVariance; rank++ {
		for i, deviation := range deviations {
			entry, length := inverse.Row(rank)[i], math.Sqrt(values[rank])
			root.Row(rank)[i], inverse.Row(rank)[i] = entry*length*min(deviation, math.Sqrt(moments.Row(i)[i])), entry/length/deviation
		}
	}
	return root.Slice(0, rank, 0, n), inverse.Slice(0, rank, 0, n)
}
