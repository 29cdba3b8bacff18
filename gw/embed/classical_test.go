package embed_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"

	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/embed"
)

func TestClassicalMatchesAFullDecomposition(t *testing.T) {
	const d = 3
	for _, n := range []int{12, 69, 160} {
		structureless := noisy(n)
		for e, v := range structureless {
			structureless[e] = math.Mod(1e4*v, 1)
		}
		for _, dist := range [][]float64{noisy(n), structureless, euclidean(randomPoints(n, 30), n)} {
			var full mat.Dense
			mds.TorgersonScaling(&full, nil, mat.NewSymDense(n, dist))
			got := mat.NewDense(n, d, must(embed.Classical(t.Context(), dist, n, d)))
			for k := range d {
				want := mat.Col(nil, k, &full)
				if floats.Max(want) < -floats.Min(want) {
					floats.Scale(-1, want)
				}
				requireClose(t, mat.Col(nil, k, got), want, 1e-7)
			}
		}
	}
}

// A cycle's leading eigenvalue is double, and its next largest in magnitude is negative.
func TestClassicalDrawsACycleAsACircle(t *testing.T) {
	const n = 200
	cycle := build.Graph{N: n}
	for i := range n {
		cycle.Edges = append(cycle.Edges, build.Edge{From: i, To: (i + 1) % n})
	}
	var radii []float64
	for point := range slices.Chunk(must(embed.Classical(t.Context(), must(build.ShortestPaths(cycle)), n, 2)), 2) {
		radii = append(radii, floats.Norm(point, 2))
	}
	requireClose(t, radii, slices.Repeat([]float64{1 / (math.Sqrt2 * math.Sin(math.Pi/n))}, n), 1e-8)
}

func TestClassicalLeavesSpareAxesZero(t *testing.T) {
	for _, n := range []int{2, 10, 150} {
		points := must(embed.Classical(t.Context(), euclidean(randomPoints(n, 1), n), n, 3))
		for point := range slices.Chunk(points, 3) {
			requireClose(t, point[1:], []float64{0, 0}, 0)
		}
	}
}
