package graph_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestPathsAgreeWithFloydAndWarshall(t *testing.T) {
	r, w := testkit.Random(1), testkit.Workspace(t)
	for trial := range 40 {
		n := 1 + r.IntN(70)
		g, want := graph.Graph{N: n, Directed: trial%2 == 0}, slices.Repeat([]float64{math.Inf(1)}, n*n)
		for range r.IntN(4 * n) {
			e, length := graph.Edge{From: r.IntN(n), To: r.IntN(n)}, 1.0
			if g.Edges = append(g.Edges, e); trial%4 > 1 {
				length = float64(r.IntN(9))
				g.Lengths = append(g.Lengths, length)
			}
			if want[e.From*n+e.To] = min(want[e.From*n+e.To], length); !g.Directed {
				want[e.To*n+e.From] = want[e.From*n+e.To]
			}
		}
		for k := range n {
			want[k*n+k] = 0
			for at := range want {
				want[at] = min(want[at], want[at/n*n+k]+want[k*n+at%n])
			}
		}
		got := make([]float64, n*n)
		if graph.ShortestPaths(w, &g, got); !slices.Equal(got, want) {
			t.Fatalf("trial %d: all paths differ", trial)
		}
		lists, nearest := graph.ListsOf(w, &g, nil), slices.Repeat([]float64{math.Inf(1)}, n)
		lists.Lower(w, nearest, 0)
		if lists.Lower(w, nearest, int32(n-1)); !slices.Equal(nearest, testkit.Table(1, n, func(_, v int) float64 { return min(want[v], want[(n-1)*n+v]) })) {
			t.Fatalf("trial %d: the paths from two sources differ", trial)
		}
	}
}

func TestNeighboursGetCloseNumbers(t *testing.T) {
	const n = 50
	order, g, number := testkit.Random(2).Perm(n), graph.Graph{N: n}, make([]int32, n)
	for k := 1; k < n; k++ {
		g.Edges = append(g.Edges, graph.Edge{From: order[k], To: order[k-1]})
	}
	testkit.OK(t, graph.NumberConnected(testkit.Workspace(t), &g, fault.Space("a"), order, number))
	for _, e := range g.Edges {
		testkit.Close(t, "the gap between two neighbours", math.Abs(float64(number[e.From]-number[e.To])), 1.5, 0.5)
	}
}
