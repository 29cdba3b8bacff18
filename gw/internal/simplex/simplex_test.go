package simplex_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// solve requires an optimal vertex, by its potentials, and returns its value.
func solve(t *testing.T, s *simplex.Solver, gain, p, q []float64) float64 {
	t.Helper()
	matrix, plan := testkit.Matrix[float64](len(p), len(q), gain), testkit.Matrix[float64](len(p), len(q), nil)
	testkit.OK(t, s.Solve(matrix))
	arcs := s.Plan(nil)
	if len(arcs) >= len(p)+len(q) {
		t.Errorf("%d arcs are no vertex", len(arcs))
	}
	simplex.Add(plan, 1, arcs)
	testkit.Feasible(t, testkit.Flat(plan), p, q)
	testkit.Close(t, "the value", simplex.Dot(arcs, matrix), testkit.DualValue(gain, p, q, s.Potential()), 1e-12)
	return simplex.Dot(arcs, matrix)
}

func start(w *mem.Workspace, gain, p, q, h []float64) *simplex.Solver {
	s := new(simplex.Solver)
	s.Reset(w, p, q, testkit.Matrix[float64](len(p), len(q), gain), h)
	return s
}

func TestDegenerateAssignmentsAgreeWithBruteForce(t *testing.T) {
	r, w, p, plans := testkit.Random(1), testkit.Workspace(t), testkit.Equal(5), testkit.Matchings(5)
	for range 30 {
		gain, best := testkit.Table(5, 5, func(int, int) float64 { return float64(r.IntN(4)) }), 0.0
		for _, plan := range plans {
			best = max(best, testkit.Dot(plan, gain))
		}
		testkit.Close(t, "the optimum", solve(t, start(w, gain, p, p, testkit.Uniform(r, 5)), gain, p, p), best, 1e-14)
	}
}

func TestBasisAndPotentialsSavePivots(t *testing.T) {
	r, w := testkit.Random(2), testkit.Workspace(t)
	p, q, offsets := testkit.Weights(r, 90), testkit.Weights(r, 40), testkit.Uniform(r, 40)
	gain := testkit.Table(90, 40, func(_, j int) float64 { return r.Float64() + 5*offsets[j] })
	pivots := func(s *simplex.Solver) int {
		w.Tally.Pivots = 0
		solve(t, s, gain, p, q)
		return w.Tally.Pivots
	}
	s := start(w, gain, p, q, make([]float64, 40))
	cold := pivots(s)
	testkit.AtMost(t, "pivots from potentials", pivots(start(w, gain, p, q, s.Potential())), cold*2/3)
	gain = testkit.Map(gain, func(x float64) float64 { return x + 0.01*r.Float64() })
	testkit.AtMost(t, "pivots from the last basis", pivots(s), cold/10)
}

func TestBasisTakesTheArcsOfANearbyPlan(t *testing.T) {
	r, w := testkit.Random(3), testkit.Workspace(t)
	p, q, gain, h := testkit.Weights(r, 30), testkit.Weights(r, 20), testkit.Uniform(r, 30*20), make([]float64, 20)
	s := start(w, gain, p, q, h)
	best := solve(t, s, gain, p, q)
	vertex, cold := s.Plan(nil), w.Tally.Pivots
	s.ResetNear(w, p, q, testkit.Matrix[float64](30, 20, gain), h, vertex)
	testkit.Close(t, "the optimum", solve(t, s, gain, p, q), best, 1e-14)
	testkit.AtMost(t, "pivots from the best vertex", w.Tally.Pivots-cold, 0)

	// Any arcs will do, though they form cycles and have other sums.
	for range 20 {
		arcs := slices.Clone(vertex[:r.IntN(len(vertex))])
		for _, at := range r.Perm(30 * 20)[:r.IntN(30)] {
			arcs = append(arcs, simplex.Arc{Row: int32(at / 20), Col: int32(at % 20), Mass: 1})
		}
		s.ResetNear(w, p, q, testkit.Matrix[float64](30, 20, gain), h, arcs)
		testkit.Close(t, "the optimum", solve(t, s, gain, p, q), best, 1e-14)
	}
}

// nearness returns the gain of random points in a square against others, which is less the further apart they are.
func nearness(seed uint64, n, m int) []float64 {
	r := testkit.Random(seed)
	x, y := testkit.Uniform(r, 2*n), testkit.Uniform(r, 2*m)
	return testkit.Table(n, m, func(i, j int) float64 { return -math.Hypot(x[2*i]-y[2*j], x[2*i+1]-y[2*j+1]) })
}

func TestShortlistsSpareWholeRows(t *testing.T) {
	const n, m = 3000, 120
	w, p, q, gain := testkit.Workspace(t), testkit.Equal(n), testkit.Equal(m), nearness(3, n, m)
	s := start(w, gain, p, q, make([]float64, m))
	solve(t, s, gain, p, q)
	testkit.AtMost(t, "rows priced", w.Tally.Priced, 12*n)
	solve(t, s, nearness(4, n, m), p, q) // for which the lists are all wrong
}

func TestPoorPotentialsChooseNoShortlists(t *testing.T) {
	const n = 400
	w, p, gain := testkit.Workspace(t), testkit.Equal(n), nearness(5, n, n)
	solve(t, start(w, gain, p, p, testkit.Map(testkit.Uniform(testkit.Random(6), n), func(x float64) float64 { return 100 * x })), gain, p, p)
	testkit.AtMost(t, "pivots, each of which needs a whole row", w.Tally.Pivots, w.Tally.Priced/4)
}
