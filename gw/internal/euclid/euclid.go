// Package euclid computes squared distances from the differences of coordinates. Unlike
// |x|² + |y|² − 2·x·y, that is exactly symmetric, never negative, and 0 between equal points.
package euclid

import "math"

// SquaredFrom sets dst[j] = |x − points[j]|², for points in rows of len(x) coordinates.
func SquaredFrom(dst, x, points []float64) {
	d := len(x)
	// Four independent sums hide the latency of addition.
	for ; len(dst) >= 4; dst, points = dst[4:], points[4*d:] {
		y0, y1, y2, y3 := points[:d], points[d:][:d], points[2*d:][:d], points[3*d:][:d]
		var s0, s1, s2, s3 float64
		for k, v := range x {
			s0 += Square(v - y0[k])
			s1 += Square(v - y1[k])
			s2 += Square(v - y2[k])
			s3 += Square(v - y3[k])
		}
		dst[0], dst[1], dst[2], dst[3] = s0, s1, s2, s3
	}
	for j := range dst {
		var sum float64
		for k, v := range points[j*d:][:d] {
			sum += Square(x[k] - v)
		}
		dst[j] = sum
	}
}

// Distance returns |x − y|.
func Distance(x, y []float64) float64 {
	var squared [1]float64
	SquaredFrom(squared[:], x, y)
	return math.Sqrt(squared[0])
}

// Square returns x². Its conversion forbids a fused multiply-add, so that ties are the same on every CPU.
func Square(x float64) float64 { return float64(x * x) }

// Matrix fills the n×n matrix dst with finish(|points[i] − points[k]|²), and its diagonal with zeros.
func Matrix(dst, points []float64, n int, finish func(squared float64) float64) {
	_ = MatrixUntil(dst, points, n, finish, nil)
}

// MatrixUntil is Matrix, but asks for an error every so often, and gives up at the first. interrupted may be nil.
func MatrixUntil(dst, points []float64, n int, finish func(squared float64) float64, interrupted func() error) error {
	const workPerPoll = 1 << 20 // terms: under a millisecond
	d, work := len(points)/n, 0
	for i := range n {
		if work += (n - i) * d; work > workPerPoll && interrupted != nil {
			if err := interrupted(); err != nil {
				return err
			}
			work = 0
		}
		row := dst[i*n+i+1 : (i+1)*n]
		SquaredFrom(row, points[i*d:(i+1)*d], points[(i+1)*d:])
		for k, squared := range row {
			row[k] = finish(squared)
		}
		dst[i*n+i] = 0
	}
	MirrorUpper(dst, n)
	return nil
}

// MirrorUpper copies the upper triangle of the n×n matrix a onto the lower.
func MirrorUpper(a []float64, n int) {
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
