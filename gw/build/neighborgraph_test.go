package build_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/internal/fault"
)

func undirected(i, j int) build.Edge { return build.Edge{From: min(i, j), To: max(i, j)} }

// neighborsBySorting returns the length of each edge of the k-nearest-neighbor graph.
func neighborsBySorting(dist []float64, n, k int) map[build.Edge]float64 {
	lengths := map[build.Edge]float64{}
	for i := range n {
		var others []int
		for j := range n {
			if j != i {
				others = append(others, j)
			}
		}
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(dist[i*n+a], dist[i*n+b]) })
		for _, j := range others[:min(k, n-1)] {
			lengths[undirected(i, j)] = dist[i*n+j]
		}
	}
	return lengths
}

func TestNeighborGraphIsThatOfBruteForce(t *testing.T) {
	const n = 250
	for name, points := range map[string][]float64{
		"line":            randomPoints(n, 1),
		"cloud":           randomPoints(n, 3),
		"50 dimensions":   randomPoints(n, 50),
		"ties":            gridPoints(n, 2),
		"ties of roots":   times(0.1, gridPoints(n, 4)), // squares that differ only by rounding
		"one point":       make([]float64, 2*n),
		"repeated points": slices.Repeat(randomPoints(n/50, 3), 50),
		"outlier":         append(randomPoints(n-1, 2), 1e12, 0),
		"tiny":            times(1e-200, randomPoints(n, 2)),
		"huge":            times(1e200, randomPoints(n, 2)),
	} {
		dist, original := must(build.Distances(points, n, build.Euclidean)), slices.Clone(points)
		for _, k := range []int{1, 7, 60, n + 5} {
			g := must(build.NeighborGraph(points, n, k))
			got := map[build.Edge]float64{}
			for i, e := range g.Edges {
				got[undirected(e.From, e.To)] = g.Lengths[i]
			}
			if want := neighborsBySorting(dist, n, k); len(g.Edges) != len(want) || !maps.Equal(got, want) {
				t.Errorf("%s, k = %d: the %d edges are not the %d of brute force", name, k, len(g.Edges), len(want))
			}
		}
		requireClose(t, must(build.ShortestPaths(must(build.NeighborGraph(points, n, 4)))), must(build.Geodesics(dist, n, 4)))
		if !slices.Equal(points, original) {
			t.Errorf("%s: the points were written to", name)
		}
	}
}

func TestNeighborGraphOfFewPoints(t *testing.T) {
	if g := must(build.NeighborGraph([]float64{1, 2}, 1, 3)); g.N != 1 || len(g.Edges) != 0 {
		t.Errorf("one point: got %v", g)
	}
	if g := must(build.NeighborGraph([]float64{0, 0, 3, 4}, 2, 3)); len(g.Edges) != 1 || g.Lengths[0] != 5 {
		t.Errorf("two points: got %v", g)
	}
}

// A search that met every copy of a point would take 10¹⁰ steps.
func TestNeighborGraphOfManyCopies(t *testing.T) {
	const places, n, k = 2, 150_000, 3
	g := must(build.NeighborGraph(slices.Repeat(randomPoints(places, 3), n/places), n, k))
	if want := n*k - places*k*(k+1)/2; len(g.Edges) != want {
		t.Errorf("got %d edges, want %d", len(g.Edges), want)
	}
	for i, e := range g.Edges {
		if min(e.From, e.To) >= places*k || g.Lengths[i] != 0 {
			t.Fatalf("%v, of length %g, does not lead to one of the first copies", e, g.Lengths[i])
		}
	}
}

func TestNeighborGraphRefusals(t *testing.T) {
	for want, err := range map[string]error{
		"k is 0":                            errorOf(build.NeighborGraph([]float64{0, 1}, 2, 0)),
		"points[1,0] is NaN":                errorOf(build.NeighborGraph([]float64{0, math.NaN()}, 2, 1)),
		"points[0] and points[1] overflows": errorOf(build.NeighborGraph([]float64{-1e308, 1e308}, 2, 1)),
	} {
		if !errors.Is(err, fault.ErrInvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want invalid input with %q", err, want)
		}
	}
	if _, err := build.NeighborGraph(make([]float64, 1<<16), 1<<16, 1<<15); !errors.Is(err, fault.ErrTooLarge) {
		t.Errorf("got %v, want too large", err)
	}
}

func BenchmarkNeighborGraph(b *testing.B) {
	for _, shape := range [][2]int{{1_000_000, 2}, {1_000_000, 3}, {10_000, 50}} {
		b.Run(fmt.Sprintf("n=%d/d=%d", shape[0], shape[1]), func(b *testing.B) {
			points := randomPoints(shape[0], shape[1])
			for b.Loop() {
				must(build.NeighborGraph(points, shape[0], 10))
			}
		})
	}
}
