package gw

import (
	"cmp"
	"context"
	"slices"

	"github.com/gromov/gromov/gw/internal/average"
	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/space"
)

// BarycenterOptions control a barycenter. One ε serves all inputs.
type BarycenterOptions struct {
	Options
	// Lambda weighs the inputs, and is scaled to sum to 1; nil weighs them equally.
	Lambda []float64
	// Weights is the barycenter's histogram; nil weighs its points equally.
	Weights []float64
	// Start (n×n) and StartFeatures (n×d) begin the search. What is nil is drawn from the input
	// with the greatest Lambda.
	Start, StartFeatures []float64
	// FixStructure and FixFeatures hold that part at its start.
	FixStructure, FixFeatures bool
	// MaxRounds limits the rounds; 0 means 1000.
	MaxRounds int
}

// BarycenterResult is a barycenter with its plans. With [ErrNotConverged] or the context's error it
// holds the last whole round.
type BarycenterResult struct {
	// Space is exactly the average that Plans imply.
	Space Space
	// Plans couple Space with each input, and have n×N entries.
	Plans [][]float64
	// Discrepancies are those of Plans.
	Discrepancies []float64
	// Objective is Σ Lambda·(discrepancy + ε·KL). No round raises it.
	Objective float64
	// Epsilon is the ε that was used.
	Epsilon float64
	Rounds  int
}

// Barycenter finds a space of n points that is a local minimum of Σ Lambda·Objective(space, input).
func Barycenter(ctx context.Context, inputs []Space, n int, opt BarycenterOptions) (BarycenterResult, error) {
	job, err := newAveraging(ctx, inputs, n, &opt)
	if err != nil {
		return BarycenterResult{}, err
	}
	job.shape.DistrustStart = opt.Start != nil && !opt.FixStructure
	state, err := average.Barycenter(ctx, job.pool, &job.shape, job.inputs, job.lambda, job.start)
	return job.result(state), err
}

// An averaging is a validated request for barycenters.
type averaging struct {
	pool   *crowd.Pool
	shape  average.Shape
	inputs []*space.Side
	lambda []float64
	start  average.State
}

func newAveraging(ctx context.Context, spaces []Space, n int, opt *BarycenterOptions) (*averaging, error) {
	pool, err := opt.pool()
	if err = cmp.Or(err, checkContext(ctx)); err != nil {
		return nil, err
	}
	v := survey{config: &pool.Config}
	inputs, err := v.addAll("inputs", spaces)
	if err != nil {
		return nil, err
	}
	if err := opt.check(&v, len(inputs), n); err != nil {
		return nil, err
	}
	job := &averaging{pool: pool, lambda: make([]float64, len(inputs)), start: average.State{C: opt.Start}}
	job.shape = average.Shape{
		FixStructure: opt.FixStructure, FixFeatures: opt.FixFeatures,
		Tolerance: cmp.Or(opt.Tolerance, 1e-5), MaxRounds: cmp.Or(opt.MaxRounds, 1000),
	}
	if report := opt.Progress; report != nil {
		job.shape.Progress = func(round int, objective, decrease float64) {
			report(Progress{Done: round, Value: objective, Residual: decrease})
		}
	}
	if pool.UsesFeatures() {
		job.start.Features = opt.StartFeatures
	}
	var lambda space.Measure
	options, measure := space.Named("BarycenterOptions"), &job.shape.Measure
	if err := cmp.Or(lambda.Set(options, ".Lambda", opt.Lambda, len(inputs)), measure.Set(options, ".Weights", opt.Weights, n)); err != nil {
		return nil, err
	}
	lambda.Expand(job.lambda, lambda.Weights)
	if len(opt.Weights) > 0 {
		job.shape.Weights = make([]float64, n)
		measure.Expand(job.shape.Weights, measure.Weights)
	}
	_, job.inputs, err = pool.Prepare(ctx, "inputs", inputs, job.lambda, false)
	return job, err
}

func (o *BarycenterOptions) check(v *survey, inputs, n int) error {
	switch {
	case inputs == 0:
		return fault.Invalid("there are no inputs to average")
	case n < 1:
		return fault.Invalid("the barycenter's size is %d; it needs at least one point", n)
	case o.MaxRounds < 0:
		return fault.Invalid("MaxRounds is %d; it must not be negative (0 is the default)", o.MaxRounds)
	case o.CustomLoss != nil && o.CustomLoss.Inverse == nil:
		return fault.Invalid("a barycenter needs CustomLoss.Inverse, the inverse of F1′/H1′")
	}
	if err := cmp.Or(space.CheckSize("the barycenter", n, n, v.config.MaxEntries), v.checkPlan(n)); err != nil {
		return err
	}
	switch {
	case o.Start != nil && len(o.Start) != n*n:
		return fault.Invalid("Start has %d values; %d points need %d", len(o.Start), n, n*n)
	case o.StartFeatures != nil && v.config.UsesFeatures() && len(o.StartFeatures) != n*v.columns:
		return fault.Invalid("StartFeatures has %d values; %d points with %d features need %d", len(o.StartFeatures), n, v.columns, n*v.columns)
	}
	return nil
}

func (a *averaging) space(state average.State) Space {
	return Space{N: a.shape.Measure.Full, C: state.C, Weights: slices.Clone(a.shape.Weights), Features: state.Features}
}

func (a *averaging) result(state average.State) BarycenterResult {
	if state.Plans == nil {
		return BarycenterResult{}
	}
	return BarycenterResult{a.space(state), state.Plans, state.Discrepancies, state.Objective, a.pool.Epsilon, state.Rounds}
}
