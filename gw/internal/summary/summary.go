// Package summary shrinks a problem to one between a few clusters of each space, on which a basin is
// cheap to choose, and lifts the plans found there.
//
// φ is bilinear in the two matrices, so under a plan that is constant within clusters, their mean
// relations stand for the points exactly (as in the quantised GW of Chowdhury, Miller and Needham, 2021).
package summary

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/kernels"
)

// A Summary is a problem between clusters.
type Summary struct {
	problem.Dense
	rows, cols clustering
	// The relations of the columns' clusters to their points, and the linear term of the rows' clusters.
	reach     geometry.Form[float64]
	linear    mem.Matrix
	selfReach mem.Matrix // reach for the columns' self term
}

// A clustering is a partition of one space.
type clustering struct {
	cluster  []int32    // of each point
	mixtures mem.Matrix // a row for each cluster: its points' shares of it
	weights  []float64
}

// Of summarises each space by at most size clusters, in memory that the caller releases. linear is the
// problem's own term, or another in its place.
func Of(w *mem.Workspace, p *problem.Problem, linear mem.Matrix, size int) (s Summary) {
	s.rows, s.cols = cluster(w, p, p.A, p.B, size), cluster(w, p, p.B, p.A, size)
	s.Weight, s.Sides = p.Weight, p.Sides
	s.Rows.Weights, s.Cols.Weights = s.rows.weights, s.cols.weights
	if h := &p.Self.Rows; h.Rank() > 0 {
		s.Self.Rows.Sym, _ = s.rows.average(w, h.Basis, h.Sym)
	}
	if h := &p.Self.Cols; h.Rank() > 0 {
		s.Self.Cols.Sym, s.selfReach = s.cols.average(w, h.Basis, h.Sym)
	}
	skew := p.A.Full.HasSkew() && p.B.Full.HasSkew()
	s.A.Sym, _ = s.rows.average(w, p.A.Model.Basis, p.A.Model.Sym)
	s.B.Sym, s.reach.Sym = s.cols.average(w, p.B.Model.Basis, p.B.Model.Sym)
	if skew {
		s.A.Skew, _ = s.rows.average(w, p.A.Model.Basis, p.A.Model.Skew)
		s.B.Skew, s.reach.Skew = s.cols.average(w, p.B.Model.Basis, p.B.Model.Skew)
	}
	if linear.Rows > 0 {
		s.Linear = mem.TakeMatrix[float32](w, len(s.Rows.Weights), len(s.Cols.Weights))
		s.linear = mem.TakeOperand[float64](w, len(s.Rows.Weights), linear.Cols)
		defer w.Release(w.Mark())
		whole := mem.TakeOperand[float64](w, len(s.Rows.Weights), len(s.Cols.Weights))
		kernels.Gemm(&w.Team, false, false, 1, s.rows.mixtures, linear, 0, s.linear)
		kernels.Gemm(&w.Team, false, true, 1, s.linear, s.cols.mixtures, 0, whole)
		kernels.Convert(&w.Team, s.Linear, whole)
	}
	return s
}

// cluster gives each point to the nearest of a few centres, each as far as can be from those before
// (Gonzalez, 1985). Points are near if their rows of a gain would be: by relations and by features.
func cluster(w *mem.Workspace, p *problem.Problem, s, other *geometry.Space, size int) (c clustering) {
	n := s.Len()
	c.cluster, c.weights, c.mixtures = mem.Take[int32](w, n), mem.Take[float64](w, min(size, n)), mem.TakeOperand[float64](w, min(size, n), n)
	defer w.Release(w.Mark())
	diagonal, nearest, apart := mem.Take[float64](w, n), mem.Take[float64](w, n), mem.Take[float64](w, n)
	s.Full.Diagonal(w, diagonal)
	mem.Fill(nearest, math.Inf(1))
	clear(c.cluster) // an interrupted product may leave no point nearer than infinity
	count := 0
	for centre := slices.Index(s.RowMeans, slices.Max(s.RowMeans)); count < len(c.weights) && nearest[centre] > 0 && (count == 0 || w.Err() == nil); count++ {
		s.Full.Separations(w, apart, diagonal, centre)
		if p.HasFeatures {
			addFeatures(w, apart, &s.Features, centre, p.FeatureShare*math.Sqrt(other.Features.Square)/(p.Weight*other.Deviation))
		}
		apart[centre] = 0
		farthest := -1.0
		for i, distance := range apart {
			if distance < nearest[i] {
				nearest[i], c.cluster[i] = distance, int32(count)
			}
			if nearest[i] > farthest {
				centre, farthest = i, nearest[i]
			}
		}
	}
	c.weights, c.mixtures = c.weights[:count], c.mixtures.Slice(0, count, 0, n)
	clear(c.weights)
	clear(c.mixtures.Data[:count*c.mixtures.Stride])
	for i, k := range c.cluster {
		c.weights[k] += s.Weights[i]
	}
	for i, k := range c.cluster {
		c.mixtures.Row(int(k))[i] = s.Weights[i] / c.weights[k]
	}
	return c
}

// addFeatures adds weight times each point's distance from a centre in the features.
func addFeatures(w *mem.Workspace, apart []float64, features *geometry.Cloud, centre int, weight float64) {
	defer w.Release(w.Mark())
	squares, own := mem.Take[float64](w, len(apart)), mem.Take[float64](w, features.Dimension())
	for k := range own {
		own[k] = -2 * features.Coordinates.Row(k)[centre]
	}
	copy(squares, features.Lengths)
	kernels.VecMat(&w.Team, squares, own, features.Coordinates)
	for i, square := range squares {
		apart[i] += min(weight, math.MaxFloat32) * math.Sqrt(max(square+features.Lengths[centre], 0))
	}
}

// average returns the mean relations between clusters, and from clusters to points, for one part of a
// form. The caller releases the memory.
func (c *clustering) average(w *mem.Workspace, basis, core mem.Matrix) (between kernels.Matrix[float32], reach mem.Matrix) {
	t, size := &w.Team, len(c.weights)
	between, reach = mem.TakeMatrix[float32](w, size, size), mem.TakeOperand[float64](w, size, len(c.cluster))
	defer w.Release(w.Mark())
	if basis.Rows == 0 {
		kernels.Gemm(t, false, false, 1, c.mixtures, core, 0, reach)
	} else {
		coordinates, images := mem.TakeOperand[float64](w, size, basis.Rows), mem.TakeOperand[float64](w, size, basis.Rows)
		kernels.Gemm(t, false, true, 1, c.mixtures, basis, 0, coordinates)
		kernels.Gemm(t, false, false, 1, coordinates, core, 0, images)
		kernels.Gemm(t, false, false, 1, images, basis, 0, reach)
	}
	precise := mem.TakeOperand[float64](w, size, size)
	kernels.Gemm(t, false, true, 1, reach, c.mixtures, 0, precise)
	kernels.Convert(t, between, precise)
	return between, reach
}

// Coverage returns the lesser share of the two spaces' deviations that their clusters keep.
func (s *Summary) Coverage(p *problem.Problem) float64 {
	return min(deviation(s.A.Sym, s.Rows.Weights)/p.A.Deviation, deviation(s.B.Sym, s.Cols.Weights)/p.B.Deviation)
}

func deviation(m kernels.Matrix[float32], weights []float64) float64 {
	variance := 0.0
	for i, weight := range weights {
		mean, square := 0.0, 0.0
		for k, entry := range m.Row(i) {
			mean, square = mean+weights[k]*float64(entry), square+weights[k]*float64(entry)*float64(entry)
		}
		variance += weight * (square - 2*mean*mean)
	}
	return math.Sqrt(max(variance, 0))
}
