// Package factor writes a large space's relations as u_i·Core·u_kᵀ, with a short vector u for each point.
//
// That is exact for squared Euclidean distances. For plain distances and shortest paths it is a model, from
// the relations to a few landmarks. It never forms an N×N matrix.
package factor

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/svd"
	"github.com/gromov/gromov/kernels"
)

// A Space is a caller's space in factors. Its points are the measure's, in any order.
type Space struct {
	measure.Measure
	// Vectors has a row for each point, without gaps: its features, and then its u.
	Vectors  mem.Matrix
	Features int
	Core     mem.Matrix
	// The first Axes entries of a vector place the point; the others follow from them.
	Axes int
	// Exact says that Core and Vectors give the relations themselves.
	Exact bool

	source source
}

// A source gives true relations.
type source interface {
	// lower lowers each distance to that from a point, for points in the source's own numbering.
	lower(w *mem.Workspace, distances []float64, point int32)
	// numbers returns the source's number for each of the caller's points, or nil if they are the same.
	numbers() []int32
	// rowCost is the work of one row, in entries of a matrix.
	rowCost() int
}

// Obstacle returns why an input whose shape has been checked has no factors, or "" if it has.
func Obstacle(in *geometry.Input) string {
	switch {
	case len(in.C) > 0:
		return "it is given as a matrix"
	case in.Relation == geometry.Adjacency:
		return "an adjacency matrix has no low rank"
	case in.Graph != nil && in.Graph.Directed:
		return "the paths of a directed graph have no symmetric model"
	}
	return ""
}

// Open validates an input that has no Obstacle, and takes its features if they count. The space keeps using
// the input, and memory from w that is never released.
func (s *Space) Open(w *mem.Workspace, place fault.Place, in *geometry.Input, features bool) error {
	if err := s.Set(place.In("Weights"), in.Weights, in.N); err != nil {
		return err
	}
	if features {
		s.Features = len(in.Features) / in.N
	}
	if err := in.CheckNumbers(place, s.Kept, features); err != nil {
		return err
	}
	if s.Exact = in.IsFactored(); in.Graph == nil {
		s.source = &cloud{in.Points, len(in.Points) / in.N, s.Exact}
		return nil
	}
	g := &network{number: mem.Take[int32](w, in.N), edges: len(in.Graph.Edges)}
	if err := graph.NumberConnected(w, in.Graph, place, s.Kept, g.number); err != nil {
		return err
	}
	g.lists, s.source = graph.ListsOf(w, in.Graph, g.number), g
	return nil
}

// allocate makes room for factors of a rank, and copies the features.
func (s *Space) allocate(in *geometry.Input, rank int) {
	s.Vectors = kernels.Dense(s.Len(), s.Features+rank, make([]float64, s.Len()*(s.Features+rank)))
	for i := 0; i < s.Len() && s.Features > 0; i++ {
		copy(s.Vectors.Row(i), in.Features[s.Kept[i]*s.Features:][:s.Features])
	}
	s.Core.Resize(rank, rank)
	clear(s.Core.Data)
}

// FromPoints uses |x − y|² = |x|² + |y|² − 2·x·y along the points' principal axes, with u = (√2·x, |x|², 1).
func (s *Space) FromPoints(w *mem.Workspace, in *geometry.Input) {
	d := len(in.Points) / in.N
	s.allocate(in, d+2)
	s.Axes = s.Features + d
	origin, offset := in.Points[s.Kept[0]*d:][:d], make([]float64, d)
	for i, at := range s.Kept {
		for k, x := range in.Points[at*d:][:d] {
			offset[k] += s.Weights[i] * (x - origin[k])
		}
	}
	for i, at := range s.Kept {
		u := s.Vectors.Row(i)[s.Features:]
		for k, x := range in.Points[at*d:][:d] {
			x = x - origin[k] - offset[k]
			u[k], u[d] = math.Sqrt2*x, u[d]+x*x
		}
		u[d+1] = 1
	}
	if d <= mostTurned {
		s.turn(w, s.Vectors.Slice(0, s.Len(), s.Features, s.Axes))
	}
	for k := range d {
		s.Core.Row(k)[k] = -1
	}
	s.Core.Row(d)[d+1], s.Core.Row(d + 1)[d] = 1, 1
	s.orient()
}

// turn puts centred coordinates on their principal axes, so that a rotated copy is cut into the same clusters.
func (s *Space) turn(w *mem.Workspace, x mem.Matrix) {
	defer w.Release(w.Mark())
	t, covariance, strip := &w.Team, mem.TakeMatrix[float64](w, x.Cols, x.Cols), mem.TakeOperand[float64](w, pointsAtOnce, x.Cols)
	eachStrip := func(visit func(points, scratch mem.Matrix, weights []float64)) {
		for first := 0; first < x.Rows; first += pointsAtOnce {
			end := min(first+pointsAtOnce, x.Rows)
			visit(x.Slice(first, end, 0, x.Cols), strip.Slice(0, end-first, 0, x.Cols), s.Weights[first:end])
		}
	}
	clear(covariance.Data)
	ones := mem.Ones[float64](w, x.Cols)
	eachStrip(func(points, weighted mem.Matrix, weights []float64) {
		kernels.Scale(t, weighted, weights, points, ones)
		kernels.Gemm(t, true, false, 1, weighted, points, 1, covariance)
	})
	axes := svd.Axes(w, covariance)
	eachStrip(func(points, before mem.Matrix, _ []float64) {
		kernels.Convert(t, before, points)
		kernels.Gemm(t, false, true, 1, before, axes, 0, points)
	})
}

// orient gives each axis the sign that makes its third moment positive, which a mirrored copy shares.
func (s *Space) orient() {
	largest, moments := 0.0, make([]float64, s.Axes-s.Features)
	for i := range s.Len() {
		largest = max(largest, math.Abs(s.Vectors.Row(i)[s.Features]))
	}
	for i, weight := range s.Weights {
		for k, x := range s.Vectors.Row(i)[s.Features:s.Axes] {
			moments[k] += weight * x / largest * x * x
		}
	}
	for k, moment := range moments {
		for i := 0; i < s.Len() && moment < 0; i++ {
			s.Vectors.Row(i)[s.Features+k] *= -1
		}
		for l := 0; l < s.Core.Rows && moment < 0; l++ {
			s.Core.Row(k)[l] *= -1
			s.Core.Row(l)[k] *= -1
		}
	}
}

// ShareCentre takes the mean of a's features off those of both spaces, so that their products keep their digits.
func ShareCentre(a, b *Space) {
	for k := range a.Features {
		mean := 0.0
		for i, weight := range a.Weights {
			mean += weight * a.Vectors.Row(i)[k]
		}
		for _, s := range [...]*Space{a, b} {
			for i := range s.Len() {
				s.Vectors.Row(i)[k] -= mean
			}
		}
	}
}

// Rearrange makes the point at order[i] the i-th.
func (s *Space) Rearrange(order []int32) {
	kept, weights, vectors := make([]int, len(order)), make([]float64, len(order)), make([]float64, 0, len(s.Vectors.Data))
	for i, from := range order {
		kept[i], weights[i], vectors = s.Kept[from], s.Weights[from], append(vectors, s.Vectors.Row(int(from))...)
	}
	s.Kept, s.Weights, s.Vectors.Data = kept, weights, vectors
}

// Words bounds the float64s that the factors of an input take while they are made, beside those of the workers.
func Words(in *geometry.Input, features bool) float64 {
	n, width := float64(in.N), float64(Width(in, features))
	words := n * (2*width + 6)
	if !in.IsFactored() {
		landmarks := landmarksFor(in.N)
		words += n*float64(landmarks)/2 + 8*mem.Words(landmarks, landmarks) + mem.Words(landmarks, pointsAtOnce)
	}
	if in.Graph != nil {
		words += 2 * graph.Words(in.N, len(in.Graph.Edges))
	}
	return words
}

// Width bounds the length of an input's vectors.
func Width(in *geometry.Input, features bool) (width int) {
	if features {
		width = len(in.Features) / in.N
	}
	if in.IsFactored() {
		return width + len(in.Points)/in.N + 2
	}
	return width + landmarksFor(in.N)/landmarksPerRank
}
