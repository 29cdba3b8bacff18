package search_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// effort returns the work of searches between planar spaces of equal weights.
func effort(t *testing.T, n, m int, how search.Options) mem.Tally {
	r, w := testkit.Random(4), testkit.Workspace(t)
	how.Rule = testkit.Rule
	for range 20 {
		a, b := testkit.Planar(r, n), testkit.Planar(r, m)
		a.Weights, b.Weights = nil, nil
		p, it := testkit.PoseCanonically(t, a, b, 0)
		_, err := new(search.Solver).Solve(w, p, it, how)
		testkit.OK(t, err)
	}
	return w.Tally
}

func TestBasinsFarBehindAreNotSwappedToTheEnd(t *testing.T) {
	testkit.AtMost(t, "swaps", effort(t, 18, 15, search.Options{}).Swaps, 700) // about 820 if all are
}

func TestLiftedBasinsThatTrailStopAfterOneStep(t *testing.T) {
	testkit.AtMost(t, "multiply-adds", effort(t, 50, 50, search.Options{}).Single, 85_000_000) // about 100 million if none does
}

func TestRoughSearchLiftsOneBasin(t *testing.T) {
	testkit.AtMost(t, "multiply-adds", effort(t, 50, 50, search.Options{Rough: true}).Single, effort(t, 50, 50, search.Options{}).Single*3/4)
}
