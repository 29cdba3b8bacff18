package multiscale

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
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

// A pairing is the two sides at one level, which turns flows into moments, and those into a tangent and a chart.
type pairing struct {
	sides         [2]side
	total         int64 // the units in a mass of 1
	featureWeight float64
}

// newMoments returns zeros, with a row and a column for each entry of a's vectors, of b's, and last for a 1.
func (p *pairing) newMoments() (moments mem.Matrix) {
	width := p.sides[0].Vectors.Cols + p.sides[1].Vectors.Cols + 1
	moments.Resize(width, width)
	clear(moments.Data)
	return moments
}

// part returns the moments between two sides' vectors.
func (p *pairing) part(moments mem.Matrix, rows, cols int) mem.Matrix {
	bounds := [...]int{0, p.sides[0].Vectors.Cols, moments.Cols - 1}
	return moments.Slice(bounds[rows], bounds[rows+1], bounds[cols], bounds[cols+1])
}

// addMoments adds those of some flows.
func (p *pairing) addMoments(w *mem.Workspace, moments mem.Matrix, flows []simplex.Flow) {
	defer w.Release(w.Mark())
	a, b := &p.sides[0].centroids, &p.sides[1].centroids
	z := mem.TakeOperand[float64](w, min(len(flows), flowsAtOnce), moments.Cols)
	for batch := range slices.Chunk(flows, flowsAtOnce) {
		rows := 0
		for _, f := range batch {
			if f.Row == leftOut || f.Col == leftOut {
				continue
			}
			row, root := z.Row(rows), math.Sqrt(float64(f.Units)/float64(p.total))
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
func (p *pairing) tangentAt(w *mem.Workspace, moments mem.Matrix) (at tangent) {
	features, share := p.sides[0].Features, p.featureWeight
	// term writes factor times the gradient of the term between two sides, and returns the term.
	term := func(dst *mem.Matrix, rows, cols int, factor float64) (value float64) {
		defer w.Release(w.Mark())
		t, whole := &w.Team, p.part(moments, rows, cols)
		dst.Resize(whole.Rows, whole.Cols)
		clear(dst.Data)
		y, image := whole.Slice(features, whole.Rows, features, whole.Cols), dst.Slice(features, whole.Rows, features, whole.Cols)
		half := mem.TakeOperand[float64](w, y.Rows, y.Cols)
		kernels.Gemm(t, false, false, 1, p.sides[rows].Core, y, 0, half)
		kernels.Gemm(t, false, false, 2*factor*(1-share), half, p.sides[cols].Core, 0, image)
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
	for side := range p.sides {
		if s := &p.sides[side]; s.Exact { // a part far from its space's centre has terms that cancel within its own
			own := p.part(moments, side, side)
			at.size += (1 - share) * own.Row(s.Axes)[s.Axes]
		}
	}
	return at
}
