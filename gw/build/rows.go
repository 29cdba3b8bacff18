package build

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/euclid"
)

// UnitRows returns x / ‖x‖ for each of the n rows x of points. A zero row stays zero.
func UnitRows(points []float64, n int) ([]float64, error) {
	d, err := check.Matrix("points", points, n, check.Finite)
	if err != nil {
		return nil, err
	}
	if err := check.Size(n, d); err != nil {
		return nil, err
	}
	rows := make([]float64, n*d)
	for i := range n {
		direction(rows[i*d:(i+1)*d], points[i*d:(i+1)*d], false)
	}
	return rows, nil
}

// direction sets dst to the unit vector along x, or along x − mean(x) if centered.
// It reports whether there is one; if not, dst is zero.
func direction(dst, x []float64, centered bool) bool {
	rescale(dst, x)
	if centered {
		subtract(dst, dst[0]) // makes a constant exactly zero, which its rounded mean might not
		subtract(dst, sum(dst)/float64(len(dst)))
	}
	var squaredLength float64
	for _, v := range dst {
		squaredLength += euclid.Square(v)
	}
	if squaredLength == 0 {
		return false
	}
	factor := 1 / math.Sqrt(squaredLength)
	for i := range dst {
		dst[i] *= factor
	}
	return true
}

func subtract(values []float64, constant float64) {
	for i := range values {
		values[i] -= constant
	}
}

// sum adds in index order, so that equal rows have equal sums.
func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// rescale sets dst = src / unit, with the unit that brings the largest magnitude into [1, 2) so that
// squares stay in range. The unit is a power of two, so nothing is rounded and ties stay ties.
func rescale(dst, src []float64) (unit float64) {
	_, exponent := math.Frexp(largestMagnitude(src))
	unit = math.Ldexp(1, exponent-1)
	for i, v := range src {
		dst[i] = v / unit
	}
	return unit
}

// largestMagnitude returns the largest finite |v| among values, or 0 if there is none.
func largestMagnitude(values []float64) (largest float64) {
	for _, v := range values {
		if size := math.Abs(v); size > largest && size <= math.MaxFloat64 {
			largest = size
		}
	}
	return largest
}
