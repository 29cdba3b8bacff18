package lanes_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

// A trial is a problem whose starts have been annealed.
type trial struct {
	lanes.Field
	basins []lanes.Basin
	w      *mem.Workspace
	p      *problem.Problem
}

func anneal(t *testing.T, a, b geometry.Input, featureWeight float64, o lanes.Options) *trial {
	x, objective := &trial{w: testkit.Workspace(t), p: new(problem.Problem)}, testkit.Objective(0)
	objective.FeatureWeight = featureWeight
	testkit.OK(t, x.p.Pose(x.w, testkit.Prepare(t, a), testkit.Prepare(t, b), &objective))
	d := problem.WriteOut(x.w, x.p)
	o.Spread, o.Temperature = x.p.Spread, o.Temperature*x.p.Spread
	testkit.OK(t, x.Anneal(x.w, &d, o))
	x.basins = x.Rank()
	return x
}

var brief = lanes.Options{Push: 3, FirstHeat: 1, LastHeat: 0.1, Steps: 8, Sweeps: 5}

// read returns what Plan or Gain writes of a lane.
func (x *trial) read(write func(kernels.Matrix[float32], int), lane int) []float64 {
	m := testkit.Matrix[float32](x.p.A.Len(), x.p.B.Len(), nil)
	write(m, lane)
	return testkit.Flat(m)
}

func (x *trial) vertex(lane int) []float64 {
	vertex := make([]float64, x.p.A.Len()*x.p.B.Len())
	mem.FromLane(vertex, x.Vertices().Data, lane)
	return vertex
}

func marginals(plan []float64, m int) []float64 {
	sums := make([]float64, len(plan)/m+m)
	for at, mass := range plan {
		sums[at/m] += mass
		sums[len(plan)/m+at%m] += mass
	}
	return sums
}

func TestEachLaneHasItsOwnGainAndAFeasibleVertex(t *testing.T) {
	r := testkit.Random(1)
	for _, pair := range [][2]geometry.Input{
		{testkit.Planar(r, 11), testkit.Cloud(r, 7, 2)}, {testkit.Skewed(r, 9), testkit.Skewed(r, 9)}, {testkit.Planar(r, 3), testkit.Skewed(r, 2)},
	} {
		for _, featureWeight := range []float64{0, 0.3} {
			a, b := pair[0], pair[1]
			x := anneal(t, a, b, featureWeight, brief)
			for lane := range lanes.Count {
				plan, gain := x.read(x.Plan, lane), x.p.Take(x.w)
				x.p.Gain(x.w, gain, testkit.Matrix[float64](a.N, b.N, plan))
				testkit.Same(t, "the gain", x.read(x.Gain, lane), testkit.Flat(gain), 1e-5)
				testkit.Same(t, "the columns' sums", marginals(plan, b.N)[a.N:], b.Weights, 1e-5)
				testkit.Same(t, "the vertex's marginals", marginals(x.vertex(lane), b.N), slices.Concat(a.Weights, b.Weights), 1e-6)
			}
		}
	}
}

func TestWarmLanesAgreeOnThePapersFixedPoint(t *testing.T) {
	r := testkit.Random(2)
	a, b := testkit.Planar(r, 10), testkit.Planar(r, 8)
	x := anneal(t, a, b, 0, lanes.Options{Push: 3, Temperature: 5, Steps: 40, Sweeps: 5})
	if basins := x.basins; len(basins) != 1 || basins[0].Starts.Len() != lanes.Count || x.w.Tally.Starts != lanes.Count {
		t.Errorf("the basins of %d starts are %v", x.w.Tally.Starts, basins)
	}
	plan, epsilon := x.read(x.Plan, 0), 5*x.p.Spread*x.p.Unit
	testkit.Same(t, "the plan", plan, testkit.Sinkhorn(testkit.Gain(a, b, plan), a.Weights, b.Weights, epsilon), 1e-4)

	product := testkit.Product(a.Weights, b.Weights)
	divergence := testkit.Sum(len(plan), func(at int) float64 { return plan[at] * math.Log(plan[at]/product[at]) })
	want := testkit.Discrepancy(a, b, plan, testkit.Square) + epsilon*divergence
	testkit.Close(t, "the scored objective", x.p.Discrepancy(x.basins[0].Score), want, 1e-4*want)
}

func TestBasinsShareOutTheStartsAndTheBestIsACopy(t *testing.T) {
	for seed := range uint64(10) {
		r := testkit.Random(seed)
		a := testkit.Planar(r, 12)
		a.Weights = testkit.Equal(12)
		b := testkit.Relabelled(r, a)
		x, all, last := anneal(t, a, b, 0, brief), lanes.Set(0), math.Inf(1)
		for _, basin := range x.basins {
			if basin.Starts&all != 0 || basin.Starts>>basin.Lane&1 == 0 || !(basin.Score <= last) {
				t.Errorf("seed %d: the basins are %v", seed, x.basins)
			}
			all, last = all|basin.Starts, basin.Score
		}
		if all.Len() != lanes.Count || len(x.basins) < 2 {
			t.Errorf("seed %d: %d starts are in %d basins", seed, all.Len(), len(x.basins))
		}
		testkit.Close(t, "the best vertex's discrepancy", testkit.Discrepancy(a, b, x.vertex(x.basins[0].Lane), testkit.Square), 0, 0.002)
	}
}

func TestFewSweepsNearlyBalanceTheRows(t *testing.T) {
	r, missed := testkit.Random(3), 0.0
	a, b := testkit.Planar(r, 20), testkit.Planar(r, 16)
	x := anneal(t, a, b, 0, lanes.Options{Push: 3, FirstHeat: 1, LastHeat: 0.3, Steps: 4, Sweeps: 3})
	for lane := range lanes.Count {
		missed += testkit.L1(marginals(x.read(x.Plan, lane), b.N)[:a.N], a.Weights) / lanes.Count
	}
	testkit.AtMost(t, "the rows' mean violation", missed, 0.064) // 0.073 without over-relaxation
}

func TestSeedAndRoundChooseTheStarts(t *testing.T) {
	a := testkit.Skewed(testkit.Random(4), 10)
	plan := func(seed uint64, round int) []float64 {
		o := brief
		o.Seed, o.Round = seed, round
		x := anneal(t, a, a, 0, o)
		return x.read(x.Plan, 12)
	}
	if first := plan(0, 0); !slices.Equal(first, plan(0, 0)) || slices.Equal(first, plan(1, 0)) || slices.Equal(first, plan(0, 1)) {
		t.Error("want the same plan from the same seed and round only")
	}
}

func TestShapesAreDescribed(t *testing.T) {
	r := testkit.Random(5)
	ellipse := func(height float64) geometry.Input {
		return geometry.Input{N: 24, Features: make([]float64, 24), Points: testkit.Table(24, 2, func(i, k int) float64 {
			return []float64{1, height}[k] * math.Sin(math.Pi*(float64(i)/12+float64(k)/2))
		})}
	}
	round, flat, noise := ellipse(1), ellipse(0.3), testkit.Regular(r, 30)
	x := anneal(t, round, round, 0, brief)
	testkit.Close(t, "a circle's isotropy", x.Isotropy, 1, 1e-3)
	testkit.Close(t, "a circle's leading share", x.Leading, 1, 1e-3)
	testkit.Close(t, "the damping between distances", x.Damping, 1, 0)
	testkit.Close(t, "a circle's aspect", x.Aspect, 1, 1e-3)
	testkit.Close(t, "the aspect of an ellipse and a circle", anneal(t, flat, round, 0, brief).Aspect, 0.3*0.3, 1e-3)
	testkit.AtMost(t, "an ellipse's isotropy", anneal(t, flat, flat, 0, brief).Isotropy, 0.01)
	x = anneal(t, noise, noise, 0, brief)
	testkit.AtMost(t, "a graph's leading share", x.Leading, 0.5)
	testkit.Close(t, "the damping between a space and its negative", anneal(t, flat, testkit.Scaled(flat, -1), 0, brief).Damping, 0.5, 0)
}

func TestInterruptionIsReported(t *testing.T) {
	a := testkit.Planar(testkit.Random(6), 8)
	p, _ := testkit.Pose(t, a, a, 0)
	d, w, o := problem.WriteOut(testkit.Workspace(t), p), new(mem.Workspace), brief
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	w.Start(ctx, kernels.Auto, 1)
	defer w.Stop()
	o.Spread = p.Spread
	if err := new(lanes.Field).Anneal(w, &d, o); !errors.Is(err, context.Canceled) || w.Tally.Starts != 0 {
		t.Errorf("got %v after %d starts", err, w.Tally.Starts)
	}
}

func TestRefitsSharpenTheScores(t *testing.T) {
	r, excess := testkit.Random(9), [2]float64{}
	for range 10 {
		a, b := testkit.Planar(r, 16), testkit.Planar(r, 13)
		for k := range excess {
			x := anneal(t, a, b, 0, lanes.Options{Push: 3, FirstHeat: 1, LastHeat: 0.3, Steps: 4, Sweeps: 3, Refits: 2 * k})
			excess[k] += x.basins[0].Score / x.p.Spread
		}
	}
	// The plans are the same, and a score is a dual value: an upper bound that better potentials lower.
	testkit.AtMost(t, "the change in the scores", excess[1]-excess[0], -0.01)
}
