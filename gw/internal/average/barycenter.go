// Package average computes barycenters by alternating between the plans and the closed-form average
// that they imply (Peyré, Cuturi and Solomon, 2016), and builds k-means on them.
package average

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
)

// A Job says what to average, into what kind of barycenter, and when to stop.
type Job struct {
	Batch  *batch.Batch // whose ε is absolute
	Inputs []*geometry.Space

	Measure                   measure.Measure // of the barycenter
	Weights                   []float64       // as Measure, for every point; nil if equal
	FixStructure, FixFeatures bool
	Tolerance                 float64
	MaxRounds                 int
	Observer                  stop.Observer // of the rounds; may be nil
}

// A run is the search for one barycenter.
type run struct {
	*Job
	ctx          context.Context
	lambda       []float64
	active, idle []int // the inputs with λ > 0, and the others

	centre geometry.Space // of the newest C
	staleness
	terms []term // a sum, and then those that are formed side by side
}

func (j *Job) newRun(ctx context.Context, lambda []float64) *run {
	r := &run{Job: j, ctx: ctx, lambda: lambda}
	for s, weight := range lambda {
		if weight > 0 {
			r.active = append(r.active, s)
		} else {
			r.idle = append(r.idle, s)
		}
	}
	return r
}

// Barycenter minimises Σ λ·objective, for a lambda that sums to 1. It does not write to from.
// Only after an error that leaves no result does the state have no fits.
func (j *Job) Barycenter(ctx context.Context, lambda []float64, from State) (State, error) {
	r := j.newRun(ctx, lambda)
	state, err := r.alternate(from)
	if state.Fits == nil || len(r.idle) == 0 {
		return state, err
	}
	// Inputs that do not count are still coupled, once.
	if err := r.prepare(&state, "barycenter"); err != nil {
		return State{}, err
	}
	return state, cmp.Or(err, r.couple(state.Fits, from.Fits, r.idle, r.planTolerance(0), mirror.Objective))
}

func (j *Job) newFits() []Fit { return make([]Fit, len(j.Inputs)) }

func (j *Job) isEntropic() bool { return j.Batch.Config.Epsilon.Absolute > 0 }

// alternate keeps a round only if the objective fell. Early entropic rounds only estimate their plans, each
// about as well as the barycenter is known and without the float64 certificate; such a round cannot be the last.
func (r *run) alternate(from State) (State, error) {
	aim := mirror.Objective
	if r.isEntropic() {
		aim = mirror.Estimate
	}
	current, unfinished, err := r.firstRound(from, aim)
	next, decrease := State{Fits: r.newFits()}, 1.0
	for err == nil {
		if r.Observer != nil {
			r.Observer.Observe(current.Rounds, current.Objective, decrease)
		}
		settled := decrease <= r.Tolerance
		switch {
		case current.Objective == 0 && !r.isEntropic(), settled && aim == mirror.Objective && !r.isStale():
			return current, unfinished
		case current.Rounds >= r.MaxRounds:
			return current, fault.NotConverged("the barycenter reached its limit of %d rounds, with a last decrease of %.3g against the tolerance %g; raise %v",
				current.Rounds, decrease, r.Tolerance, fault.Name("MaxRounds"))
		case decrease <= nearlySettled*r.Tolerance:
			aim = mirror.Objective
		}
		find := r.next(decrease, r.Tolerance)
		if aim == mirror.Estimate && next.C != nil && find == descended {
			err = r.lookAhead(&current, &next)
		}
		if err == nil {
			unfinished, err = r.round(&next, &current, r.planTolerance(decrease), aim, find)
		}
		if err == nil {
			r.review(find, current.Objective, next.Objective)
			decrease, err = r.keepBetter(&current, &next)
		}
	}
	return r.abandon(current, err)
}

// lookAhead moves r.centre on along the last round's change, as in Nesterov's method. Blurred plans
// and their average otherwise creep after each other for many rounds.
func (r *run) lookAhead(current, last *State) error {
	ahead, low, high := State{C: last.C, Features: current.Features}, slices.Min(current.C), slices.Max(current.C)
	for i, entry := range current.C {
		ahead.C[i] = min(max(entry+momentum*(entry-last.C[i]), low), high)
	}
	return r.prepare(&ahead, "barycenter")
}

// keepBetter leaves the better state in current and r.centre, and returns the relative decrease.
func (r *run) keepBetter(current, next *State) (decrease float64, err error) {
	current.Rounds++
	if !(next.Objective <= current.Objective) {
		return 0, r.prepare(current, "barycenter")
	}
	next.Rounds, decrease = current.Rounds, relativeDecrease(current.Objective, next.Objective)
	*current, *next = *next, *current
	return decrease, nil
}

func relativeDecrease(before, after float64) float64 {
	return max(before-after, 0) / max(math.Abs(before), math.SmallestNonzeroFloat64)
}

// planTolerance is the accuracy that plans need after a round with this decrease.
func (j *Job) planTolerance(decrease float64) float64 {
	if !j.isEntropic() {
		return min(j.Tolerance, j.Batch.Config.Search.Rule.Tolerance)
	}
	return min(planShare*math.Sqrt(max(decrease, j.Tolerance)), loosestPlan)
}

// round couples the inputs to the current barycenter, averages them, and evaluates the result.
// unfinished names a plan that did not converge.
func (r *run) round(next, current *State, tolerance float64, aim mirror.Aim, find finding) (unfinished, err error) {
	unfinished = r.coupleBy(find, next.Fits, current, r.active, tolerance, aim)
	if fault.Fatal(unfinished) != nil {
		return nil, unfinished
	}
	if err := r.average(next, current, r.active, 0); err != nil {
		return nil, err
	}
	return unfinished, r.evaluate(next)
}

// average makes a state, and r.centre, the barycenter that the plans of some inputs imply. The first few may be
// those of the last call, with the same plans.
func (r *run) average(state, fixed *State, chosen []int, summed int) error {
	lambda := r.lambda
	if len(chosen) < len(r.active) {
		total := 0.0
		for _, s := range chosen {
			total += r.lambda[s]
		}
		lambda = make([]float64, len(lambda))
		for _, s := range chosen {
			lambda[s] = r.lambda[s] / total
		}
	}
	if err := r.update(state, fixed, chosen, summed, lambda); err != nil {
		return err
	}
	return r.prepare(state, "barycenter")
}

// evaluate gives a state the values of its plans against r.centre.
func (r *run) evaluate(state *State) error {
	defer state.total(r.lambda)
	return r.Batch.Each(r.ctx, len(r.active), func(w *mem.Workspace, m *batch.Memory, k int) error {
		fit := &state.Fits[r.active[k]]
		result, err := m.Pair.Evaluate(w, &r.Batch.Config.Objective, &r.centre, r.Inputs[r.active[k]], &fit.Iterate)
		fit.Discrepancy, fit.Objective = result.Discrepancy, result.Objective
		return err
	})
}

// couple solves the chosen inputs against r.centre, from the fits in warm unless that is nil.
// Even if it is interrupted, every plan is blank or feasible.
func (r *run) couple(fits, warm []Fit, chosen []int, tolerance float64, aim mirror.Aim) (unfinished error) {
	return r.coupleBy(descended, fits, &State{Fits: warm}, chosen, tolerance, aim)
}

// coupleBy is couple for any finding. Searches apart need the whole state that r.centre was made of.
func (r *run) coupleBy(find finding, fits []Fit, from *State, chosen []int, tolerance float64, aim mirror.Aim) (unfinished error) {
	failures := make([]error, len(chosen))
	_ = r.Batch.Each(r.ctx, len(chosen), func(w *mem.Workspace, m *batch.Memory, k int) error {
		s, how := chosen[k], r.Batch.Config.Search
		fit, centre := &fits[s], &r.centre
		how.Rule.Tolerance, how.Aim = tolerance, aim
		how.Rough = find == sketched || find == searchedApart
		how.Further = find == searched || find == searchedApart
		fit.Forget()
		if from.Fits != nil && from.Fits[s].Status != transport.Blank {
			fit.CopyFrom(&w.Team, &from.Fits[s].Iterate)
			if find == descended { // swaps would only drag out the rounds before a search that includes them
				how.Restarts, how.SingleStart = 0, how.SingleStart || r.isStale()
			}
		}
		if find == searchedApart {
			centre = &m.Own
			if failures[k] = r.leaveOut(w, centre, from, s); failures[k] != nil {
				return nil
			}
		}
		result, err := m.Pair.Improve(w, &r.Batch.Config.Objective, centre, r.Inputs[s], &fit.Iterate, how)
		fit.Discrepancy, fit.Objective, failures[k] = result.Discrepancy, result.Objective, err
		return nil // or the other inputs would get no plan
	})
	for k, failure := range slices.Backward(failures) {
		if fault.Fatal(failure) != nil {
			return failure
		}
		if failure != nil {
			unfinished = fault.NotConverged("%v: %v", r.Inputs[chosen[k]].Place, failure)
		}
	}
	return unfinished
}

// prepare makes r.centre of a state. Errors call it name.
func (r *run) prepare(state *State, name string) error {
	return r.Batch.Alone(r.ctx, func(w *mem.Workspace, _ *batch.Memory) error {
		return r.centre.Prepare(w, fault.Space(name), r.input(state), r.Batch.Config.Geometry(loss.First, math.MaxInt, nil))
	})
}

func (j *Job) input(state *State) geometry.Input {
	return geometry.Input{N: j.Measure.N, C: state.C, Weights: j.Weights, Features: state.Features}
}

// abandon returns the last whole round after an interruption. Before the first, that is the
// product plans with the constant barycenter that they imply.
func (r *run) abandon(current State, cause error) (State, error) {
	if errors.As(cause, new(*fault.Error)) {
		return State{}, cause
	}
	if current.Rounds > 0 {
		return current, cause
	}
	blank := State{Fits: r.newFits()}
	r.finish(&blank, &current, r.active, r.lambda, r.newTerm())
	if err := r.prepare(&blank, "barycenter"); err != nil {
		return State{}, err
	}
	_ = r.couple(blank.Fits, nil, r.active, 1, mirror.Estimate) // returns at once, with cause
	blank.total(r.lambda)
	return blank, cause
}

// alone runs one step that cannot fail with all the batch's processors.
func (r *run) alone(step func(*mem.Workspace)) {
	_ = r.Batch.Alone(r.ctx, func(w *mem.Workspace, _ *batch.Memory) error {
		step(w)
		return nil
	})
}
