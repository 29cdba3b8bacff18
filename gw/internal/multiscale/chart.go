package multiscale

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/svd"
	"github.com/gromov/gromov/kernels"
)

// A chart places flows so that near ones have the most to gain from an exchange. Each side's vectors times its
// matrix, less its offset, give coordinates f and g in which the gain is about −½·|f − g|².
type chart struct {
	matrices  [2]mem.Matrix // with a row for each coordinate, the longest first
	offsets   [2][]float64
	dimension float64 // the number of coordinates, if they were equally long
}

// chartAt splits the cross term evenly between the sides, by its singular values between whitened vectors.
func (p *pairing) chartAt(w *mem.Workspace, moments mem.Matrix, cross mem.Matrix) (c chart) {
	defer w.Release(w.Mark())
	t, means := &w.Team, moments.Row(moments.Rows-1)
	sideMeans := [2][]float64{means[:cross.Rows], means[cross.Rows:][:cross.Cols]}
	var roots, inverses [2]mem.Matrix
	for side := range roots {
		roots[side], inverses[side] = whiten(w, p.part(moments, side, side), sideMeans[side])
	}
	half, core := mem.TakeOperand[float64](w, roots[0].Rows, cross.Cols), mem.TakeOperand[float64](w, roots[0].Rows, roots[1].Rows)
	if core.Rows == 0 || core.Cols == 0 {
		return c
	}
	kernels.Gemm(t, false, false, 1, roots[0], cross, 0, half)
	kernels.Gemm(t, false, true, 1, half, roots[1], 0, core)
	left, values, right := svd.Of(w, core)
	sum := 0.0
	for _, value := range values {
		sum += value / values[0]
	}
	for _, value := range values { // the exponential of an entropy
		c.dimension -= value / values[0] / sum * math.Log(value/values[0]/sum)
	}
	c.dimension = math.Exp(c.dimension)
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

// project returns the products of some axes with the flows' vectors on a side, in memory that the caller releases.
func (p *pairing) project(w *mem.Workspace, flows []simplex.Flow, side int, axes mem.Matrix) mem.Matrix {
	products := mem.TakeOperand[float64](w, len(flows), directions)
	kernels.Gemm(&w.Team, false, true, 1, p.vectorsOf(w, flows, side), axes, 0, products)
	return products
}

// vectorsOf returns those of the flows' nodes on a side, in memory that the caller releases. A flow without one gets any.
func (p *pairing) vectorsOf(w *mem.Workspace, flows []simplex.Flow, side int) mem.Matrix {
	centroids := &p.sides[side].centroids
	vectors := mem.TakeOperand[float64](w, len(flows), centroids.Cols)
	for i := range flows {
		copy(vectors.Row(i), centroids.Row(int(max(*nodeOn(&flows[i], side), 0))))
	}
	return vectors
}
