package gw_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw"
)

// This file states the mathematics again, as plainly as possible, for the tests to judge by.

func TestMain(m *testing.M) {
	flag.Set("rapid.seed", "2016")
	flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func normalised(weights []float64, n int) []float64 {
	if weights == nil {
		return slices.Repeat([]float64{1 / float64(n)}, n)
	}
	heaviest := slices.Max(weights)
	total := sum(n, func(i int) float64 { return weights[i] / heaviest })
	return table(1, n, func(_, i int) float64 { return weights[i] / heaviest / total })
}

func sum(n int, term func(int) float64) (total float64) {
	for i := range n {
		total += term(i)
	}
	return total
}

func table(rows, cols int, entry func(i, j int) float64) []float64 {
	values := make([]float64, rows*cols)
	for at := range values {
		values[at] = entry(at/cols, at%cols)
	}
	return values
}

func squaredDistance(x, y []float64, d, i, j int) float64 {
	return sum(d, func(k int) float64 { return (x[i*d+k] - y[j*d+k]) * (x[i*d+k] - y[j*d+k]) })
}

func matrixOf(s gw.Space) []float64 {
	if s.Points == nil {
		return s.C
	}
	return table(s.N, s.N, func(i, k int) float64 { return squaredDistance(s.Points, s.Points, len(s.Points)/s.N, i, k) })
}

func lossOf(opt gw.Options) func(a, b float64) float64 {
	switch c := opt.CustomLoss; {
	case c != nil:
		return func(a, b float64) float64 { return c.F1(a) + c.F2(b) - c.H1(a)*c.H2(b) }
	case opt.Loss == gw.KL:
		return func(a, b float64) float64 { return xLogX(a, b) - a + b }
	}
	return func(a, b float64) float64 { return (a - b) * (a - b) }
}

func xLogX(x, reference float64) float64 {
	if x == 0 {
		return 0
	}
	return x * math.Log(x/reference)
}

// linearised returns the four-index sums that make the discrepancy's gradient in the plan,
// and the discrepancy itself.
func linearised(a, b gw.Space, plan []float64, opt gw.Options) (gradient []float64, discrepancy float64) {
	n, m, ca, cb, loss, w := a.N, b.N, matrixOf(a), matrixOf(b), lossOf(opt), opt.FeatureWeight
	gradient = table(n, m, func(i, j int) (slope float64) {
		var forward, backward, cost float64
		for at, mass := range plan {
			if k, l := at/m, at%m; mass > 0 {
				forward += loss(ca[i*n+k], cb[j*m+l]) * mass
				backward += loss(ca[k*n+i], cb[l*m+j]) * mass
			}
		}
		if opt.Cost != nil {
			cost = opt.Cost[i*m+j]
		} else if w > 0 {
			cost = squaredDistance(a.Features, b.Features, len(a.Features)/n, i, j)
		}
		if mass := plan[i*m+j]; mass > 0 {
			discrepancy += ((1-w)*forward + w*cost) * mass
		}
		return (1-w)*(forward+backward) + w*cost
	})
	return gradient, discrepancy
}

func discrepancyOf(a, b gw.Space, plan []float64, opt gw.Options) float64 {
	_, value := linearised(a, b, plan, opt)
	return value
}

func divergenceOf(a, b gw.Space, plan []float64) float64 {
	p, q := normalised(a.Weights, a.N), normalised(b.Weights, b.N)
	return sum(len(plan), func(at int) float64 { return xLogX(plan[at], p[at/b.N]*q[at%b.N]) })
}

// sinkhorn returns the entropic plan of a cost, by the textbook iteration.
func sinkhorn(cost, p, q []float64, epsilon float64) []float64 {
	n, m, lowest := len(p), len(q), slices.Min(cost)
	plan := table(n, m, func(i, j int) float64 { return math.Exp((lowest - cost[i*m+j]) / epsilon) })
	for round, moved := 0, 1.0; moved > 1e-13 && round < 200000; round++ {
		moved = 0
		for i := range n {
			factor := p[i] / sum(m, func(j int) float64 { return plan[i*m+j] })
			for j := range m {
				plan[i*m+j] *= factor
			}
		}
		for j := range m {
			total := sum(n, func(i int) float64 { return plan[i*m+j] })
			for i := range n {
				plan[i*m+j] *= q[j] / total
			}
			moved += math.Abs(total - q[j])
		}
	}
	return plan
}

func l1(x, y []float64) float64 {
	return sum(len(x), func(i int) float64 { return math.Abs(x[i] - y[i]) })
}

// stepResidual is how far one exact step of the paper's iteration moves a plan.
func stepResidual(a, b gw.Space, r gw.Result, opt gw.Options) float64 {
	gradient, _ := linearised(a, b, r.Plan, opt)
	return l1(sinkhorn(gradient, normalised(a.Weights, a.N), normalised(b.Weights, b.N), r.Epsilon), r.Plan)
}

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func checkFeasible(t failer, a, b gw.Space, plan []float64) {
	t.Helper()
	if len(plan) != a.N*b.N || !(slices.Min(plan) >= 0) {
		t.Fatalf("the plan of %d entries is not a non-negative %d×%d matrix", len(plan), a.N, b.N)
	}
	rows, cols := make([]float64, a.N), make([]float64, b.N)
	for at, mass := range plan {
		rows[at/b.N] += mass
		cols[at%b.N] += mass
	}
	if missed := l1(rows, normalised(a.Weights, a.N)) + l1(cols, normalised(b.Weights, b.N)); !(missed <= 1e-12) {
		t.Fatalf("the plan misses its marginals by %g", missed)
	}
}

func checkClose(t failer, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %.15g, want %.15g within %.3g", what, got, want, tolerance)
	}
}

// productValue is the size of a pair's discrepancies.
func productValue(a, b gw.Space, opt gw.Options) float64 {
	p, q := normalised(a.Weights, a.N), normalised(b.Weights, b.N)
	return math.Abs(discrepancyOf(a, b, table(a.N, b.N, func(i, j int) float64 { return p[i] * q[j] }), opt))
}

// checkResult demands a feasible plan whose values are the ones reported.
func checkResult(t failer, a, b gw.Space, r gw.Result, opt gw.Options) {
	t.Helper()
	checkFeasible(t, a, b, r.Plan)
	want, slack := discrepancyOf(a, b, r.Plan, opt), 1e-11*productValue(a, b, opt)
	checkClose(t, "the discrepancy", r.Discrepancy, want, slack)
	checkClose(t, "the objective", r.Objective, want+r.Epsilon*divergenceOf(a, b, r.Plan), slack+1e-11*r.Epsilon)
	if r.Discrepancy < 0 || r.Objective < r.Discrepancy {
		t.Fatalf("the discrepancy is %g and the objective %g", r.Discrepancy, r.Objective)
	}
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
