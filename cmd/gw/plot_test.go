package main

import (
	"math"
	"testing"
)

func TestShapesFollowEachInputsKind(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "wedge.obj", "v 0 0 0\nv 3 0 0\nv 0 4 0\nf 1 2 3\n")
	for _, c := range []struct {
		flags         inputFlags
		path          string
		width         int
		firstFromLast float64
	}{
		{inputFlags{As: "matrix"}, "three.csv", 2, 3},
		{inputFlags{As: "points"}, "far.csv", 2, 5},
		{inputFlags{As: "mesh"}, "wedge.obj", 3, 4},
		{inputFlags{As: "edges"}, "line.csv", 2, 4},
		{inputFlags{As: "edges", Relation: &[]string{adjacency}[0]}, "path.csv", 2, 2},
	} {
		flags, kindA := problemFlags{Input: c.flags}, c.flags.As
		flags.Input.As = "matrix"
		s := &session{ctx: t.Context(), budget: 1 << 40}
		r, _, in, err := s.readPair(pairFlags{A: "one.csv", B: c.path, AsB: &kindA}, &flags, spaceDescription.matrixFreeSpace)
		must(t, err)
		b, err := r.side(in, "", "", "", false, true)
		must(t, err)
		shape, err := r.shapeOf(b)
		must(t, err)
		p, last := shape.Points, (shape.N-1)*c.width
		if got := math.Hypot(p[0]-p[last], p[1]-p[last+1]); len(p) != shape.N*c.width || math.Abs(got-c.firstFromLast) > 1e-3 {
			t.Errorf("%s is drawn as %v", c.path, p)
		}
	}
}

func TestAnAverageOfAdjacenciesIsDrawnByItsStrongTies(t *testing.T) {
	got, err := new(problemFlags).distances(spaceDescription{neighbors: 1, relation: adjacency}, []float64{0.3, 0.9, 0.1, 0.9, 0, 0.3, 0.1, 0.3, 0})
	must(t, err)
	wantClose(t, "hops", got, 0, 1, 2, 1, 0, 1, 2, 1, 0)
}

func TestPlansAndPairsAreDrawnInOrder(t *testing.T) {
	enterWorkspace(t)
	succeed(t, "distance --as edges --relation adjacency --marginal-b free --plot plan.svg --plot-match match.svg samples/tram.csv samples/bus.csv")
	wantInFile(t, "plan.svg", "along the diagonal")
	wantInFile(t, "match.svg", "tram", "bus")
	succeed(t, "pairwise --plot heat.svg samples/clouds.csv")
	wantInFile(t, "heat.svg", "side by side")
}
