package gw_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw"
	"pgregory.net/rapid"
)

// checkBarycenter demands feasible plans, their true values, and the average that they imply.
func checkBarycenter(t failer, inputs []gw.Space, r gw.BarycenterResult, opt gw.BarycenterOptions) {
	t.Helper()
	n, lambda, p := r.Space.N, normalised(opt.Lambda, len(inputs)), normalised(opt.Weights, r.Space.N)
	objective, size, mean := 0.0, 0.0, make([]float64, n*n)
	for s, input := range inputs {
		plan, c, m := r.Plans[s], matrixOf(input), input.N
		checkFeasible(t, r.Space, input, plan)
		want := discrepancyOf(r.Space, input, plan, opt.Options)
		size = max(size, productValue(r.Space, input, opt.Options), r.Epsilon, 1e-3)
		checkClose(t, "a discrepancy", r.Discrepancies[s], want, 1e-11*size)
		objective += lambda[s] * (want + r.Epsilon*divergenceOf(r.Space, input, plan))
		for at := range mean {
			mean[at] += lambda[s] * sum(m*m, func(jl int) float64 {
				if opt.Loss == gw.KL {
					return plan[at/n*m+jl/m] * plan[at%n*m+jl%m] * math.Log(c[jl])
				}
				return plan[at/n*m+jl/m] * plan[at%n*m+jl%m] * c[jl]
			})
		}
	}
	checkClose(t, "the objective", r.Objective, objective, 1e-11*size)
	for at, got := range r.Space.C {
		if mass := p[at/n] * p[at%n]; opt.Loss == gw.KL && mass > 0 {
			checkClose(t, "an entry's logarithm", math.Log(got), mean[at]/mass, 1e-10)
		} else if mass > 0 && !opt.FixStructure {
			checkClose(t, "an entry", got, mean[at]/mass, 1e-10*max(math.Abs(got), 1))
		} else if got-got != 0 {
			t.Fatalf("an entry is %g", got)
		}
	}
}

func TestBarycenterOfAnyInputs(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, options gw.Options) {
		n, count := rapid.IntRange(1, 14).Draw(t, "n"), rapid.IntRange(1, 4).Draw(t, "inputs")
		options.RelativeEpsilon = drawEpsilon(t)
		opt, inputs := gw.BarycenterOptions{Options: options}, make([]gw.Space, count)
		symmetric := true
		for s := range inputs {
			inputs[s] = anySpace(random, allFamilies, 10)
			c, m := matrixOf(inputs[s]), inputs[s].N
			symmetric = symmetric && slices.Equal(c, table(m, m, func(i, k int) float64 { return c[k*m+i] }))
		}
		if rapid.Bool().Draw(t, "weighted") {
			opt.Lambda, _ = units(random, count, 4)
			opt.Weights, _ = units(random, n, 2*n)
		}
		objectives := []float64{math.Inf(1)}
		opt.Progress = func(p gw.Progress) { objectives = append(objectives, p.Value) }
		r := average(t, inputs, n, opt)
		checkBarycenter(t, inputs, r, opt)
		if slices.Reverse(objectives); !slices.IsSorted(objectives) || objectives[0] != r.Objective || len(objectives) != r.Rounds+1 {
			t.Fatalf("the objectives of %d rounds, last first, are %v", r.Rounds, objectives)
		}
		if symmetric && !slices.Equal(r.Space.C, table(n, n, func(i, k int) float64 { return r.Space.C[k*n+i] })) {
			t.Fatalf("the barycenter of symmetric spaces is not symmetric")
		}
	})
}

func TestAverageOfCopiesIsTheSpace(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, options gw.Options) {
		s := draw(t, random, append(slices.Clone(symmetricFamilies), untied...), 3, 40)
		if rapid.Bool().Draw(t, "weighted") {
			s = weighted(random, s)
		}
		copies := []gw.Space{relabelled(random, s), relabelled(random, s), relabelled(random, s)}
		r := average(t, copies, s.N, gw.BarycenterOptions{Options: options, Weights: s.Weights})
		slack := 1e-12 * slices.Max(matrixOf(s))
		checkClose(t, "the objective", r.Objective, 0, slack)
		checkClose(t, "the distance from the space", solve(t, r.Space, s, options).Discrepancy, 0, slack)
	})
}

// Three tight clusters of equal mass are three points, and three points are six that come in pairs.
func TestBarycenterOfAnotherSize(t *testing.T) {
	corners := gw.Space{N: 3, Points: []float64{0, 0, 3, 0, 0, 4}}
	many := relabelled(seeded(10), subspace(corners, slices.Repeat([]int{0, 1, 2}, 5)))
	checkClose(t, "the smaller one's objective", average(t, []gw.Space{many, corners}, 3, gw.BarycenterOptions{}).Objective, 0, 1e-12)
	checkClose(t, "the larger one's objective", average(t, []gw.Space{corners, many}, 6, gw.BarycenterOptions{}).Objective, 0, 1e-12)
	checkClose(t, "the single entry", average(t, []gw.Space{corners}, 1, gw.BarycenterOptions{}).Space.C[0], 2*(9+16+25)/9., 1e-12)
}

func TestUnfinishedBarycenterIsStillWhole(t *testing.T) {
	random := seeded(11)
	inputs := []gw.Space{planar(random, 9), planar(random, 12), planar(random, 8)}
	opt := gw.BarycenterOptions{Options: gw.Options{Epsilon: 0.02}, Lambda: []float64{1, 1, 0}, MaxRounds: 1}
	r, err := gw.Barycenter(background, inputs, 7, opt)
	if !errors.Is(err, gw.ErrNotConverged) {
		t.Fatal(err)
	}
	checkBarycenter(t, inputs, r, opt)

	for stop := range 3 {
		ctx, cancel := context.WithCancel(background)
		opt.MaxRounds, opt.Progress = 0, func(p gw.Progress) {
			if p.Done == stop {
				cancel()
			}
		}
		opt.Progress(gw.Progress{})
		if r, err = gw.Barycenter(ctx, inputs, 7, opt); !errors.Is(err, context.Canceled) || r.Rounds != stop {
			t.Fatalf("got %v after %d rounds, want %d", err, r.Rounds, stop)
		}
		checkBarycenter(t, inputs, r, opt)
	}
}

// Between a space and its double, the path is the space times 1 + t.
func TestInterpolationFollowsTheGeodesic(t *testing.T) {
	random := seeded(12)
	a, times := planar(random, 15), []float64{0, 0.25, 0.5, 1}
	frames := must(gw.Interpolate(background, a, relabelled(random, scaled(a, 2)), 15, times, gw.BarycenterOptions{}))
	for i, time := range times {
		checkClose(t, "the distance from the geodesic", l1(frames[i].Space.C, scaled(a, 1+time).C), 0, 1e-11)
	}
}

func TestBarycenterOfDistancesIsNeverNegative(t *testing.T) {
	for seed := range uint64(20) {
		for _, s := range []gw.Space{planar(seeded(seed), 7), spatial(seeded(seed), 7)} {
			if least := slices.Min(average(t, []gw.Space{s}, 7, gw.BarycenterOptions{}).Space.C); least < 0 {
				t.Fatalf("seed %d: an entry is %g", seed, least)
			}
		}
	}
}

func TestRandomStartLeavesNoPoorPlan(t *testing.T) {
	for seed := range uint64(30) {
		random := seeded(seed)
		inputs := []gw.Space{planar(random, 20), planar(random, 25), planar(random, 18)}
		r := average(t, inputs, 15, gw.BarycenterOptions{Start: heavyTailed(random, 15).C})
		least := 0.0
		for s, input := range inputs {
			least += min(r.Discrepancies[s], solve(t, r.Space, input, gw.Options{}).Discrepancy) / float64(len(inputs))
		}
		// Searches end once they lower the objective by less than a thousandth.
		if r.Objective > 1.001*least {
			t.Fatalf("seed %d: the objective is %g, and %g with fresh solves", seed, r.Objective, least)
		}
	}
}

func TestTinyWeightsLeaveTheBarycenterAlone(t *testing.T) {
	random, weights := seeded(25), []float64{1, 2, 3, 1}
	blurred, copied := []gw.Space{planar(random, 10), planar(random, 12)}, planar(random, 4)
	copied.Weights = weights
	for _, c := range []struct {
		inputs             []gw.Space
		epsilon, tolerance float64 // of an entry's mean error, where entries are about 0.7
	}{
		{blurred, 0.05, 0.01},
		// Copies have one clear minimum at ε = 0, where other inputs have many.
		{[]gw.Space{copied, relabelled(random, scaled(copied, 2))}, 0, 1e-12},
	} {
		opt := gw.BarycenterOptions{Options: gw.Options{Epsilon: c.epsilon}, Weights: weights}
		want := average(t, c.inputs, 4, opt)
		opt.Weights, opt.Start = append(weights, 1e-17, 1e-120), subspace(want.Space, []int{0, 1, 2, 3, 0, 1}).C
		got := average(t, c.inputs, 6, opt)
		checkClose(t, "the objective", got.Objective, want.Objective, 1e-5*want.Objective)
		meanError := func(points ...int) float64 { return l1(subspace(got.Space, points).C, want.Space.C) / 16 }
		checkClose(t, "the error of the heavy points", meanError(0, 1, 2, 3), 0, c.tolerance)
		if c.epsilon > 0 { // a vertex need not treat twins alike
			checkClose(t, "the error of their light twins", meanError(4, 5, 2, 3), 0, c.tolerance)
		}
	}
}
