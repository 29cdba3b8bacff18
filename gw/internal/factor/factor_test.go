package factor_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/factor"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

// modelError returns the root mean square error of a space's factors, over that of its relations.
func modelError(t *testing.T, in geometry.Input) float64 {
	var s factor.Space
	w := testkit.Workspace(t)
	testkit.OK(t, s.Open(w, fault.Space("a"), &in, true))
	if s.Exact {
		s.FromPoints(w, &in)
	} else {
		landmarks := s.ChooseLandmarks(w)
		for k := range landmarks.Len() {
			landmarks.Measure(w, k)
		}
		landmarks.Factor(w, &in)
	}
	s.Rearrange(mem.Identity(make([]int32, s.Len()))[1:])
	want, image, missed, whole := make([]float64, in.N*in.N), make([]float64, s.Core.Rows), 0.0, 0.0
	in.WriteRelations(w, want)
	for i, at := range s.Kept {
		testkit.Same(t, "the features", s.Vectors.Row(i)[:s.Features], in.Features[at:at+1], 0)
		kernels.MatVec(&w.Team, image, s.Core, s.Vectors.Row(i)[s.Features:])
		row := s.Row(w, int32(i))
		for k, other := range s.Kept {
			relation := want[at*in.N+other]
			testkit.Close(t, "a true relation", row[s.Place(int32(k))], relation, 1e-12)
			missed, whole = missed+math.Pow(testkit.Dot(image, s.Vectors.Row(k)[s.Features:])-relation, 2), whole+relation*relation
		}
	}
	return math.Sqrt(missed / whole)
}

func TestFactorsGiveTheRelations(t *testing.T) {
	const n = 300
	in := testkit.Cloud(testkit.Random(1), n, 2)
	in.Weights[5] = 0
	testkit.AtMost(t, "the error of squared distances", modelError(t, in), 1e-13)
	in.Relation = geometry.Euclidean
	testkit.AtMost(t, "the error of plain distances", modelError(t, in), 0.015)
	in.Relation, in.Points, in.Graph = 0, nil, &graph.Graph{N: n}
	for v := 1; v < n; v++ { // a lattice 15 wide
		if v%15 > 0 {
			in.Graph.Edges = append(in.Graph.Edges, graph.Edge{From: v, To: v - 1})
		}
		if v >= 15 {
			in.Graph.Edges = append(in.Graph.Edges, graph.Edge{From: v, To: v - 15})
		}
	}
	testkit.AtMost(t, "the error of hop counts", modelError(t, in), 0.015)
}
