package frankwolfe_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/frankwolfe"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/vertex"
)

func TestConjugateStepsReachAMinimumInsideAFace(t *testing.T) {
	const n = 6
	vertices, steps := testkit.Matchings(n), 0
	for seed := range uint64(8) {
		r, w := testkit.Random(seed), testkit.Workspace(t)
		// Distances against negated ones are a convex problem, so the steepest slope bounds what is left to gain.
		a, b := testkit.Planar(r, n), testkit.Scaled(testkit.Planar(r, n), -1)
		a.Weights, b.Weights = testkit.Equal(n), testkit.Equal(n)
		p, it := testkit.Pose(t, a, b, 0)
		p.MakeFeasible(w, it)
		seen := values{p.Discrepancy(it.Value)}
		m := stop.Rule{Tolerance: 1e-8, MaxIterations: 100000, Observer: &seen}.Begin()
		testkit.OK(t, new(frankwolfe.Solver).Descend(w, p, frankwolfe.Method{Oracle: new(vertex.Oracle)}, it, &m))
		steps += m.Iterations

		plan := testkit.Flat(it.Plan)
		testkit.Feasible(t, plan, a.Weights, b.Weights)
		testkit.Close(t, "the value", p.Discrepancy(it.Value), testkit.Discrepancy(a, b, plan, testkit.Square), 1e-12)
		for i := 1; i < len(seen); i++ {
			testkit.Close(t, "a step's rise", max(seen[i]-seen[i-1], 0), 0, 1e-14)
		}
		gain := testkit.Gain(a, b, plan)
		for _, corner := range vertices {
			testkit.Close(t, "the slope to a vertex", max(testkit.Dot(gain, corner)-testkit.Dot(gain, plan), 0), 0, 1e-3)
		}
	}
	testkit.AtMost(t, "steps", steps, 14000) // about 27,000 towards single vertices
}
