// Package graph validates lists of edges, and finds their relations: adjacency, and shortest paths.
package graph

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
)

// An Edge joins two vertices, numbered from 0.
type Edge struct{ From, To int }

// A Graph is a list of edges between N vertices. Loops and repeated edges are allowed.
type Graph struct {
	N        int
	Edges    []Edge
	Lengths  []float64 // one for each edge, finite and not negative; nil: all 1
	Directed bool      // false: every edge also leads back
}

// Validate checks a graph of a positive size, which errors call a field of a space.
func Validate(g *Graph, space fault.Place) error {
	if g.N > math.MaxInt32 || len(g.Edges) > math.MaxInt32/2 {
		return fault.TooLarge("%v has %d vertices and %d edges; the limits are 2³¹ and 2³⁰", space.In("Graph"), g.N, len(g.Edges))
	}
	for i, e := range g.Edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= g.N {
			return fault.Invalid("%v joins %d and %d; number the vertices from 0 to %d", space.In("Graph.Edges").Element(i), e.From, e.To, g.N-1)
		}
	}
	if g.Lengths == nil {
		return nil
	}
	if len(g.Lengths) != len(g.Edges) {
		return fault.Invalid("%v has %d entries for %d edges; give one for each, or nil", space.In("Graph.Lengths"), len(g.Lengths), len(g.Edges))
	}
	if err := check.NonNegative.Elements(space.In("Graph.Lengths"), g.Lengths); err != nil {
		return err
	}
	for _, length := range g.Lengths {
		if length > math.MaxFloat64/float64(g.N) {
			return fault.Invalid("an edge of length %g could make a path's length overflow; use larger units", length)
		}
	}
	return nil
}

// Words bounds the float64s that this package's functions take from the stack.
func Words(vertices, edges int) float64 {
	return 3*float64(edges) + mem.Words(8, vertices+mem.LineEntries)
}

// Adjacency fills an N×N matrix with each edge's length, or 1, and with 0 elsewhere. Of repeated edges the shortest counts.
func Adjacency(g *Graph, dst []float64) {
	clear(dst)
	for _, shortest := range [...]bool{false, true} {
		for i, e := range g.Edges {
			length := 1.0
			if g.Lengths != nil {
				length = g.Lengths[i]
			}
			if shortest {
				length = min(length, dst[e.From*g.N+e.To])
			}
			if dst[e.From*g.N+e.To] = length; !g.Directed {
				dst[e.To*g.N+e.From] = length
			}
		}
	}
}

// ShortestPaths fills an N×N matrix with their lengths, and with +Inf where there is none. For an undirected
// graph it is exactly symmetric. An interruption leaves it unfinished.
func ShortestPaths(w *mem.Workspace, g *Graph, dst []float64) {
	defer w.Release(w.Mark())
	lists := ListsOf(w, g, nil)
	mem.Fill(dst, math.Inf(1))
	if g.Lengths == nil {
		lists.countHops(w, dst)
		return
	}
	if lists.measurePaths(w, dst); !g.Directed {
		euclid.MirrorUpper(dst, g.N) // the two directions add the same lengths in different orders
	}
}

// Lists holds a graph's arcs grouped by their tail: those leaving v are first[v] ≤ a < first[v+1].
type Lists struct {
	n            int
	first, heads []int32
	lengths      []float64 // nil if the graph has none
}

// ListsOf returns a valid graph's lists, in memory that the caller releases. Unless it is nil, number gives
// each vertex a new one.
func ListsOf(w *mem.Workspace, g *Graph, number []int32) Lists {
	each := func(visit func(edge int, tail, head int32)) {
		for i, e := range g.Edges {
			from, to := int32(e.From), int32(e.To)
			if number != nil {
				from, to = number[from], number[to]
			}
			if visit(i, from, to); !g.Directed {
				visit(i, to, from)
			}
		}
	}
	// Counting sort: first[v] starts at the end of v's group and moves down as the group fills.
	l := Lists{n: g.N, first: mem.Zeros[int32](w, g.N+1)}
	each(func(_ int, tail, _ int32) { l.first[tail]++ })
	for v := range g.N {
		l.first[v+1] += l.first[v]
	}
	if l.heads = mem.Take[int32](w, int(l.first[g.N])); g.Lengths != nil {
		l.lengths = mem.Take[float64](w, len(l.heads))
	}
	each(func(edge int, tail, head int32) {
		l.first[tail]--
		if l.heads[l.first[tail]] = head; g.Lengths != nil {
			l.lengths[l.first[tail]] = g.Lengths[edge]
		}
	})
	return l
}
