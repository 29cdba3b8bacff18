package gw

import (
	"cmp"
	"context"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/gradient"
)

// SpaceGradient holds the derivatives of the objective in the fields of a [Space].
type SpaceGradient struct {
	// C treats the N×N entries as independent, even of a symmetric matrix. For Points or a Graph,
	// they are those of the matrix that the space stands for.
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

// Gradient solves as [Distance] does, and differentiates the objective at that plan, with
// ε and ρ held at the values used. At ε = 0 the objective has kinks, and this is one generalised gradient.
// It forms N×N matrices even for Points.
func Gradient(ctx context.Context, a, b Space, opt Options) (GradientResult, error) {
	if c := opt.CustomLoss; c != nil && (c.DF1 == nil || c.DF2 == nil || c.DH1 == nil || c.DH2 == nil) {
		return GradientResult{}, fault.Invalid("a gradient needs CustomLoss.DF1, DF2, DH1 and DH2")
	}
	s := Solver{use: oneGradient}
	defer s.end()
	if err := s.begin(ctx, &opt); err != nil {
		return GradientResult{}, err
	}
	inputs := [2]geometry.Input{a.input(), b.input()}
	n := max(inputs[0].N, inputs[1].N)
	if err := s.config.Limit.Check("the gradient", n, n); err != nil {
		return GradientResult{}, err
	}
	result, unfinished := s.distance(inputs[0], inputs[1], &opt)
	if fault.Fatal(unfinished) != nil {
		return GradientResult{Result: result}, unfinished
	}
	rule := s.config.Search.Rule
	rule.Observer = nil
	s.config.Hold(result.Epsilon, [2]float64{result.RhoA, result.RhoB})
	gradients, err := gradient.At(&s.workspace, &s.config.Objective, inputs, [2]*geometry.Space{&s.a, &s.b}, result.Plan, rule)
	return GradientResult{result, SpaceGradient(gradients[0]), SpaceGradient(gradients[1])}, cmp.Or(fault.Fatal(err), unfinished, err)
}
