package collection

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/mem"
)

// A member is what an index keeps of a space. A prepared space is larger than its input, and takes
// little time beside a solve, so a member is prepared anew for each.
type member struct {
	sketch bound.Sketch
	input  archive
}

// An archive is a copy of an input, from which every bit can be restored.
type archive struct {
	in       geometry.Input
	triangle bool // in.C holds only the lower triangle of a symmetric matrix
}

// newArchive copies an input whose shape has been checked, and shares no memory with it.
func newArchive(in geometry.Input) archive {
	in.Points, in.Weights, in.Features = slices.Clone(in.Points), slices.Clone(in.Weights), slices.Clone(in.Features)
	if g := in.Graph; g != nil {
		in.Graph = &graph.Graph{N: g.N, Edges: slices.Clone(g.Edges), Lengths: slices.Clone(g.Lengths), Directed: g.Directed}
	}
	n, c := in.N, in.C
	if len(c) == 0 || !isSymmetric(c, n) {
		in.C = slices.Clone(c)
		return archive{in, false}
	}
	in.C = make([]float64, 0, n*(n+1)/2)
	for i := range n {
		in.C = append(in.C, c[i*n:][:i+1]...)
	}
	return archive{in, true}
}

func isSymmetric(c []float64, n int) bool {
	for i := range n {
		for k, entry := range c[i*n:][:i] {
			if math.Float64bits(entry) != math.Float64bits(c[k*n+i]) {
				return false
			}
		}
	}
	return true
}

// restore returns the input, whose matrix may be in the buffer.
func (a *archive) restore(buffer *[]float64) geometry.Input {
	in := a.in
	if !a.triangle {
		return in
	}
	n := in.N
	mem.Resize(n*n, buffer)
	c := *buffer
	for i := range n {
		for k, entry := range in.C[i*(i+1)/2:][:i+1] {
			c[i*n+k], c[k*n+i] = entry, entry
		}
	}
	in.C = c
	return in
}
