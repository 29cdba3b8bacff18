package factor

import (
	"cmp"
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/svd"
	"github.com/gromov/gromov/kernels"
)

const (
	// A space gets landmarkEntries/N landmarks, from leastLandmarks to mostLandmarks. The least are enough to
	// match poses of a mesh to about 1% of its diameter, and small spaces can afford more.
	landmarkEntries, leastLandmarks, mostLandmarks = 2_500_000, 96, 192
	// The model keeps one direction for landmarksPerRank. Fainter ones fit the landmarks, and not the points between.
	landmarksPerRank = 3
	// One of triedExtremes far points is nearly always at the end of the longest path.
	triedExtremes = 6
	// faint, over the greatest singular value, is one that float32 relations cannot resolve.
	faint = 1e-6
	// Principal axes cost the cube of the dimension, and beyond mostTurned say little.
	mostTurned = 128
	// pointsAtOnce keep their relations to the landmarks in the second-level cache.
	pointsAtOnce = 512
)

func landmarksFor(n int) int { return min(max(landmarkEntries/n, leastLandmarks), mostLandmarks) }

// Landmarks are points of a space with their relations to all.
type Landmarks struct {
	space     *Space
	places    []int32 // of the space's points
	points    []int32
	unit      float64 // about the longest relation
	relations kernels.Matrix[float32]
}

// ChooseLandmarks takes each as far as can be from those before (Gonzalez, 1985). The first is an end of the
// longest path that a few such points show, which seldom depends on the order of the points.
func (s *Space) ChooseLandmarks(w *mem.Workspace) *Landmarks {
	defer w.Release(w.Mark())
	places, nearest := make([]int32, s.Len()), mem.Take[float64](w, s.N)
	for i := range places {
		places[i] = s.Place(int32(i))
	}
	spread := func(first int32, count int) (points []int32, lastReach float64) {
		mem.Fill(nearest, math.Inf(1))
		for points = []int32{first}; len(points) < count && w.Err() == nil; {
			s.source.lower(w, nearest, places[points[len(points)-1]])
			next, reach := 0, 0.0
			for i, place := range places {
				if nearest[place] > reach {
					next, reach = i, nearest[place]
				}
			}
			if reach == 0 {
				break
			}
			points, lastReach = append(points, int32(next)), reach
		}
		return points, lastReach
	}
	l, first := &Landmarks{space: s, places: places}, int32(0)
	extremes, _ := spread(0, 1+triedExtremes)
	for _, extreme := range extremes[1:] {
		if path, length := spread(extreme, 2); length > l.unit {
			first, l.unit = path[1], length
		}
	}
	l.points, _ = spread(first, landmarksFor(s.N))
	l.unit = cmp.Or(l.unit, 1)
	l.relations = kernels.Dense(len(l.points), s.Len(), make([]float32, len(l.points)*s.Len()))
	return l
}

// Longest returns about the longest relation.
func (l *Landmarks) Longest() float64 { return l.unit }

// Len returns the number of landmarks.
func (l *Landmarks) Len() int { return len(l.points) }

// Measure finds the relations of landmark k. Different landmarks may be measured at once.
func (l *Landmarks) Measure(w *mem.Workspace, k int) {
	defer w.Release(w.Mark())
	row, stored, scale := l.space.Row(w, l.points[k]), l.relations.Row(k), 1/l.unit
	for i, place := range l.places {
		stored[i] = float32(row[place] * scale)
	}
}

// Factor gives the space the model Rᵀ·W⁺·R, where R holds the landmarks' relations and W those among them, cut
// down to W's leading directions (Nyström's method; Williams and Seeger, 2001).
func (l *Landmarks) Factor(w *mem.Workspace, in *geometry.Input) {
	defer w.Release(w.Mark())
	t, s, count := &w.Team, l.space, l.Len()
	among := mem.TakeOperand[float64](w, count, count)
	for k := range count {
		for j, point := range l.points {
			among.Row(k)[j] = float64(l.relations.Row(k)[point]+l.relations.Row(j)[l.points[k]]) / 2
		}
	}
	left, values, right := svd.Of(w, among)
	rank := 0
	for rank < min(len(values), landmarksFor(s.N)/landmarksPerRank) && values[rank] > faint*values[0] {
		rank++
	}
	s.allocate(in, max(rank, 1))
	if s.Axes = s.Vectors.Cols; rank == 0 {
		return
	}
	// With u = Rᵀ·rightᵀ/√values, the core is left·rightᵀ: a sign for each direction, unless two values tie.
	left, right = left.Slice(0, rank, 0, count), right.Slice(0, rank, 0, count)
	kernels.Gemm(t, false, true, 0.5, left, right, 0, s.Core)
	kernels.Gemm(t, false, true, 0.5, right, left, 1, s.Core)
	for k, value := range values[:rank] {
		mem.Rescale(t, right.Row(k), math.Sqrt(l.unit/value), right.Row(k))
	}
	strip := mem.TakeOperand[float64](w, count, pointsAtOnce)
	for first := 0; first < s.Len(); first += pointsAtOnce {
		end := min(first+pointsAtOnce, s.Len())
		relations := strip.Slice(0, count, 0, end-first)
		kernels.Convert(t, relations, l.relations.Slice(0, count, first, end))
		kernels.Gemm(t, true, true, 1, relations, right, 0, s.Vectors.Slice(first, end, s.Features, s.Vectors.Cols))
	}
	s.orient()
}
