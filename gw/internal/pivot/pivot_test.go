package pivot_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pivot"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// improve starts from the north-west vertex, and returns the plan and the potentials.
func improve(w *mem.Workspace, gain, p, q []float64, least float64) (plan, potential []float64) {
	n, m := len(p), len(q)
	start := testkit.Matrix[float64](n, m, nil)
	simplex.Add(start, 1, simplex.NorthWest(nil, p, q, mem.Identity(make([]int32, n)), mem.Identity(make([]int32, m))))
	vertex, potential := testkit.Matrix[float32](n, m, testkit.Flat(start)), make([]float64, m)
	pivot.Improve(w, vertex, testkit.Matrix[float32](n, m, gain), potential, least)
	return testkit.Flat(vertex), potential
}

func TestPlanIsAVertexThatItsPotentialsProveBest(t *testing.T) {
	r, w := testkit.Random(1), testkit.Workspace(t)
	for _, size := range [][2]int{{1, 1}, {1, 5}, {6, 1}, {7, 7}, {17, 14}, {18, 12}, {32, 32}, {60, 4}} {
		n, m := size[0], size[1]
		for _, weights := range [][2][]float64{{testkit.Equal(n), testkit.Equal(m)}, {testkit.Weights(r, n), testkit.Weights(r, m)}} {
			p, q, gain := weights[0], weights[1], testkit.Uniform(r, n*m)
			plan, potential := improve(w, gain, p, q, 1e-6)
			testkit.Same(t, "the rows' sums", testkit.Table(1, n, func(_, i int) float64 { return floats.Sum(plan[i*m:][:m]) }), p, 1e-6)
			testkit.Same(t, "the columns' sums", testkit.Table(1, m, func(_, j int) float64 {
				return testkit.Sum(n, func(i int) float64 { return plan[i*m+j] })
			}), q, 1e-6)
			if used := floats.Count(func(mass float64) bool { return mass != 0 }, plan); used >= n+m || slices.Min(plan) < 0 {
				t.Errorf("%d×%d: %d entries are used, and the least is %g", n, m, used, slices.Min(plan))
			}
			testkit.Close(t, "the value", testkit.Dot(plan, gain), testkit.DualValue(gain, p, q, potential), 1e-5)
		}
	}
}

func TestPointsWithoutMassStayEmpty(t *testing.T) {
	p, q := []float64{0.5, 1e-60, 0.5}, []float64{1e-60, 0.5, 0.5, 1e-60}
	plan, _ := improve(testkit.Workspace(t), []float64{9, 0, 1, 9, 9, 9, 9, 9, 9, 1, 0, 9}, p, q, 0)
	testkit.Same(t, "the plan", plan, []float64{0, 0, 0.5, 0, 0, 0, 0, 0, 0, 0.5, 0, 0}, 0)
}

func TestSlightGainsAreLeft(t *testing.T) {
	r, fine, rough := testkit.Random(2), testkit.Workspace(t), testkit.Workspace(t)
	p, q, gain := testkit.Equal(20), testkit.Equal(17), testkit.Uniform(r, 20*17)
	best, _ := improve(fine, gain, p, q, 1e-6)
	near, _ := improve(rough, gain, p, q, 0.2)
	testkit.Close(t, "the value", testkit.Dot(near, gain), testkit.Dot(best, gain), 0.2)
	testkit.AtMost(t, "pivots", rough.Tally.Pivots, fine.Tally.Pivots*3/4)
}
