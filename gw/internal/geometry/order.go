package geometry

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/canonical"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Numberer holds the memory for putting spaces in canonical order.
type Numberer struct {
	labeller canonical.Labeller
	matrix   matrixRelations
	points   pointRelations
}

// toShare of a relation from a source counts in a key, so that a transposed pair gives another.
const toShare = 1 / math.Phi

// matrixRelations are the entries of a caller's matrix.
type matrixRelations struct {
	entries mem.Matrix
	unit    float64
}

func (r *matrixRelations) Len() int { return r.entries.Rows * r.entries.Cols }

func (r *matrixRelations) Mix(w *mem.Workspace, keys []float64, sources []int32, coefficients []float64) int {
	t, m := &w.Team, &r.entries
	if len(sources) <= m.Rows/denseSources {
		clear(keys)
		for k, source := range sources {
			from, to := coefficients[k]/r.unit, toShare*coefficients[k]/r.unit
			for i, entry := range m.Row(int(source)) {
				keys[i] += from*entry + to*m.Data[i*m.Stride+int(source)]
			}
		}
		return len(sources) * m.Rows
	}
	defer w.Release(w.Mark())
	all := spreadOut(w, m.Rows, sources, coefficients)
	kernels.MatVec(t, keys, *m, all)
	mem.Rescale(t, keys, toShare, keys)
	kernels.VecMat(t, keys, all, *m)
	mem.Rescale(t, keys, 1/r.unit, keys)
	return r.Len() / denseSources
}

// spreadOut returns a coefficient for each of n points, in memory that the caller releases.
func spreadOut(w *mem.Workspace, n int, sources []int32, coefficients []float64) []float64 {
	all := mem.Take[float64](w, n)
	clear(all)
	for k, source := range sources {
		all[source] = coefficients[k]
	}
	return all
}

// pointRelations are the squared distances in a cloud, whose coordinates are within ±1.
type pointRelations struct{ *Cloud }

func (r *pointRelations) Len() int { return r.Coordinates.Rows * r.Coordinates.Cols }

// Mix uses Σ c·|x − y|² = (Σ c)·|x|² − 2·x·(Σ c·y) + a constant.
func (r *pointRelations) Mix(w *mem.Workspace, keys []float64, sources []int32, coefficients []float64) int {
	defer w.Release(w.Mark())
	t, centre, total, unit := &w.Team, mem.Take[float64](w, r.Dimension()), 0.0, r.longestSquare()
	for _, c := range coefficients {
		total += c
	}
	kernels.MatVec(t, centre, r.Coordinates, spreadOut(w, len(keys), sources, coefficients))
	mem.Rescale(t, centre, -2/unit, centre)
	mem.Rescale(t, keys, total/unit, r.Lengths)
	kernels.VecMat(t, keys, centre, r.Coordinates)
	return r.Len()
}

// longestSquare bounds the squared distances.
func (r *pointRelations) longestSquare() float64 { return max(4*slices.Max(r.Lengths), leastScale) }

// renumber puts the measure of a space in canonical order, and finds the means of its raw relations.
// The features must be set, in the old order.
func (s preparer) renumber(in Input) error {
	defer s.w.Release(s.w.Mark())
	n, by := s.Len(), s.config.Numberer
	means, colours := mem.Take[float64](s.w, n), mem.Take[float64](s.w, n)
	var relations canonical.Relations
	if len(in.Points) > 0 {
		if err := s.setPoints(in.Points); err != nil {
			return err
		}
		by.points, relations = pointRelations{&s.points}, &by.points
		clear(colours)
	} else {
		entries := s.keptEntries(in.C)
		low, high, err := s.checkEntries(entries)
		if err != nil {
			return err
		}
		by.matrix, relations = matrixRelations{entries, max(high-low, leastScale)}, &by.matrix
		for i := range colours {
			colours[i] = canonical.Scatter(-1) * (entries.Row(i)[i] - low) / by.matrix.unit
		}
	}
	defer func() { by.matrix, by.points = matrixRelations{}, pointRelations{} }()
	if s.Len() > samplePoints && s.w.Err() != nil { // the order no longer matters
		return nil
	}
	relations.Mix(s.w, means, mem.Identity(mem.Take[int32](s.w, n)), s.Weights)
	s.addColours(colours, means, s.config.Marks)
	order := by.labeller.Order(s.w, relations, colours, means)
	s.Reorder(s.w, order, in.Weights)
	mem.Resize(n, &s.RawMeans)
	for i, point := range order {
		s.RawMeans[i] = means[point]
	}
	return nil
}

// addColours adds all that tells points apart before any search: their means, weights, marks and features.
func (s preparer) addColours(colours, means, marks []float64) {
	defer s.w.Release(s.w.Mark())
	t, blend := &s.w.Team, mem.Take[float64](s.w, s.Features.Dimension())
	kernels.Axpby(t, colours, 1, colours, 1, means)
	if !s.IsUniform() {
		logWeights := mem.Take[float64](s.w, len(colours))
		kernels.Log(t, logWeights, s.Weights)
		kernels.Axpby(t, colours, 1, colours, canonical.Scatter(-2), logWeights)
	}
	if marks != nil {
		for i, at := range s.Kept {
			colours[i] += marks[at]
		}
	}
	if len(blend) > 0 {
		for k := range blend {
			blend[k] = canonical.Scatter(k)
		}
		kernels.VecMat(t, colours, blend, s.Features.Coordinates)
	}
}

// Compare orders prepared spaces by their numbers alone.
func Compare(a, b *Space) int {
	if order := cmp.Or(cmp.Compare(a.Square, b.Square), cmp.Compare(a.Mean, b.Mean), cmp.Compare(a.Scale, b.Scale)); order != 0 {
		return order
	}
	return cmp.Or(
		slices.Compare(a.Weights, b.Weights), slices.Compare(a.Features.Centre, b.Features.Centre),
		slices.Compare(a.Features.Coordinates.Data, b.Features.Coordinates.Data), slices.Compare(a.Full.Basis.Data, b.Full.Basis.Data),
		slices.Compare(a.Full.Sym.Data, b.Full.Sym.Data), slices.Compare(a.Full.Skew.Data, b.Full.Skew.Data),
	)
}
