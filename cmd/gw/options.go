package main

import (
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/kernels"
)

// solverFlags mirror gw.Options.
type solverFlags struct {
	Loss            string          `enum:"square,kl" default:"square" journal:"always" help:"Penalty for matching two entries: square or kl."`
	Epsilon         float64         `placeholder:"X" xor:"epsilon" help:"Entropic regularisation, on POT's scale (default: none)."`
	RelativeEpsilon float64         `placeholder:"X" xor:"epsilon" help:"The same in any units: plans are nearly sparse at 0.02 and blurred at 1."`
	FeatureWeight   float64         `placeholder:"W" help:"Share of the features in the discrepancy, from 0 to 1. POT's alpha is 1-W."`
	MarginalA       marginalFlag    `placeholder:"RULE" help:"How much of A a plan must use: exact (the default), partial:SHARE, unbalanced:RHO, relative-unbalanced:X or free. A is a row of pairwise, or the query."`
	MarginalB       marginalFlag    `placeholder:"RULE" help:"The same for B: a column of pairwise, a member that is searched, or each input of a barycenter."`
	Tolerance       float64         `placeholder:"X" help:"When to stop (default: 1e-6, and 1e-5 for a barycenter's rounds)."`
	MaxIterations   int             `placeholder:"N" help:"Most steps from each start (default: 10000)."`
	SingleStart     bool            `help:"Run one start instead of the search from many: faster, but values are higher."`
	Restarts        int             `placeholder:"N" help:"Random starts to add to the search. The best result is kept."`
	Seed            uint64          `placeholder:"N" help:"Seed of the search and of the random starts."`
	Workers         int             `placeholder:"N" journal:"-" help:"Most threads (default: all). Results do not depend on it."`
	Backend         kernels.Backend `default:"auto" journal:"always" help:"Kernels: auto, generic, avx2 or avx512."`
}

var losses = map[string]gw.Loss{"square": gw.Square, "kl": gw.KL}

// isSymmetric reports whether a pair's two orders have one value.
func (f *solverFlags) isSymmetric() bool {
	return losses[f.Loss] == gw.Square && f.MarginalA == f.MarginalB
}

// problemFlags say how to read spaces and how to compare them.
type problemFlags struct {
	Input  inputFlags  `embed:"" group:"Input"`
	Solver solverFlags `embed:"" group:"Solver"`
}

// options gives the library the memory that the inputs have left.
func (p *problemFlags) options(s *session, progress func(gw.Progress)) gw.Options {
	f := p.Solver
	return gw.Options{
		Loss: losses[f.Loss], Epsilon: f.Epsilon, RelativeEpsilon: f.RelativeEpsilon, FeatureWeight: f.FeatureWeight,
		MarginalA: f.MarginalA.marginal(), MarginalB: f.MarginalB.marginal(),
		Tolerance: f.Tolerance, MaxIterations: f.MaxIterations, SingleStart: f.SingleStart, Restarts: f.Restarts, Seed: f.Seed,
		Workers: f.Workers, Backend: f.Backend, MaxEntries: p.Input.MaxEntries, MaxMemory: s.budget.Left(), Progress: progress,
	}
}

// averageFlags mirror the gw.BarycenterOptions that barycenters and clusters share.
type averageFlags struct {
	Size          int       `short:"n" placeholder:"N" help:"Points of a barycenter (default: as many as --start or the largest input)."`
	Lambda        []float64 `placeholder:"X" help:"Weights of the inputs, in their order (default: equal)."`
	CenterWeights string    `placeholder:"FILE" help:"Weights of a barycenter's points (default: equal)."`
	FixStructure  bool      `help:"Hold the matrix at its start."`
	FixFeatures   bool      `help:"Hold the features at their start."`
	MaxRounds     int       `placeholder:"N" help:"Most rounds (default: 1000)."`
}

// resolve returns the size and the options of a barycenter of inputs.
func (f *averageFlags) resolve(r *reader, inputs []input) (size int, opt gw.BarycenterOptions, err error) {
	if size = f.Size; size == 0 {
		for _, in := range inputs {
			size = max(size, in.N)
		}
	}
	opt = gw.BarycenterOptions{Lambda: f.Lambda, FixStructure: f.FixStructure, FixFeatures: f.FixFeatures, MaxRounds: f.MaxRounds}
	opt.Weights, err = r.weights(f.CenterWeights, axis{size: size})
	return size, opt, err
}
