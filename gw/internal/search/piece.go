package search

import (
	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// findPiece looks for a copy of an exact side within the relaxed one. Blurred plans cannot tell which few
// points those are, but seeds grown on all points can.
func (e *explorer) findPiece() {
	w, p := e.w, e.p
	if p.Sides.Rows.IsRelaxed() == p.Sides.Cols.IsRelaxed() || p.Rows.Len() > mostGrown || p.Temperature > 0 && !p.IsCold() || len(e.Anchors) > 0 || !e.goesOn() {
		return
	}
	defer w.Release(w.Mark())
	mark, dense := w.Mark(), &e.polisher.dense
	if !e.swaps {
		e.small, dense = problem.WriteOut(w, p), &e.small
	}
	e.arcs = lanes.BestSeeds(w, dense, e.Seed, e.arcs[:0])
	w.Release(mark)

	// Each point of the piece goes where it best keeps its relations to the seeds.
	gain, free, it := p.Take(w), p.Sides, e.begin()
	whole, piece := &free.Rows, p.Cols.Len()
	if free.Cols.IsRelaxed() {
		whole, piece = &free.Cols, p.Rows.Len()
	}
	whole.Rule = marginal.Rule{Kind: marginal.Free}
	p.GainOf(w, gain, e.arcs)
	if len(e.arcs) < piece || !e.isUniform() {
		e.oracle.Reset(w, &free, gain, it.Potential)
		_ = e.oracle.Solve(gain) // which has no loop to interrupt
		e.arcs = e.oracle.Plan(e.arcs[:0])
		p.GainOf(w, gain, e.arcs)
	}
	it.SetArcs(&w.Team, e.arcs)
	if p.ReadValue(&w.Team, it, gain); w.Err() != nil || p.Rows.Len() > mostUnsummarised && p.Headroom(it.Value) > nearPiece*p.Spread/float64(p.Rows.Len()) {
		it.Forget()
		return
	}
	it.Status = transport.Unrounded
	p.MakeFeasible(w, it)
	e.finishFinely(it, e.run(it, e.refine), alone)
}
