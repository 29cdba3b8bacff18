package search_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/swap"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

// effortOn returns the work of searches between twenty pairs of random spaces.
func effortOn(t *testing.T, sample func(*rand.Rand) (a, b geometry.Input), how search.Options) mem.Tally {
	r, w := testkit.Random(4), testkit.Workspace(t)
	how.Rule = testkit.Rule
	for range 20 {
		a, b := sample(r)
		p, it := testkit.PoseCanonically(t, a, b, 0)
		_, err := new(search.Solver).Solve(w, p, it, how)
		testkit.OK(t, err)
	}
	return w.Tally
}

// effort is effortOn for planar spaces of equal weights.
func effort(t *testing.T, n, m int, how search.Options) mem.Tally {
	return effortOn(t, func(r *rand.Rand) (a, b geometry.Input) {
		a, b = testkit.Planar(r, n), testkit.Planar(r, m)
		a.Weights, b.Weights = nil, nil
		return a, b
	}, how)
}

func TestMostSwapsAreMadeInLanes(t *testing.T) {
	work := effortOn(t, func(r *rand.Rand) (a, b geometry.Input) { return coulomb(r), coulomb(r) }, search.Options{})
	testkit.AtMost(t, "swaps of single plans", work.Swaps, 80) // about 320 if the lanes make none
}

func TestLiftedBasinsThatTrailStopAfterOneStep(t *testing.T) {
	testkit.AtMost(t, "multiply-adds", effort(t, 50, 50, search.Options{}).Single, 125_000_000) // about 140 million if none does
}

func TestFinalistsThatMeetDescendOnce(t *testing.T) {
	r, w, o := testkit.Random(4), testkit.Workspace(t), testkit.Objective(0.3)
	unbalanced := marginal.Rule{Kind: marginal.Unbalanced, Rho: 2, Relative: true}
	o.Marginals = [2]marginal.Rule{unbalanced, unbalanced}
	for range 20 {
		p := new(problem.Problem)
		testkit.OK(t, p.Pose(w, testkit.Prepare(t, testkit.Planar(r, 100)), testkit.Prepare(t, testkit.Planar(r, 90)), &o))
		_, err := new(search.Solver).Solve(w, p, new(transport.Iterate), search.Options{Rule: stop.Rule{Tolerance: 1e-3, MaxIterations: 1000}})
		testkit.OK(t, err)
	}
	testkit.AtMost(t, "float64 multiply-adds", w.Tally.Double, 118_000_000) // about 122 million if all descend
}

func TestRoughSearchLiftsOneBasin(t *testing.T) {
	testkit.AtMost(t, "multiply-adds", effort(t, 50, 50, search.Options{Rough: true}).Single, effort(t, 50, 50, search.Options{}).Single*3/4)
}

func TestOneDescentBeginsAtTheScreenedVertex(t *testing.T) {
	testkit.AtMost(t, "rows priced exactly", effort(t, 18, 15, search.Options{}).Priced, 2000) // about 5700 from the potentials alone
}

func TestNoTradeIsLeftThatGainsMuch(t *testing.T) {
	r, w := testkit.Random(7), testkit.Workspace(t)
	for range 40 {
		p, it := testkit.Pose(t, testkit.Skewed(r, 14), testkit.Skewed(r, 11), 0)
		_, err := new(search.Solver).Solve(w, p, it, search.Options{Rule: testkit.Rule})
		dense, swapper, gain := problem.WriteOut(w, p), new(swap.Swapper), p.Take(w)
		testkit.OK(t, cmp.Or(err, p.Evaluate(w, it, gain)))
		swapper.Open(w, &dense)
		testkit.AtMost(t, "the best trade's share of the headroom", swapper.BestTrade(p.ArcsOf(w, it), gain).Rise/p.Headroom(it.Value), 1.1e-3)
	}
}

func TestLargeColdProblemsHaveNoStartBeyondTheLanes(t *testing.T) {
	r := testkit.Random(8)
	strip := func(n int) geometry.Input {
		return geometry.Input{N: n, Points: testkit.Table(n, 2, func(_, axis int) float64 { return math.Pow(r.Float64(), 2) / float64(1+2*axis) })}
	}
	p, it := testkit.Pose(t, strip(140), strip(130), 1e-5)
	result, err := new(search.Solver).Solve(testkit.Workspace(t), p, it, search.Options{Rule: stop.Rule{Tolerance: 1e-3, MaxIterations: 1000}})
	testkit.OK(t, err)
	testkit.AtMost(t, "starts", result.Starts, lanes.Count)
}

// tree returns the distances along a random tree with long branches.
func tree(r *rand.Rand, n int) geometry.Input {
	c := make([]float64, n*n)
	for i := 1; i < n; i++ {
		parent, length := i-1, 0.5+r.Float64()
		if r.IntN(4) == 0 {
			parent = r.IntN(i/4 + 1)
		}
		for k := range i {
			c[i*n+k] = c[parent*n+k] + length
			c[k*n+i] = c[i*n+k]
		}
	}
	return geometry.Input{N: n, C: c, Weights: testkit.Equal(n)}
}

// meanExcess returns how far the default search ends above one with many restarts, between random spaces.
func meanExcess(t *testing.T, trials int, sample func(*rand.Rand) geometry.Input) (excess float64) {
	for seed := range uint64(trials) {
		r := testkit.Random(seed)
		a, b := sample(r), sample(r)
		value := func(restarts int) float64 {
			p, it := testkit.Pose(t, a, b, 0)
			result, err := new(search.Solver).Solve(testkit.Workspace(t), p, it, search.Options{Rule: testkit.Rule, Restarts: restarts})
			testkit.OK(t, err)
			return result.Objective
		}
		excess += (value(0)/value(20) - 1) / float64(trials)
	}
	return excess
}

func TestBranchedSpacesGetAFinerSummary(t *testing.T) {
	testkit.Long(t)
	excess := meanExcess(t, 160, func(r *rand.Rand) geometry.Input { return tree(r, 50) })
	testkit.AtMost(t, "the mean excess", excess, 0.006) // about 0.0075 without it
}

func TestSmallShapesEndNearTheirBest(t *testing.T) {
	testkit.Long(t)
	// Each size has a remedy of its own: turns between the right angles, longer lanes, and a finer summary.
	// Without them the excesses are about 0.005, 0.004 and 0.017.
	for _, c := range []struct {
		n    int
		most float64
	}{{12, 0.002}, {28, 0.002}, {45, 0.01}} {
		sample := func(r *rand.Rand) geometry.Input {
			points := testkit.Uniform(r, 2*c.n)
			return geometry.Input{N: c.n, Weights: testkit.Equal(c.n), C: testkit.Table(c.n, c.n, func(i, k int) float64 {
				return math.Hypot(points[2*i]-points[2*k], (points[2*i+1]-points[2*k+1])/2)
			})}
		}
		testkit.AtMost(t, fmt.Sprint(c.n, " points: the mean excess"), meanExcess(t, 100, sample), c.most)
	}
}

// coulomb returns the matrix of a random molecule, whose diagonal is spiked.
func coulomb(r *rand.Rand) geometry.Input {
	n := 13 + r.IntN(8)
	in, charges := testkit.Cloud(r, n, 3), testkit.Table(1, n, func(_, i int) float64 { return float64(1 + (5+r.IntN(3))*(i%3/2)) })
	squares := testkit.Relations(in)
	return geometry.Input{N: n, Weights: testkit.Equal(n), C: testkit.Table(n, n, func(i, k int) float64 {
		if i == k {
			return math.Pow(charges[i], 2.4) / 2
		}
		return charges[i] * charges[k] / (2 + 3*math.Sqrt(squares[i*n+k]))
	})}
}

func TestSpikedProblemsLeaveTheirWorkToSwaps(t *testing.T) {
	testkit.Long(t)
	testkit.AtMost(t, "the mean excess", meanExcess(t, 200, coulomb), 0.0004) // about 0.0008 with long lanes and few swaps
}

func TestPlumpShapesGetASecondRound(t *testing.T) {
	testkit.Long(t)
	sample := func(r *rand.Rand) geometry.Input {
		in := testkit.Planar(r, 18)
		in.Weights = testkit.Equal(18)
		return in
	}
	testkit.AtMost(t, "the mean excess", meanExcess(t, 400, sample), 0.0018) // about 0.0021 without it
}

func TestSmallResolvedClustersAreNotCooled(t *testing.T) {
	clusters := func(r *rand.Rand, n int) geometry.Input {
		points := testkit.Table(n, 2, func(i, axis int) float64 { return r.Float64()/float64(1+axis) + 100*float64(i%2) })
		return testkit.Mapped(geometry.Input{N: n, Points: points}, math.Sqrt)
	}
	work := effortOn(t, func(r *rand.Rand) (a, b geometry.Input) { return clusters(r, 60), clusters(r, 60) }, search.Options{})
	testkit.AtMost(t, "sweeps", work.Sweeps, 10_000) // about 13,000 if all are
}
