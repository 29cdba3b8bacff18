package vertex_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/vertex"
	"github.com/gromov/gromov/kernels"
)

func TestPlansAttainTheirDualValueUnderAnyMarginals(t *testing.T) {
	rules := []marginal.Rule{{}, {Kind: marginal.Partial, Share: 0.4}, {Kind: marginal.Unbalanced, Rho: 0.2}, {Kind: marginal.Free}}
	r, w := testkit.Random(1), testkit.Workspace(t)
	var o vertex.Oracle
	for trial := range 5 * len(rules) * len(rules) {
		n, m := 2+r.IntN(30), 2+r.IntN(30)
		sides := marginal.Sides{Rows: rules[trial%len(rules)].Bind(testkit.Weights(r, n)), Cols: rules[trial/len(rules)%len(rules)].Bind(testkit.Equal(m))}
		for k := range 3 {
			gain := testkit.Matrix[float64](n, m, testkit.Map(testkit.Uniform(r, n*m), func(x float64) float64 { return x - float64(k)/2 }))
			if k == 0 {
				o.Reset(w, &sides, gain, make([]float64, m))
			}
			testkit.OK(t, o.Solve(gain))
			arcs, rows, cols := o.Plan(nil), make([]float64, n), make([]float64, m)
			if !slices.IsSortedFunc(arcs, func(a, b simplex.Arc) int { return int(cmp.Or(a.Row-b.Row, a.Col-b.Col)) }) {
				t.Fatalf("the arcs are out of order: %v", arcs)
			}
			simplex.AddSums(rows, cols, 1, arcs)
			value := simplex.Dot(arcs, gain) - sides.Rows.Penalty(rows) - sides.Cols.Penalty(cols)
			allowed := slices.Concat(rows, cols)
			sides.Rows.Project(w, allowed[:n])
			sides.Cols.Project(w, allowed[n:])
			testkit.Same(t, "the sums", slices.Concat(rows, cols), allowed, 1e-13)

			kernels.RowMax(&w.Team, rows, 1, gain, o.Potential())
			mem.Rescale(&w.Team, cols, -1, o.Potential())
			testkit.Close(t, "the value", value, sides.Rows.Value(w, rows, 0)+sides.Cols.Value(w, cols, 0), 1e-12)
		}
	}
}
