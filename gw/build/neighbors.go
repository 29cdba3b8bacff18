package build

import "github.com/gromov/gromov/gw/internal/check"

// Geodesics returns the n×n lengths of the shortest paths in the undirected graph that joins each point i
// to its k nearest others j, by edges of length dist[i,j]. Unreachable pairs are +Inf (see [CapInfinite]).
//
// Among equally near points the lower index wins, and a k above n−1 counts as n−1. A point is not its
// own neighbor: for scikit-learn's kneighbors_graph with include_self, pass one less than its k.
func Geodesics(dist []float64, n, k int) ([]float64, error) {
	edges, err := nearestNeighbors(dist, n, k)
	if err != nil {
		return nil, err
	}
	lengths := make([]float64, len(edges))
	for i, e := range edges {
		lengths[i] = dist[e.From*n+e.To]
	}
	return ShortestPaths(Graph{N: n, Edges: edges, Lengths: lengths})
}

// Hops is [Geodesics] with every edge of length 1.
func Hops(dist []float64, n, k int) ([]float64, error) {
	edges, err := nearestNeighbors(dist, n, k)
	if err != nil {
		return nil, err
	}
	return ShortestPaths(Graph{N: n, Edges: edges})
}

// nearestNeighbors returns an edge from each point to each of its k nearest others.
func nearestNeighbors(dist []float64, n, k int) ([]Edge, error) {
	if err := check.Distances(dist, n); err != nil {
		return nil, err
	}
	if err := check.Size(n, n); err != nil {
		return nil, err
	}
	if err := check.Count("k", k); err != nil {
		return nil, err
	}
	k = min(k, n-1)
	if k == 0 {
		return nil, nil
	}
	edges := make([]Edge, 0, n*k)
	others := make([]float64, n-1)
	for i := range n {
		row := dist[i*n : (i+1)*n]
		copy(others, row[:i])
		copy(others[i:], row[i+1:])
		radius := selectRank(others, k-1)
		placesOnRim := k - partition(others[:k], radius)
		for j, d := range row {
			if d > radius || j == i {
				continue
			}
			if d == radius {
				if placesOnRim == 0 {
					continue
				}
				placesOnRim--
			}
			edges = append(edges, Edge{From: i, To: j})
		}
	}
	return edges, nil
}
