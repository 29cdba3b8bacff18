package search_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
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
	const annealing = 40 * 440 * 440 * 400 // multiply-adds, at least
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
