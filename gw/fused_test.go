package gw_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
)

func power(factor, exponent float64) func(float64) float64 {
	return func(x float64) float64 { return factor * math.Pow(x, exponent) }
}

var restatedSquare = gw.CustomLoss{
	F1: power(1, 2), F2: power(1, 2), H1: power(1, 1), H2: power(2, 1), Inverse: power(0.5, 1),
	DF1: power(2, 1), DF2: power(2, 1), DH1: power(1, 0), DH2: power(2, 0),
}

// hellinger is (√a − √b)².
var hellinger = gw.CustomLoss{
	F1: power(1, 1), F2: power(1, 1), H1: power(1, 0.5), H2: power(2, 0.5), Inverse: power(0.25, 2),
	DF1: power(1, 0), DF2: power(1, 0), DH1: power(0.5, -0.5), DH2: power(1, -0.5),
}

func TestFeatureWeightRunsFromGWToTransport(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := drawWeighted(t, random, 15), drawWeighted(t, random, 15)
		opt.Epsilon = drawEpsilon(t) / 4
		plain := solve(t, a, b, opt)
		a, b = featured(random, a), featured(random, b)
		checkClose(t, "weight 0", solve(t, a, b, opt).Objective, plain.Objective, 0)

		cost := table(a.N, b.N, func(i, j int) float64 { return squaredDistance(a.Features, b.Features, 2, i, j) })
		want := transport(t, gw.TransportProblem{N: a.N, M: b.N, Cost: cost, P: a.Weights, Q: b.Weights}, opt).Objective
		opt.FeatureWeight = 1
		checkClose(t, "weight 1", solve(t, a, b, opt).Objective, want, 1e-6*want)

		opt.FeatureWeight, opt.Epsilon = 0.6, 0.2
		fused := solve(t, a, b, opt)
		checkClose(t, "the residual", stepResidual(a, b, fused, opt), 0, 1e-6)
		opt.Cost, opt.Init, a.Features = cost, fused.Plan, nil
		checkClose(t, "the caller's own cost", solve(t, a, b, opt).Objective, fused.Objective, 1e-6*fused.Objective)
	})
}

func TestFusedBarycenter(t *testing.T) {
	random := seeded(22)
	s := featured(random, planar(random, 9))
	moved := scaled(s, 1.5)
	moved.Features = table(9, 2, func(i, k int) float64 { return s.Features[2*i+k] + 0.1 })
	inputs, other := []gw.Space{s, relabelled(random, moved)}, scaled(s, 1.1)
	middle := table(9, 2, func(i, k int) float64 { return s.Features[2*i+k] + 0.05 })
	for name, c := range map[string]struct {
		opt         gw.BarycenterOptions
		c, features []float64
	}{
		"free":            {gw.BarycenterOptions{}, scaled(s, 1.25).C, middle},
		"fixed structure": {gw.BarycenterOptions{FixStructure: true, Start: other.C}, other.C, middle},
		"fixed features":  {gw.BarycenterOptions{FixFeatures: true, StartFeatures: s.Features}, scaled(s, 1.25).C, s.Features},
	} {
		c.opt.FeatureWeight = 0.5
		r := average(t, inputs, 9, c.opt)
		checkBarycenter(t, inputs, r, c.opt)
		checkClose(t, name, l1(r.Space.C, c.c)+l1(r.Space.Features, c.features), 0, 1e-12)
	}
}

func TestCustomLossesMatchTheBuiltIn(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := scaled(drawWeighted(t, random, 14), 1), scaled(drawWeighted(t, random, 14), 1)
		opt.RelativeEpsilon = drawEpsilon(t)
		custom := opt
		for loss, transform := range map[*gw.CustomLoss]func(float64) float64{&restatedSquare: math.Abs, &hellinger: math.Sqrt} {
			custom.CustomLoss = loss
			ta, tb := mapped(a, transform), mapped(b, transform)
			// The two sides number their points differently and so draw other starts. They are compared from
			// one plan, and where blurring leaves one barycenter.
			own, builtIn := custom, opt
			builtIn.Init, builtIn.SingleStart = solve(t, a, b, custom).Plan, true
			own.Init, own.SingleStart = builtIn.Init, true
			got, want := solve(t, a, b, own), solve(t, ta, tb, builtIn)
			checkClose(t, "the objective", got.Objective, want.Objective, 1e-9*want.Objective)
			checkClose(t, "the distance between the plans", l1(got.Plan, want.Plan), 0, 1e-5)
			own, builtIn = custom, opt
			own.RelativeEpsilon, builtIn.RelativeEpsilon = 1, 1
			mean := average(t, []gw.Space{a, b}, 3, gw.BarycenterOptions{Options: own})
			wantMean := average(t, []gw.Space{ta, tb}, 3, gw.BarycenterOptions{Options: builtIn})
			checkClose(t, "the barycenter's objective", mean.Objective, wantMean.Objective, 1e-4*wantMean.Objective)
		}
	})
}

func TestGradientMatchesCentralDifferences(t *testing.T) {
	random := seeded(23)
	full := func(s gw.Space) gw.Space { return featured(random, weighted(random, s)) }
	for name, j := range map[string]job{
		"square":                   {full(planar(random, 5)), full(planar(random, 7)), gw.Options{Epsilon: 0.1}},
		"asymmetric":               {full(asymmetric(random, 6)), full(asymmetric(random, 4)), gw.Options{Epsilon: 0.05}},
		"KL":                       {full(gaussian(random, 5)), full(gaussian(random, 5)), gw.Options{Epsilon: 0.05, Loss: gw.KL}},
		"asymmetric KL":            {full(asymmetric(random, 4)), full(asymmetric(random, 6)), gw.Options{Epsilon: 0.03, Loss: gw.KL}},
		"fused points":             {full(spatial(random, 7)), full(planar(random, 4)), gw.Options{Epsilon: 0.2, FeatureWeight: 0.4}},
		"custom":                   {full(asymmetric(random, 4)), full(gaussian(random, 5)), gw.Options{Epsilon: 0.02, CustomLoss: &hellinger, Cost: uniform(random, 4, 5), FeatureWeight: 0.1}},
		"unregularised":            {full(planar(random, 5)), full(planar(random, 6)), gw.Options{}}, // smooth away from ties
		"euclidean":                {full(euclidean(spatial(random, 6))), full(planar(random, 5)), gw.Options{Epsilon: 0.05}},
		"partial":                  {full(planar(random, 6)), full(asymmetric(random, 5)), gw.Options{Epsilon: 0.05, MarginalA: gw.Partial(0.7), MarginalB: gw.Partial(0.6)}},
		"unbalanced KL":            {full(gaussian(random, 4)), full(asymmetric(random, 6)), gw.Options{Epsilon: 0.03, Loss: gw.KL, MarginalA: gw.Unbalanced(0.2), MarginalB: gw.Unbalanced(0.05)}},
		"free points":              {full(planar(random, 4)), full(spatial(random, 7)), gw.Options{Epsilon: 0.1, FeatureWeight: 0.4, MarginalB: gw.Free()}},
		"unregularised partial":    {full(spatial(random, 6)), full(planar(random, 5)), gw.Options{FeatureWeight: 0.2, MarginalA: gw.Partial(0.6)}},
		"unregularised unbalanced": {full(planar(random, 5)), full(planar(random, 6)), gw.Options{MarginalA: gw.Unbalanced(0.5), MarginalB: gw.Unbalanced(1)}},
	} {
		j.opt.Tolerance = 1e-12
		g := must(gw.Gradient(background, j.a, j.b, j.opt))
		j.opt.Init = g.Plan
		for _, field := range [][2][]float64{
			{j.a.C, g.A.C}, {j.a.Points, g.A.Points}, {j.a.Weights, g.A.Weights}, {j.a.Features, g.A.Features},
			{j.b.C, g.B.C}, {j.b.Weights, g.B.Weights}, {j.b.Features, g.B.Features},
		} {
			for at, value := range field[0][:min(len(field[0]), len(field[1]))] {
				const step = 1e-6
				field[0][at] = value + step
				above := solve(t, j.a, j.b, j.opt).Objective
				field[0][at] = value - step
				below := solve(t, j.a, j.b, j.opt).Objective
				field[0][at] = value
				checkClose(t, name, field[1][at], (above-below)/(2*step), 1e-6)
			}
		}
		if len(g.A.C) != j.a.N*j.a.N || len(g.B.Weights) != j.b.N || len(g.A.Points) != len(j.a.Points) || name == "fused points" && g.B.Features == nil {
			t.Errorf("%s: a gradient is missing", name)
		}
	}
}

func TestGradientAtZeroWeightIsOneSided(t *testing.T) {
	const step = 1e-7
	random := seeded(24)
	a, b, opt := weighted(random, planar(random, 5)), planar(random, 6), gw.Options{Epsilon: 0.1, Tolerance: 1e-13}
	a.Weights[2] = 0
	g := must(gw.Gradient(background, a, b, opt))
	a.Weights = slices.Clone(a.Weights)
	a.Weights[2] = step
	checkClose(t, "the derivative", g.A.Weights[2], (solve(t, a, b, opt).Objective-g.Objective)/step, 1e-5)
}
