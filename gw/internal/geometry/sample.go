package geometry

import (
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// isLate reports whether the time is up, and the space too large to finish preparing it all the same.
func (s preparer) isLate() bool { return s.Len() > leastSampled && s.w.Err() != nil }

// sample returns positions in the measure, spread by weight, in memory that the caller releases.
func (s preparer) sample() measure.Measure {
	sample := measure.Measure{N: s.Len(), Kept: mem.Take[int](s.w, samplePoints), Weights: mem.Take[float64](s.w, samplePoints)}
	mem.Fill(sample.Weights, 1./samplePoints)
	pickEvenly(sample.Kept, s.Weights)
	return sample
}

// pickEvenly picks positions that lie at equal steps of the weights' running sum.
func pickEvenly(picks []int, weights []float64) {
	at, passed := 0, weights[0]
	for i := range picks {
		for ; passed < (float64(i)+0.5)/float64(len(picks)); passed += weights[at] {
			at++
		}
		picks[i] = at
	}
}

// onSample prepares s as if it had only the points of a sample. That gives it estimates of its moments,
// which is all that the product plan's value needs.
func (s preparer) onSample(sample measure.Measure, prepare func() error) error {
	whole := s.Measure
	for i, at := range sample.Kept {
		sample.Kept[i] = whole.Kept[at]
	}
	s.Measure, s.N = sample, whole.N
	defer func() { s.Measure = whole }()
	return prepare()
}

// fromSampledEntries is fromEntries on a sample.
func (s preparer) fromSampledEntries(entries mem.Matrix, from source) error {
	defer s.w.Release(s.w.Mark())
	sample, picked := s.sample(), kernels.Dense(samplePoints, samplePoints, mem.Take[float64](s.w, samplePoints*samplePoints))
	measure.Gather(&s.w.Team, picked, entries, &sample, &sample)
	return s.onSample(sample, func() error { return s.fromEntries(picked, from) })
}

// fromSampledPoints is fromPoints on a sample.
func (s preparer) fromSampledPoints(points []float64) error {
	defer s.w.Release(s.w.Mark())
	return s.onSample(s.sample(), func() error { return s.fromPoints(points) })
}
