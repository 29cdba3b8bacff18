package build

import (
	"math"
	"math/bits"
	"slices"
)

// median returns the median of values, which it reorders. They must not be negative.
func median(values []float64) float64 {
	half := len(values) / 2
	upper := selectRank(values, half)
	if len(values)%2 == 1 {
		return upper
	}
	lower := largestMagnitude(values[:half])
	return lower + (upper-lower)/2
}

// selectRank returns the entry that sorting would put at values[rank], and moves it there,
// with nothing larger before it and nothing smaller after it.
func selectRank(values []float64, rank int) float64 {
	// Whatever is left after too many poor pivots is sorted, which bounds the time by n log n.
	for tries := 2 * bits.Len(uint(len(values))); tries > 0 && len(values) > 8; tries-- {
		n := len(values)
		a, b, c := values[n/4], values[n/2], values[n-1-n/8]
		pivot := max(min(a, b), min(max(a, b), c))
		below := partition(values, pivot)
		if rank < below {
			values = values[:below]
			continue
		}
		if below <= n/8 {
			// Probably many copies of the pivot: gather them too.
			atMost := below + partition(values[below:], math.Nextafter(pivot, math.Inf(1)))
			if rank < atMost {
				return pivot
			}
			below = atMost
		}
		values, rank = values[below:], rank-below
	}
	slices.Sort(values)
	return values[rank]
}

// partition moves the values below bound to the front and returns their number.
// It always swaps, because a branch here would be mispredicted half the time.
func partition(values []float64, bound float64) (below int) {
	for i, v := range values {
		values[i], values[below] = values[below], v
		var step int
		if v < bound {
			step = 1
		}
		below += step
	}
	return below
}
