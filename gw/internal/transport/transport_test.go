package transport_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

func solve(t *testing.T, w *mem.Workspace, in transport.Input, epsilon float64) (r transport.Result, plan, f, g []float64) {
	t.Helper()
	var s transport.Plain
	plan = make([]float64, in.N*in.M)
	r, f, g, err := s.Solve(w, in, transport.Regularisation{Absolute: epsilon}, stop.Rule{Tolerance: 1e-10, MaxIterations: 1000}, plan)
	testkit.OK(t, err)
	testkit.Feasible(t, plan, in.P, in.Q)
	testkit.Close(t, "the cost", r.Discrepancy, testkit.Dot(plan, in.Cost), 1e-12)
	return r, plan, f, g
}

func negative(x float64) float64 { return -x }

func TestPlansAndDualsInEveryLayout(t *testing.T) {
	r, w := testkit.Random(1), testkit.Workspace(t)
	for _, p := range [][]float64{testkit.Weights(r, 9), testkit.Weights(r, 3), {0.25, 0, 0.75}, append(testkit.Weights(r, 8), 0), {1}} {
		n, m, q := len(p), 6, testkit.Weights(r, 6)
		in := transport.Input{N: n, M: m, P: p, Q: q, Cost: testkit.Table(n, m, func(int, int) float64 { return r.NormFloat64() })}
		gain := testkit.Map(in.Cost, negative)

		exact, _, f, g := solve(t, w, in, 0)
		testkit.Close(t, "the optimum", exact.Discrepancy, -testkit.DualValue(gain, p, q, g), 1e-12)
		testkit.Close(t, "the dual", testkit.Dot(f, p)+testkit.Dot(g, q), exact.Discrepancy, 1e-12)

		_, plan, f, g := solve(t, w, in, 0.4)
		testkit.Same(t, "the entropic plan", plan, testkit.Sinkhorn(gain, p, q, 0.4), 1e-9)
		implied := testkit.Table(n, m, func(i, j int) float64 { return p[i] * q[j] * math.Exp((f[i]+g[j]+gain[i*m+j])/0.4) })
		testkit.Same(t, "the plan of the duals", implied, plan, 1e-9)
	}
}

func TestRoundMovesAPlanOnlyAsFarAsItIsOff(t *testing.T) {
	r, w := testkit.Random(2), testkit.Workspace(t)
	p, q := testkit.Weights(r, 11), testkit.Weights(r, 5)
	feasible := testkit.Sinkhorn(testkit.Uniform(r, 55), p, q, 0.2)
	for _, noise := range []float64{0, 1e-6, 0.1, 10} {
		given := testkit.Map(feasible, func(x float64) float64 { return max(x*(1+noise*r.NormFloat64()), 0) })
		plan := testkit.Matrix[float64](11, 5, given)
		transport.Round(w, plan, testkit.Balanced(p, q))
		testkit.Feasible(t, testkit.Flat(plan), p, q)
		testkit.Same(t, "the rounded plan", testkit.Flat(plan), given, 4*testkit.L1(given, feasible)+1e-13)
	}
}

func TestRoughPotentialsSavePivots(t *testing.T) {
	const n = 100
	r, w := testkit.Random(3), testkit.Workspace(t)
	x, y := testkit.Uniform(r, 2*n), testkit.Uniform(r, 2*n)
	cost := testkit.Table(n, n, func(i, j int) float64 { return testkit.Square(x[i], 3*y[j]) + testkit.Square(x[n+i], y[n+j]+1) })
	solve(t, w, transport.Input{N: n, M: n, Cost: cost, P: testkit.Weights(r, n), Q: testkit.Weights(r, n)}, 0)
	testkit.AtMost(t, "pivots", w.Tally.Pivots, 400)
}

func TestThinProblemNeedsFewPivots(t *testing.T) {
	const n, m = 5000, 6
	r, w := testkit.Random(4), testkit.Workspace(t)
	x, y := testkit.Uniform(r, 2*n), testkit.Uniform(r, 2*m)
	cost := testkit.Table(n, m, func(i, j int) float64 { return math.Hypot(x[i]-y[j], x[n+i]-y[m+j]) })
	in := transport.Input{N: n, M: m, Cost: cost, P: testkit.Equal(n), Q: testkit.Equal(m)}
	exact, _, _, g := solve(t, w, in, 0)
	testkit.Close(t, "the optimum", exact.Discrepancy, -testkit.DualValue(testkit.Map(cost, negative), in.P, in.Q, g), 1e-12)
	testkit.AtMost(t, "pivots", w.Tally.Pivots, 250)
}
