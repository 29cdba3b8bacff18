package build

import (
	"cmp"
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
)

// NeighborGraph returns the undirected graph that joins each of n points to its k nearest others, by
// edges of their Euclidean length. It is the graph that [Geodesics] makes from [Distances], ties
// included, but no n×n matrix is formed. Two points share at most one edge.
//
// The search is exact. Its time grows as n log n in a few dimensions, or for points near a surface in
// many, and approaches n² for points that fill dozens.
func NeighborGraph(points []float64, n, k int) (Graph, error) {
	_, err := check.Matrix("points", points, n, check.Finite)
	if err := cmp.Or(err, check.Count("k", k)); err != nil {
		return Graph{}, err
	}
	if k = min(k, n-1); k == 0 {
		return Graph{N: n}, nil
	}
	if err := check.Size(n, k); err != nil {
		return Graph{}, err
	}
	scaled := make([]float64, len(points))
	unit := rescale(scaled, points)
	tree, neighbors := newKDTree(scaled, n), make([]neighbor, n*k)
	for i, index := range tree.indices { // in the tree's order, one search leaves the next one's nodes in the cache
		tree.nearest(neighbors[int(index)*k:][:k], i)
	}

	count := n*k - dropMutual(neighbors, k)
	g := Graph{N: n, Edges: make([]Edge, 0, count), Lengths: make([]float64, 0, count)}
	for at, to := range neighbors {
		if to.index == dropped {
			continue
		}
		edge, length := Edge{From: at / k, To: int(to.index)}, to.distance*unit
		if math.IsInf(length, 1) {
			place := fault.Name("points")
			return Graph{}, fault.Invalid("the distance between %v and %v overflows; use larger units", place.Element(edge.From), place.Element(edge.To))
		}
		g.Edges, g.Lengths = append(g.Edges, edge), append(g.Lengths, length)
	}
	return g, nil
}

const dropped = -1 // as a neighbor's index

// dropMutual drops the later mention of each two points that list each other, and returns how many there were.
func dropMutual(neighbors []neighbor, k int) (count int) {
	for at := len(neighbors) - 1; at >= 0; at-- { // backwards, so that the lists of earlier points are whole
		from, to := int32(at/k), neighbors[at]
		if to.index < from && !neighbors[int(to.index)*k+k-1].before(neighbor{to.distance, from}) {
			neighbors[at].index = dropped
			count++
		}
	}
	return count
}
