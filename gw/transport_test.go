package gw_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/internal/testenv"
	"pgregory.net/rapid"
)

func transport(t failer, p gw.TransportProblem, opt gw.Options) gw.TransportResult {
	t.Helper()
	r, err := gw.Transport(background, p, opt)
	if err != nil {
		t.Fatalf("%v", err)
	}
	checkFeasible(t, gw.Space{N: p.N, Weights: p.P}, gw.Space{N: p.M, Weights: p.Q}, r.Plan)
	return r
}

// units deals out whole masses, some of them zero, and lists the owner of each unit.
func units(random *rand.Rand, n, total int) (masses []float64, owners []int) {
	masses = make([]float64, n)
	for range total {
		owner := random.IntN(n)
		masses[owner]++
		owners = append(owners, owner)
	}
	return masses, owners
}

// cheapest tries every assignment of rows to cols.
func cheapest(cost func(i, j int) float64, rows, cols []int) float64 {
	if len(rows) == 0 {
		return 0
	}
	best := math.Inf(1)
	for k := range cols {
		cols[0], cols[k] = cols[k], cols[0]
		best = min(best, cost(rows[0], cols[0])+cheapest(cost, rows[1:], cols[1:]))
		cols[0], cols[k] = cols[k], cols[0]
	}
	return best
}

// tiedCosts has as few as one distinct value, which makes every basis degenerate.
func tiedCosts(t *rapid.T, random *rand.Rand, n, m int) []float64 {
	levels := rapid.SampledFrom([]int{1, 2, 5, 1 << 30}).Draw(t, "levels")
	return table(n, m, func(int, int) float64 { return float64(random.IntN(levels))/float64(levels) - 0.3 })
}

func TestExactTransportMatchesBruteForce(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		const total = 7
		n, m := rapid.IntRange(1, 7).Draw(t, "n"), rapid.IntRange(1, 7).Draw(t, "m")
		p, rows := units(random, n, total)
		q, cols := units(random, m, total)
		cost := tiedCosts(t, random, n, m)
		want := cheapest(func(i, j int) float64 { return cost[i*m+j] }, rows, cols) / total
		checkClose(t, "the cost", transport(t, gw.TransportProblem{N: n, M: m, Cost: cost, P: p, Q: q}, opt).Discrepancy, want, 1e-14)
	})
}

func TestExactTransportHasADualCertificate(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := anySpace(random, untied, 120), anySpace(random, untied, 120)
		cost, p, q := tiedCosts(t, random, a.N, b.N), normalised(a.Weights, a.N), normalised(b.Weights, b.N)
		r := transport(t, gw.TransportProblem{N: a.N, M: b.N, Cost: cost, P: a.Weights, Q: b.Weights}, opt)
		for at, c := range cost {
			if i, j := at/b.N, at%b.N; p[i]+q[j] > 0 && !(r.F[i]+r.G[j] <= c+1e-13) {
				t.Fatalf("the potentials exceed the cost at [%d,%d]", i, j)
			}
		}
		dual := sum(a.N, func(i int) float64 { return p[i] * r.F[i] }) + sum(b.N, func(j int) float64 { return q[j] * r.G[j] })
		checkClose(t, "the dual value", dual, sum(len(cost), func(at int) float64 { return cost[at] * r.Plan[at] }), 1e-12)
		checkClose(t, "the reported cost", r.Discrepancy, dual, 1e-12)
	})
}

func TestHugeCostsDoNotBlurSmallOnes(t *testing.T) {
	random := seeded(9)
	cost := table(7, 7, func(i, j int) float64 { return random.Float64() + 1e15*float64((i+j)%3/2) })
	all := random.Perm(7)
	want := cheapest(func(i, j int) float64 { return cost[i*7+j] }, all, slices.Clone(all)) / 7
	checkClose(t, "the cost", transport(t, gw.TransportProblem{N: 7, M: 7, Cost: cost}, gw.Options{}).Discrepancy, want, 1e-12)
}

func TestEntropicTransportMatchesTheTextbook(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := drawWeighted(t, random, 25), drawWeighted(t, random, 25)
		cost, p, q := uniform(random, a.N, b.N), normalised(a.Weights, a.N), normalised(b.Weights, b.N)
		opt.Epsilon, opt.Tolerance = 0.1, 1e-11
		r := transport(t, gw.TransportProblem{N: a.N, M: b.N, Cost: cost, P: a.Weights, Q: b.Weights}, opt)
		checkClose(t, "the distance between the plans", l1(r.Plan, sinkhorn(cost, p, q, 0.1)), 0, 1e-9)
		implied := table(a.N, b.N, func(i, j int) float64 { return p[i] * q[j] * math.Exp((r.F[i]+r.G[j]-cost[i*b.N+j])/0.1) })
		checkClose(t, "the distance from the potentials' plan", l1(r.Plan, implied), 0, 1e-9)
	})
}

func TestSinkhornFinishesAtAMillionthOfTheRange(t *testing.T) {
	for seed := range uint64(testenv.Pick(5, 200)) {
		random := seeded(seed)
		a, b := anySpace(random, untied, 60), anySpace(random, untied, 60)
		problem := gw.TransportProblem{N: a.N, M: b.N, Cost: uniform(random, a.N, b.N), P: a.Weights, Q: b.Weights}
		exact := transport(t, problem, gw.Options{}).Discrepancy
		checkClose(t, "the cost", transport(t, problem, gw.Options{Epsilon: 1e-6, Tolerance: 1e-9}).Discrepancy, exact, 1e-6*math.Log(60))
	}
}

func TestHugeCostsForbidPairsAndKeepEpsilon(t *testing.T) {
	third := normalised(nil, 3)
	for _, huge := range []float64{1e3, 1e9, 1e15} {
		cost := []float64{0, 1, huge, 1, 0, 1, huge, 1, 0}
		want := sinkhorn(cost, third, third, 1)
		r := transport(t, gw.TransportProblem{N: 3, M: 3, Cost: cost}, gw.Options{Epsilon: 1})
		checkClose(t, "the distance between the plans", l1(r.Plan, want), 0, 1e-6)
		checkClose(t, "the cost", r.Discrepancy, sum(9, func(at int) float64 { return cost[at] * want[at] }), 1e-6)

		a, opt := planar(seeded(1), 3), gw.Options{Epsilon: 0.5, Cost: cost, FeatureWeight: 0.5}
		checkClose(t, "the fused residual", stepResidual(a, a, solve(t, a, a, opt), opt), 0, 1e-6)
	}
}

func TestExactPlansHoldNoDust(t *testing.T) {
	for _, shape := range [][2]int{{3, 3}, {6, 9}, {21, 35}} {
		n, m := shape[0], shape[1]
		for _, mass := range transport(t, gw.TransportProblem{N: n, M: m, Cost: uniform(seeded(1), n, m)}, gw.Options{}).Plan {
			if mass != 0 && mass < 0.5/float64(n*m) {
				t.Fatalf("a %d×%d plan has an entry of %g", n, m, mass)
			}
		}
	}
}
