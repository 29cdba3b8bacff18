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
	// Below slackRho times the spread, a side has the basins of a free one.
	slackRho = 1e-4
	// A space of leastRugged points that has no low-rank model gives the search for relaxed plans little to go by.
	leastRugged = 65
)

// solve searches a posed problem. Where a relaxed one is close to a simpler one, that one's best plan is a start.
// A slight relaxation then never does worse than none, and the limits of the marginals are continuous.
func (s *Solver) solve(w *mem.Workspace, o *problem.Objective, a, b *geometry.Space, it *transport.Iterate, how search.Options) (search.Result, error) {
	p := &s.problem
	if !o.IsRelaxed() || it.Status != transport.Blank || p.IsLinear() || p.Width > 0 {
		return s.search.Solve(w, p, it, how)
	}
	simpler, first, further := *o, how, false
	if simpler.Marginals, further = limit(p, o.Marginals, how.SingleStart); simpler.Marginals == o.Marginals {
		return s.search.Solve(w, p, it, how)
	}
	if further {
		first.Aim, first.Restarts = mirror.Estimate, 0
	}
	if err := p.Pose(w, a, b, &simpler); err != nil {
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

// limit returns the rules of a simpler problem to start from, if there is one, and whether the problem's own
// starts are still needed.
func limit(p *problem.Problem, rules [2]marginal.Rule, singleStart bool) (simpler [2]marginal.Rule, further bool) {
	rugged := p.A.Len() >= leastRugged && !p.A.Model.HasBasis()
	if isWithin(p, mildShare, mildRho) || rugged && !singleStart {
		return simpler, !singleStart && !isWithin(p, rigidShare, rigidRho)
	}
	spread := p.Spread * p.Unit // in the caller's units, as p.Rho is
	for side, rule := range rules {
		if rule.Kind == marginal.Unbalanced && p.Rho[side] < slackRho*spread {
			rules[side] = marginal.Rule{Kind: marginal.Free}
		}
	}
	return rules, false
}

// isWithin reports whether both sides are at least as tight as a share or a relative ρ.
func isWithin(p *problem.Problem, share, rho float64) bool {
	holds := func(r marginal.Rule) bool { return !r.IsRelaxed() || r.Share >= share || r.Rho >= rho*p.Spread }
	return holds(p.Sides.Rows.Rule) && holds(p.Sides.Cols.Rule)
}
