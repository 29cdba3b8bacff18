package gw

import (
	"cmp"
	"context"
	"slices"

	"github.com/gromov/gromov/gw/internal/average"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/measure"
)

// BarycenterOptions control a barycenter. One ε serves all inputs.
type BarycenterOptions struct {
	Options
	// Lambda weighs the inputs, and is scaled to sum to 1; nil weighs them equally.
	Lambda []float64
	// Weights is the barycenter's histogram; nil weighs its points equally.
	Weights []float64
	// Start (n×n) and StartFeatures (n×d) begin the search. What is nil is drawn from an input
	// of the greatest Lambda. StartFeatures and FixFeatures need FeatureWeight > 0.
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
	// Objective is Σ Lambda·(discrepancy + ε·KL + the inputs' penalty). No round raises it.
	Objective float64
	// Epsilon is the ε that was used.
	Epsilon float64
	Rounds  int
}

// Barycenter searches for the space of n points that minimises Σ Lambda·Objective(space, input).
func Barycenter(ctx context.Context, inputs []Space, n int, opt BarycenterOptions) (BarycenterResult, error) {
	a, err := newAveraging(ctx, inputs, n, yield{barycenters: 1}, &opt)
	if err != nil {
		return BarycenterResult{}, err
	}
	state, err := a.Barycenter(ctx, a.lambda, a.start)
	return a.result(&state), err
}

// An averaging is a validated request for barycenters.
type averaging struct {
	average.Job
	lambda []float64
	start  average.State
}

// A yield is what a call returns.
type yield struct{ barycenters, clusters int }

func newAveraging(ctx context.Context, spaces []Space, n int, y yield, opt *BarycenterOptions) (*averaging, error) {
	b, inputs, v, err := opt.batch(ctx, "inputs", spaces)
	if err != nil {
		return nil, err
	}
	if err := opt.check(&b.Config, &v, n); err != nil {
		return nil, err
	}
	centre := geometry.MatrixExtent(n, b.Config.Extent(inputs[0]).Features)
	if err := b.Admit(inputs, average.Demand(centre, inputs, y.barycenters, y.clusters)); err != nil {
		return nil, err
	}
	a := &averaging{lambda: make([]float64, len(inputs)), start: average.State{C: opt.Start, Features: opt.StartFeatures}}
	a.Job = average.Job{
		Batch: b, FixStructure: opt.FixStructure, FixFeatures: opt.FixFeatures, Observer: opt.observer(),
		Tolerance: cmp.Or(opt.Tolerance, defaultRoundTolerance), MaxRounds: cmp.Or(opt.MaxRounds, defaultMaxRounds),
	}
	var lambda measure.Measure
	if err := cmp.Or(lambda.Set(fault.Name("Lambda"), opt.Lambda, len(inputs)), a.Measure.Set(fault.Name("BarycenterOptions.Weights"), opt.Weights, n)); err != nil {
		return nil, err
	}
	lambda.Expand(a.lambda, lambda.Weights)
	if len(opt.Weights) > 0 {
		a.Weights = make([]float64, n)
		a.Measure.Expand(a.Weights, a.Measure.Weights)
	}
	a.Inputs, err = b.PrepareSeconds(ctx, "inputs", inputs, a.lambda)
	return a, err
}

func (o *BarycenterOptions) check(c *config.Config, v *config.Survey, n int) error {
	switch {
	case v.Largest == 0:
		return fault.Invalid("there are no inputs to average")
	case n < 1:
		return fault.Invalid("the barycenter's size is %d; it needs at least one point", n)
	case o.MaxRounds < 0:
		return count.Refuse(fault.Name("MaxRounds"), float64(o.MaxRounds))
	case c.Marginals[0].IsRelaxed():
		return fault.Invalid("%v would let the barycenter's own points go unmatched, and so undefined; relax the inputs with %v", fault.Name("MarginalA"), fault.Name("MarginalB"))
	case o.CustomLoss != nil && o.CustomLoss.Inverse == nil:
		return fault.Invalid("a barycenter needs %v, the inverse of F1′/H1′", fault.Name("CustomLoss.Inverse"))
	}
	featureless := o.refuseFeatureless(setting{"StartFeatures", o.StartFeatures != nil}, setting{"FixFeatures", o.FixFeatures})
	if err := cmp.Or(featureless, c.Limit.Check("the barycenter", n, n), v.CheckPlan(c, n)); err != nil {
		return err
	}
	switch {
	case o.Start != nil && len(o.Start) != n*n:
		return fault.Invalid("%v has %d values; %d points need %d", fault.Name("Start"), len(o.Start), n, n*n)
	case o.StartFeatures != nil && len(o.StartFeatures) != n*v.Features:
		return fault.Invalid("%v has %d values; %d points with %d features need %d", fault.Name("StartFeatures"), len(o.StartFeatures), n, v.Features, n*v.Features)
	}
	return nil
}

func (a *averaging) epsilon() float64 { return a.Batch.Config.Epsilon.Absolute }

func (a *averaging) space(state *average.State) Space {
	return Space{N: a.Measure.N, C: state.C, Weights: slices.Clone(a.Weights), Features: state.Features}
}

func (a *averaging) result(state *average.State) BarycenterResult {
	if state.Fits == nil {
		return BarycenterResult{}
	}
	return BarycenterResult{a.space(state), a.Plans(state), state.Discrepancies(), state.Objective, a.epsilon(), state.Rounds}
}
