package average_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/average"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// shapes returns planar spaces of n equal weights.
func shapes(seed uint64, count, n int) (inputs []geometry.Input) {
	r := testkit.Random(seed)
	for range count {
		in := testkit.Planar(r, n)
		in.Weights = testkit.Equal(n)
		inputs = append(inputs, in)
	}
	return inputs
}

func TestMomentumSavesRounds(t *testing.T) {
	rounds, work := 0, int64(0)
	for seed := range uint64(8) {
		job := newJob(t, shapes(seed, 4, 16), 16, nil, 0.5)
		job.Batch.Config.Search.SingleStart = true
		state, err := job.Barycenter(t.Context(), testkit.Equal(4), average.State{})
		testkit.OK(t, err)
		rounds, work = rounds+state.Rounds, work+job.Batch.Tally().Double
	}
	testkit.AtMost(t, "rounds", rounds, 250) // about 340 without it
	testkit.AtMost(t, "float64 multiply-adds", work, 10_000_000)
}

func TestGrowingBeatsStartingFromAnInput(t *testing.T) {
	const count, n, trials = 16, 12, 4
	var grown, started float64
	for seed := range uint64(trials) {
		inputs := shapes(seed, count, n)
		job := newJob(t, inputs, n, nil, 0)
		job.MaxRounds = 1
		from := func(start []float64) float64 {
			state, err := job.Barycenter(t.Context(), testkit.Equal(count), average.State{C: start})
			testkit.OK(t, fault.Fatal(err))
			return state.Objective
		}
		grown += from(nil)
		starts := testkit.Table(1, count, func(_, s int) float64 { return from(inputs[s].C) })
		slices.Sort(starts)
		started += starts[count/8]
	}
	testkit.AtMost(t, "the first objective, against that from one of the best inputs", grown, started)
}

func TestSettledPlansAreSearchedForAgain(t *testing.T) {
	const count, n = 8, 5
	matchings := testkit.Matchings(n)
	for seed := range uint64(10) {
		inputs := shapes(seed, count, n)
		job := newJob(t, inputs, n, nil, 0)
		state, err := job.Barycenter(t.Context(), testkit.Equal(count), average.State{C: testkit.Uniform(testkit.Random(seed), n*n)})
		testkit.OK(t, err)
		best := testkit.Sum(count, func(s int) float64 {
			return slices.Min(testkit.Table(1, len(matchings), func(_, k int) float64 {
				return testkit.Discrepancy(geometry.Input{N: n, C: state.C}, inputs[s], matchings[k], testkit.Square)
			})) / count
		})
		testkit.Close(t, "the objective, against that of the best matchings", state.Objective, best, 1e-3*best)
	}
}

// leastScatter is the optimum of k-means on sorted numbers, whose clusters are runs.
func leastScatter(x []float64, k int) float64 {
	if k == 1 {
		mean := testkit.Dot(x, testkit.Equal(len(x)))
		return testkit.Sum(len(x), func(i int) float64 { return testkit.Square(x[i], mean) })
	}
	least := math.Inf(1)
	for cut := 1; cut <= len(x)-k+1; cut++ {
		least = min(least, leastScatter(x[:cut], 1)+leastScatter(x[cut:], k-1))
	}
	return least
}

func TestRelocationLeavesPoorClusterings(t *testing.T) {
	// Between multiples of one space, k-means is that of the factors.
	const count, k, trials = 16, 4, 30
	a, excess := shapes(1, 1, 4)[0], 0.0
	square := testkit.Dot(a.C, a.C) / float64(len(a.C))
	for seed := range uint64(trials) {
		factors := slices.Sorted(slices.Values(testkit.Uniform(testkit.Random(seed), count)))
		var inputs []geometry.Input
		for _, factor := range factors {
			inputs = append(inputs, testkit.Scaled(a, 1+factor))
		}
		job := newJob(t, inputs, a.N, nil, 0)
		job.Batch.Config.Search.Seed = seed
		c, err := job.KMeans(t.Context(), testkit.Equal(count), k)
		testkit.OK(t, err)
		excess += (c.Objective/(square*leastScatter(factors, k)/count) - 1) / trials
	}
	testkit.AtMost(t, "the mean excess over the optimum", excess, 0.05) // about 0.07 without it
}

func TestInputsAreNotHeldByTheirOwnTerms(t *testing.T) {
	const count, n, trials = 4, 20, 10
	objective := 0.0
	for seed := range uint64(trials) {
		state, err := newJob(t, shapes(seed, count, n), n, nil, 0).Barycenter(t.Context(), testkit.Equal(count), average.State{})
		testkit.OK(t, err)
		objective += state.Objective / trials
	}
	testkit.AtMost(t, "the mean objective", objective, 0.0098) // about 0.0101 against the whole barycenter
}

func TestSparsePlansAreMultipliedSparsely(t *testing.T) {
	const count, n = 3, 40
	job := newJob(t, shapes(1, count, n), n, nil, 0)
	job.Batch.Config.Search.SingleStart = true
	state, err := job.Barycenter(t.Context(), testkit.Equal(count), average.State{})
	testkit.OK(t, err)
	before := job.Batch.Tally().Double
	again, err := job.Barycenter(t.Context(), testkit.Equal(count), state)
	testkit.OK(t, err)
	// The gain of a plan takes one product, and that of its first vertex and its value none. Dense ones take five.
	testkit.AtMost(t, "products a solve", float64(job.Batch.Tally().Double-before)/(n*n*n)/float64(count*again.Rounds), 1.3)
}

func TestFarCentresAreNotOfferedAgain(t *testing.T) {
	const k, each, n = 4, 6, 14
	inputs := shapes(3, k*each, n)
	for s := range inputs {
		inputs[s] = testkit.Scaled(inputs[s], math.Pow(2, float64(s%k)))
	}
	job := newJob(t, inputs, n, nil, 0)
	c, err := job.KMeans(t.Context(), testkit.Equal(k*each), k)
	testkit.OK(t, err)
	for s, in := range inputs {
		for cluster, centre := range c.Centres {
			p, it := testkit.Pose(t, geometry.Input{N: n, C: centre.C}, in, 0)
			result, err := new(search.Solver).Solve(testkit.Workspace(t), p, it, search.Options{Rule: testkit.Rule})
			testkit.OK(t, err)
			if cluster != c.Labels[s] && result.Discrepancy < c.Fits[s].Discrepancy {
				t.Errorf("input %d has %g, and would have %g in cluster %d", s, c.Fits[s].Discrepancy, result.Discrepancy, cluster)
			}
		}
	}
	testkit.AtMost(t, "starts", job.Batch.Tally().Starts, 17_000) // about 22,000 with every offer
}

func TestManyLightInputsNeedOnlySearchesApart(t *testing.T) {
	const count, n = 24, 14
	job := newJob(t, shapes(5, count, n), n, nil, 0)
	_, err := job.Barycenter(t.Context(), testkit.Equal(count), average.State{})
	testkit.OK(t, err)
	testkit.AtMost(t, "starts", job.Batch.Tally().Starts, 1450) // about 1650 with whole searches too
}

func TestTwoInputsAreBothTriedAsStarts(t *testing.T) {
	const n, trials = 6, 20
	objective := 0.0
	for seed := range uint64(trials) {
		job := newJob(t, shapes(seed, 2, 2*n+1), n, nil, 0)
		job.FixStructure = seed%2 == 0
		state, err := job.Barycenter(t.Context(), testkit.Equal(2), average.State{})
		testkit.OK(t, err)
		objective += state.Objective / trials
	}
	testkit.AtMost(t, "the mean objective", objective, 0.0267) // about 0.027 from one start
}
