package swap_test

import (
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/swap"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

// phi is the definition, for a row-major plan.
func phi(d *problem.Dense, plan []float64) (value float64) {
	n, m := len(d.Rows.Weights), len(d.Cols.Weights)
	entry := func(f *geometry.Form[float32], i, k int) float64 {
		if f.HasSkew() {
			return float64(f.Sym.Row(i)[k] + f.Skew.Row(i)[k])
		}
		return float64(f.Sym.Row(i)[k])
	}
	return testkit.Sum(n*m, func(x int) float64 {
		gain := d.Weight / 2 * testkit.Sum(n*m, func(y int) float64 { return entry(&d.A, x/m, y/m) * entry(&d.B, x%m, y%m) * plan[y] })
		if d.Linear.Rows > 0 {
			gain += float64(d.Linear.Row(x / m)[x%m])
		}
		return gain * plan[x]
	})
}

func exchanged(order []int32, i, k int) []int32 {
	order = slices.Clone(order)
	order[i], order[k] = order[k], order[i]
	return order
}

func TestNoExchangeOfEqualWeightsIsLeftThatGains(t *testing.T) {
	const least, rounding = 1e-6, 2e-7
	for seed := range uint64(12) {
		r, w, n := testkit.Random(seed), testkit.Workspace(t), 9
		m, family := n-int(seed%3), testkit.Planar
		if seed%2 == 1 {
			family = testkit.Skewed
		}
		a, b := family(r, n), family(r, m)
		a.Weights, b.Weights = testkit.Equal(n), testkit.Equal(m)
		if seed%4 == 3 {
			b.Weights[0], b.Weights[1] = b.Weights[0]/2, b.Weights[1]*3/2
		}
		o, p := testkit.Objective(0), new(problem.Problem)
		o.FeatureWeight = 0.2 * float64(seed/6)
		testkit.OK(t, p.Pose(w, testkit.Prepare(t, a), testkit.Prepare(t, b), &o))
		d, swapper := problem.WriteOut(w, p), new(swap.Swapper)
		swapper.Open(w, &d)
		start := testkit.Sinkhorn(testkit.Uniform(r, n*m), d.Rows.Weights, d.Cols.Weights, 0.05)
		kernels.Convert(&w.Team, swapper.Plan(), kernels.Dense(n, m, start))
		value, rise := swapper.Improve(swap.Effort{Least: least})

		arranged := func(rows, cols []int32) []float64 {
			return testkit.Table(n, m, func(i, j int) float64 { return start[int(rows[i])*m+int(cols[j])] })
		}
		rows, cols := swapper.RowSources, swapper.ColSources
		testkit.Same(t, "the plan", testkit.Flat(swapper.Plan()), arranged(rows, cols), 1e-6)
		testkit.Feasible(t, arranged(rows, cols), d.Rows.Weights, d.Cols.Weights)
		testkit.Close(t, "the value", value, phi(&d, arranged(rows, cols)), rounding)
		testkit.Close(t, "the rise", rise, value-phi(&d, start), rounding)
		unmoved := mem.Identity(make([]int32, m))
		for i := range n {
			for k := range i {
				if gain := phi(&d, arranged(exchanged(rows, i, k), unmoved)) - phi(&d, arranged(rows, unmoved)); gain > least+rounding {
					t.Errorf("seed %d: rows %d and %d would gain %g", seed, i, k, gain)
				}
				if i < m && d.Cols.Weights[i] == d.Cols.Weights[k] && phi(&d, arranged(rows, exchanged(cols, i, k)))-value > least+rounding {
					t.Errorf("seed %d: columns %d and %d would gain", seed, i, k)
				}
			}
		}
	}
}

func TestBestTradeIsTheBestByTheDefinition(t *testing.T) {
	const n, m = 7, 5
	for seed := range uint64(8) {
		r, w := testkit.Random(seed), testkit.Workspace(t)
		p, it := testkit.Pose(t, testkit.Skewed(r, n), testkit.Skewed(r, m), 0)
		arcs := simplex.NorthWest(nil, p.Rows.Weights, p.Cols.Weights, mem.Identity(make([]int32, n)), mem.Identity(make([]int32, m)))
		d, swapper, gain := problem.WriteOut(w, p), new(swap.Swapper), p.Take(w)
		it.SetArcs(&w.Team, arcs)
		testkit.OK(t, p.Evaluate(w, it, gain))
		start, best := testkit.Flat(it.Plan), 0.0
		for _, x := range arcs {
			for _, y := range arcs {
				plan, mass := slices.Clone(start), min(x.Mass, y.Mass)
				plan[x.Row*m+x.Col] -= mass
				plan[y.Row*m+y.Col] -= mass
				plan[x.Row*m+y.Col] += mass
				plan[y.Row*m+x.Col] += mass
				best = max(best, phi(&d, plan)-phi(&d, start))
			}
		}
		swapper.Open(w, &d)
		trade := swapper.BestTrade(arcs, gain)
		trade.Apply(it.Plan)
		testkit.Feasible(t, testkit.Flat(it.Plan), p.Rows.Weights, p.Cols.Weights)
		testkit.Close(t, "the rise", trade.Rise, best, 1e-8)
		testkit.Close(t, "the plan's rise", phi(&d, testkit.Flat(it.Plan))-phi(&d, start), best, 1e-8)
	}
}
