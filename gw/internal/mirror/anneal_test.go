package mirror

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestBriskAnnealingSkipsIdleTemperatures(t *testing.T) {
	r := testkit.Random(5)
	a := testkit.Planar(r, 15)
	b := testkit.Relabelled(r, a)
	anneal := func(brisk, matched float64) ([]float64, mem.Tally) {
		p, it := testkit.Pose(t, a, b, 0)
		w, m, s := testkit.Workspace(t), testkit.Rule.Begin(), new(Solver)
		schedule := Schedule{From: 30 * p.Spread, To: 0.01 * p.Spread, Steps: 400, Sweeps: 6, Damping: 1, Brisk: brisk, Matched: matched}
		testkit.OK(t, s.Anneal(w, p, it, &schedule, p.Take(w), &m))
		testkit.Close(t, "the last temperature", s.task.temperature, schedule.To, 0)
		p.MakeFeasible(w, it)
		return testkit.Flat(it.Plan), w.Tally
	}
	want, whole := anneal(0, 0)
	got, brisk := anneal(0.02, 0)
	testkit.Same(t, "the plan", got, want, 0.1)
	testkit.AtMost(t, "multiply-adds", brisk.Single, whole.Single*2/3)
	got, matched := anneal(0, 0.1)
	testkit.Same(t, "the plan of a match", got, want, 0.1)
	testkit.AtMost(t, "multiply-adds for a match", matched.Single, whole.Single*5/6)
}
