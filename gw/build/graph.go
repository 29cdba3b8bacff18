package build

import (
	"cmp"
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/mem"
)

// An Edge joins two vertices, numbered from 0. It has:
//
//	From, To int
type Edge = graph.Edge

// A Graph is a list of edges between N vertices. Loops and repeated edges are allowed. It has:
//
//	N        int
//	Edges    []Edge
//	Lengths  []float64 // one for each edge, finite and not negative; nil: all 1
//	Directed bool      // false: every edge also leads back
type Graph = graph.Graph

// ShortestPaths returns the N×N matrix whose entry [i,j] is the length of the shortest path from i to j,
// or +Inf if there is none (see [CapInfinite]). For an undirected graph it is exactly symmetric.
func ShortestPaths(g Graph) ([]float64, error) {
	if err := cmp.Or(check.Count("Graph.N", g.N), check.Size(g.N, g.N)); err != nil {
		return nil, err
	}
	if err := graph.Validate(&g, fault.Space("")); err != nil {
		return nil, err
	}
	dist := make([]float64, g.N*g.N)
	graph.ShortestPaths(new(mem.Workspace), &g, dist)
	return dist, nil
}

// PathsFrom returns a function that gives one row of [ShortestPaths] at a time, in memory linear in the graph.
// Its result lasts until its next call, and its source must be a vertex.
func PathsFrom(g Graph) (func(source int) []float64, error) {
	if err := check.Count("Graph.N", g.N); err != nil {
		return nil, err
	}
	if err := graph.Validate(&g, fault.Space("")); err != nil {
		return nil, err
	}
	w := new(mem.Workspace)
	lists, row := graph.ListsOf(w, &g, nil), make([]float64, g.N)
	return func(source int) []float64 {
		mem.Fill(row, math.Inf(1))
		lists.Lower(w, row, int32(source))
		return row
	}, nil
}
