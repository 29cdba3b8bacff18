package problem

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// addLinear adds the caller's cost, or that between features.
func (p *Problem) addLinear(w *mem.Workspace, o *Objective) (transport.Scales, error) {
	if o.Cost != nil {
		p.Import(w, &p.Linear, o.Cost)
		return p.AddCost(w, o.FeatureWeight, o.Epsilon)
	}
	a, b := &p.A.Features, &p.B.Features
	unit, deviationA, deviationB := o.featureUnit(a.Scale, b.Scale), math.Sqrt(a.Square), math.Sqrt(b.Square)
	p.Linear.Resize(p.A.Len(), p.B.Len())
	if p.Unit > 0 && unit > dominance*p.Unit {
		// Such features may be labels that only forbid pairs, and their inner products would drown the rest.
		for i := 0; i < p.Linear.Rows && w.Err() == nil; i++ {
			p.featureCosts(w, p.Linear.Row(i), i)
		}
		if w.Err() == nil {
			p.HasFeatures = false
			scales, err := p.AddCost(w, o.FeatureWeight, o.Epsilon)
			if p.Width == 0 { // a relative ε keeps its meaning
				scales.Spread = termSpread(unit/p.Unit, deviationA, deviationB)
			}
			return scales, err
		}
	}
	// Of |x − y|², plans change only the term −2·⟨x, y⟩.
	// On a relaxed side they also change the mean of that side's own term.
	defer w.Release(w.Mark())
	rows, rowUnit := ownCosts(w, a, b, &p.Sides.Rows, o.FeatureWeight)
	cols, colUnit := ownCosts(w, b, a, &p.Sides.Cols, o.FeatureWeight)
	p.Unit += rowUnit + colUnit
	share := p.Widen(o.FeatureWeight*a.MeanSquaredDistance(b), unit)
	p.FeatureShare = share
	kernels.Gemm(&w.Team, true, false, share, a.Coordinates, b.Coordinates, 0, p.Linear)
	if p.Sides.AreRelaxed() {
		mem.Rescale(&w.Team, rows, 1/p.Unit, rows)
		mem.Rescale(&w.Team, cols, 1/p.Unit, cols)
		addByLines(w, p.Linear, -1, rows, cols)
	}
	size := share*deviationA*deviationB + (rowUnit+colUnit)/p.Unit/2
	return transport.Scales{Size: size, Spread: termSpread(share, deviationA, deviationB)}, nil
}

// ownCosts returns weight times each point's squared distance from the centre of the other features, less their
// mean, and the greatest size of those. They are 0 for an exact side. The caller releases the memory.
func ownCosts(w *mem.Workspace, own, other *geometry.Cloud, side *marginal.Side, weight float64) (costs []float64, size float64) {
	n := len(side.Weights)
	if !side.IsRelaxed() {
		return mem.Zeros[float64](w, n), 0
	}
	t, costs, gap := &w.Team, mem.Take[float64](w, n), mem.Take[float64](w, own.Dimension())
	kernels.Affine(t, mem.Row(costs), weight*own.Scale*own.Scale, mem.Row(own.Lengths), -own.Square)
	kernels.Axpby(t, gap, 2*weight*own.Scale, own.Centre, -2*weight*own.Scale, other.Centre)
	kernels.VecMat(t, costs, gap, own.Coordinates)
	return costs, max(slices.Max(costs), -slices.Min(costs))
}

// featureCosts writes the squared distances from the features of a row to those of the columns, by their definition.
func (p *Problem) featureCosts(w *mem.Workspace, dst []float64, row int) {
	defer w.Release(w.Mark())
	t, a, b, gaps := &w.Team, &p.A.Features, &p.B.Features, mem.Take[float64](w, len(dst))
	clear(dst)
	for k := range a.Dimension() {
		mem.Rescale(t, gaps, b.Scale, b.Coordinates.Row(k))
		kernels.Affine(t, mem.Row(gaps), 1, mem.Row(gaps), b.Centre[k]-a.Centre[k]-a.Scale*a.Coordinates.Row(k)[row])
		kernels.Mul(t, gaps, gaps, gaps)
		kernels.Axpby(t, dst, 1, dst, 1, gaps)
	}
	// Each space was centred and scaled on its own, which leaves equal features a little apart.
	noise := featureNoise * (a.Scale + b.Scale)
	for j, cost := range dst {
		if cost < noise*noise*float64(a.Dimension()) {
			dst[j] = 0
		}
	}
}
