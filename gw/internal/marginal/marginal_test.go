package marginal_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

var rules = []marginal.Rule{
	{Kind: marginal.Partial, Share: 0.3}, {Kind: marginal.Partial, Share: 0.95}, {Kind: marginal.Unbalanced, Rho: 0.2}, {Kind: marginal.Free},
}

func objective(s marginal.Side, sums, scores []float64, temperature float64) float64 {
	return testkit.Dot(sums, scores) - (s.Rho+temperature)*testkit.Sum(len(sums), func(i int) float64 { return testkit.KL(sums[i]+1e-300, s.Weights[i]) })
}

func TestNoAllowedSumsBeatTheBest(t *testing.T) {
	r, w := testkit.Random(1), testkit.Workspace(t)
	for trial := range 200 {
		n, temperature := 2+r.IntN(60), []float64{0, 1e-4, 0.3}[trial%3]
		side := marginal.Side{Rule: rules[trial%len(rules)], Weights: testkit.Weights(r, n)}
		scores, best := testkit.Map(testkit.Uniform(r, n), func(x float64) float64 { return math.Round(20*x) / 20 }), make([]float64, n)
		side.Best(w, best, scores, temperature)
		value := side.Value(w, scores, temperature)
		testkit.Close(t, "the value", value, objective(side, best, scores, temperature), 1e-11)
		for k := range 20 {
			sums, step := testkit.Uniform(r, n), math.Pow(0.5, float64(k))
			side.Project(w, sums)
			for i := range sums {
				sums[i] = step*sums[i] + (1-step)*best[i]
				testkit.AtMost(t, "a share of the cap", sums[i]*side.Share/side.Weights[i], 1+1e-12)
			}
			testkit.Close(t, "the mass", testkit.Sum(n, func(i int) float64 { return sums[i] }), 1, 1e-13)
			testkit.Close(t, "what other sums gain", max(objective(side, sums, scores, temperature)-value, 0), 0, 1e-11)
		}
	}
}

func TestWorthIsTheDerivativeInAWeight(t *testing.T) {
	const step, temperature = 1e-6, 0.1
	r, w := testkit.Random(2), testkit.Workspace(t)
	for _, rule := range rules {
		side, scores := marginal.Side{Rule: rule, Weights: testkit.Weights(r, 9)}, testkit.Uniform(r, 9)
		response, before := side.Respond(w, scores, temperature), side.Value(w, scores, temperature)
		side.Weights[0], side.Weights[1] = side.Weights[0]+step, side.Weights[1]-step
		testkit.Close(t, "the derivative", response.Worth(scores[0])-response.Worth(scores[1]), (side.Value(w, scores, temperature)-before)/step, 1e-4)
	}
}

func TestFitterAgreesWithTheBestInEachLane(t *testing.T) {
	const n, temperature = 21, 0.05
	r, w := testkit.Random(3), testkit.Workspace(t)
	for _, lanes := range []int{1, kernels.Lanes} {
		for _, rule := range rules {
			var f marginal.Fitter[float64]
			side := marginal.Side{Rule: rule, Weights: testkit.Weights(r, n)}
			f.Reset(side, lanes, -200)
			for _, width := range []float64{1, 1.01, 3000, 20} { // a warm threshold must survive any change
				kernelSums, absorbed, got := testkit.Uniform(r, n*lanes), testkit.Map(testkit.Uniform(r, n*lanes), func(x float64) float64 { return width * x }), make([]float64, n*lanes)
				f.Fit(w, got, kernelSums, absorbed, temperature, 1e-13)
				for lane := range lanes {
					want := testkit.Table(1, n, func(_, i int) float64 {
						return temperature * (math.Log(kernelSums[i*lanes+lane]) - absorbed[i*lanes+lane])
					})
					side.Best(w, want, want, temperature)
					testkit.Same(t, "the sums", testkit.Table(1, n, func(_, i int) float64 { return got[i*lanes+lane] }), want, 1e-10)
				}
			}
		}
	}
}
