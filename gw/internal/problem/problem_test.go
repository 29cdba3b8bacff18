package problem_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
)

func eachPair(test func(a, b geometry.Input)) {
	r := testkit.Random(1)
	spaces := []geometry.Input{testkit.Planar(r, 6), testkit.Skewed(r, 7), testkit.Skewed(r, 5), testkit.Cloud(r, 8, 2)}
	for _, a := range spaces {
		for _, b := range spaces {
			test(a, b)
		}
	}
}

func TestValueAndGainAgreeWithTheDefinition(t *testing.T) {
	r, w := testkit.Random(2), testkit.Workspace(t)
	verify := func(a, b geometry.Input, o problem.Objective, l func(a, b float64) float64) {
		cost := o.Cost
		if cost == nil {
			cost = testkit.Table(a.N, b.N, func(i, j int) float64 { return testkit.Square(a.Features[i], b.Features[j]) })
		}
		value := func(plan []float64) float64 {
			return (1-o.FeatureWeight)*testkit.Discrepancy(a, b, plan, l) + o.FeatureWeight*testkit.Dot(cost, plan)
		}
		var p problem.Problem
		var it, other transport.Iterate
		testkit.OK(t, p.Pose(w, testkit.PrepareAs(t, a, o.Loss, loss.First), testkit.PrepareAs(t, b, o.Loss, loss.Second), &o))
		from, to := testkit.Sinkhorn(testkit.Uniform(r, a.N*b.N), a.Weights, b.Weights, 0.5), testkit.Product(a.Weights, b.Weights)
		gain := p.Take(w)
		testkit.OK(t, cmp.Or(p.Load(w, &it, fault.Name("Init"), from), p.Load(w, &other, fault.Name("Init"), to), p.Evaluate(w, &it, gain)))
		testkit.Close(t, "the value", p.Discrepancy(it.Value), value(from), 1e-12)
		testkit.Close(t, "the value of p·qᵀ", p.Discrepancy(p.ProductValue), value(to), 1e-12)

		// Three values give the slope of a quadratic exactly.
		middle := testkit.Table(1, len(to), func(_, i int) float64 { return (from[i] + to[i]) / 2 })
		rise := testkit.Dot(gain.Data, other.Plan.Data) - testkit.Dot(gain.Data, it.Plan.Data)
		testkit.Close(t, "the slope", -p.Unit*rise, 4*value(middle)-3*value(from)-value(to), 1e-11)
	}
	eachPair(func(a, b geometry.Input) {
		verify(a, b, problem.Objective{Loss: &loss.Square}, testkit.Square)
		verify(a, b, problem.Objective{Loss: &loss.Square, FeatureWeight: 0.3}, testkit.Square)
		kl := problem.Objective{Loss: &loss.KL, FeatureWeight: 0.6, Cost: testkit.Uniform(r, a.N*b.N)}
		verify(testkit.Mapped(a, math.Cosh), testkit.Mapped(b, math.Cosh), kl, testkit.KL)
	})
}

func gainOf(t *testing.T, w *mem.Workspace, p *problem.Problem, arcs []simplex.Arc) mem.Matrix {
	it := transport.Iterate{Plan: testkit.Matrix[float64](p.A.Len(), p.B.Len(), nil)}
	simplex.Add(it.Plan, 1, arcs)
	gain := p.Take(w)
	testkit.OK(t, p.Evaluate(w, &it, gain))
	return gain
}

// swapped returns a matching of n points, and the same with two of them exchanged.
func swapped(n int32) (from, to []simplex.Arc) {
	for i := range n {
		from = append(from, simplex.Arc{Row: i, Col: i, Mass: 1 / float64(n)})
	}
	to = slices.Clone(from)
	to[1].Col, to[3].Col = 3, 1
	return from, to
}

func TestAddChangeGivesTheNewGain(t *testing.T) {
	w := testkit.Workspace(t)
	from, to := swapped(5)
	eachPair(func(a, b geometry.Input) {
		p, _ := testkit.Pose(t, a, b, 0)
		gain := gainOf(t, w, p, from)
		p.AddChange(w, gain, from, to)
		testkit.Same(t, "the gain", testkit.Flat(gain), testkit.Flat(gainOf(t, w, p, to)), 1e-13)
	})
}

func TestAddChangeMultipliesOnlyTheChangedRows(t *testing.T) {
	r, w := testkit.Random(3), testkit.Workspace(t)
	p, _ := testkit.Pose(t, testkit.Planar(r, 32), testkit.Planar(r, 32), 0)
	from, to := swapped(32)
	p.AddChange(w, testkit.Matrix[float64](32, 32, nil), from, to)
	testkit.AtMost(t, "multiply-adds", w.Tally.Double, 2*32*32)
}

func TestStructureMakesGainsCheap(t *testing.T) {
	const n, dense = 64, 2 * 64 * 64 * 64
	r := testkit.Random(4)
	for name, c := range map[string]struct {
		a, b geometry.Input
		most int64
	}{
		"points":                 {testkit.Cloud(r, n, 2), testkit.Cloud(r, n, 2), dense / 10},
		"whole basis":            {testkit.Scaled(testkit.Cloud(r, n, 2), 1), testkit.Scaled(testkit.Cloud(r, n, 2), 1), dense / 10},
		"skew against symmetric": {testkit.Skewed(r, n), testkit.Regular(r, n), dense},
	} {
		t.Run(name, func(t *testing.T) {
			w := testkit.Workspace(t)
			p, _ := testkit.Pose(t, c.a, c.b, 0)
			gainOf(t, w, p, nil)
			testkit.AtMost(t, "multiply-adds", w.Tally.Double, c.most)
		})
	}
}

func TestAddChangeOnBasesPassesOnceOverTheGain(t *testing.T) {
	const n, rank = 200, 4
	r, w := testkit.Random(5), testkit.Workspace(t)
	from, to := swapped(n)
	points, matrix := testkit.Cloud(r, n, rank-2), testkit.Skewed(r, n)
	for _, spaces := range [][2]geometry.Input{{points, matrix}, {matrix, points}, {points, points}} {
		p, _ := testkit.Pose(t, spaces[0], spaces[1], 0)
		gain, want := gainOf(t, w, p, from), gainOf(t, w, p, to)
		w.Tally.Double = 0
		p.AddChange(w, gain, from, to)
		testkit.Same(t, "the gain", testkit.Flat(gain), testkit.Flat(want), n*n*1e-15)
	}
	testkit.AtMost(t, "multiply-adds", w.Tally.Double, (rank+1)*n*n)
}
