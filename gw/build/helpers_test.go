package build_test

import (
	"math"
	"math/rand/v2"
	"testing"
)

var inf = math.Inf(1)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomPoints(n, d int) []float64 {
	random := rand.New(rand.NewPCG(uint64(n), uint64(d)))
	points := make([]float64, n*d)
	for i := range points {
		points[i] = random.NormFloat64()
	}
	return points
}

// gridPoints have many equal distances and some duplicates.
func gridPoints(n, d int) []float64 {
	points := randomPoints(n, d)
	for i, x := range points {
		points[i] = math.Round(2 * x)
	}
	return points
}

func times(factor float64, values []float64) []float64 {
	scaled := make([]float64, len(values))
	for i, v := range values {
		scaled[i] = factor * v
	}
	return scaled
}

// requireClose compares each entry to a relative 1e-10, so zeros and infinities must be exact.
func requireClose(t *testing.T, got, want []float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d entries, want %d", len(got), len(want))
	}
	for i, w := range want {
		if got[i] != w && !(math.Abs(got[i]/w-1) <= 1e-10) {
			t.Fatalf("entry %d is %g, want %g", i, got[i], w)
		}
	}
}

func requireSymmetric(t *testing.T, a []float64, n int) {
	t.Helper()
	for i := range n {
		for j := range i {
			if a[i*n+j] != a[j*n+i] {
				t.Fatalf("[%d,%d] is %g but its mirror image is %g", i, j, a[i*n+j], a[j*n+i])
			}
		}
	}
}
