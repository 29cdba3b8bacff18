package swap_test

import (
	"math/rand/v2"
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

// open poses one of twelve kinds of problem: square or not, symmetric or not, with even weights or not, with features or not.
func open(t *testing.T, w *mem.Workspace, r *rand.Rand, kind uint64) (problem.Dense, *swap.Swapper) {
	const n = 9
	m, family := n-int(kind%3), testkit.Planar
	if kind%2 == 1 {
		family = testkit.Skewed
	}
	a, b := family(r, n), family(r, m)
	a.Weights, b.Weights = testkit.Equal(n), testkit.Equal(m)
	if kind%4 == 3 {
		b.Weights[0], b.Weights[1] = b.Weights[0]/2, b.Weights[1]*3/2
	}
	if kind%5 == 4 {
		a.Weights[2], a.Weights[5] = a.Weights[2]/2, a.Weights[5]*3/2
	}
	o, p := testkit.Objective(0), new(problem.Problem)
	o.FeatureWeight = 0.2 * float64(kind/6)
	testkit.OK(t, p.Pose(w, testkit.Prepare(t, a), testkit.Prepare(t, b), &o))
	d, swapper := problem.WriteOut(w, p), new(swap.Swapper)
	swapper.Open(w, &d)
	return d, swapper
}

func TestNoExchangeOfEqualWeightsIsLeftThatGains(t *testing.T) {
	const least, rounding = 1e-6, 2e-7
	for seed := range uint64(12) {
		r, w := testkit.Random(seed), testkit.Workspace(t)
		d, swapper := open(t, w, r, seed)
		n, m := len(d.Rows.Weights), len(d.Cols.Weights)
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
				if gain := phi(&d, arranged(exchanged(rows, i, k), unmoved)) - phi(&d, arranged(rows, unmoved)); gain > least+rounding && d.Rows.Weights[i] == d.Rows.Weights[k] {
					t.Errorf("seed %d: rows %d and %d would gain %g", seed, i, k, gain)
				}
				if i < m && d.Cols.Weights[i] == d.Cols.Weights[k] && phi(&d, arranged(rows, exchanged(cols, i, k)))-value > least+rounding {
					t.Errorf("seed %d: columns %d and %d would gain", seed, i, k)
				}
			}
		}
	}
}

func TestEachLaneTakesItsOwnBestExchanges(t *testing.T) {
	const moves, least = 3, 1e-6
	for seed := range uint64(12) {
		r, w := testkit.Random(seed), testkit.Workspace(t)
		d, swapper := open(t, w, r, seed)
		n, m := len(d.Rows.Weights), len(d.Cols.Weights)
		starts, plans := make([][]float64, kernels.Lanes), testkit.Matrix[float32](n, m*kernels.Lanes, nil)
		for lane := range starts {
			starts[lane] = testkit.Sinkhorn(testkit.Uniform(r, n*m), d.Rows.Weights, d.Cols.Weights, 0.05)
			for at, mass := range starts[lane] {
				plans.Row(at / m)[at%m*kernels.Lanes+lane] = float32(mass)
			}
		}
		batch := swapper.ImproveLanes(plans, moves, least)
		for lane := int(seed % 4); lane < kernels.Lanes; lane += 4 {
			value := func(rows []int32) float64 {
				return phi(&d, testkit.Table(n, m, func(i, j int) float64 { return starts[lane][int(rows[i])*m+j] }))
			}
			rows := mem.Identity(make([]int32, n))
			for range moves {
				best, bar := rows, value(rows)+least
				for pair := range n * n {
					if i, k := pair/n, pair%n; k < i && d.Rows.Weights[i] == d.Rows.Weights[k] && value(exchanged(rows, i, k)) > bar {
						best, bar = exchanged(rows, i, k), value(exchanged(rows, i, k))
					}
				}
				rows = best
			}
			testkit.Close(t, "the value", batch.Values[lane], value(rows), 2e-7)
			for point, source := range rows {
				testkit.Close(t, "a row's source", float64(batch.Source(lane, point)), float64(source), 0)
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
