package build_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/gromov/gromov/gw/build"
)

func TestDistancesMatchTheirFormulas(t *testing.T) {
	formulas := map[build.Metric]func(x, y []float64) float64{
		build.Euclidean:        func(x, y []float64) float64 { return floats.Distance(x, y, 2) },
		build.SquaredEuclidean: func(x, y []float64) float64 { return math.Pow(floats.Distance(x, y, 2), 2) },
		build.Cosine:           func(x, y []float64) float64 { return 1 - floats.Dot(x, y)/floats.Norm(x, 2)/floats.Norm(y, 2) },
		build.Correlation:      func(x, y []float64) float64 { return 1 - stat.Correlation(x, y, nil) },
	}
	const d = 7
	for metric, formula := range formulas {
		for _, n := range []int{1, 2, 5, 64, 131} {
			points := randomPoints(n, d)
			want := make([]float64, n*n)
			for e := range want {
				if i, j := e/n, e%n; i != j {
					want[e] = formula(points[i*d:][:d], points[j*d:][:d])
				}
			}
			got := must(build.Distances(points, n, metric))
			requireClose(t, got, want)
			requireSymmetric(t, got, n)
		}
	}
}

func TestDistancesInAnyUnit(t *testing.T) {
	const n = 9
	points := randomPoints(n, 4)
	for metric, power := range map[build.Metric]float64{build.Euclidean: 1, build.SquaredEuclidean: 2, build.Cosine: 0, build.Correlation: 0} {
		want := must(build.Distances(points, n, metric))
		for _, unit := range []float64{1e-40, 1e40, 1e-250, 1e250} {
			if factor := math.Pow(unit, power); factor != inf {
				requireClose(t, must(build.Distances(times(unit, points), n, metric)), times(factor, want))
			}
		}
	}
}

func TestEqualPointsAreAtDistanceZero(t *testing.T) {
	const n = 7
	points := slices.Repeat(randomPoints(1, 27), n)
	for metric := build.Euclidean; metric <= build.Correlation; metric++ {
		requireClose(t, must(build.Distances(points, n, metric)), make([]float64, n*n))
	}
}

func TestPointsWithoutDirection(t *testing.T) {
	want := []float64{
		0, 1, 0,
		1, 0, 1,
		0, 1, 0,
	}
	requireClose(t, must(build.Distances([]float64{0, -7, 0}, 3, build.Cosine)), want)
	requireClose(t, must(build.Distances([]float64{0.1, 0.1, 0.1, 1, 2, 4, 5, 5, 5}, 3, build.Correlation)), want)
}

func TestCosineResolvesSmallAngles(t *testing.T) {
	got := must(build.Distances([]float64{1, 0, 1, 1e-10}, 2, build.Cosine))
	requireClose(t, got, []float64{0, 0.5e-20, 0.5e-20, 0})
}

func TestUnitRowsOfVeryDifferentLengths(t *testing.T) {
	got := must(build.UnitRows([]float64{3e-300, 4e-300, -4e300, 3e300, 0, 5e-324, 0, 0}, 4))
	requireClose(t, got, []float64{0.6, 0.8, -0.8, 0.6, 0, 1, 0, 0})
}
