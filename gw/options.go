package gw

import (
	"cmp"
	"context"
	"math"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// Options control a solve. The zero value asks for the unregularised square-loss problem.
type Options struct {
	Loss Loss
	// CustomLoss, if not nil, replaces Loss.
	CustomLoss *CustomLoss

	// Epsilon weighs KL(T | p qᵀ) in the objective, on POT's scale. 0 is the unregularised problem,
	// and so is an ε that float64 cannot resolve: below about 1e-9 of the gradient's size.
	Epsilon float64
	// RelativeEpsilon, instead of Epsilon, is a multiple of the data's spread, and so means the same
	// in any units. Plans are nearly sparse at 0.02 and blurred at 1.
	RelativeEpsilon float64

	// FeatureWeight is w in [0, 1]: the discrepancy is (1−w)·E(T) + w·⟨M, T⟩, where M holds the
	// squared distances between Features. POT's alpha is 1−w.
	FeatureWeight float64
	// Cost, of N_a×N_b entries that are not negative, replaces M, and +Inf forbids a pair. It needs
	// FeatureWeight > 0.
	Cost []float64

	// MarginalA and MarginalB let a plan leave out part of a or of b. In a barycenter, b is each input.
	MarginalA, MarginalB Marginal

	// Tolerance bounds, for ε > 0, the L1 change of the plan under one more step, and for ε = 0 the
	// relative decrease in a step; 0 means 1e-6. For a barycenter it bounds the relative decrease
	// in a round; 0 means 1e-5.
	Tolerance float64
	// MaxIterations limits the steps from each start; 0 means 10,000. In Transport, and at a
	// FeatureWeight of 1, it limits Sinkhorn's sweeps, and 0 leaves them to end by themselves.
	MaxIterations int

	// Init is a plan to refine instead of the default start. It is rounded onto the marginals,
	// and may be the same slice as Plan.
	Init []float64
	// Anchors are points of a and b that are known to correspond. They choose the basin, as between a
	// shape and its mirror image, and are not forced.
	Anchors [][2]int
	// SingleStart replaces the search by one start, for the tightest latency budgets. Its values are
	// a few percent higher on average, and much higher on some pairs.
	SingleStart bool
	// Restarts is the number of further, random starts. The best result is kept.
	Restarts int
	// Seed chooses the random starts. The same call always gives the same bits.
	Seed uint64

	// Plan receives the plan if it is long enough; otherwise one is allocated.
	Plan []float64
	// Workers limits the goroutines. 0 means up to GOMAXPROCS, where that pays, and 1 the calling
	// goroutine alone. Results do not depend on it.
	Workers int
	// Backend chooses the kernels. One that this CPU or build lacks is an error.
	Backend kernels.Backend
	// MaxEntries limits the entries of any one matrix; 0 means 2^28.
	MaxEntries int
	// MaxMemory limits the bytes that a call holds, with its results and without its inputs; 0 means no
	// limit. A call that could need more is refused before it starts. One on many spaces first solves
	// fewer pairs at once.
	MaxMemory int64
	// Progress, if not nil, is called after each unit of work, never from two goroutines at once.
	Progress func(Progress)
}

// Progress reports on a call that is running.
type Progress struct {
	// Done counts the iterations of a solve, the rounds of a barycenter or of k-means, the pairs of
	// a collection, the passes of a match, or the spaces that an Index or LowerBound has prepared.
	// Total is 0 if it is not known.
	Done, Total int
	// Value estimates the discrepancy of a solve or of the last pair, or is the objective of a
	// barycenter or of k-means.
	Value float64
	// Residual estimates what Tolerance bounds.
	Residual float64
}

// observer passes the iterations of a loop on to Options.Progress.
type observer func(Progress)

func (report observer) Observe(iteration int, value, residual float64) {
	report(Progress{Done: iteration, Value: value, Residual: residual})
}

func (o *Options) observer() stop.Observer {
	if o.Progress == nil {
		return nil
	}
	return observer(o.Progress)
}

// The defaults of the options whose zero value stands for one.
const (
	defaultTolerance, defaultMaxIterations  = 1e-6, 10000
	defaultRoundTolerance, defaultMaxRounds = 1e-5, 1000
)

var (
	amount = check.Range{Max: math.MaxFloat64, Cure: check.Advice("it must be finite and not negative (0 is the default)")}
	count  = check.Range{Max: math.MaxFloat64, Cure: check.Advice("it must not be negative (0 is the default)")}
	share  = check.Range{Max: 1, Cure: check.Advice("it must be in [0, 1]")}
)

// config validates the options. custom is the memory for a caller's loss.
func (o *Options) config(custom *loss.Loss) (c config.Config, err error) {
	for _, option := range [...]struct {
		name   string
		value  float64
		within *check.Range
	}{
		{"Epsilon", o.Epsilon, &amount}, {"RelativeEpsilon", o.RelativeEpsilon, &amount},
		{"FeatureWeight", o.FeatureWeight, &share}, {"Tolerance", o.Tolerance, &amount},
		{"MaxIterations", float64(o.MaxIterations), &count}, {"Restarts", float64(o.Restarts), &count},
		{"Workers", float64(o.Workers), &count}, {"MaxEntries", float64(o.MaxEntries), &count},
		{"MaxMemory", float64(o.MaxMemory), &count},
	} {
		if !option.within.Holds(option.value) {
			return c, option.within.Refuse(fault.Name(option.name), option.value)
		}
	}
	if o.Epsilon > 0 && o.RelativeEpsilon > 0 {
		return c, bothSet("Epsilon", "RelativeEpsilon")
	}
	if err := o.refuseFeatureless(setting{"Cost", o.Cost != nil}); err != nil {
		return c, err
	}
	c = config.Config{
		Objective: problem.Objective{
			FeatureWeight: o.FeatureWeight, Cost: o.Cost,
			Epsilon: transport.Regularisation{Absolute: o.Epsilon, Relative: o.RelativeEpsilon},
		},
		Search: search.Options{
			Rule:        stop.Rule{Tolerance: cmp.Or(o.Tolerance, defaultTolerance), MaxIterations: o.maxIterations(o.FeatureWeight == 1)},
			SingleStart: o.SingleStart, Restarts: o.Restarts, Seed: o.Seed,
		},
		Workers: o.Workers, Limit: cmp.Or(check.Limit(o.MaxEntries), check.DefaultLimit), Budget: check.Budget(o.MaxMemory),
	}
	if c.Backend, err = o.Backend.Resolve(); err != nil {
		return c, fault.Invalid("%v: %v", fault.Name("Backend"), err)
	}
	if c.Marginals, err = o.marginals(); err != nil {
		return c, err
	}
	c.Loss, err = o.loss(custom)
	return c, err
}

// maxIterations gives sweeps no default limit: a cold problem needs more of them the more points it has.
func (o *Options) maxIterations(isLinear bool) int {
	if isLinear {
		return cmp.Or(o.MaxIterations, math.MaxInt)
	}
	return cmp.Or(o.MaxIterations, defaultMaxIterations)
}

func bothSet(first, second string) error {
	return fault.Invalid("both %v and %v are set; set only one", fault.Name(first), fault.Name(second))
}

// batch validates the options and the shapes of a call on a list of spaces, which errors call argument.
func (o *Options) batch(ctx context.Context, argument string, spaces []Space) (*batch.Batch, []geometry.Input, config.Survey, error) {
	if o.Plan != nil || o.Init != nil || o.Cost != nil || o.Anchors != nil {
		return nil, nil, config.Survey{}, fault.Invalid("%v, %v, %v and %v belong to one pair; leave them nil here",
			fault.Name("Plan"), fault.Name("Init"), fault.Name("Cost"), fault.Name("Anchors"))
	}
	return o.pool(ctx, argument, spaces)
}

// pool is batch for a call that may have the options of one pair.
func (o *Options) pool(ctx context.Context, argument string, spaces []Space) (*batch.Batch, []geometry.Input, config.Survey, error) {
	c, err := o.config(new(loss.Loss))
	if err := cmp.Or(err, checkContext(ctx)); err != nil {
		return nil, nil, config.Survey{}, err
	}
	inputs, v, err := survey(&c, argument, spaces)
	return batch.New(c), inputs, v, err
}

// prepared returns what reports the spaces that a call without solves has prepared.
func (o *Options) prepared() func(done, total int) {
	report := o.Progress
	if report == nil {
		return nil
	}
	return func(done, total int) { report(Progress{Done: done, Total: total}) }
}
