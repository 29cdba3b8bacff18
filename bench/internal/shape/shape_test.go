package shape

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSamplesAreRepeatableAndConnected(t *testing.T) {
	const n = 200
	for i, s := range []Silhouette{Cat, Dog, Duck, Dancer} {
		cloud := must(s.Sample(n))
		if cloud.Len() != n || !slices.Equal(cloud, must(s.Sample(n))) {
			t.Errorf("silhouette %d: want the same %d points each time", i, n)
		}
		if _, err := (Geometry{Geodesic: true}).Spaces(cloud); err != nil {
			t.Errorf("silhouette %d: %v", i, err)
		}
	}
}

func TestCloudUndoesSpaces(t *testing.T) {
	for _, g := range []Geometry{{Loss: gw.Square}, {Loss: gw.KL}} {
		space := must(g.Spaces(must(Cat.Sample(30))))[0]
		again := must(g.Spaces(must(g.Cloud(t.Context(), space))))[0]
		if !floats.EqualApprox(again.C, space.C, 1e-6) {
			t.Errorf("%+v: the matrix changed", g)
		}
	}
}
