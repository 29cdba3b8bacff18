package build_test

import (
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/internal/fault"
)

func TestMeshHasEachEdgeOnce(t *testing.T) {
	// A rectangle, a triangle on three of its corners, a lone edge, and faces without any side.
	faces := [][]int{{0, 1, 2, 3}, {2, 1, 0}, {4, 0}, {3, 3, 3}, {1}, nil}
	for _, unit := range []float64{1, 0x1p-700, 0x1p700} {
		g := must(build.Mesh(times(unit, []float64{0, 0, 3, 0, 3, 4, 0, 4, -1, 0}), 5, faces))
		got := map[[2]int]float64{}
		for i, e := range g.Edges {
			got[[2]int{e.From, e.To}] += g.Lengths[i] / unit
		}
		want := map[[2]int]float64{{0, 1}: 3, {1, 2}: 4, {2, 3}: 3, {0, 3}: 4, {0, 2}: 5, {0, 4}: 1}
		if !maps.Equal(got, want) || g.N != 5 || g.Directed {
			t.Errorf("in units of %g: got %+v, want %v", unit, g, want)
		}
	}
}

func TestMeshIsNotBoundByTheSizeOfItsMatrix(t *testing.T) {
	const side = 300
	var vertices []float64
	var faces [][]int
	for v := range side * side {
		vertices = append(vertices, float64(v/side), float64(v%side), 0)
		if v/side > 0 && v%side > 0 {
			faces = append(faces, []int{v, v - 1, v - side}, []int{v - 1, v - side - 1, v - side})
		}
	}
	g := must(build.Mesh(vertices, side*side, faces))
	if want := side*side + len(faces) - 1; len(g.Edges) != want { // Euler's formula for a disc
		t.Errorf("got %d edges, want %d", len(g.Edges), want)
	}
}

func TestInvalidMeshIsExplained(t *testing.T) {
	for want, err := range map[string]error{
		"faces[1] has the corner 2":  errorOf(build.Mesh([]float64{0, 1}, 2, [][]int{{0, 1}, {0, 2}})),
		"faces[0] has the corner -1": errorOf(build.Mesh([]float64{0, 1}, 2, [][]int{{-1}})),
		"vertices[1,0] is NaN":       errorOf(build.Mesh([]float64{0, math.NaN()}, 2, nil)),
		"vertices has 3 entries":     errorOf(build.Mesh([]float64{0, 1, 2}, 2, nil)),
		"0 and 1 overflows":          errorOf(build.Mesh([]float64{-1e308, 1e308}, 2, [][]int{{0, 1}})),
	} {
		if !errors.Is(err, fault.ErrInvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want invalid input with %q", err, want)
		}
	}
}
