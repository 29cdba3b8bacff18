package frankwolfe_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/frankwolfe"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/gw/internal/vertex"
)

type values []float64

func (v *values) Observe(_ int, value, _ float64) { *v = append(*v, value) }

// descendToStationary descends between equal weights, checks that no step rose and that no vertex improves
// the plan, and returns the steps.
func descendToStationary(t *testing.T, w *mem.Workspace, a, b geometry.Input, vertices [][]float64, rule stop.Rule) int {
	t.Helper()
	a.Weights, b.Weights = testkit.Equal(a.N), testkit.Equal(b.N)
	p, it := testkit.Pose(t, a, b, 0)
	p.MakeFeasible(w, it)
	seen := values{p.Discrepancy(it.Value)}
	rule.Observer = &seen
	m := rule.Begin()
	testkit.OK(t, new(frankwolfe.Solver).Descend(w, p, frankwolfe.Method{Oracle: new(vertex.Oracle)}, it, &m))

	plan := testkit.Flat(it.Plan)
	testkit.Feasible(t, plan, a.Weights, b.Weights)
	testkit.Close(t, "the value", p.Discrepancy(it.Value), testkit.Discrepancy(a, b, plan, testkit.Square), 1e-12)
	for i := 1; i < len(seen); i++ {
		testkit.Close(t, "a step's rise", max(seen[i]-seen[i-1], 0), 0, 1e-14)
	}
	gain := testkit.Gain(a, b, plan)
	for _, corner := range vertices {
		testkit.Close(t, "the slope to a vertex", max(testkit.Dot(gain, corner)-testkit.Dot(gain, plan), 0), 0, 1e-3)
	}
	return m.Iterations
}

func TestDescendsToAPlanThatNoVertexImproves(t *testing.T) {
	r, w, vertices := testkit.Random(1), testkit.Workspace(t), testkit.Matchings(5)
	for trial := range 10 {
		a, b := testkit.Planar(r, 5), testkit.Planar(r, 5)
		if trial%2 == 1 {
			b = testkit.Scaled(b, -1) // convex, so that steps stop short of their vertices
		}
		descendToStationary(t, w, a, b, vertices, stop.Rule{Tolerance: 1e-7, MaxIterations: 10000})
	}
}

// A counter is an oracle that counts its fresh starts.
type counter struct {
	vertex.Oracle
	resets int
}

func (c *counter) ResetNear(w *mem.Workspace, sides *marginal.Sides, gain mem.Matrix, potential []float64, plan []simplex.Arc) {
	c.resets++
	c.Oracle.ResetNear(w, sides, gain, potential, plan)
}

func TestStepsShareOneBasisAndUpdateOneGain(t *testing.T) {
	const n = 50
	r, w := testkit.Random(2), testkit.Workspace(t)
	a, b := testkit.Planar(r, n), testkit.Planar(r, n)
	a.Weights, b.Weights = nil, nil
	p, it := testkit.Pose(t, a, b, 0)
	p.MakeFeasible(w, it)
	oracle, m := new(counter), testkit.Rule.Begin()
	testkit.OK(t, new(frankwolfe.Solver).Descend(w, p, frankwolfe.Method{Oracle: oracle}, it, &m))
	if m.Iterations < 4 || oracle.resets != 1 {
		t.Errorf("%d bases for %d steps, want one for several", oracle.resets, m.Iterations)
	}
	testkit.AtMost(t, "multiply-adds", w.Tally.Double, int64(m.Iterations+2)*n*n*n)
}

func TestIteratesPotentialsStartTheOracle(t *testing.T) {
	r, w := testkit.Random(4), testkit.Workspace(t)
	p, it := testkit.Pose(t, testkit.Planar(r, 50), testkit.Planar(r, 30), 0)
	p.MakeFeasible(w, it)
	pivots := func() int {
		w.Tally.Pivots = 0
		m := testkit.Rule.Begin()
		testkit.OK(t, new(frankwolfe.Solver).Descend(w, p, frankwolfe.Method{Oracle: new(vertex.Oracle)}, it, &m))
		return w.Tally.Pivots
	}
	pivots()
	warm := pivots()
	clear(it.Potential)
	testkit.AtMost(t, "pivots", warm, pivots()*9/10)
}

func TestJumpFollowsTheHint(t *testing.T) {
	r, w := testkit.Random(3), testkit.Workspace(t)
	a := testkit.Regular(r, 12)
	p, it := testkit.Pose(t, a, a, 0)
	diagonal, m := testkit.Table(12, 12, func(i, j int) float64 { return float64(1-min(1, max(i-j, j-i))) / 12 }), testkit.Rule.Begin()
	testkit.OK(t, new(frankwolfe.Solver).Jump(w, p, frankwolfe.Method{Oracle: new(vertex.Oracle)}, testkit.Matrix[float64](12, 12, diagonal), it, &m))
	testkit.Same(t, "the plan", testkit.Flat(it.Plan), diagonal, 1e-14)
}

// A depthProbe is an oracle that notes the depth of the stack at each step.
type depthProbe struct {
	vertex.Oracle
	w      *mem.Workspace
	depths map[mem.Mark]bool
}

func (d *depthProbe) Solve(gain mem.Matrix) error {
	d.depths[d.w.Mark()] = true
	return d.Oracle.Solve(gain)
}

func TestWholeStepsTakeNoMatrix(t *testing.T) {
	const n, cols = 200, 30
	r, w := testkit.Random(5), testkit.Workspace(t)
	p, it := testkit.Pose(t, testkit.Cloud(r, n, 3), testkit.Cloud(r, cols, 3), 0)
	hint, m := testkit.Matrix[float64](n, cols, testkit.Uniform(r, n*cols)), testkit.Rule.Begin()
	oracle := &depthProbe{w: w, depths: map[mem.Mark]bool{w.Mark(): true}}
	testkit.OK(t, new(frankwolfe.Solver).Jump(w, p, frankwolfe.Method{Oracle: oracle}, hint, it, &m))
	if m.Iterations < 3 || len(oracle.depths) > 1 {
		t.Errorf("the stack had %d depths in %d steps, want one in several", len(oracle.depths), m.Iterations)
	}
}

func TestJumpOntoAKnownPlanTakesNoProduct(t *testing.T) {
	r, w := testkit.Random(5), testkit.Workspace(t)
	p, known := testkit.Pose(t, testkit.Planar(r, 20), testkit.Planar(r, 17), 0)
	by, m := frankwolfe.Method{Oracle: new(vertex.Oracle)}, testkit.Rule.Begin()
	p.MakeFeasible(w, known)
	testkit.OK(t, new(frankwolfe.Solver).Descend(w, p, by, known, &m))
	hint, it := p.Take(w), new(transport.Iterate)
	testkit.OK(t, p.Evaluate(w, known, hint))
	p.Adopt(&w.Team, it)
	by.Known, m, w.Tally = known, testkit.Rule.Begin(), mem.Tally{}
	testkit.OK(t, new(frankwolfe.Solver).Jump(w, p, by, hint, it, &m))
	testkit.Same(t, "the plan", testkit.Flat(it.Plan), testkit.Flat(known.Plan), 0)
	if w.Tally.Double > 0 || !m.Converged() || it.Value != known.Value {
		t.Errorf("%d multiply-adds left a residual of %g and a value of %g; want none, 0 and %g", w.Tally.Double, m.Residual, it.Value, known.Value)
	}
}
