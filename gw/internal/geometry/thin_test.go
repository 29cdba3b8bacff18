package geometry_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// A random sample of this size would be off by about 0.02.
func TestThinningKeepsTheMeanRelation(t *testing.T) {
	r, w := testkit.Random(7), testkit.Workspace(t)
	for range 4 {
		s, thin := testkit.Prepare(t, testkit.Cloud(r, 8000, 2)), new(geometry.Space)
		testkit.OK(t, s.Thin(w, thin, 1000, make([]int32, s.Len())))
		testkit.Close(t, "the ratio of the means", thin.Mean/s.Mean, 1, 0.005)
	}
}
