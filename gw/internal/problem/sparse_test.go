package problem_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

// network has a background, and three other relations from each node or between it and others.
func network(seed uint64, n int, background float64, directed bool) geometry.Input {
	r, c := testkit.Random(seed), testkit.Table(n, n, func(int, int) float64 { return background })
	for edge := range 3 * n {
		i, k := edge/3, r.IntN(n)
		c[i*n+k] = background + 1 + r.Float64()
		if !directed {
			c[k*n+i] = c[i*n+k]
		}
	}
	return geometry.Input{N: n, C: c, Weights: testkit.Weights(r, n)}
}

// eachSparsePair poses each pair with its sparse twins, and without them.
func eachSparsePair(t *testing.T, test func(t *testing.T, sparse, dense *problem.Problem)) {
	r := testkit.Random(1)
	for name, pair := range map[string][2]geometry.Input{
		"undirected":           {network(1, 75, 0, false), network(2, 66, 0, false)},
		"backgrounds":          {network(1, 75, 4, false), network(2, 66, -2, false)},
		"directed":             {network(1, 75, 1, true), network(2, 66, 0, true)},
		"one directed":         {network(1, 75, 0, true), network(2, 66, 0, false)},
		"dense columns":        {network(1, 75, 1, true), testkit.Skewed(r, 9)},
		"dense rows":           {testkit.Skewed(r, 75), network(2, 66, 1, true)},
		"columns with a basis": {network(1, 75, 1, false), testkit.Cloud(r, 30, 2)},
		"rows with a basis":    {testkit.Cloud(r, 75, 2), network(2, 66, 1, false)},
	} {
		t.Run(name, func(t *testing.T) {
			sparse, _ := testkit.Pose(t, pair[0], pair[1], 0)
			if !sparse.A.Full.IsSparse() && !sparse.B.Full.IsSparse() {
				t.Fatal("neither space is sparse")
			}
			a, b, o, dense := *sparse.A, *sparse.B, testkit.Objective(0), new(problem.Problem)
			a.Full.Sparse, b.Full.Sparse = geometry.SparseForm[float64]{}, geometry.SparseForm[float64]{}
			testkit.OK(t, dense.Pose(testkit.Workspace(t), &a, &b, &o))
			test(t, sparse, dense)
		})
	}
}

func TestSparseGainsAreTheDenseOnes(t *testing.T) {
	eachSparsePair(t, func(t *testing.T, sparse, dense *problem.Problem) {
		w, n, m := testkit.Workspace(t), sparse.A.Len(), sparse.B.Len()
		plan := testkit.Sinkhorn(testkit.Uniform(testkit.Random(2), n*m), sparse.A.Weights, sparse.B.Weights, 0.1)
		got, want := sparse.Take(w), dense.Take(w)
		sparse.Gain(w, got, testkit.Matrix[float64](n, m, plan))
		dense.Gain(w, want, testkit.Matrix[float64](n, m, plan))
		size := testkit.L1(testkit.Flat(want), make([]float64, n*m))
		testkit.Same(t, "the gain", testkit.Flat(got), testkit.Flat(want), 1e-12*size)

		var op problem.Operator[float32]
		op.Load(&w.Team, &sparse.A.Full, &sparse.B.Full, sparse.Weight, new(problem.SelfForms[float64]))
		single, none := testkit.Matrix[float32](n, m, nil), testkit.Matrix[float32](0, 0, nil)
		op.Gain(w, single, none, testkit.Matrix[float32](n, m, plan))
		testkit.Same(t, "the gain in float32", testkit.Flat(single), testkit.Flat(want), 1e-4*size)
	})
}

// corner returns a vertex that takes the columns in a random order.
func corner(p *problem.Problem, seed uint64) []simplex.Arc {
	rows, cols := make([]int32, p.A.Len()), make([]int32, p.B.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	for j, col := range testkit.Random(seed).Perm(len(cols)) {
		cols[j] = int32(col)
	}
	return simplex.NorthWest(nil, p.A.Weights, p.B.Weights, rows, cols)
}

func TestSparseChangesGiveTheDenseGain(t *testing.T) {
	eachSparsePair(t, func(t *testing.T, sparse, dense *problem.Problem) {
		w, gain := testkit.Workspace(t), testkit.Matrix[float64](sparse.A.Len(), sparse.B.Len(), nil)
		var from []simplex.Arc
		for _, seed := range []uint64{1, 2, 2, 3} {
			to := corner(sparse, seed)
			sparse.AddChange(w, gain, from, to)
			testkit.Same(t, "the gain", testkit.Flat(gain), testkit.Flat(gainOf(t, w, dense, to)), 1e-12)
			from = to
		}
	})
}

func TestSparseFormsSaveProducts(t *testing.T) {
	const n, dense = 128, 2 * 128 * 128 * 128
	w := testkit.Workspace(t)
	p, _ := testkit.Pose(t, network(1, n, 1, false), network(2, n, 0, false), 0)
	gain := gainOf(t, w, p, corner(p, 1))
	testkit.AtMost(t, "multiply-adds in a gain", w.Tally.Double, dense/10)
	w.Tally.Double = 0
	p.AddChange(w, gain, corner(p, 1), corner(p, 2))
	testkit.AtMost(t, "multiply-adds in products for a change", w.Tally.Double, 0)
}

func TestPlanOfFewArcsHasItsDenseValueAndGain(t *testing.T) {
	r, w, o := testkit.Random(3), testkit.Workspace(t), testkit.Objective(0)
	o.FeatureWeight = 0.3
	var p problem.Problem
	testkit.OK(t, p.Pose(w, testkit.Prepare(t, testkit.Skewed(r, 40)), testkit.Prepare(t, testkit.Skewed(r, 33)), &o))
	var it transport.Iterate
	p.Adopt(&w.Team, &it)
	it.SetArcs(&w.Team, simplex.NorthWest(nil, p.Rows.Weights, p.Cols.Weights, mem.Identity(make([]int32, 40)), mem.Identity(make([]int32, 33))))
	testkit.OK(t, p.Complete(w, &it))
	testkit.AtMost(t, "multiply-adds", w.Tally.Double, 0)
	value, got, want := it.Value, p.Take(w), p.Take(w)
	testkit.OK(t, p.Evaluate(w, &it, got))
	p.Gain(w, want, it.Plan)
	testkit.Same(t, "the gain", testkit.Flat(got), testkit.Flat(want), 1e-12)
	testkit.Close(t, "the value", value, it.Value, 1e-14)
}
