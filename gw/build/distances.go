package build

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
)

// A Metric is a way to measure how far apart two points x and y are.
type Metric int

// The metrics that [Distances] knows.
const (
	Euclidean        Metric = iota // ‖x − y‖
	SquaredEuclidean               // ‖x − y‖²
	Cosine                         // 1 − ⟨x, y⟩ / ‖x‖‖y‖
	Correlation                    // Cosine of x − mean(x) and y − mean(y)
)

// Distances returns the n×n matrix D[i,j] = metric(points[i], points[j]).
// It is exactly symmetric, and exactly zero between equal points.
//
// A zero point under Cosine, or a constant one under Correlation, has no direction.
// It is at distance 0 from others like it and 1 from the rest.
func Distances(points []float64, n int, metric Metric) ([]float64, error) {
	d, err := check.Matrix("points", points, n, check.Finite)
	if err != nil {
		return nil, err
	}
	if err := check.Size(n, n); err != nil {
		return nil, err
	}
	switch metric {
	case Euclidean, SquaredEuclidean:
		return euclideanDistances(points, n, d, metric == SquaredEuclidean)
	case Cosine, Correlation:
		return angularDistances(points, n, d, metric == Correlation)
	}
	return nil, fault.Invalid("metric is %d; use Euclidean, SquaredEuclidean, Cosine or Correlation", metric)
}

func euclideanDistances(points []float64, n, d int, squared bool) ([]float64, error) {
	scaled := make([]float64, len(points))
	unit := rescale(scaled, points)
	dist := make([]float64, n*n)
	for i := range n {
		row := dist[i*n+i+1 : (i+1)*n]
		squaredDistancesFrom(row, scaled[i*d:(i+1)*d], scaled[(i+1)*d:])
		for j, v := range row {
			if squared {
				v *= unit
			} else {
				v = math.Sqrt(v)
			}
			if row[j] = v * unit; row[j] > math.MaxFloat64 {
				return nil, fault.Invalid("the distance between points %d and %d overflows; use larger units", i, i+1+j)
			}
		}
	}
	mirrorUpper(dist, n)
	return dist, nil
}

// angularDistances uses 1 − ⟨x, y⟩ = ½‖x − y‖² for unit vectors, which does not cancel at small angles.
func angularDistances(points []float64, n, d int, centered bool) ([]float64, error) {
	directions, hasDirection := make([]float64, n*d), make([]bool, n)
	for i := range n {
		hasDirection[i] = direction(directions[i*d:(i+1)*d], points[i*d:(i+1)*d], centered)
	}
	dist, err := euclideanDistances(directions, n, d, true)
	if err != nil {
		return nil, err
	}
	for i := range n {
		row := dist[i*n : (i+1)*n]
		for j := range row {
			row[j] /= 2
			if hasDirection[i] != hasDirection[j] {
				row[j] = 1
			}
		}
	}
	return dist, nil
}

// squaredDistancesFrom sets dst[j] = ‖x − points[j]‖².
func squaredDistancesFrom(dst, x, points []float64) {
	d := len(x)
	// Four independent sums hide the latency of addition.
	for ; len(dst) >= 4; dst, points = dst[4:], points[4*d:] {
		y0, y1, y2, y3 := points[:d], points[d:][:d], points[2*d:][:d], points[3*d:][:d]
		var s0, s1, s2, s3 float64
		for k, v := range x {
			s0 += square(v - y0[k])
			s1 += square(v - y1[k])
			s2 += square(v - y2[k])
			s3 += square(v - y3[k])
		}
		dst[0], dst[1], dst[2], dst[3] = s0, s1, s2, s3
	}
	for j := range dst {
		var sum float64
		for k, v := range points[j*d:][:d] {
			sum += square(x[k] - v)
		}
		dst[j] = sum
	}
}

// square's conversion forbids a fused multiply-add, so that ties are the same on every CPU.
func square(x float64) float64 { return float64(x * x) }

// mirrorUpper copies the upper triangle of the n×n matrix a onto the lower.
func mirrorUpper(a []float64, n int) {
	const band = 64 // rows whose cache lines stay loaded while their columns are read
	for top := 0; top < n; top += band {
		for j := top + 1; j < n; j++ {
			row := a[j*n+top : j*n+min(top+band, j)]
			for i := range row {
				row[i] = a[(top+i)*n+j]
			}
		}
	}
}
