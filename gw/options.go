package gw

import (
	"cmp"
	"math"

	"github.com/gromov/gromov/gw/internal/couple"
	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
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
	// Cost, of N_a×N_b entries that are not negative, replaces M. It needs FeatureWeight > 0.
	Cost []float64

	// Tolerance bounds, for ε > 0, the L1 change of the plan under one exact step, and for ε = 0 the
	// relative decrease in a step; 0 means 1e-6. For a barycenter it bounds the relative decrease
	// in a round; 0 means 1e-5.
	Tolerance float64
	// MaxIterations limits the steps from each start; 0 means 10,000.
	MaxIterations int

	// Init is a plan to refine instead of the default start. It is rounded onto the marginals,
	// and may be the same slice as Plan.
	Init []float64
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
	// Progress, if not nil, is called after each unit of work, never from two goroutines at once.
	Progress func(Progress)
}

// Progress reports on a call that is running.
type Progress struct {
	// Done counts the iterations of a solve, the rounds of a barycenter or of k-means, or the pairs
	// of a collection. Total is 0 if it is not known.
	Done, Total int
	// Value estimates the discrepancy of a solve or of the last pair, or is the objective of a
	// barycenter or of k-means.
	Value float64
	// Residual estimates what Tolerance bounds.
	Residual float64
}

// config validates the options. custom is the memory for a caller's loss.
func (o *Options) config(custom *loss.Loss) (c crowd.Config, err error) {
	for _, option := range [...]struct {
		name         string
		value, limit float64
	}{
		{"Epsilon", o.Epsilon, math.MaxFloat64}, {"RelativeEpsilon", o.RelativeEpsilon, math.MaxFloat64},
		{"FeatureWeight", o.FeatureWeight, 1}, {"Tolerance", o.Tolerance, math.MaxFloat64},
		{"MaxIterations", float64(o.MaxIterations), math.MaxFloat64}, {"Restarts", float64(o.Restarts), math.MaxFloat64},
		{"Workers", float64(o.Workers), math.MaxFloat64}, {"MaxEntries", float64(o.MaxEntries), math.MaxFloat64},
	} {
		switch {
		case option.value >= 0 && option.value <= option.limit:
		case option.limit == 1:
			return c, fault.Invalid("Options.%s is %g; it must be in [0, 1]", option.name, option.value)
		default:
			return c, fault.Invalid("Options.%s is %g; it must be finite and not negative (0 is the default)", option.name, option.value)
		}
	}
	switch {
	case o.Epsilon > 0 && o.RelativeEpsilon > 0:
		return c, fault.Invalid("Options has both Epsilon and RelativeEpsilon; set only one")
	case o.Cost != nil && o.FeatureWeight == 0:
		return c, fault.Invalid("Options.Cost would be ignored; set FeatureWeight above 0")
	}
	c = crowd.Config{
		Settings: couple.Settings{
			Epsilon: o.Epsilon, Relative: o.RelativeEpsilon, FeatureWeight: o.FeatureWeight, Cost: o.Cost,
			Tolerance: cmp.Or(o.Tolerance, 1e-6), MaxIterations: cmp.Or(o.MaxIterations, 10000),
			Init: o.Init, Restarts: o.Restarts, Seed: o.Seed, Signed: o.CustomLoss != nil,
		},
		Workers: o.Workers, MaxEntries: cmp.Or(o.MaxEntries, fault.DefaultMaxEntries),
	}
	if c.Backend, err = o.Backend.Resolve(); err != nil {
		return c, fault.Invalid("Options.Backend: %v", err)
	}
	c.Loss, err = o.loss(custom)
	return c, err
}

// pool validates the options of a call that solves many pairs.
func (o *Options) pool() (*crowd.Pool, error) {
	if o.Plan != nil || o.Init != nil || o.Cost != nil {
		return nil, fault.Invalid("Options.Plan, Init and Cost belong to one pair; leave them nil here")
	}
	config, err := o.config(new(loss.Loss))
	return &crowd.Pool{Config: config}, err
}
