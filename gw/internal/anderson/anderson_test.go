package anderson_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// climb mixes steps up the quadratic with these curvatures and its top at (1, 1, …), from 0.
func climb(t *testing.T, curvatures []float64, depth, steps int) []float64 {
	var mixer anderson.Mixer[float64]
	w, x := testkit.Workspace(t), make([]float64, len(curvatures))
	mixer.Reset(w, depth, len(x))
	for range steps {
		at := mixer.Next(&w.Team)
		for i, curvature := range curvatures {
			at.Position[i], at.Slope[i] = x[i], curvature*(1-x[i])
			at.Image[i] = x[i] + at.Slope[i]
		}
		mixer.Push(&w.Team)
		mixer.Mix(&w.Team, x, 0)
	}
	return x
}

func TestQuadraticIsSolvedInOneStepMoreThanItsDimension(t *testing.T) {
	testkit.Same(t, "the top", climb(t, []float64{0.1, 0.5, 0.9}, anderson.MaxDepth, 4), []float64{1, 1, 1}, 1e-10)
}

func TestShortHistoryStillBeatsPlainSteps(t *testing.T) {
	curvatures := []float64{0.02, 0.1, 0.3, 0.5, 0.7, 0.9}
	plain := testkit.Map(curvatures, func(c float64) float64 { return 1 - math.Pow(1-c, 40) })
	testkit.Same(t, "steps without history", climb(t, curvatures, 1, 40), plain, 1e-13)
	testkit.Same(t, "the top", climb(t, curvatures, 3, 40), slices.Repeat([]float64{1}, 6), 0.01)
}

func TestMixingLeavesAMinimum(t *testing.T) {
	if x := climb(t, []float64{-0.1}, 2, 3); !(x[0] < -1) {
		t.Errorf("went from 0 to %g, with the minimum at 1", x[0])
	}
}

func TestReplacingKeepsTheCurvature(t *testing.T) {
	var mixer anderson.Mixer[float64]
	w, curvatures := testkit.Workspace(t), []float64{0.1, 0.6}
	mixer.Reset(w, anderson.MaxDepth, 2)
	visit := func(top float64, x ...float64) {
		at := mixer.Next(&w.Team)
		for i, curvature := range curvatures {
			at.Position[i], at.Slope[i] = x[i], curvature*(top-x[i])
			at.Image[i] = x[i] + at.Slope[i]
		}
	}
	for _, x := range [][]float64{{0, 0}, {1, 0}, {0, 1}} {
		visit(1, x...)
		mixer.Push(&w.Team)
	}
	visit(3, 0, 1)
	mixer.Replace(&w.Team)
	x := make([]float64, 2)
	mixer.Mix(&w.Team, x, 0)
	testkit.Same(t, "the moved top", x, []float64{3, 3}, 1e-12)
}
