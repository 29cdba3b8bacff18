package transport

import (
	"cmp"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/stop"
)

// Input has the fields of gw.TransportProblem.
type Input struct {
	N, M int
	Cost []float64
	P, Q []float64
}

// A Plain solves callers' transport problems, in memory that it keeps. The zero Plain is ready.
type Plain struct {
	Marginals [2]marginal.Rule // of the sources and the targets
	// Differentiates makes Solve return the derivatives in the weights, in place of the potentials.
	Differentiates bool

	p, q    measure.Measure
	problem Problem
	iterate Iterate
	solver  Solver
	monitor stop.Monitor
	f, g    []float64
}

func (s *Plain) pose(w *mem.Workspace, in Input, epsilon Regularisation) error {
	if err := CheckCost(&w.Team, in.Cost, in.N, in.M, SignedCosts); err != nil {
		return err
	}
	if err := cmp.Or(s.p.Set(fault.Name("P"), in.P, in.N), s.q.Set(fault.Name("Q"), in.Q, in.M)); err != nil {
		return err
	}
	p := &s.problem
	p.Reset(Arrange(&s.p, &s.q), s.Marginals)
	p.Signed = true
	p.Import(w, &p.Linear, in.Cost)
	scales, err := p.AddCost(w, 1, epsilon)
	if err != nil {
		return err
	}
	return p.Calibrate(w, scales, epsilon)
}

// Solve validates an input of positive sizes. It writes the plan unless that is nil, and returns the potentials of
// [Problem.Duals], which last until the next call. After an interruption the plan is feasible, and they are nil.
func (s *Plain) Solve(w *mem.Workspace, in Input, epsilon Regularisation, rule stop.Rule, plan []float64) (r Result, f, g []float64, err error) {
	if err := s.pose(w, in, epsilon); err != nil {
		return r, nil, nil, err
	}
	p, it, monitor := &s.problem, &s.iterate, &s.monitor
	*monitor = rule.Begin()
	defer func() { *monitor = stop.Monitor{} }() // which holds the caller's observer
	it.Forget()
	p.Adopt(&w.Team, it)
	temperature, err := s.solver.Solve(w, p, it, monitor)
	if plan != nil {
		p.Export(w, plan, it)
	}
	r, _ = p.Assess(w, it, monitor)
	if fault.Fatal(err) != nil {
		return r, nil, nil, err
	}
	mem.Resize(s.p.N, &s.f)
	mem.Resize(s.q.N, &s.g)
	p.Duals(w, it, temperature, in.Cost, s.f, s.g)
	if s.Differentiates {
		p.Derivatives(w, temperature, in.Cost, s.f, s.g)
	}
	return r, s.f, s.g, err
}
