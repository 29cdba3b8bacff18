package summary

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

// blocks repeats each point of a space, with unequal weights.
func blocks(in geometry.Input, times int) geometry.Input {
	n, c := in.N*times, testkit.Relations(in)
	return geometry.Input{
		N: n, Weights: testkit.Weights(testkit.Random(9), n), Features: slices.Repeat(in.Features, times),
		C: testkit.Table(n, n, func(i, k int) float64 { return c[i%in.N*in.N+k%in.N] }),
	}
}

func pose(t *testing.T, a, b geometry.Input, featureWeight float64) (*problem.Problem, *transport.Iterate) {
	w, o, p, it := testkit.Workspace(t), testkit.Objective(0), new(problem.Problem), new(transport.Iterate)
	o.FeatureWeight = featureWeight
	testkit.OK(t, p.Pose(w, testkit.Prepare(t, a), testkit.Prepare(t, b), &o))
	p.Adopt(&w.Team, it)
	return p, it
}

// gainOf is the definition, for a row-major plan between clusters. It also returns φ.
func gainOf(d *problem.Dense, plan []float64) (gain []float64, phi float64) {
	n, m := len(d.Rows.Weights), len(d.Cols.Weights)
	entry := func(f *geometry.Form[float32], i, k int) float64 {
		if f.HasSkew() {
			return float64(f.Sym.Row(i)[k] + f.Skew.Row(i)[k])
		}
		return float64(f.Sym.Row(i)[k])
	}
	gain = testkit.Table(n, m, func(i, j int) float64 {
		return d.Weight / 2 * testkit.Sum(n*m, func(y int) float64 {
			return (entry(&d.A, i, y/m)*entry(&d.B, j, y%m) + entry(&d.A, y/m, i)*entry(&d.B, y%m, j)) * plan[y]
		})
	})
	phi = testkit.Dot(gain, plan) / 2
	for at, linear := range testkit.Flat(d.Linear) {
		gain[at], phi = gain[at]+linear, phi+linear*plan[at]
	}
	return gain, phi
}

func TestLiftedPlanIsFeasibleAndHasTheSummarysValue(t *testing.T) {
	r := testkit.Random(1)
	for name, c := range map[string]struct {
		a, b          geometry.Input
		featureWeight float64
	}{
		"dense":    {testkit.Planar(r, 21), testkit.Planar(r, 17), 0},
		"factored": {testkit.Cloud(r, 25, 2), testkit.Cloud(r, 20, 3), 0},
		"skew":     {testkit.Skewed(r, 19), testkit.Skewed(r, 18), 0},
		"features": {testkit.Skewed(r, 19), testkit.Planar(r, 5), 0.4},
	} {
		t.Run(name, func(t *testing.T) {
			w, r := testkit.Workspace(t), testkit.Random(2)
			p, it := pose(t, c.a, c.b, c.featureWeight)
			s := Of(w, p, p.Linear, 6)
			n, m := len(s.Rows.Weights), len(s.Cols.Weights)
			if n != 6 || m != min(6, c.b.N) {
				t.Fatalf("there are %d and %d clusters", n, m)
			}
			plan := testkit.Sinkhorn(testkit.Uniform(r, n*m), s.Rows.Weights, s.Cols.Weights, 0.2)
			s.Lift(w, p, it, testkit.Matrix[float32](n, m, plan), make([]float64, m), p.Spread)
			lifted := testkit.Flat(it.Plan)
			p.MakeFeasible(w, it)
			testkit.Same(t, "the lifted plan, against its rounding", lifted, testkit.Flat(it.Plan), 1e-6)
			cost := testkit.Table(c.a.N, c.b.N, func(i, j int) float64 { return testkit.Square(c.a.Features[i], c.b.Features[j]) })
			want := (1-c.featureWeight)*testkit.Discrepancy(c.a, c.b, lifted, testkit.Square) + c.featureWeight*testkit.Dot(cost, lifted)
			_, phi := gainOf(&s.Dense, plan)
			testkit.Close(t, "the value", p.Discrepancy(phi), want, 1e-5*want)
		})
	}
}

func TestRepeatedPointsAreSummarisedWithoutLoss(t *testing.T) {
	r, w := testkit.Random(3), testkit.Workspace(t)
	p, _ := pose(t, blocks(testkit.Planar(r, 5), 4), blocks(testkit.Planar(r, 4), 3), 0)
	s := Of(w, p, p.Linear, 8)
	if len(s.Rows.Weights) != 5 || len(s.Cols.Weights) != 4 {
		t.Errorf("there are %d and %d clusters, want 5 and 4", len(s.Rows.Weights), len(s.Cols.Weights))
	}
	testkit.Close(t, "the coverage", s.Coverage(p), 1, 1e-5)
}

func TestNoiseIsNotCovered(t *testing.T) {
	r, w := testkit.Random(4), testkit.Workspace(t)
	p, _ := pose(t, testkit.Planar(r, 60), testkit.Skewed(r, 60), 0)
	s := Of(w, p, p.Linear, 8)
	testkit.AtMost(t, "the coverage", s.Coverage(p), 0.3)
}

func TestFeaturesSeparatePointsOfEqualRelations(t *testing.T) {
	a := blocks(testkit.Planar(testkit.Random(5), 3), 4)
	a.Features = testkit.Table(1, a.N, func(_, i int) float64 { return float64(i / 6) })
	p, _ := pose(t, a, a, 0.5)
	s := Of(testkit.Workspace(t), p, p.Linear, 6)
	for i, cluster := range s.rows.cluster {
		if first := slices.Index(s.rows.cluster, cluster); first != i/6*6+i%3 {
			t.Errorf("point %d is with point %d", i, first)
		}
	}
}

func TestLiftedPotentialsBalanceTheWholeProblem(t *testing.T) {
	r, w := testkit.Random(6), testkit.Workspace(t)
	for name, family := range map[string]geometry.Input{"symmetric": testkit.Planar(r, 5), "skew": testkit.Skewed(r, 5)} {
		a, b := blocks(family, 4), blocks(testkit.Skewed(testkit.Random(7), 4), 3)
		p, it := pose(t, a, b, 0.3)
		s, temperature := Of(w, p, p.Linear, 5), 0.5*p.Spread
		n, m := len(s.Rows.Weights), len(s.Cols.Weights)
		plan := testkit.Sinkhorn(testkit.Uniform(testkit.Random(8), n*m), s.Rows.Weights, s.Cols.Weights, 0.2)
		gain, _ := gainOf(&s.Dense, plan)
		next := testkit.Sinkhorn(gain, s.Rows.Weights, s.Cols.Weights, temperature)
		potential := testkit.Table(1, m, func(_, j int) float64 { return temperature*math.Log(next[j]/s.Cols.Weights[j]) - gain[j] })
		s.Lift(w, p, it, testkit.Matrix[float32](n, m, plan), potential, temperature)

		whole, sums := p.Take(w), make([]float64, b.N)
		p.Gain(w, whole, it.Plan)
		for i, weight := range a.Weights {
			row := testkit.Table(1, b.N, func(_, j int) float64 { return b.Weights[j] * math.Exp((whole.Row(i)[j]+it.Potential[j])/temperature) })
			for j, entry := range row {
				sums[j] += weight * entry / testkit.Sum(b.N, func(l int) float64 { return row[l] })
			}
		}
		testkit.Same(t, name+": the columns' sums", sums, b.Weights, 1e-4)
	}
}
