package build

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
)

// Mesh returns the undirected graph of a mesh's edges, each once and with its Euclidean length.
// Its shortest paths approximate the geodesics on the surface.
//
// vertices holds n rows of coordinates. A face lists the corners of a polygon in turn, numbered from 0;
// one of two corners is a single edge. Time and memory are linear in the size of the mesh.
func Mesh(vertices []float64, n int, faces [][]int) (Graph, error) {
	d, err := check.Matrix("vertices", vertices, n, check.Finite)
	if err != nil {
		return Graph{}, err
	}
	if err := check.Size(n, 1); err != nil {
		return Graph{}, err
	}
	for i, face := range faces {
		for _, v := range face {
			if v < 0 || v >= n {
				return Graph{}, fault.Invalid("%v has the corner %d; number the vertices from 0 to %d", fault.Name("faces").Element(i), v, n-1)
			}
		}
	}
	g := Graph{N: n, Edges: distinctSides(n, faces)}
	g.Lengths = make([]float64, len(g.Edges))
	scaled := make([]float64, len(vertices))
	unit := rescale(scaled, vertices)
	for i, e := range g.Edges {
		length := g.Lengths[i : i+1]
		euclid.SquaredFrom(length, scaled[e.From*d:][:d], scaled[e.To*d:])
		if length[0] = math.Sqrt(length[0]) * unit; math.IsInf(length[0], 1) {
			return Graph{}, fault.Invalid("the distance between the vertices %d and %d overflows; use larger units", e.From, e.To)
		}
	}
	return g, nil
}

// distinctSides returns the sides of the faces, each once, in order of their lower ends.
// A counting sort finds the repeats in a fraction of a map's time and memory.
func distinctSides(n int, faces [][]int) []Edge {
	first := make([]int, n+1)
	eachSide(faces, func(low, _ int) { first[low]++ })
	for v := range n {
		first[v+1] += first[v]
	}
	highs := make([]int32, first[n])
	eachSide(faces, func(low, high int) {
		first[low]--
		highs[first[low]] = int32(high)
	})

	const repeat = -1
	count, joinedTo := 0, make([]int32, n) // one more than the last lower end that reached each vertex
	for low := range n {
		for at := first[low]; at < first[low+1]; at++ {
			if high := highs[at]; joinedTo[high] == int32(low+1) {
				highs[at] = repeat
			} else {
				joinedTo[high] = int32(low + 1)
				count++
			}
		}
	}
	edges := make([]Edge, 0, count)
	for low := range n {
		for _, high := range highs[first[low]:first[low+1]] {
			if high != repeat {
				edges = append(edges, Edge{From: low, To: int(high)})
			}
		}
	}
	return edges
}

// eachSide visits the sides that join two different vertices.
func eachSide(faces [][]int, visit func(low, high int)) {
	for _, face := range faces {
		before := len(face) - 1
		for at, v := range face {
			if u := face[before]; u != v {
				visit(min(u, v), max(u, v))
			}
			before = at
		}
	}
}
