package gw

import (
	"context"

	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/graph"
)

// A Space is N weighted points known by their pairwise relations. Set one of C, Points and Graph.
// All matrices are row-major.
type Space struct {
	N int // may be left 0 beside a Graph
	// C holds N×N relations. They need not be symmetric, metric or positive.
	C []float64
	// Points holds N×d coordinates, and stands for their squared Euclidean distances, or those of Relation. Under the
	// square loss the squared ones' matrix is never formed, unless it is no larger than the coordinates.
	Points []float64
	// Weights are not negative, and are scaled to sum to 1; nil weighs the points equally.
	// Points of weight 0 are ignored.
	Weights []float64
	// Features holds N×d values, for fused GW. They count only if Options.FeatureWeight > 0.
	Features []float64
	// Graph stands for the lengths of its shortest paths, or for its Relation. Paths must join all its
	// points that have weight.
	Graph *Graph
	// Relation says what Points or a Graph stand for.
	Relation Relation
}

// A Graph is a list of edges. It is the type that package build makes from meshes and neighbours, and has:
//
//	N        int
//	Edges    []Edge    // each with From and To, numbered from 0
//	Lengths  []float64 // one for each edge, finite and not negative; nil: all 1
//	Directed bool      // false: every edge also leads back
type Graph = graph.Graph

// An Edge joins the vertices From and To.
type Edge = graph.Edge

// A Relation is what Points or a Graph stand for. The zero Relation is squared Euclidean distance for
// Points, and shortest paths for a Graph.
type Relation = geometry.Relation

// The other relations.
const (
	Euclidean = geometry.Euclidean // for Points: plain distance
	Adjacency = geometry.Adjacency // for a Graph: an edge's length, or 1, and 0 where there is none
)

func (s *Space) input() geometry.Input {
	in := geometry.Input(*s)
	if in.N == 0 && in.Graph != nil {
		in.N = in.Graph.N
	}
	return in
}

// survey checks the shapes of a list of spaces, which errors call argument.
func survey(c *config.Config, argument string, spaces []Space) (inputs []geometry.Input, v config.Survey, err error) {
	inputs = make([]geometry.Input, len(spaces))
	for i, s := range spaces {
		inputs[i] = s.input()
		if err := v.Add(c, fault.Member(argument, i), inputs[i]); err != nil {
			return nil, v, err
		}
	}
	return inputs, v, nil
}

func checkContext(ctx context.Context) error {
	if ctx == nil {
		return fault.Invalid("the context is nil; pass context.Background()")
	}
	return nil
}
