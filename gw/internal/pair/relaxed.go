package pair

import (
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/transport"
)

const (
	// A side is mildly relaxed from a share of mildShare, or a ρ of mildRho times the spread. Beyond
	// rigidShare or rigidRho it moves so little mass that the balanced problem has the same basins.
	mildShare, mildRho   = 0.9, 10
	rigidShare, rigidRho = 0.999, 1e4
	// A space of leastRugged points that has no low-rank model gives the search for relaxed plans little to go by.
	leastRugged = 65
)

// solve searches a posed problem. Where a relaxed one is close to the balanced one, or has no low-dimensional
// structure, the best balanced plan is a start. A slight relaxation then never does worse than none.
func (s *Solver) solve(w *mem.Workspace, o *problem.Objective, a, b *geometry.Space, it *transport.Iterate, how search.Options) (search.Result, error) {
	p := &s.problem
	rugged := p.A.Len() >= leastRugged && !p.A.Model.HasBasis()
	if !o.IsRelaxed() || it.Status != transport.Blank || p.IsLinear() || p.Width > 0 || !isWithin(p, mildShare, mildRho) && (!rugged || how.SingleStart) {
		return s.search.Solve(w, p, it, how)
	}
	further := !how.SingleStart && !isWithin(p, rigidShare, rigidRho)
	balanced, first := *o, how
	if balanced.Marginals = [2]marginal.Rule{}; further {
		first.Aim, first.Restarts = mirror.Estimate, 0
	}
	if err := p.Pose(w, a, b, &balanced); err != nil {
		return search.Result{}, err
	}
	before, err := s.search.Solve(w, p, it, first)
	if fault.Fatal(err) != nil {
		return before, err
	}
	if err := p.Pose(w, a, b, o); err != nil {
		return search.Result{}, err
	}
	how.Further, how.Restarts = further, how.Restarts-first.Restarts
	result, err := s.search.Solve(w, p, it, how)
	if result.Starts += before.Starts - 1; !further {
		result.Agreeing = before.Agreeing
	}
	return result, err
}

// isWithin reports whether both sides are at least as tight as a share or a relative ρ.
func isWithin(p *problem.Problem, share, rho float64) bool {
	holds := func(r marginal.Rule) bool { return !r.IsRelaxed() || r.Share >= share || r.Rho >= rho*p.Spread }
	return holds(p.Sides.Rows.Rule) && holds(p.Sides.Cols.Rule)
}
