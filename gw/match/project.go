package match

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/check"
)

// ProjectRows returns the n×d barycentric projection
//
//	x[i] = Σ_j plan[i,j] columnPoints[j] / Σ_j plan[i,j],
//
// which places each row among the m×d columnPoints. A row without mass has no place: it is all NaN.
func ProjectRows(plan []float64, n int, columnPoints []float64) ([]float64, error) {
	m, err := check.Matrix("plan", plan, n, check.NonNegative)
	if err != nil {
		return nil, err
	}
	return weightedMeans("columnPoints", columnPoints, mat.NewDense(n, m, plan).T())
}

// ProjectColumns returns the m×d barycentric projection
//
//	y[j] = Σ_i plan[i,j] rowPoints[i] / Σ_i plan[i,j],
//
// which places each column among the n×d rowPoints. A column without mass has no place: it is all NaN.
func ProjectColumns(plan []float64, n int, rowPoints []float64) ([]float64, error) {
	m, err := check.Matrix("plan", plan, n, check.NonNegative)
	if err != nil {
		return nil, err
	}
	return weightedMeans("rowPoints", rowPoints, mat.NewDense(n, m, plan))
}

// SparseProjectRows is [ProjectRows] for the arcs of an n×m plan.
func SparseProjectRows(arcs []gw.Arc, n, m int, columnPoints []float64) ([]float64, error) {
	rows, err := sparseRows(arcs, n, m)
	if err != nil {
		return nil, err
	}
	return rows.means("columnPoints", columnPoints)
}

// SparseProjectColumns is [ProjectColumns] for the arcs of an n×m plan.
func SparseProjectColumns(arcs []gw.Arc, n, m int, rowPoints []float64) ([]float64, error) {
	columns, err := sparseColumns(arcs, n, m)
	if err != nil {
		return nil, err
	}
	return columns.means("rowPoints", rowPoints)
}

// measurePoints returns the dimension of the points to be averaged, and a unit in which no coordinate
// is above 1, so that a weighted sum can overflow only if its mass does.
func measurePoints(name string, points []float64, numPoints, numMeans int) (d int, unit float64, err error) {
	if d, err = check.Matrix(name, points, numPoints, check.Finite); err != nil {
		return 0, 0, err
	}
	return d, max(floats.Norm(points, math.Inf(1)), math.SmallestNonzeroFloat64), check.Size(numMeans, d)
}

// means returns the mean of each point's partners, which lie at points.
func (s side) means(name string, points []float64) ([]float64, error) {
	d, unit, err := measurePoints(name, points, s.others, s.size)
	if err != nil {
		return nil, err
	}
	means := make([]float64, s.size*d)
	for i := range s.size {
		mean, total := means[i*d:][:d], 0.0
		for _, p := range s.partners(i) {
			total += p.mass
			for k, v := range points[p.index*d:][:d] {
				mean[k] += p.mass * (v / unit)
			}
		}
		if math.IsInf(total, 1) {
			return nil, overflow(s.argument, i)
		}
		for k := range mean {
			mean[k] = mean[k] / total * unit
		}
	}
	return means, nil
}

// weightedMeans is means for a dense plan, where a matrix product is faster. It returns one mean
// of the points for each column of weights.
func weightedMeans(name string, points []float64, weights mat.Matrix) ([]float64, error) {
	numPoints, numMeans := weights.Dims()
	d, unit, err := measurePoints(name, points, numPoints, numMeans)
	if err != nil {
		return nil, err
	}

	// One axis to a row keeps the product's inner loops long. A last row of ones yields the masses.
	axes := mat.NewDense(d+1, numPoints, nil)
	for i := range numPoints {
		for k, v := range points[i*d : (i+1)*d] {
			axes.Set(k, i, v/unit)
		}
		axes.Set(d, i, 1)
	}
	var sums mat.Dense
	sums.Mul(axes, weights)

	means := make([]float64, numMeans*d)
	for i, mass := range sums.RawRowView(d) {
		if math.IsInf(mass, 1) {
			return nil, overflow("plan", i)
		}
		for k := range d {
			means[i*d+k] = sums.At(k, i) / mass * unit
		}
	}
	return means, nil
}
