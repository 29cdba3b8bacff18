package gw

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/transport"
)

// Result is a plan between two spaces, and its values.
//
// With [ErrNotConverged] it holds the best feasible plan found. With the context's error it holds
// the latest plan, rounded onto its marginals; its values are then estimates, from float32 or
// low-rank arithmetic or a sample of the points, and possibly of the plan one step earlier.
type Result struct {
	// Discrepancy is Σ L(A[i,k], B[j,l])·T[i,j]·T[k,l], fused with the features if they count.
	// Objective adds ε·KL(T | p qᵀ) and the penalties of unbalanced sides. Neither is negative, unless a CustomLoss is.
	Discrepancy, Objective float64
	// Epsilon is the ε that was used, and RhoA and RhoB the ρ of unbalanced sides.
	Epsilon, RhoA, RhoB float64
	// Plan has N_a×N_b entries, and a mass of 1. Its sums are the weights, unless a [Marginal] relaxes them.
	Plan []float64
	// MassA and MassB are those sums, if either side is relaxed: each point's matched mass. From a [Solver],
	// they last until its next call.
	MassA, MassB []float64
	// Iterations counts the steps from the start that won.
	Iterations int
	// Residual is what Options.Tolerance bounds.
	Residual float64
	// Starts counts the starts that ran, and Agreeing those that led to this objective, within 0.01% of
	// it. Starts that fell behind early are dropped, and do not count as agreeing.
	Starts, Agreeing int
}

// Metric returns ½√Discrepancy, which for the square loss is Mémoli's distance.
func (r Result) Metric() float64 { return math.Sqrt(r.Discrepancy) / 2 }

// Distance searches from many starts for the plan between a and b that minimises the objective.
// a gives the loss its first argument.
func Distance(ctx context.Context, a, b Space, opt Options) (Result, error) {
	return (&Solver{use: oneCall}).Distance(ctx, a, b, opt)
}

// A Solver keeps its memory from one call to the next, and no results. The zero value is ready.
// One goroutine may use it at a time.
type Solver struct {
	workspace mem.Workspace
	config    config.Config
	custom    loss.Loss
	use       use
	reserved  demand // the last that memory was reserved for

	numberer geometry.Numberer
	a, b     geometry.Space
	pair     pair.Solver

	plain transport.Plain
	sums  []float64
}

// Distance is the function [Distance]. With Options.Plan set and Options.Workers 1, it allocates
// nothing once the Solver has met a problem of this size, whatever its numbers were.
func (s *Solver) Distance(ctx context.Context, a, b Space, opt Options) (Result, error) {
	defer s.end()
	if err := s.begin(ctx, &opt); err != nil {
		return Result{}, err
	}
	return s.distance(a.input(), b.input(), &opt)
}

// begin validates the options and starts the workspace.
func (s *Solver) begin(ctx context.Context, opt *Options) (err error) {
	s.config, err = opt.config(&s.custom)
	if err := cmp.Or(err, checkContext(ctx)); err != nil {
		return err
	}
	s.config.Search.Rule.Observer = opt.observer()
	s.workspace.Start(ctx, s.config.Backend, s.config.Workers)
	return nil
}

// end stops the workspace and lets go of the caller's memory.
func (s *Solver) end() {
	s.workspace.Stop()
	s.config, s.custom = config.Config{}, loss.Loss{}
}

func (s *Solver) distance(a, b geometry.Input, opt *Options) (Result, error) {
	w, c, placeA, placeB := &s.workspace, &s.config, fault.Space("a"), fault.Space("b")
	var v config.Survey
	if err := cmp.Or(v.Add(c, placeA, a), v.Add(c, placeB, b)); err != nil {
		return Result{}, err
	}
	if err := s.checkPair(a.N, b.N, opt); err != nil {
		return Result{}, err
	}
	if err := s.admit(demand{a: c.Extent(a), b: c.Extent(b)}, opt); err != nil {
		return Result{}, err
	}
	prepare := func(space *geometry.Space, place fault.Place, in geometry.Input, role loss.Role) error {
		defer w.Release(w.Mark())
		sizes := [2]int{a.N, b.N}
		how := c.Geometry(role, sizes[1-role], &s.numberer)
		how.Marks = pair.Marks(w, role, sizes, opt.Anchors, opt.Cost)
		return space.Prepare(w, place, in, how)
	}
	if err := prepare(&s.a, placeA, a, loss.First); err != nil {
		return Result{}, err
	}
	if err := prepare(&s.b, placeB, b, loss.Second); err != nil {
		return Result{}, err
	}
	plan := opt.plan(a.N * b.N)
	r, err := s.pair.Solve(w, c, &s.a, &s.b, pair.Given{Init: opt.Init, Anchors: opt.Anchors}, plan)
	return s.result(r, plan, a.N, err)
}

// checkPair validates the size of an n×m plan, and the options that have its shape.
func (s *Solver) checkPair(n, m int, opt *Options) error {
	if err := s.config.Limit.Check("the plan", n, m); err != nil {
		return err
	}
	// Only a buffer that also receives the plan may be longer.
	if init := opt.Init; init != nil && len(init) != n*m && (len(init) < n*m || len(opt.Plan) == 0 || &init[0] != &opt.Plan[0]) {
		return fault.Invalid("%v has %d values; a %d×%d plan needs %d", fault.Name("Init"), len(init), n, m, n*m)
	}
	if opt.Init != nil && len(opt.Anchors) > 0 {
		return bothSet("Init", "Anchors")
	}
	if err := checkAnchors(opt.Anchors, n, m); err != nil || opt.Cost == nil {
		return err
	}
	return transport.CheckCost(&s.workspace.Team, opt.Cost, n, m, transport.PositiveCosts)
}

func checkAnchors(anchors [][2]int, n, m int) error {
	for k, anchor := range anchors {
		for side, size := range [...]int{n, m} {
			if anchor[side] < 0 || anchor[side] >= size {
				return fault.Invalid("%v is %d, but %v has the points 0 to %d", fault.Name("Anchors").At(k, side), anchor[side], fault.Space("ab"[side:side+1]), size-1)
			}
		}
	}
	return nil
}

// plan returns the memory for a plan of this many entries.
func (o *Options) plan(entries int) []float64 {
	if len(o.Plan) >= entries {
		return o.Plan[:entries]
	}
	return make([]float64, entries)
}

// result describes a plan of n rows.
func (s *Solver) result(r search.Result, plan []float64, n int, err error) (Result, error) {
	result, err := newResult(r, plan, err)
	if s.config.IsRelaxed() && result.Plan != nil {
		result.MassA, result.MassB = marginal.SumPlan(&s.workspace, plan, n, &s.sums)
	}
	return result, err
}

func newResult(r search.Result, plan []float64, err error) (Result, error) {
	if errors.Is(err, ErrInvalidInput) {
		return Result{}, err
	}
	return Result{
		Discrepancy: r.Discrepancy, Objective: r.Objective, Epsilon: r.Epsilon, RhoA: r.Rho[0], RhoB: r.Rho[1], Plan: plan,
		Iterations: r.Iterations, Residual: r.Residual, Starts: r.Starts, Agreeing: r.Agreeing,
	}, err
}
