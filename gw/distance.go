package gw

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/gromov/gromov/gw/internal/couple"
	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// Result is a plan between two spaces, and its values.
//
// With [ErrNotConverged] it holds the best feasible plan found. With the context's error it holds
// the latest plan, rounded onto its marginals; its values are then estimates, from float32 or
// low-rank arithmetic or a sample of the points, and possibly of the plan one step earlier.
type Result struct {
	// Discrepancy is Σ L(A[i,k], B[j,l])·T[i,j]·T[k,l], fused with the features if they count.
	// Objective adds ε·KL(T | p qᵀ). Neither is negative, unless a CustomLoss is.
	Discrepancy, Objective float64
	// Epsilon is the ε that was used.
	Epsilon float64
	// Plan has N_a×N_b entries, and the weights as its marginals.
	Plan []float64
	// Iterations counts the steps from the start that won.
	Iterations int
	// Residual is what Options.Tolerance bounds.
	Residual float64
}

// Metric returns ½√Discrepancy, which for the square loss is Mémoli's distance.
func (r Result) Metric() float64 { return math.Sqrt(r.Discrepancy) / 2 }

// Distance finds a plan between a and b that is a local minimum of the objective.
// a gives the loss its first argument.
func Distance(ctx context.Context, a, b Space, opt Options) (Result, error) {
	return new(Solver).Distance(ctx, a, b, opt)
}

// A Solver keeps its memory from one call to the next, and no results. The zero value is ready.
// One goroutine may use it at a time.
type Solver struct {
	worker   crowd.Worker
	a, b     space.Side
	f, g     []float64
	config   crowd.Config
	custom   loss.Loss
	progress func(Progress)
	relay    func(couple.Step) // passes the solver's steps on to progress
	owner    *Solver           // that relay belongs to, in case of a copy
}

// Distance is the function [Distance]. With Options.Plan set and Options.Workers 1, it allocates
// nothing once the Solver has met a problem of this size.
func (s *Solver) Distance(ctx context.Context, a, b Space, opt Options) (Result, error) {
	defer s.release()
	if err := s.configure(ctx, &opt); err != nil {
		return Result{}, err
	}
	nameA, nameB, v := space.Named("a"), space.Named("b"), survey{config: &s.config}
	if err := cmp.Or(v.add(nameA, a), v.add(nameB, b)); err != nil {
		return Result{}, err
	}
	if err := s.checkPair(a.N, b.N, opt.Plan); err != nil {
		return Result{}, err
	}
	w, first, second := &s.worker, s.config.Side(loss.First), s.config.Side(loss.Second)
	first.Partner, second.Partner = b.N, a.N
	if err := w.Builder.Prepare(&w.Team, &s.a, nameA, space.Input(a), first); err != nil {
		return Result{}, err
	}
	if err := w.Builder.Prepare(&w.Team, &s.b, nameB, space.Input(b), second); err != nil {
		return Result{}, err
	}
	if cost := kernels.Dense(a.N, b.N, opt.Cost); opt.Cost != nil {
		if low, _, _ := kernels.Range(&w.Team, cost); low < 0 {
			i, j, value := space.Find(cost, func(x float64) bool { return !(x < 0) })
			return Result{}, fault.Invalid("Options.Cost[%d,%d] is %g; add a constant so that no cost is negative", i, j, value)
		}
	}
	return s.solve(ctx, opt.Plan)
}

// configure validates the options and starts the team.
func (s *Solver) configure(ctx context.Context, opt *Options) (err error) {
	if s.config, err = opt.config(&s.custom); err != nil || ctx == nil {
		return cmp.Or(err, checkContext(ctx))
	}
	if s.progress = opt.Progress; s.progress != nil {
		if s.owner != s {
			s.owner, s.relay = s, func(step couple.Step) {
				s.progress(Progress{Done: step.Iteration, Value: step.Discrepancy, Residual: step.Residual})
			}
		}
		s.config.Progress = s.relay
	}
	s.worker.Team.Start(ctx, s.config.Backend, s.config.Workers)
	return nil
}

// release stops the team and lets go of the caller's memory.
func (s *Solver) release() {
	s.worker.Team.Stop()
	s.config, s.custom, s.progress = crowd.Config{}, loss.Loss{}, nil
}

func (s *Solver) checkPair(n, m int, plan []float64) error {
	if err := space.CheckSize("the plan", n, m, s.config.MaxEntries); err != nil {
		return err
	}
	// Only a buffer that also receives the plan may be longer.
	if init := s.config.Init; init != nil && len(init) != n*m && (len(init) < n*m || len(plan) == 0 || &init[0] != &plan[0]) {
		return fault.Invalid("Options.Init has %d values; a %d×%d plan needs %d", len(init), n, m, n*m)
	}
	if cost := s.config.Cost; cost != nil && len(cost) != n*m {
		return fault.Invalid("the cost has %d values; %d×%d points need %d", len(cost), n, m, n*m)
	}
	return nil
}

func (s *Solver) solve(ctx context.Context, plan []float64) (Result, error) {
	if size := s.a.Full * s.b.Full; len(plan) >= size {
		plan = plan[:size]
	} else {
		plan = make([]float64, size)
	}
	r, err := s.worker.Solver.Solve(ctx, &s.worker.Team, &s.a, &s.b, &s.config.Settings, plan)
	if errors.Is(err, ErrInvalidInput) {
		return Result{}, err
	}
	return Result{r.Discrepancy, r.Objective, r.Epsilon, plan, r.Iterations, r.Residual}, err
}
