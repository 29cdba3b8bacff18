package search_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

// work returns that of a default search between the distances of two sets of points.
func work(t *testing.T, points func(n int) geometry.Input) (tally mem.Tally, starts int) {
	t.Helper()
	w := testkit.Workspace(t)
	p, it := testkit.PoseCanonically(t, testkit.Mapped(points(440), math.Sqrt), testkit.Mapped(points(400), math.Sqrt), 0)
	result, err := new(search.Solver).Solve(w, p, it, search.Options{Rule: testkit.Rule})
	testkit.OK(t, err)
	return w.Tally, result.Starts
}

func TestOnlyUnresolvedClustersAreAnnealedFinely(t *testing.T) {
	testkit.Long(t)
	const annealing = 20 * 440 * 440 * 400 // multiply-adds, at least
	r := testkit.Random(5)
	for dimension, want := range map[int]bool{2: false, 20: true} {
		tally, _ := work(t, func(n int) geometry.Input {
			far := func(i, _ int) float64 { return r.Float64() + 100*float64(i%2) }
			return geometry.Input{N: n, Points: testkit.Table(n, dimension, far)}
		})
		if annealed := tally.Double > annealing; annealed != want {
			t.Errorf("in %d dimensions, annealed finely: %v, with %d multiply-adds", dimension, annealed, tally.Double)
		}
	}
}

func TestRotationsOfAPolygonAreNotSearched(t *testing.T) {
	_, starts := work(t, func(n int) geometry.Input {
		corner := func(i, axis int) float64 { return math.Sin(math.Pi * (2*float64(i)/float64(n) + float64(axis)/2)) }
		return geometry.Input{N: n, Points: testkit.Table(n, 2, corner)}
	})
	testkit.AtMost(t, "starts", starts, 16)
}

func TestOutliersLeftOutOfBothSidesNeedNoNewtonSteps(t *testing.T) {
	testkit.Long(t)
	r, w, objective := testkit.Random(6), testkit.Workspace(t), testkit.Objective(0)
	withOutlier := func() *geometry.Space {
		in := testkit.Cloud(r, 120, 3)
		in.Points[0] = 300
		return testkit.Prepare(t, in)
	}
	most := marginal.Rule{Kind: marginal.Partial, Share: 0.8}
	objective.Marginals = [2]marginal.Rule{most, most}
	p, it := new(problem.Problem), new(transport.Iterate)
	testkit.OK(t, p.Pose(w, withOutlier(), withOutlier(), &objective))
	p.Adopt(&w.Team, it)
	_, err := new(search.Solver).Solve(w, p, it, search.Options{Rule: testkit.Rule})
	testkit.OK(t, err)
	testkit.AtMost(t, "factorisations", w.Tally.Factorisations, 0)
}

// Each square may be reflected about the line between the two, and the spaces' squares paired either way.
// The descents from those eight matches are the reference.
func TestFarClustersTakeTheirBestReflections(t *testing.T) {
	testkit.Long(t)
	const trials, n, m = 12, 132, 120
	excess := 0.0
	for seed := range uint64(trials) {
		r, w := testkit.Random(seed), testkit.Workspace(t)
		far := func(i, _ int) float64 { return r.Float64() + 100*float64(i%2) }
		x, y := testkit.Table(n, 2, far), testkit.Table(m, 2, far)
		solve := func(start func(*problem.Problem, *transport.Iterate)) float64 {
			p, it := testkit.Pose(t, testkit.Mapped(geometry.Input{N: n, Points: x}, math.Sqrt), testkit.Mapped(geometry.Input{N: m, Points: y}, math.Sqrt), 0)
			start(p, it)
			result, err := new(search.Solver).Solve(w, p, it, search.Options{Rule: testkit.Rule})
			testkit.OK(t, err)
			return result.Discrepancy
		}
		best := math.Inf(1)
		for choice := range 8 {
			nearness := testkit.Table(n, m, func(i, j int) float64 {
				first := choice >> (1 + j%2) & 1
				u, v := y[2*j+first], y[2*j+1-first]
				if choice&1 == 1 {
					u, v = 101-u, 101-v
				}
				return -min(math.Hypot(x[2*i]-u, x[2*i+1]-v), 2)
			})
			best = min(best, solve(func(p *problem.Problem, it *transport.Iterate) {
				gain, nearest := testkit.Matrix[float64](n, m, nearness), new(simplex.Solver)
				nearest.Reset(w, p.Rows.Weights, p.Cols.Weights, gain, it.Potential)
				testkit.OK(t, nearest.Solve(gain))
				it.SetArcs(&w.Team, nearest.Plan(nil))
			}))
		}
		excess += (solve(func(*problem.Problem, *transport.Iterate) {})/best - 1) / trials
	}
	testkit.AtMost(t, "the mean excess", excess, 0.02) // 0.06 without melting
}
