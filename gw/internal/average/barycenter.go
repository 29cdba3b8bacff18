// Package average computes barycenters by alternating between the plans and the closed-form
// average that they imply, and builds interpolation and k-means on them.
package average

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/space"
)

// A Shape says what kind of barycenter is wanted, and when to stop.
type Shape struct {
	Measure                   space.Measure
	Weights                   []float64 // as Measure, for every point; nil if equal
	FixStructure, FixFeatures bool
	// DistrustStart solves the plans afresh before stopping. Those found against an arbitrary
	// start can stay in a poor local minimum.
	DistrustStart bool
	Tolerance     float64
	MaxRounds     int
	Progress      func(round int, objective, decrease float64)
}

// A State is a barycenter with its plans. As a start it may lack any part.
type State struct {
	C, Features               []float64
	Plans                     [][]float64
	Discrepancies, Objectives []float64
	Objective                 float64
	Rounds                    int
}

// A run is the search for one barycenter.
type run struct {
	*Shape
	ctx          context.Context
	pool         *crowd.Pool
	inputs       []*space.Side
	lambda       []float64
	active, idle []int // the inputs with λ > 0, and the others

	side       space.Side // of the newest C
	potentials [][]float64
	shares     []share
}

func newRun(ctx context.Context, pool *crowd.Pool, shape *Shape, inputs []*space.Side, lambda []float64) *run {
	r := &run{Shape: shape, ctx: ctx, pool: pool, inputs: inputs, lambda: lambda, potentials: make([][]float64, len(inputs))}
	for s, weight := range lambda {
		if weight > 0 {
			r.active = append(r.active, s)
		} else {
			r.idle = append(r.idle, s)
		}
	}
	return r
}

// Barycenter minimises Σ λ·Objective. The pool's ε must be absolute, and lambda must sum to 1.
func Barycenter(ctx context.Context, pool *crowd.Pool, shape *Shape, inputs []*space.Side, lambda []float64, from State) (State, error) {
	r := newRun(ctx, pool, shape, inputs, lambda)
	state, err := r.alternate(from)
	if state.Plans == nil {
		return state, err
	}
	// Inputs that do not count are still coupled, once.
	if len(r.idle) > 0 {
		if err := r.prepare(&state, "barycenter"); err != nil {
			return State{}, err
		}
		if idleErr := r.couple(&state, &from, r.idle, r.planTolerance(0), false); err == nil {
			err = idleErr
		}
	}
	return state, err
}

func (r *run) newState() State {
	count := len(r.inputs)
	return State{Plans: make([][]float64, count), Discrepancies: make([]float64, count), Objectives: make([]float64, count)}
}

// An effort is how a round finds its plans.
type effort int

const (
	rough   effort = iota // from the last plans, without the float64 check
	checked               // from the last plans
	afresh                // and also from nothing, keeping the better
)

// alternate keeps a round only if the exact objective fell. Early rounds solve their plans roughly,
// each about as well as the barycenter is known; a rough round cannot be the last.
func (r *run) alternate(current State) (State, error) {
	current.Objective, current.Rounds = math.Inf(1), 0
	if err := r.start(&current); err != nil {
		return r.abandon(current, err)
	}
	next, decrease, how := r.newState(), 1.0, checked
	if r.pool.Epsilon > 0 {
		how = rough
	}
	for {
		unfinished, err := r.round(&next, &current, r.planTolerance(decrease), how)
		if err == nil {
			decrease, err = r.keepBetter(&current, &next)
		}
		if err != nil {
			return r.abandon(current, err)
		}
		if r.Progress != nil {
			r.Progress(current.Rounds, current.Objective, decrease)
		}
		switch settled := decrease <= r.Tolerance; {
		case current.Objective == 0 && r.pool.Epsilon == 0, settled && (how == afresh || how == checked && !r.DistrustStart):
			return current, unfinished
		case current.Rounds >= r.MaxRounds:
			return current, fault.NotConverged("the barycenter reached its limit of %d rounds, with a last decrease of %.3g against the tolerance %g; raise MaxRounds",
				current.Rounds, decrease, r.Tolerance)
		case settled && how == checked:
			how = afresh
		case how == afresh || decrease <= 1.5*r.Tolerance:
			how = checked
		}
	}
}

// keepBetter leaves the better state in current and r.side, and returns the relative decrease.
func (r *run) keepBetter(current, next *State) (decrease float64, err error) {
	if current.Rounds == 0 {
		*current, *next = *next, r.newState() // the start is the caller's, and cannot be reused
		current.Rounds = 1
		return 1, nil
	}
	current.Rounds++
	if !(next.Objective <= current.Objective) {
		return 0, r.prepare(current, "barycenter")
	}
	next.Rounds, decrease = current.Rounds, relativeDecrease(current.Objective, next.Objective)
	*current, *next = *next, *current
	return decrease, nil
}

func relativeDecrease(before, after float64) float64 {
	return max(before-after, 0) / max(math.Abs(before), 0x1p-1022)
}

// planTolerance is the accuracy that plans need after a round with this decrease. Near a minimum
// the objective moves with the square of the change in an entropic plan.
func (r *run) planTolerance(decrease float64) float64 {
	if r.pool.Epsilon == 0 {
		return min(r.Tolerance, r.pool.Tolerance)
	}
	return min(0.1*math.Sqrt(max(decrease, r.Tolerance)), 0.02)
}

// round couples the inputs to the current barycenter, averages them, and evaluates the result.
// unfinished names a plan that did not converge.
func (r *run) round(next, current *State, tolerance float64, how effort) (unfinished, err error) {
	if unfinished = r.couple(next, current, r.active, tolerance, how == rough); fault.Fatal(unfinished) != nil {
		return nil, unfinished
	}
	if how == afresh {
		cold := r.newState()
		if err := fault.Fatal(r.couple(&cold, &State{}, r.active, tolerance, false)); err != nil {
			return nil, err
		}
		for _, s := range r.active {
			if cold.Objectives[s] < next.Objectives[s] {
				next.Plans[s] = cold.Plans[s]
			}
		}
	}
	if err := r.update(next, current, r.active, r.lambda); err != nil {
		return nil, err
	}
	if err := r.prepare(next, "barycenter"); err != nil {
		return nil, err
	}
	err = r.pool.Each(r.ctx, len(r.active), func(w *crowd.Worker, k int) error {
		s := r.active[k]
		result, err := w.Solver.Evaluate(&w.Team, &r.side, r.inputs[s], &r.pool.Settings, next.Plans[s])
		next.Discrepancies[s], next.Objectives[s] = result.Discrepancy, result.Objective
		return err
	})
	r.total(next)
	return unfinished, err
}

func (r *run) total(state *State) {
	state.Objective = 0
	for _, s := range r.active {
		state.Objective += r.lambda[s] * state.Objectives[s]
	}
}

// couple solves the chosen inputs against r.side, from the plans that warm has. Even if it is
// interrupted, every plan is feasible.
func (r *run) couple(into, warm *State, chosen []int, tolerance float64, roughly bool) (unfinished error) {
	failures := make([]error, len(chosen))
	r.pool.Each(r.ctx, len(chosen), func(w *crowd.Worker, k int) error {
		s, settings := chosen[k], r.pool.Settings
		settings.Tolerance, settings.Rough, settings.Potential = tolerance, roughly, &r.potentials[s]
		settings.Slack = tolerance * tolerance
		if warm.Plans != nil && warm.Plans[s] != nil {
			settings.Init, settings.Restarts = warm.Plans[s], 0
		}
		if into.Plans[s] == nil {
			into.Plans[s] = make([]float64, r.Measure.Full*r.inputs[s].Full)
		}
		result, err := w.Solver.Solve(r.ctx, &w.Team, &r.side, r.inputs[s], &settings, into.Plans[s])
		into.Discrepancies[s], into.Objectives[s], failures[k] = result.Discrepancy, result.Objective, err
		return nil
	})
	for k, failure := range slices.Backward(failures) {
		if fault.Fatal(failure) != nil {
			return failure
		}
		if failure != nil {
			unfinished = fmt.Errorf("%v: %w", r.inputs[chosen[k]].Name, failure)
		}
	}
	return unfinished
}

// prepare makes r.side of a state. Errors call it name.
func (r *run) prepare(state *State, name string) error {
	return r.pool.Each(r.ctx, 1, func(w *crowd.Worker, _ int) error {
		in := space.Input{N: r.Measure.Full, C: state.C, Weights: r.Weights, Features: state.Features}
		return w.Builder.Prepare(&w.Team, &r.side, space.Named(name), in, r.pool.Side(loss.First))
	})
}

// abandon returns the last whole round after an interruption. Before the first, that is the
// product plans with the constant barycenter that they imply.
func (r *run) abandon(current State, cause error) (State, error) {
	if cause != context.Canceled && cause != context.DeadlineExceeded && cause != r.ctx.Err() {
		return State{}, cause
	}
	if current.Rounds > 0 {
		return current, cause
	}
	blank := r.newState()
	r.constant(&blank, &current)
	if err := r.prepare(&blank, "barycenter"); err != nil {
		return State{}, err
	}
	r.couple(&blank, &State{}, r.active, 1, true) // returns product plans at once, with cause
	r.total(&blank)
	return blank, cause
}
