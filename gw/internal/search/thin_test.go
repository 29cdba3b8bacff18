package search_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestTallProblemIsSearchedOnASampleThatHasItsMoments(t *testing.T) {
	const cols = 12
	r := testkit.Random(6)
	b := testkit.Cloud(r, cols, 2)
	// Annealing alone multiplies in float32, so this counts the rows that it saw.
	annealed := func(a geometry.Input) float64 {
		w := testkit.Workspace(t)
		p, it := testkit.PoseCanonically(t, a, b, 0)
		_, err := new(search.Solver).Solve(w, p, it, search.Options{Rule: testkit.Rule, SingleStart: true})
		testkit.OK(t, err)
		testkit.Feasible(t, testkit.Flat(it.Plan), p.Rows.Weights, p.Cols.Weights)
		return float64(w.Tally.Single)
	}
	whole, tall := annealed(testkit.Cloud(r, 4000, 2)), testkit.Cloud(r, 20000, 2)
	testkit.AtMost(t, "the work for five times the rows", annealed(tall)/whole, 1.5)
	tall.Points[0] = 1000
	testkit.AtMost(t, "the work without an outlier, over that with one", whole/annealed(tall), 0.5)
}
