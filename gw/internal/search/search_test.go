package search_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/frankwolfe"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/vertex"
)

func solve(t *testing.T, a, b geometry.Input, restarts int) (discrepancy float64, starts int) {
	t.Helper()
	w := testkit.Workspace(t)
	p, it := testkit.PoseCanonically(t, a, b, 0)
	result, err := new(search.Solver).Solve(w, p, it, search.Options{Rule: testkit.Rule, Restarts: restarts})
	testkit.OK(t, err)
	testkit.Feasible(t, testkit.Flat(it.Plan), p.Rows.Weights, p.Cols.Weights)
	return result.Discrepancy, w.Tally.Starts
}

func TestRelabelledRegularGraphTakesOneStart(t *testing.T) {
	r := testkit.Random(1)
	a := testkit.Regular(r, 50)
	discrepancy, starts := solve(t, a, testkit.Relabelled(r, a), 0)
	testkit.Close(t, "the discrepancy", discrepancy, 0, 0)
	testkit.AtMost(t, "starts", starts, 1)
}

func TestUnbeatablePlanEndsTheSearch(t *testing.T) {
	a := testkit.Planar(testkit.Random(2), 10)
	for _, factor := range []float64{1, 2} { // at 0, and at the Cauchy–Schwarz bound
		_, starts := solve(t, a, testkit.Scaled(a, factor), 5)
		testkit.AtMost(t, "starts", starts, 1)
	}
}

func TestSearchBeatsPlainFrankWolfeAndRestartsNeverHurt(t *testing.T) {
	r, w := testkit.Random(3), testkit.Workspace(t)
	var plain, searched float64
	for range 6 {
		a, b := testkit.Skewed(r, 20), testkit.Skewed(r, 20)
		p, it := testkit.Pose(t, a, b, 0)
		p.MakeFeasible(w, it)
		m := testkit.Rule.Begin()
		testkit.OK(t, new(frankwolfe.Solver).Descend(w, p, frankwolfe.Method{Oracle: new(vertex.Oracle)}, it, &m))
		once, _ := solve(t, a, b, 0)
		again, _ := solve(t, a, b, 2)
		testkit.Close(t, "the loss from restarts", max(again-once, 0), 0, 0)
		plain, searched = plain+p.Discrepancy(it.Value), searched+once
	}
	testkit.AtMost(t, "the share of the plain discrepancy", searched/plain, 0.995)
}
