package convert

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/internal/fault"
)

// Graph lists the edges of g. Vertex i is the node ids[i], and the ids rise, so the result does not depend
// on the order of g's maps. It is directed if g is a graph.Directed. Weights become lengths, and each line
// of a multigraph an edge.
func Graph(g graph.Graph) (converted build.Graph, ids []int64, err error) {
	if g == nil {
		return build.Graph{}, nil, fault.Invalid("%v is nil", fault.Name("g"))
	}
	if ids = sortedIDs(g.Nodes()); len(ids) == 0 {
		return build.Graph{}, nil, fault.Invalid("%v has no nodes", fault.Name("g"))
	}
	_, directed := g.(graph.Directed)
	_, weighted := g.(graph.Weighted)
	converted = build.Graph{N: len(ids), Directed: directed}
	for from, u := range ids {
		for _, v := range sortedIDs(g.From(u)) {
			to, known := slices.BinarySearch(ids, v)
			if !known {
				return build.Graph{}, nil, fault.Invalid("%v has an edge from node %d to %d, which is not among its nodes", fault.Name("g"), u, v)
			}
			if !directed && to < from {
				continue
			}
			for _, length := range lengths(g, u, v) {
				if !(length >= 0 && length <= math.MaxFloat64) {
					return build.Graph{}, nil, fault.Invalid("%v has a weight of %g from node %d to %d; a length must be finite and not negative", fault.Name("g"), length, u, v)
				}
				if converted.Edges = append(converted.Edges, build.Edge{From: from, To: to}); weighted {
					converted.Lengths = append(converted.Lengths, length)
				}
			}
		}
	}
	return converted, ids, nil
}

// ShortestPaths returns the space of the shortest paths in g, numbered as by [Graph]. If some node cannot
// reach another, cap C with [build.CapInfinite].
func ShortestPaths(g graph.Graph) (s gw.Space, ids []int64, err error) {
	converted, ids, err := Graph(g)
	if err != nil {
		return gw.Space{}, nil, err
	}
	c, err := build.ShortestPaths(converted)
	if err != nil {
		return gw.Space{}, nil, err
	}
	return gw.Space{N: converted.N, C: c}, ids, nil
}

func sortedIDs(nodes graph.Nodes) (ids []int64) {
	for _, node := range graph.NodesOf(nodes) {
		ids = append(ids, node.ID())
	}
	slices.Sort(ids)
	return ids
}

// lengths returns those of the lines from u to v. A multigraph's own edge would have their sum.
func lengths(g graph.Graph, u, v int64) (all []float64) {
	switch g := g.(type) {
	case graph.WeightedMultigraph:
		for _, line := range graph.WeightedLinesOf(g.WeightedLines(u, v)) {
			all = append(all, line.Weight())
		}
		slices.Sort(all)
		return all
	case graph.Weighted:
		return []float64{g.WeightedEdge(u, v).Weight()}
	case graph.Multigraph:
		return slices.Repeat([]float64{1}, len(graph.LinesOf(g.Lines(u, v))))
	}
	return []float64{1}
}
