package gw_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestRepeatedPointsConverge(t *testing.T) {
	corners := gw.Space{N: 3, Points: []float64{0, 0, 3, 0, 0, 4}}
	for _, copies := range []int{333, 500, 650, 655, 666, 5000} {
		r := solve(t, gw.Space{N: 3 * copies, Points: slices.Repeat(corners.Points, copies)}, corners, gw.Options{MaxIterations: 50})
		checkClose(t, "the discrepancy", r.Discrepancy, 0, 1e-10)
	}
}

func adjacency(random *rand.Rand, n int) gw.Space {
	draws := uniform(random, n, n)
	return gw.Space{N: n, C: table(n, n, func(i, k int) float64 {
		return map[bool]float64{true: 1}[i != k && draws[min(i, k)*n+max(i, k)] < 0.2]
	})}
}

// Such plans have fractional entries, where float64 cannot resolve a residual.
func TestTinyEpsilonConvergesOnAdjacencyMatrices(t *testing.T) {
	t.Parallel()
	testkit.Long(t)
	unfinished := 0
	for seed := range uint64(15) {
		random := seeded(seed)
		a, b := adjacency(random, 20), adjacency(random, 17)
		for _, epsilon := range []float64{1e-5, 1e-6, 1e-7} {
			r, err := gw.Distance(background, a, b, gw.Options{RelativeEpsilon: epsilon, MaxIterations: 6000})
			if err != nil {
				unfinished++
				continue
			}
			refined := solve(t, a, b, gw.Options{Init: r.Plan, SingleStart: true})
			checkClose(t, "the discrepancy after steps at ε = 0", refined.Discrepancy, r.Discrepancy, 1e-4*r.Discrepancy)
		}
	}
	// About 1 in 50 really has not converged. By the residual alone, 1 in 8 would fail.
	if unfinished > 2 {
		t.Errorf("%d problems did not converge", unfinished)
	}
}

func TestInterpolateEqualsBarycenterFromOneStart(t *testing.T) {
	for seed := range uint64(10) {
		random := seeded(seed)
		a, b, opt := planar(random, 14), planar(random, 17), gw.BarycenterOptions{Start: heavyTailed(random, 12).C}
		frame := must(gw.Interpolate(background, a, b, 12, []float64{0.25}, opt))[0]
		opt.Lambda = []float64{0.75, 0.25}
		checkClose(t, "the difference", l1(frame.Space.C, average(t, []gw.Space{a, b}, 12, opt).Space.C), 0, 0)
	}
}

// a·log a is flat enough at 0 for the gradient in coincident points to be the limit of nearby ones.
func TestKLGradientOfDuplicatePoints(t *testing.T) {
	gradient := func(gap float64) []float64 {
		a := gw.Space{N: 4, Points: []float64{0, 0, gap, 0, 1, 0.2, 0.3, 2}}
		return must(gw.Gradient(background, a, gaussian(seeded(1), 5), gw.Options{Loss: gw.KL, Epsilon: 50})).A.Points
	}
	checkClose(t, "the change in the gradient", l1(gradient(0), gradient(1e-9)), 0, 1e-6)
}

func TestEndlessRestartsRunUntilCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(background)
	defer cancel()
	random, steps := seeded(1), 0
	r, err := gw.Distance(ctx, planar(random, 6), planar(random, 5), gw.Options{Restarts: math.MaxInt, Progress: func(gw.Progress) {
		if steps++; steps == 2000 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || r.Starts < 100 {
		t.Errorf("got %v after %d starts", err, r.Starts)
	}
}

func TestLowerBoundOfATallPair(t *testing.T) {
	testkit.Long(t)
	random := seeded(2)
	few := weighted(random, cloud(random, 5, 2))
	// Repeating the points changes nothing, and doubling the coordinates leaves the bound tight.
	many := gw.Space{N: 17000, Points: slices.Repeat(few.Points, 3400), Weights: slices.Repeat(few.Weights, 3400)}
	for i := range many.Points {
		many.Points[i] *= 2
	}
	want := solve(t, scaled(few, 4), few, gw.Options{}).Discrepancy
	checkClose(t, "the bound", must(gw.LowerBound(background, many, few, gw.Options{})), want, 1e-8*want)
}

func TestLowerBoundCountsACost(t *testing.T) {
	for seed := range uint64(20) {
		random := seeded(seed)
		a, b := weighted(random, planar(random, 6)), planar(random, 8)
		opt := gw.Options{Cost: uniform(random, 6, 8), FeatureWeight: []float64{0.1, 0.5, 1}[seed%3]}
		opt.Cost[seed] = math.Inf(1)
		bound, found := must(gw.LowerBound(background, a, b, opt)), solve(t, a, b, opt).Discrepancy
		moved := must(gw.Transport(background, gw.TransportProblem{N: 6, M: 8, Cost: opt.Cost, P: a.Weights}, gw.Options{})).Discrepancy
		if bound > found || bound < opt.FeatureWeight*moved*(1-1e-9) {
			t.Errorf("seed %d: the bound is %g, with %g found and %g for the cost alone", seed, bound, found, moved)
		}
	}
}

// A point of next to no weight goes where it would with a little, which a barycenter's row depends on.
func TestLightPointKeepsItsPartners(t *testing.T) {
	for seed := range uint64(10) {
		random := seeded(seed)
		a, b := planar(random, 9), planar(random, 6)
		partners := func(weight float64) []float64 {
			b.Weights = []float64{weight, 1, 1, 1, 1, 1}
			plan := solve(t, a, b, gw.Options{RelativeEpsilon: 0.3, Tolerance: 1e-4}).Plan
			return table(9, 1, func(i, _ int) float64 { return plan[6*i] * 5 / weight })
		}
		checkClose(t, "the change", l1(partners(1e-10), partners(1e-6)), 0, 1e-3)
	}
}
