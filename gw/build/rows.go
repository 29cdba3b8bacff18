package build

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
)

// UnitRows returns x / ‖x‖ for each of the n rows x of points. No row may be zero.
func UnitRows(points []float64, n int) ([]float64, error) {
	d, err := check.Matrix("points", points, n, check.Finite)
	if err != nil {
		return nil, err
	}
	return unitRows(points, n, d, false)
}

// unitRows scales each row to unit length, having first removed its mean if centered.
func unitRows(points []float64, n, d int, centered bool) ([]float64, error) {
	if err := check.Size(n, d); err != nil {
		return nil, err
	}
	rows := make([]float64, n*d)
	for i := range n {
		row := rows[i*d : (i+1)*d]
		rescale(row, points[i*d:(i+1)*d])
		if centered {
			// Tested before centering: the rounded mean of a constant row need not equal the constant.
			if slices.Min(row) == slices.Max(row) {
				return nil, fault.Invalid("row %d of points is constant, so it has no correlation; remove it or use another metric", i)
			}
			floats.AddConst(-sum(row)/float64(d), row)
		}
		var squaredLength float64
		for _, v := range row {
			squaredLength += square(v)
		}
		if squaredLength == 0 {
			return nil, fault.Invalid("row %d of points is zero, so it has no direction; remove it", i)
		}
		floats.Scale(1/math.Sqrt(squaredLength), row)
	}
	return rows, nil
}

// sum adds in index order. The order of floats.Sum depends on the address, which would tell equal rows apart.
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
		if v = math.Abs(v); v > largest && v <= math.MaxFloat64 {
			largest = v
		}
	}
	return largest
}
