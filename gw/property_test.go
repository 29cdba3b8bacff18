package gw_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/internal/testenv"
	"github.com/gromov/gromov/kernels"
)

// property runs a check with a generator of its own, and options on any backend.
func property(t *testing.T, check func(*rapid.T, *rand.Rand, gw.Options)) {
	rapid.Check(t, func(t *rapid.T) {
		backend := rapid.SampledFrom(kernels.Available()).Draw(t, "backend")
		check(t, seeded(rapid.Uint64().Draw(t, "seed")), gw.Options{Backend: backend})
	})
}

func draw(t *rapid.T, random *rand.Rand, families []family, least, most int) gw.Space {
	kind := rapid.IntRange(0, len(families)-1).Draw(t, "family")
	return families[kind](random, rapid.IntRange(least, most).Draw(t, "n"))
}

func drawWeighted(t *rapid.T, random *rand.Rand, most int) gw.Space {
	s := draw(t, random, untied, 3, most)
	if rapid.Bool().Draw(t, "weighted") {
		return weighted(random, s)
	}
	return s
}

func drawEpsilon(t *rapid.T) float64 {
	return rapid.SampledFrom([]float64{0, 0.1, 1}).Draw(t, "epsilon")
}

func TestRelabelledCopyIsAtZero(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a := drawWeighted(t, random, 90)
		checkClose(t, "the discrepancy", solve(t, a, relabelled(random, a), opt).Discrepancy, 0, 1e-13)
	})
}

func TestRelabelledSymmetricSpaceIsAtZero(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a := draw(t, random, symmetricFamilies, 3, 100)
		if a.C != nil && rapid.Bool().Draw(t, "paths") {
			a = hops(a)
		}
		checkClose(t, "the discrepancy", solve(t, a, relabelled(random, a), opt).Discrepancy, 0, 1e-12*slices.Max(matrixOf(a)))
	})
}

func TestScalingScalesTheAnswer(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := scaled(drawWeighted(t, random, 20), 1), scaled(drawWeighted(t, random, 20), 1)
		factor, power := rapid.SampledFrom([]float64{1e-40, 1e40}).Draw(t, "factor"), 2.0
		if opt.RelativeEpsilon = drawEpsilon(t); slices.Min(b.C) > 0 && rapid.Bool().Draw(t, "KL") {
			opt.Loss, power = gw.KL, 1
		}
		want := solve(t, a, b, opt).Objective
		checkClose(t, "the objective", solve(t, scaled(a, factor), scaled(b, factor), opt).Objective/math.Pow(factor, power), want, 1e-6*want)
	})
}

func TestSharedOffsetChangesNothing(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		// Rounding the entries first makes the offset exact.
		offset := rapid.SampledFrom([]float64{-3, 1e4, 1e8}).Draw(t, "offset")
		a, b := shifted(drawWeighted(t, random, 20), offset), shifted(drawWeighted(t, random, 20), offset)
		opt.RelativeEpsilon = drawEpsilon(t)
		want := solve(t, shifted(a, -offset), shifted(b, -offset), opt).Objective
		checkClose(t, "the objective", solve(t, a, b, opt).Objective, want, 1e-6*want)
	})
}

func TestSplittingAPointChangesNoValue(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := weighted(random, draw(t, random, untied, 2, 12)), drawWeighted(t, random, 12)
		opt.RelativeEpsilon = drawEpsilon(t)
		whole := solve(t, a, b, opt)
		order := random.Perm(a.N)
		slices.Sort(order)
		split := subspace(a, append(order, 0))
		split.Weights[0], split.Weights[a.N] = a.Weights[0]/4, a.Weights[0]*3/4
		opt.Init = append(slices.Clone(whole.Plan), whole.Plan[:b.N]...)
		for j := range b.N {
			opt.Init[j], opt.Init[a.N*b.N+j] = whole.Plan[j]/4, whole.Plan[j]*3/4
		}
		// No plan is further than 2 from another, so this only evaluates Init.
		opt.RelativeEpsilon, opt.Epsilon, opt.Tolerance = 0, max(whole.Epsilon, 1e-3), 3
		got := solve(t, split, b, opt)
		checkClose(t, "the discrepancy", got.Discrepancy, whole.Discrepancy, 1e-11*whole.Discrepancy)
		checkClose(t, "the objective", got.Objective, whole.Discrepancy+opt.Epsilon*divergenceOf(a, b, whole.Plan), 1e-11*got.Objective)
	})
}

func TestReportedValuesAreThePlans(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := featured(random, anySpace(random, untied, 16)), featured(random, anySpace(random, untied, 16))
		opt.RelativeEpsilon, opt.FeatureWeight = drawEpsilon(t), rapid.SampledFrom([]float64{0, 0, 0.3, 1}).Draw(t, "w")
		checkResult(t, a, b, solve(t, a, b, opt), opt)
	})
}

func TestPointsStandForTheirMatrix(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a := weighted(random, cloud(random, rapid.IntRange(2, 80).Draw(t, "n"), rapid.IntRange(1, 6).Draw(t, "d")))
		b := drawWeighted(t, random, 30)
		opt.RelativeEpsilon = 1
		want := solve(t, scaled(a, 1), b, opt)
		checkClose(t, "the objective", solve(t, a, b, opt).Objective, want.Objective, 1e-6*want.Objective)
	})
}

func randomProblem(seed int, backends []kernels.Backend) (a, b gw.Space, opt gw.Options) {
	random := seeded(uint64(seed))
	largest, unit := []int{3, 8, 8, 20, 20, 40, 80}[random.IntN(7)], math.Pow(10, 30*random.NormFloat64())
	a, b = anySpace(random, allFamilies, largest), anySpace(random, allFamilies, largest)
	if seed%2 == 0 {
		a, b = scaled(a, unit), scaled(b, unit*math.Exp(random.NormFloat64()))
	}
	// The slowest backend gets the smaller problems.
	opt.Backend = backends[max(seed%len(backends), min(largest/40, len(backends)-1))]
	if seed%3 > 0 {
		opt.RelativeEpsilon = math.Pow(10, 3-9*math.Pow(random.Float64(), 1.5))
	}
	return a, b, opt
}

func TestRandomProblemsEndFeasible(t *testing.T) {
	t.Parallel()
	var solver gw.Solver
	backends, unfinished := kernels.Available(), 0
	count := testenv.Pick(100, 10000)
	for seed := range count {
		a, b, opt := randomProblem(seed, backends)
		stiff := opt.RelativeEpsilon > 0 && opt.RelativeEpsilon < 0.01
		if stiff {
			opt.MaxIterations = 1000 // to keep the test quick
		}
		r, err := solver.Distance(background, a, b, opt)
		if errors.Is(err, gw.ErrNotConverged) && stiff {
			unfinished++
		} else if err != nil || !(r.Discrepancy >= 0 && r.Objective < math.Inf(1)) {
			t.Fatalf("seed %d, relative ε %g: %v, with objective %g", seed, opt.RelativeEpsilon, err, r.Objective)
		}
		checkFeasible(t, a, b, r.Plan)
	}
	// About 0.1% run out of their 1000 iterations. The rest of the bound allows for other roundings.
	if most := 3 + count/500; unfinished > most {
		t.Errorf("%d of %d problems, all with a relative ε below 0.01, did not converge; want at most %d", unfinished, count, most)
	}
}

func TestDescentsKeepPaceAlongFlatValleys(t *testing.T) {
	testkit.Long(t)
	// These have near symmetries, such as a cycle's turning, that hardly change the objective.
	iterations := 0
	for _, seed := range []int{2020, 5167, 17501, 33970} {
		a, b, opt := randomProblem(seed, []kernels.Backend{kernels.Generic})
		iterations += solve(t, a, b, opt).Iterations
	}
	if iterations > 7000 { // about 4000, and 11,000 with a short history and a ghost that never fades
		t.Errorf("%d iterations; want at most 7000", iterations)
	}
}
