// Package search chooses the starts of a problem, runs a descent from each, and keeps the best plan.
// It knows nothing of precision or models.
package search

import (
	"errors"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/frankwolfe"
	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/summary"
	"github.com/gromov/gromov/gw/internal/swap"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/gw/internal/vertex"
)

// An Anchor is a row and a column of the problem that are known to correspond.
type Anchor struct{ Row, Col int }

// Options say how hard to search.
type Options struct {
	Rule        stop.Rule // for each start
	Aim         mirror.Aim
	SingleStart bool
	Restarts    int
	Seed        uint64
	Anchors     []Anchor
	// Rough says that another search will follow. Only a summary's best basin is then followed up, or with
	// Further those that promise to beat the given plan.
	Rough   bool
	Further bool // the default starts run after a given plan too
}

// A Result describes the best plan, and how sure the search is of it.
type Result struct {
	transport.Result
	Starts, Agreeing int
}

// A Solver holds the memory of a search. Nothing in it affects the next one's result.
type Solver struct {
	transport   transport.Solver
	mirror      mirror.Solver
	frankWolfe  frankwolfe.Solver
	oracle      vertex.Oracle
	field       lanes.Field
	summary     summary.Summary
	polisher    polisher
	small       problem.Dense
	swapper     swap.Swapper
	enumeration enumeration
	thinning    thinning

	contest contest
	spare   transport.Iterate // for every start after the first
	monitor stop.Monitor
	pace    mirror.Pace
	arcs    []simplex.Arc
}

// Solve makes best the best plan that it finds. It goes on from best unless that is blank.
// With ErrNotConverged or the workspace's error, best is still blank or feasible.
func (s *Solver) Solve(w *mem.Workspace, p *problem.Problem, best *transport.Iterate, o Options) (Result, error) {
	defer w.Release(w.Mark())
	defer func() { s.contest, s.monitor = contest{}, stop.Monitor{} }() // which hold the caller's observer
	p.Adopt(&w.Team, best)
	c := &s.contest
	*c = contest{Solver: s, w: w, p: p, Options: o, best: best}
	c.swaps = !p.IsLinear() && !o.SingleStart && p.Temperature == 0 && p.Rows.Len() <= mostSwapped && w.Err() == nil
	if c.swaps {
		s.polisher.open(w, p)
	}
	e := explorer{contest: c}
	switch {
	case p.IsLinear():
		c.enter(c.solveLinear)
		return c.outcome()
	case best.Status == transport.Blank:
		if !e.exploreThinned() {
			e.explore()
		}
	default:
		c.monitor = o.Rule.Begin()
		if c.finish(best, c.run(best, c.refine), alone); o.Further {
			e.explore()
		}
	}
	for number := 0; number < o.Restarts && c.isOpen(); number++ {
		e.enterFinely(func(it *transport.Iterate) error { return e.descend(it, e.randomStart(number)) })
	}
	if errors.Is(c.err, fault.ErrNotConverged) && p.Temperature > 0 && p.IsCold() && !o.SingleStart && c.isOpen() {
		c.enter(c.rescue)
	}
	return c.outcome()
}
