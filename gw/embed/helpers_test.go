package embed_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw/build"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func randomPoints(n, d int) []float64 {
	random := rand.New(rand.NewPCG(uint64(n), uint64(d)))
	points := make([]float64, n*d)
	for i := range points {
		points[i] = random.NormFloat64()
	}
	return points
}

func euclidean(points []float64, n int) []float64 {
	return must(build.Distances(points, n, build.Euclidean))
}

// noisy returns distances in the plane with symmetric errors of about 20%, which no points reproduce.
func noisy(n int) []float64 {
	dist, noise := euclidean(randomPoints(n, 2), n), randomPoints(n, n)
	for e := range dist {
		dist[e] *= math.Exp(0.15 * (noise[e] + noise[e%n*n+e/n]))
	}
	return dist
}

func times(factor float64, values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), factor, values)
}

// stress is Result.Stress by its definition.
func stress(points, dist []float64, n int) float64 {
	return floats.Distance(euclidean(points, n), dist, 2) / floats.Norm(dist, 2)
}

// requireClose takes tolerance as a fraction of want's largest magnitude.
func requireClose(t *testing.T, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d entries, want %d", len(got), len(want))
	}
	tolerance *= floats.Norm(want, math.Inf(1))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("entry %d is %g, want %g", i, got[i], want[i])
		}
	}
}
