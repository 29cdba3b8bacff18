package problem_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestDefectOnTheSupportIsRightThereAndSavesProducts(t *testing.T) {
	const n = 400
	for _, lean := range []float64{0, 0.3} { // which makes the matrix asymmetric
		w, x := testkit.Workspace(t), testkit.Uniform(testkit.Random(1), n)
		line := geometry.Input{N: n, Weights: testkit.Equal(n), C: testkit.Table(n, n, func(i, j int) float64 {
			return math.Abs(x[i]-x[j]) + lean*max(x[i]-x[j], 0)*x[i]
		})}
		p, _ := testkit.Pose(t, line, line, 1)
		plan := testkit.Matrix[float32](n, n, testkit.Table(n, n, func(i, j int) float64 { return max(0.03-math.Abs(x[i]-x[j]), 0) / 144 }))
		d := problem.Defect{Full: new(problem.Operator[float32]), Model: new(problem.Operator[float32])}
		d.Full.Load(&w.Team, &p.A.Full, &p.B.Full, p.Weight, &p.Self)
		d.Model.Load(&w.Team, &p.A.Model, &p.B.Model, p.Weight, &p.Self)
		// apply returns the defect where the plan has mass, and the work.
		apply := func(s problem.Support) ([]float64, int64) {
			dst := testkit.Matrix[float32](n, n, nil)
			w.Tally = mem.Tally{}
			d.Apply(w, dst, plan, &s)
			return testkit.Table(n, n, func(i, j int) float64 { return float64(dst.Row(i)[j] * plan.Row(i)[j]) }), w.Tally.Single
		}
		want, whole := apply(problem.Support{})
		got, part := apply(problem.FindSupport(w, p, plan))
		missed := testkit.Table(n, n, func(i, j int) float64 { return got[i*n+j] - want[i*n+j] })
		testkit.AtMost(t, "the relative error", math.Sqrt(testkit.Dot(missed, missed)/testkit.Dot(want, want)), 0.01)
		testkit.AtMost(t, "multiply-adds", part, whole/2)
	}
}
