package build

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
)

// lengthRange is that of shortest paths, where +Inf means unreachable.
var lengthRange = check.Range{Min: 0, Max: math.Inf(1), Cure: check.Advice("distances must be zero, positive or +Inf")}

// ScaleByMean returns distances / mean(distances), for any shape.
//
// The mean is that of all entries, a matrix's diagonal included. If every entry is 0, as for a single
// point, so is the result.
func ScaleByMean(distances []float64) ([]float64, error) {
	scaled, err := ScaleByMax(distances) // so that the sum stays in range
	if total := sum(scaled); total > 0 {
		mean := total / float64(len(scaled))
		for i := range scaled {
			scaled[i] /= mean
		}
	}
	return scaled, err
}

// ScaleByMedian returns distances / median(distances), for any shape.
//
// The median is that of all entries, a matrix's diagonal included; of an even number it is the mean of
// the middle two. If every entry is 0, as for a single point, so is the result.
func ScaleByMedian(distances []float64) ([]float64, error) {
	scaled, err := checkedCopy("distances", distances, check.Distance)
	if err != nil {
		return nil, err
	}
	largest := largestMagnitude(distances)
	if largest == 0 {
		return scaled, nil
	}
	middle := median(scaled)
	if math.IsInf(largest/middle, 0) {
		return nil, fault.Invalid("the median of distances is %g, too small to divide by; use %v", middle, fault.Name("ScaleByMax"))
	}
	for i, d := range distances {
		scaled[i] = d / middle
	}
	return scaled, nil
}

// ScaleByMax returns distances / max(distances), for any shape.
// If every entry is 0, as for a single point, so is the result.
func ScaleByMax(distances []float64) ([]float64, error) {
	scaled, err := checkedCopy("distances", distances, check.Distance)
	if largest := largestMagnitude(scaled); largest > 0 {
		for i := range scaled {
			scaled[i] /= largest
		}
	}
	return scaled, err
}

// CapInfinite returns min(d, longest) for each d in distances, where longest is the largest finite entry
// (0 if there is none). It makes the shortest paths of a disconnected graph fit for gw.
func CapInfinite(distances []float64) ([]float64, error) {
	capped, err := checkedCopy("distances", distances, lengthRange)
	longest := largestMagnitude(capped)
	for i, d := range capped {
		if d > longest {
			capped[i] = longest
		}
	}
	return capped, err
}

// checkedCopy returns a copy of values for an entrywise function to overwrite, or nil and an error.
func checkedCopy(name string, values []float64, r check.Range) ([]float64, error) {
	if err := check.Size(1, len(values)); err != nil {
		return nil, err
	}
	if err := r.Elements(fault.Name(name), values); err != nil {
		return nil, err
	}
	return slices.Clone(values), nil
}
