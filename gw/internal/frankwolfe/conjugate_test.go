package frankwolfe_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestConjugateStepsReachAMinimumInsideAFace(t *testing.T) {
	const n = 6
	vertices, steps := testkit.Matchings(n), 0
	for seed := range uint64(8) {
		r, w := testkit.Random(seed), testkit.Workspace(t)
		// Distances against negated ones are a convex problem, so the steepest slope bounds what is left to gain.
		a, b := testkit.Planar(r, n), testkit.Scaled(testkit.Planar(r, n), -1)
		steps += descendToStationary(t, w, a, b, vertices, stop.Rule{Tolerance: 1e-8, MaxIterations: 100000})
	}
	testkit.AtMost(t, "steps", steps, 14000) // about 27,000 towards single vertices
}
