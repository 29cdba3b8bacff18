package forest_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/forest"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

// A plan is optimal if it is tight where it has mass, no entry gains, and each node has the mass that its potential asks for.
func TestPlansMeetTheConditionsOfOptimality(t *testing.T) {
	r, w := testkit.Random(1), testkit.Workspace(t)
	for trial := range 60 {
		n, m := 1+r.IntN(25), 1+r.IntN(25)
		p, q, rhos := testkit.Weights(r, n), testkit.Weights(r, m), [][2]float64{{0.1, 0.3}, {0, 0.05}, {2, 0}}[trial%3]
		start := simplex.NorthWest(nil, p, q, mem.Identity(make([]int32, n)), mem.Identity(make([]int32, m)))
		var s forest.Solver
		s.Reset(w, n, slices.Concat(p, q), slices.Concat(slices.Repeat(rhos[:1], n), slices.Repeat(rhos[1:], m)), start)
		for range 3 {
			gain := testkit.Matrix[float64](n, m, testkit.Uniform(r, n*m))
			testkit.OK(t, s.Solve(gain))
			arcs, sums, scores := s.Plan(nil), [2][]float64{make([]float64, n), make([]float64, m)}, [2][]float64{make([]float64, n), make([]float64, m)}
			simplex.AddSums(sums[0], sums[1], 1, arcs)
			kernels.RowMax(&w.Team, scores[0], 1, gain, s.Potential())
			mem.Rescale(&w.Team, scores[1], -1, s.Potential())
			for _, arc := range arcs {
				testkit.Close(t, "an arc's gain", gain.Row(int(arc.Row))[arc.Col], scores[0][arc.Row]+scores[1][arc.Col], 1e-12)
			}
			for side, weights := range [...][]float64{p, q} {
				asked := slices.Clone(weights)
				for i := 0; i < len(asked) && rhos[side] > 0; i++ {
					asked[i] *= math.Exp(scores[side][i] / rhos[side])
				}
				mem.Rescale(&w.Team, asked, 1/testkit.Sum(len(asked), func(i int) float64 { return asked[i] }), asked)
				testkit.Same(t, "the sums", sums[side], asked, 1e-11)
			}
		}
	}
}
