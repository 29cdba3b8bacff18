package gw

import (
	"cmp"
	"context"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/space"
)

// TransportProblem is plain optimal transport between N sources and M targets.
type TransportProblem struct {
	N, M int
	// Cost holds N×M finite costs, of any sign.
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
	// They are nil after the context's error.
	F, G []float64
}

// Transport minimises ⟨Cost, T⟩ + ε·KL(T | P Qᵀ): exactly for ε = 0, and otherwise until the
// marginals are off by less than Tolerance, before the plan is rounded onto them.
// The problem is convex and has no structure, so starts, losses and features do not apply.
func Transport(ctx context.Context, problem TransportProblem, opt Options) (TransportResult, error) {
	return new(Solver).Transport(ctx, problem, opt)
}

// Transport is the function [Transport]. F and G belong to the Solver, and last until its next call.
func (s *Solver) Transport(ctx context.Context, problem TransportProblem, opt Options) (TransportResult, error) {
	defer s.release()
	n, m := problem.N, problem.M
	switch {
	case n < 1 || m < 1 || len(problem.Cost) == 0:
		return TransportResult{}, fault.Invalid("the problem is %d×%d with %d costs; it needs a source, a target and their cost", n, m, len(problem.Cost))
	case opt.Cost != nil:
		return TransportResult{}, fault.Invalid("Options.Cost would be ignored; Transport takes TransportProblem.Cost")
	}
	opt.Cost, opt.FeatureWeight, opt.Init, opt.Restarts = problem.Cost, 1, nil, 0
	if err := s.configure(ctx, &opt); err != nil {
		return TransportResult{}, err
	}
	if err := s.checkPair(n, m, nil); err != nil {
		return TransportResult{}, err
	}
	if err := cmp.Or(s.a.SetBare(space.Named("P"), problem.P, n), s.b.SetBare(space.Named("Q"), problem.Q, m)); err != nil {
		return TransportResult{}, err
	}
	s.config.Signed = true
	result, err := s.solve(ctx, opt.Plan)
	if fault.Fatal(err) != nil {
		return TransportResult{Result: result}, err
	}
	mem.Resize(n, &s.f)
	mem.Resize(m, &s.g)
	s.worker.Solver.Duals(s.f, s.g)
	return TransportResult{result, s.f, s.g}, err
}
