package search

import (
	"cmp"
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
)

const (
	// With thinnedPerCol rows for each column, and leastThinned in all, the chance in the sample is small beside that
	// in the columns. It pays if it has at most 1/leastThinning of the rows.
	thinnedPerCol, leastThinned, leastThinning = 16, 4096, 3
	// A sample whose mean square is off by more than mostMisfit has missed or magnified a few far points.
	mostMisfit = 0.05
)

// A thinning is a tall problem on a sample of its rows. A few columns cannot tell the rows from their sample,
// so the starts run there, and only the best one descends on all rows.
type thinning struct {
	rows     geometry.Space
	problem  problem.Problem
	best     transport.Iterate
	contest  contest
	standIns []int32 // for each row of the whole problem
}

func thinnedRows(cols int) int { return max(thinnedPerCol*cols, leastThinned) }

func (t *thinning) reserve(r *mem.Room, shape *problem.Shape) {
	most := min(thinnedRows(shape.Cols.N), shape.Rows.N/leastThinning)
	if most < leastThinned || shape.Rows.Dimension == 0 || shape.Relaxed {
		return
	}
	thin := *shape
	thin.Rows, thin.Cols = shape.Rows.Within(most), shape.Cols.Within(most)
	side := min(shape.Rows.Dimension+2, most)
	cloud := geometry.Extent{N: most, Dimension: shape.Rows.Dimension, Dense: side, Rank: side}
	t.rows.Reserve(r, cloud)
	r.Borrow(cloud.Scratch() + mem.Words(1, most*cloud.Dimension) + mem.Words(3, shape.Rows.N+mem.LineEntries))
	t.problem.Reserve(r, &thin)
	t.best.Reserve(r, most, thin.Cols.N)
	mem.Slices(r, shape.Rows.N, &t.standIns)
}

// pose reports whether a sample can stand for the rows of a problem.
func (t *thinning) pose(w *mem.Workspace, p *problem.Problem) bool {
	n := thinnedRows(p.Cols.Len())
	if n > p.Rows.Len()/leastThinning || !p.A.IsCloud() || p.Temperature > 0 || p.HasLinear() || p.Sides.AreRelaxed() || w.Err() != nil {
		return false
	}
	mem.Resize(p.Rows.Len(), &t.standIns)
	if p.A.Thin(w, &t.rows, n, t.standIns) != nil || w.Err() != nil {
		return false
	}
	ratio := t.rows.Scale / p.A.Scale
	return math.Abs(ratio*ratio*t.rows.Square/p.A.Square-1) <= mostMisfit &&
		t.problem.Pose(w, &t.rows, p.B, &problem.Objective{Loss: &loss.Square}) == nil
}

// exploreThinned runs the default starts on a sample of the rows if that serves, and reports whether it does.
func (e *explorer) exploreThinned() bool {
	w, p, t := e.w, e.p, &e.thinning
	if len(e.Anchors) > 0 || !t.pose(w, p) {
		return false
	}
	t.contest = contest{Solver: e.Solver, w: w, p: &t.problem, Options: e.Options, best: &t.best}
	defer func() { t.contest = contest{} }() // which holds the caller's observer
	t.best.Forget()
	t.problem.Adopt(&w.Team, &t.best)
	(&explorer{contest: &t.contest}).explore()

	it := e.begin()
	t.lift(w, p, it)
	err := cmp.Or(fault.Fatal(t.contest.err), w.Err())
	if err == nil {
		defer w.Release(w.Mark())
		hint := p.Take(w)
		p.Gain(w, hint, it.Plan)
		err = e.run(it, func(it *transport.Iterate) error { return e.conclude(it, hint, 0) })
	}
	e.ran.add(t.contest.ran)
	e.finishFinely(it, err, t.contest.agreeing)
	return true
}

// lift sends each row where the sample's best plan, if there is one, sends its stand-in.
func (t *thinning) lift(w *mem.Workspace, p *problem.Problem, it *transport.Iterate) {
	if t.best.Status == transport.Blank {
		return
	}
	for i, k := range t.standIns {
		mem.Rescale(&w.Team, it.Plan.Row(i), p.Rows.Weights[i]/t.rows.Weights[k], t.best.Plan.Row(int(k)))
	}
	mem.Rescale(&w.Team, it.Potential, t.problem.Unit/p.Unit, t.best.Potential)
	it.Status, it.Value = transport.Unrounded, (p.Base-t.problem.Discrepancy(t.best.Value))/p.Unit
}
