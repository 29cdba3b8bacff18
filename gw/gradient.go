package gw

import (
	"cmp"
	"context"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/gradient"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// SpaceGradient holds the derivatives of the objective in the fields of a [Space].
type SpaceGradient struct {
	// C treats the N×N entries as independent, even of a symmetric matrix.
	C []float64
	// Points is nil unless the space has them.
	Points []float64
	// Weights goes through the scaling to sum 1. Nil weights count as 1/N each, and a weight of 0
	// has its one-sided derivative.
	Weights []float64
	// Features is nil unless they count.
	Features []float64
}

// GradientResult is a [Result] with the gradient of its Objective in both spaces.
type GradientResult struct {
	Result
	A, B SpaceGradient
}

// Gradient solves as [Distance] does, and differentiates the objective at that local minimum, with
// ε held at the value used. At ε = 0 the objective has kinks, and this is one generalised gradient.
// It forms N×N matrices even for Points.
func Gradient(ctx context.Context, a, b Space, opt Options) (GradientResult, error) {
	if c := opt.CustomLoss; c != nil && (c.DF1 == nil || c.DF2 == nil || c.DH1 == nil || c.DH2 == nil) {
		return GradientResult{}, fault.Invalid("a gradient needs CustomLoss.DF1, DF2, DH1 and DH2")
	}
	var custom loss.Loss
	config, err := opt.config(&custom)
	if err != nil {
		return GradientResult{}, err
	}
	if n := max(a.N, b.N, 1); n > config.MaxEntries/n {
		return GradientResult{}, space.CheckSize("the gradient", n, n, config.MaxEntries)
	}
	var s Solver
	result, unfinished := s.Distance(ctx, a, b, opt)
	if fault.Fatal(unfinished) != nil {
		return GradientResult{Result: result}, unfinished
	}

	var team kernels.Team
	team.Start(ctx, config.Backend, config.Workers)
	defer team.Stop()
	linear, err := gradient.New(&team, config.Loss, opt.FeatureWeight, opt.Cost,
		[2]space.Input{space.Input(a), space.Input(b)}, [2]*space.Side{&s.a, &s.b}, result.Plan)
	if err != nil {
		return GradientResult{Result: result}, err
	}
	duals, err := Transport(ctx, TransportProblem{a.N, b.N, linear.Cost.Data, a.Weights, b.Weights},
		Options{Epsilon: result.Epsilon, Tolerance: opt.Tolerance, Workers: opt.Workers, Backend: opt.Backend, MaxEntries: opt.MaxEntries})
	if fault.Fatal(err) != nil {
		return GradientResult{Result: result}, err
	}
	inA, inB := linear.Of(loss.First, duals.F), linear.Of(loss.Second, duals.G)
	if err := team.Err(); err != nil {
		return GradientResult{Result: result}, err
	}
	return GradientResult{result, SpaceGradient(inA), SpaceGradient(inB)}, cmp.Or(unfinished, err)
}
