package build_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/build"
)

func floydWarshall(g build.Graph) []float64 {
	n := g.N
	dist := slices.Repeat([]float64{inf}, n*n)
	for i := range n {
		dist[i*n+i] = 0
	}
	for i, e := range g.Edges {
		length := 1.0
		if g.Lengths != nil {
			length = g.Lengths[i]
		}
		dist[e.From*n+e.To] = min(dist[e.From*n+e.To], length)
		if !g.Directed {
			dist[e.To*n+e.From] = dist[e.From*n+e.To]
		}
	}
	for k := range n {
		for i := range n {
			for j := range n {
				dist[i*n+j] = min(dist[i*n+j], dist[i*n+k]+dist[k*n+j])
			}
		}
	}
	return dist
}

func TestShortestPathsMatchFloydWarshall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lengths := map[string]func() float64{
		"unit":           nil,
		"tiny":           func() float64 { return 1e-40 * random.ExpFloat64() },
		"ties and zeros": func() float64 { return float64(random.IntN(3)) },
	}
	for name, length := range lengths {
		for _, n := range []int{1, 2, 9, 64, 65, 130} {
			for _, edges := range []int{0, n, 2 * n, 12 * n} {
				g := build.Graph{N: n}
				for range edges {
					g.Edges = append(g.Edges, build.Edge{From: random.IntN(n), To: random.IntN(n)})
					if length != nil {
						g.Lengths = append(g.Lengths, length())
					}
				}
				t.Run(fmt.Sprintf("%s/n=%d/edges=%d", name, n, edges), func(t *testing.T) {
					got := must(build.ShortestPaths(g))
					requireClose(t, got, floydWarshall(g))
					requireSymmetric(t, got, n)
					g.Directed = true
					requireClose(t, must(build.ShortestPaths(g)), floydWarshall(g))
					requireClose(t, must(build.PathsFrom(g))(n-1), floydWarshall(g)[n*n-n:])
				})
			}
		}
	}
}

// A star's leaves are all shortcuts that lead nowhere, so searches use up their allowance.
func TestShortestPathsInAStar(t *testing.T) {
	const n = 500
	g := build.Graph{N: n}
	for leaf := 1; leaf < n; leaf++ {
		g.Edges = append(g.Edges, build.Edge{To: leaf})
		g.Lengths = append(g.Lengths, float64(leaf))
	}
	want := make([]float64, n*n)
	for e := range want {
		if i, j := e/n, e%n; i != j {
			want[e] = float64(i + j)
		}
	}
	requireClose(t, must(build.ShortestPaths(g)), want)
}

func TestNeighborGraphsMatchAStableSort(t *testing.T) {
	const n = 50
	asymmetric := gridPoints(n, n)
	for i, v := range asymmetric {
		asymmetric[i] = v * v
	}
	for _, dist := range [][]float64{
		must(build.Distances(randomPoints(n, 2), n, build.Euclidean)),
		must(build.Distances(gridPoints(n, 2), n, build.Euclidean)),
		make([]float64, n*n),
		asymmetric,
	} {
		for _, k := range []int{1, 2, 7, n - 2, n - 1, n + 5} {
			g := build.Graph{N: n}
			for i := range n {
				var others []int
				for j := range n {
					if j != i {
						others = append(others, j)
					}
				}
				slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(dist[i*n+a], dist[i*n+b]) })
				for _, j := range others[:min(k, n-1)] {
					g.Edges = append(g.Edges, build.Edge{From: i, To: j})
					g.Lengths = append(g.Lengths, dist[i*n+j])
				}
			}
			requireClose(t, must(build.Geodesics(dist, n, k)), floydWarshall(g))
			g.Lengths = nil
			requireClose(t, must(build.Hops(dist, n, k)), floydWarshall(g))
		}
	}
	requireClose(t, must(build.Geodesics([]float64{0}, 1, 3)), []float64{0})
}
