package gw

import (
	"cmp"
	"context"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/transport"
)

// TransportProblem is plain optimal transport between N sources and M targets.
type TransportProblem struct {
	N, M int
	// Cost holds N×M costs, of any sign. +Inf forbids a pair.
	Cost []float64
	// P and Q weigh the sources and the targets, as [Space.Weights] does.
	P, Q []float64
}

// TransportResult is an optimal plan with its certificate. Discrepancy is ⟨Cost, Plan⟩, and is
// negative only if costs are.
type TransportResult struct {
	Result
	// F and G are the dual potentials. For ε > 0, Plan[i,j] = P[i]·Q[j]·exp((F[i] + G[j] − Cost[i,j])/ε).
	// For ε = 0, F[i] + G[j] ≤ Cost[i,j], with equality where Plan has mass.
	// On a relaxed side, the plan's sums are those allowed that make their mean of F or G, plus the penalty, least.
	// They are nil after the context's error.
	F, G []float64
}

// Transport minimises ⟨Cost, T⟩ + ε·KL(T | P Qᵀ), under the marginals of the options: exactly for ε = 0, and otherwise until the
// marginals are off by less than Tolerance, before the plan is rounded onto them.
// An iteration is one sweep over the plan for ε > 0, and the whole solve for ε = 0.
// The problem is convex and has no structure, so the options for starts, losses and features are errors.
func Transport(ctx context.Context, problem TransportProblem, opt Options) (TransportResult, error) {
	return (&Solver{use: oneCall}).Transport(ctx, problem, opt)
}

// Transport is the function [Transport]. F and G belong to the Solver, and last until its next call.
func (s *Solver) Transport(ctx context.Context, problem TransportProblem, opt Options) (TransportResult, error) {
	defer s.end()
	n, m := problem.N, problem.M
	if n < 1 || m < 1 || len(problem.Cost) == 0 {
		return TransportResult{}, fault.Invalid("the problem is %d×%d with %d costs; it needs a source, a target and their cost", n, m, len(problem.Cost))
	}
	if err := opt.checkTransport(); err != nil {
		return TransportResult{}, err
	}
	opt.MaxIterations = opt.maxIterations(true)
	if err := s.begin(ctx, &opt); err != nil {
		return TransportResult{}, err
	}
	if err := s.config.Limit.Check("the plan", n, m); err != nil {
		return TransportResult{}, err
	}
	s.plain.Marginals = s.config.Marginals
	if err := s.admit(demand{a: geometry.Extent{N: n}, b: geometry.Extent{N: m}, isTransport: true}, &opt); err != nil {
		return TransportResult{}, err
	}
	plan := opt.plan(len(problem.Cost)) // which Solve holds to n·m
	r, f, g, err := s.plain.Solve(&s.workspace, transport.Input(problem), s.config.Epsilon, s.config.Search.Rule, plan)
	result, err := s.result(search.Result{Result: r, Starts: 1, Agreeing: 1}, plan, n, err)
	return TransportResult{result, f, g}, err
}

func (o *Options) checkTransport() error {
	return cmp.Or(
		refuseIgnored("Transport minimises TransportProblem.Cost alone",
			setting{"Cost", o.Cost != nil}, setting{"FeatureWeight", o.FeatureWeight != 0}, setting{"Loss", o.Loss != Square}, setting{"CustomLoss", o.CustomLoss != nil}),
		refuseIgnored("Transport is convex, and takes no starts",
			setting{"Init", o.Init != nil}, setting{"Anchors", len(o.Anchors) > 0}, setting{"Restarts", o.Restarts != 0}, setting{"Seed", o.Seed != 0}),
	)
}
