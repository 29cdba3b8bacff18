package search

import (
	"slices"

	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/network"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/kernels"
)

// setAnchorPrior favours the pairs whose relations to the anchors agree: it is the gain of the plan that
// has only the anchors. An anchor's own pair gets more, since a sparse matrix relates no point to itself.
func setAnchorPrior(w *mem.Workspace, p *problem.Problem, prior mem.Matrix, anchors []Anchor) {
	defer w.Release(w.Mark())
	t, a, b := &w.Team, &p.A.Full, &p.B.Full
	rows, cols := mem.TakeOperand[float64](w, 2, prior.Rows), mem.TakeOperand[float64](w, 2, prior.Cols)
	// A relation is taken for an edge of a network, or for one of many that together make a gain.
	weight := p.Weight / float64(2*len(anchors)) / (anchorHeat * p.Spread)
	if a.IsSparse() && b.IsSparse() {
		weight = p.Weight / float64(2*prior.Rows) / (anchorHeat * network.EdgeGain(p))
	}
	for _, anchor := range anchors {
		copy(rows.Row(0), a.Row(w, rows.Row(0), anchor.Row))
		copy(rows.Row(1), a.Column(w, rows.Row(1), anchor.Row))
		copy(cols.Row(0), b.Row(w, cols.Row(0), anchor.Col))
		copy(cols.Row(1), b.Column(w, cols.Row(1), anchor.Col))
		kernels.Gemm(t, true, false, weight, rows, cols, 1, prior)
	}
	for _, anchor := range anchors {
		prior.Row(anchor.Row)[anchor.Col] += anchorBonus
	}
}

// basins ranks the lanes, and returns the basins that honour any anchors. After an interruption they mean nothing.
func (c *contest) basins() []lanes.Basin {
	all := c.field.Rank()
	best := all[0].Score
	return slices.DeleteFunc(all, func(b lanes.Basin) bool { return c.ignoresAnchors(b.Score, best) })
}

// ignoresAnchors reports whether a score, which includes their prior, is far behind the best. Plans are judged
// without the prior in the end, so such a one must not get that far.
func (c *contest) ignoresAnchors(score, best float64) bool {
	return len(c.Anchors) > 0 && score < best-anchoredGap*c.p.Spread
}
