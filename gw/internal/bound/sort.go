package bound

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
)

const (
	// With bucketsPerSample, most samples of a smooth distribution are alone in their bucket.
	bucketsPerSample = 2
	// mostInserted is the size of a bucket up to which an insertion sort beats a general one.
	mostInserted = 32
)

type sample struct{ value, mass float64 }

// A sorter holds the memory of a bucket sort (Knuth, volume 3, section 5.2.1). Sorting is most of the
// time of a profile, and a sort by comparisons mispredicts a branch several times a sample.
type sorter struct {
	samples []sample
	starts  []int32
}

// sorted returns the samples, whose values lie from low to high, by rising value and in the sorter's memory.
func (s *sorter) sorted(samples []sample, low, high float64) []sample {
	samples = s.distribute(samples, low, high)
	for i := 1; i < len(samples); i++ {
		if next := samples[i]; next.value < samples[i-1].value {
			at := i
			for ; at > 0 && next.value < samples[at-1].value; at-- {
				samples[at] = samples[at-1]
			}
			samples[at] = next
		}
	}
	return samples
}

// distribute is sorted, but for the order within each small bucket.
func (s *sorter) distribute(samples []sample, low, high float64) []sample {
	mem.Resize(len(samples), &s.samples)
	mem.Resize(bucketsPerSample*len(samples), &s.starts)
	dst, starts := s.samples, s.starts
	density := float64(len(starts)-1) / (high - low)
	if math.IsInf(density, 0) {
		density = 0
	}
	clear(starts)
	for _, x := range samples {
		starts[int((x.value-low)*density)]++
	}
	var end int32
	crowded := false
	for i, count := range starts {
		end += count
		starts[i] = end
		if count > mostInserted {
			crowded = true
		}
	}
	for _, x := range samples {
		start := &starts[int((x.value-low)*density)]
		*start--
		dst[*start] = x
	}
	for i := len(starts) - 1; crowded && i >= 0; i-- {
		if end-starts[i] > mostInserted {
			slices.SortFunc(dst[starts[i]:end], func(x, y sample) int { return cmp.Compare(x.value, y.value) })
		}
		end = starts[i]
	}
	return dst
}
