package geometry

import (
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
)

// IsCloud reports whether the space is Points under the square loss, with no matrix.
func (s *Space) IsCloud() bool { return !s.hasMatrix && s.Full.HasBasis() }

// Thin prepares dst from a sample of a cloud's points, and writes for each point which one of the sample stands for it.
// The sample is spread evenly over the cloud, which keeps its moments far better than a random one would.
func (s *Space) Thin(w *mem.Workspace, dst *Space, size int, standIns []int32) error {
	defer w.Release(w.Mark())
	order, weights, picks := mem.Identity(mem.Take[int32](w, s.Len())), mem.Take[float64](w, s.Len()), mem.Take[int](w, size)
	stratify(w, s.points.Coordinates, order, s.Len()/size)
	passed := 0.0
	for i, at := range order {
		weights[i] = s.Weights[at]
		standIns[at], passed = int32(min(int((passed+weights[i]/2)*float64(size)), size-1)), passed+weights[i]
	}
	pickEvenly(picks, weights)
	d := s.points.Dimension()
	points := mem.Take[float64](w, len(picks)*d)
	for k := range d {
		for i, at := range picks {
			points[i*d+k] = s.points.Scale * s.points.Coordinates.Row(k)[order[at]]
		}
	}
	return dst.Prepare(w, s.Place, Input{N: len(picks), Points: points}, Config{Loss: &loss.Square, Limit: check.DefaultLimit})
}

// stratify orders points so that runs of a few are neighbours, by halving them along their widest axes.
func stratify(w *mem.Workspace, coordinates mem.Matrix, points []int32, few int) {
	if len(points) <= few || len(points) > leastSampled && w.Err() != nil {
		return
	}
	var axis []float64
	widest, middle := 0.0, 0.0
	for k := range coordinates.Rows {
		x, sum, squares := coordinates.Row(k), 0.0, 0.0
		for _, i := range points {
			sum, squares = sum+x[i], squares+x[i]*x[i]
		}
		if mean := sum / float64(len(points)); squares-sum*mean > widest {
			axis, widest, middle = x, squares-sum*mean, mean
		}
	}
	below := 0
	for k, i := range points {
		if axis != nil && axis[i] < middle {
			points[below], points[k], below = i, points[below], below+1
		}
	}
	if below > 0 && below < len(points) {
		stratify(w, coordinates, points[:below], few)
		stratify(w, coordinates, points[below:], few)
	}
}
