package multiscale

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/factor"
	"github.com/gromov/gromov/gw/internal/mem"
)

// A splitter orders a space's points so that each cluster is a range, and halving a range halves it in space.
type splitter struct {
	vectors mem.Matrix
	weights []float64
	stretch []float64 // of each axis: how much it counts in a gain
	order   []int32
	keys    []float64 // beside order
}

func newSplitter(s *factor.Space, featureWeight float64) *splitter {
	sp := &splitter{s.Vectors, s.Weights, make([]float64, s.Axes), mem.Identity(make([]int32, s.Len())), make([]float64, s.Len())}
	mem.Fill(sp.stretch, 1)
	variance := 0.0
	for axis := s.Features; axis < s.Axes; axis++ {
		_, along := sp.meanAndVariance(sp.order, axis, len(sp.order)/sampledPoints+1)
		variance += along
	}
	// A gain is about 4·variance·u·u′ from the relations, and 2·x·x′ from the features.
	mem.Fill(sp.stretch[:s.Features], math.Sqrt(featureWeight))
	mem.Fill(sp.stretch[s.Features:], math.Sqrt((1-featureWeight)*variance))
	return sp
}

// meanAndVariance returns those along an axis, of every step-th point.
func (s *splitter) meanAndVariance(points []int32, axis, step int) (mean, variance float64) {
	origin, count := s.vectors.Row(int(points[0]))[axis], 0.0
	for k := 0; k < len(points); k += step {
		x := s.vectors.Data[int(points[k])*s.vectors.Stride+axis] - origin
		mean, variance, count = mean+x, variance+x*x, count+1
	}
	mean /= count
	return origin + mean, variance/count - mean*mean
}

// A cluster is a range of the order, and the best way to split it.
type cluster struct {
	first, end, axis int
	mean, scatter    float64 // along the axis; scatter is Σ weight·(x − mean)², stretched
	total            float64 // the scatter along all axes
}

func (s *splitter) describe(first, end int) cluster {
	width := len(s.stretch)
	c, origin, sums, total := cluster{first: first, end: end}, s.vectors.Row(int(s.order[first]))[:width], make([][2]float64, width), 0.0
	for _, point := range s.order[first:end] {
		weight := s.weights[point]
		total += weight
		for axis, x := range s.vectors.Row(int(point))[:width] {
			x -= origin[axis]
			sums[axis][0], sums[axis][1] = sums[axis][0]+weight*x, sums[axis][1]+weight*x*x
		}
	}
	for axis, sum := range sums {
		scatter := euclid.Square(s.stretch[axis]) * (sum[1] - sum[0]*sum[0]/total)
		if c.total += scatter; scatter > c.scatter {
			c.axis, c.mean, c.scatter = axis, origin[axis]+sum[0]/total, scatter
		}
	}
	return c
}

// coarsen returns where the coarse clusters start, and where the last ends. It always splits the one with most
// scatter, at its mean, so that outliers and far groups get clusters of their own (Wan, Wong and Prusinkiewicz, 1988).
func (s *splitter) coarsen(w *mem.Workspace) []int32 {
	clusters := []cluster{s.describe(0, len(s.order))}
	// In many dimensions, a few hundred clusters hide too much of a space to tell its basins apart.
	whole := clusters[0].total
	for hidden := whole; (len(clusters) < leastCoarse || len(clusters) < mostCoarse && hidden > mostHidden*whole) && w.Err() == nil; {
		c := slices.MaxFunc(clusters, func(a, b cluster) int { return cmp.Compare(a.scatter, b.scatter) })
		if c.scatter == 0 {
			break
		}
		at, middle := slices.Index(clusters, c), c.first
		for k, point := range s.order[c.first:c.end] {
			s.order[c.first+k], s.order[middle] = s.order[middle], point
			var below int
			if s.vectors.Data[int(point)*s.vectors.Stride+c.axis] < c.mean {
				below = 1
			}
			middle += below
		}
		if middle == c.first || middle == c.end { // the scatter was rounding
			clusters[at].scatter = 0
			continue
		}
		clusters = slices.Replace(clusters, at, at+1, s.describe(c.first, middle), s.describe(middle, c.end))
		hidden += clusters[at].total + clusters[at+1].total - c.total
	}
	starts := []int32{0}
	for _, c := range clusters {
		starts = append(starts, int32(c.end))
	}
	return starts
}

// halve orders a range as a k-d tree does (Bentley, 1975). Different ranges may be halved at once.
func (s *splitter) halve(first, end int) {
	if end-first <= 2 {
		return
	}
	points, keys, widest, width := s.order[first:end], s.keys[first:end], 0, 0.0
	for axis, stretch := range s.stretch {
		if _, variance := s.meanAndVariance(points, axis, len(points)/halvingSample+1); stretch*stretch*variance > width {
			widest, width = axis, stretch*stretch*variance
		}
	}
	for k, point := range points {
		keys[k] = s.vectors.Data[int(point)*s.vectors.Stride+widest]
	}
	middle := midpoint(first, end)
	selectLeast(points, keys, middle-first)
	s.halve(first, middle)
	s.halve(middle, end)
}

func midpoint[T int | int32](first, end T) T { return first + (end-first)/2 }

// selectLeast moves the count points of least key to the front, by Hoare's selection.
func selectLeast(points []int32, keys []float64, count int) {
	for count > 0 && count < len(keys) {
		n := len(keys)
		a, b, c := keys[n/4], keys[n/2], keys[n-1-n/4]
		pivot := max(min(a, b), min(max(a, b), c))
		below := moveBelow(points, keys, pivot)
		if below == 0 { // many may equal the pivot
			if below = moveBelow(points, keys, math.Nextafter(pivot, math.Inf(1))); count <= below {
				return
			}
		}
		if count < below {
			points, keys = points[:below], keys[:below]
		} else {
			points, keys, count = points[below:], keys[below:], count-below
		}
	}
}

// moveBelow moves the points with keys below a bound to the front. It always swaps, which spares a branch.
func moveBelow(points []int32, keys []float64, bound float64) (below int) {
	for k, key := range keys {
		keys[k], keys[below], points[k], points[below] = keys[below], key, points[below], points[k]
		var step int
		if key < bound {
			step = 1
		}
		below += step
	}
	return below
}
