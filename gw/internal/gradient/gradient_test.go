package gradient_test

import (
	"fmt"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/gradient"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

// objective iterates the paper's step to its fixed point, for symmetric relations and one feature.
func objective(in [2]geometry.Input, share, epsilon float64) (value float64, plan []float64) {
	for i, s := range in {
		total := testkit.Sum(s.N, func(i int) float64 { return s.Weights[i] })
		in[i].Weights = testkit.Map(s.Weights, func(x float64) float64 { return x / total })
	}
	a, b := in[0], in[1]
	cost := testkit.Table(a.N, b.N, func(i, j int) float64 { return testkit.Square(a.Features[i], b.Features[j]) })
	product := testkit.Product(a.Weights, b.Weights)
	plan = product
	for range 25 {
		gain := testkit.Gain(a, b, plan)
		for at := range gain {
			gain[at] = (1-share)*gain[at] - share*cost[at]
		}
		plan = testkit.Sinkhorn(gain, a.Weights, b.Weights, epsilon)
	}
	divergence := testkit.Sum(len(plan), func(at int) float64 { return testkit.KL(plan[at], product[at]) })
	return (1-share)*testkit.Discrepancy(a, b, plan, testkit.Square) + share*testkit.Dot(cost, plan) + epsilon*divergence, plan
}

func TestAgreesWithFiniteDifferences(t *testing.T) {
	const share, epsilon, step = 0.3, 0.5, 1e-5
	r := testkit.Random(1)
	in := [2]geometry.Input{testkit.Planar(r, 4), testkit.Cloud(r, 5, 2)}
	in[0].Weights = []float64{1, 2, 3, 4}
	_, plan := objective(in, share, epsilon)
	o, prepared := problem.Objective{Loss: &loss.Square, FeatureWeight: share, Epsilon: transport.Regularisation{Absolute: epsilon}}, [2]*geometry.Space{testkit.Prepare(t, in[0]), testkit.Prepare(t, in[1])}
	g, err := gradient.At(testkit.Workspace(t), &o, in, prepared, plan, stop.Rule{Tolerance: 1e-11, MaxIterations: 1})
	testkit.OK(t, err)

	for name, c := range map[string]struct{ values, slopes []float64 }{
		"a.C": {in[0].C, g[0].C}, "a.Weights": {in[0].Weights, g[0].Weights}, "a.Features": {in[0].Features, g[0].Features},
		"b.Points": {in[1].Points, g[1].Points}, "b.Weights": {in[1].Weights, g[1].Weights}, "b.Features": {in[1].Features, g[1].Features},
	} {
		for i, value := range c.values {
			c.values[i] = value + step
			above, _ := objective(in, share, epsilon)
			c.values[i] = value - step
			below, _ := objective(in, share, epsilon)
			c.values[i] = value
			testkit.Close(t, fmt.Sprintf("the slope in %s[%d]", name, i), c.slopes[i], (above-below)/(2*step), 1e-7)
		}
	}
}
