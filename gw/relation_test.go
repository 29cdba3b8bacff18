package gw_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// These tests hold a Graph and a Relation to the matrices that they stand for.

func TestRelationsGiveTheResultsOfTheirMatrices(t *testing.T) {
	random := seeded(1)
	paths, other := neighbours(cloud(random, 25, 2)), planar(random, 14)
	hopping := gw.Space{N: 25, Graph: &gw.Graph{N: 25, Edges: paths.Graph.Edges}}
	joined := gw.Space{N: 25, Graph: hopping.Graph, Relation: gw.Adjacency}
	for _, s := range []gw.Space{paths, hopping, joined, euclidean(weighted(random, cloud(random, 20, 3)))} {
		matrix := gw.Space{N: s.N, C: relationsOf(s), Weights: s.Weights}
		if s.Graph != nil {
			s.N = 0
		}
		for name, value := range map[string]func(gw.Space) float64{
			"Distance":   func(s gw.Space) float64 { return solve(t, s, other, gw.Options{}).Discrepancy },
			"Match":      func(s gw.Space) float64 { return must(gw.Match(background, other, s, gw.Options{})).Discrepancy },
			"LowerBound": func(s gw.Space) float64 { return must(gw.LowerBound(background, s, other, gw.Options{})) },
			"Gradient": func(s gw.Space) float64 {
				return must(gw.Gradient(background, s, other, gw.Options{Epsilon: 0.1})).A.C[1]
			},
			"Pairwise":   func(s gw.Space) float64 { return must(gw.Pairwise(background, []gw.Space{s, other}, gw.Options{}))[1] },
			"Barycenter": func(s gw.Space) float64 { return average(t, []gw.Space{s, other}, 9, gw.BarycenterOptions{}).Objective },
			"Index": func(s gw.Space) float64 {
				return must(must(gw.NewIndex([]gw.Space{s, other}, gw.Options{})).Nearest(background, s, 2))[1].Discrepancy
			},
		} {
			checkClose(t, name, value(s), value(matrix), 1e-12)
		}
	}
}

func TestAdjacencyKeepsDirectionsLoopsAndTheShortestOfRepeatedEdges(t *testing.T) {
	g := gw.Graph{N: 3, Edges: []gw.Edge{{From: 0, To: 1}, {From: 0, To: 1}, {From: 2, To: 2}, {From: 2, To: 0}}, Lengths: []float64{2, 5, 7, 3}, Directed: true}
	r := solve(t, gw.Space{Graph: &g, Relation: gw.Adjacency}, gw.Space{N: 3, C: []float64{0, 2, 0, 0, 0, 0, 3, 0, 7}}, gw.Options{})
	checkClose(t, "the discrepancy", r.Discrepancy, 0, 0)
}

func TestBadGraphsAndRelationsAreRefusedWithTheirCause(t *testing.T) {
	chain := func(n int, gaps ...int) *gw.Graph {
		g := &gw.Graph{N: n}
		for i := 1; i < n; i++ {
			if !slices.Contains(gaps, i) {
				g.Edges = append(g.Edges, gw.Edge{From: i - 1, To: i})
			}
		}
		return g
	}
	directed, other := chain(3), planar(seeded(2), 4)
	directed.Directed = true
	for words, s := range map[string]gw.Space{
		"a.Graph has 3 components, of 5, 2, 1 vertices": {Graph: chain(8, 2, 3)},
		"2 components, of 700, 300 vertices":            {Graph: chain(1000, 300)},
		"from vertex 1 to vertex 0":                     {Graph: directed},
		"a.Graph.Edges[0] joins 0 and 3":                {Graph: &gw.Graph{N: 2, Edges: []gw.Edge{{To: 3}}}},
		"a.Graph.Lengths[0] is -1":                      {Graph: &gw.Graph{N: 1, Edges: make([]gw.Edge, 1), Lengths: []float64{-1}}},
		"its Graph has 3 vertices":                      {N: 2, Graph: chain(3)},
		"beside C or Points":                            {Graph: chain(1), C: []float64{0}},
		"Euclidean, which needs Points":                 {Graph: chain(2), Relation: gw.Euclidean},
		"Adjacency, which needs a Graph":                {N: 1, Points: []float64{0}, Relation: gw.Adjacency},
		"a.Relation is 9":                               {N: 1, Points: []float64{0}, Relation: 9},
		"a.Points[1,0] is NaN":                          {N: 2, Points: []float64{0, math.NaN()}, Relation: gw.Euclidean},
	} {
		testkit.Refused(t, errorOf(gw.Distance(background, s, other, gw.Options{})), gw.ErrInvalidInput, words)
		testkit.Refused(t, errorOf(gw.Match(background, s, cloud(seeded(2), 4, 2), gw.Options{})), gw.ErrInvalidInput, words)
	}
	r := solve(t, gw.Space{Graph: chain(5, 3), Weights: []float64{1, 1, 1, 0, 0}}, gw.Space{Graph: chain(3)}, gw.Options{})
	checkClose(t, "the discrepancy without the weightless component", r.Discrepancy, 0, 0)
}
