package search

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestPlanWithTheBestValueIsNotPolishedAgain(t *testing.T) {
	const n = 12
	r, w := testkit.Random(1), testkit.Workspace(t)
	a, b := testkit.Planar(r, n), testkit.Planar(r, n)
	a.Weights, b.Weights = nil, nil
	p, it := testkit.Pose(t, a, b, 0)
	order := mem.Identity(make([]int32, n))
	it.SetArcs(&w.Team, simplex.NorthWest(nil, p.Rows.Weights, p.Cols.Weights, order, order))
	gain := p.Take(w)
	testkit.OK(t, p.Evaluate(w, it, gain))
	s := polisher{bar: math.Inf(-1), known: it.Value}
	if s.open(w, p); s.Escape(it, gain) {
		t.Error("a plan of the known value was swapped")
	}
	if s.known = math.Inf(-1); !s.Escape(it, gain) {
		t.Error("a plan of a new value was not swapped")
	}
}
