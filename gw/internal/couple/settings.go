// Package couple finds the plan between two prepared sides.
//
// Everything is phrased as a gain to maximise. With P and P′ the sides' centred matrices,
//
//	Discrepancy = base − unit·φ(T),   φ(T) = ⟨linear, T⟩ + ½·weight·⟨P T P′ᵀ, T⟩,
//
// and the gain is the gradient of φ. Float32 arithmetic and low-rank models steer towards an answer.
// Only an exact float64 gain decides that it has been reached, and gives its value.
package couple

import "github.com/gromov/gromov/gw/internal/loss"

// Settings are the validated options of one solve.
type Settings struct {
	Loss          *loss.Loss
	Epsilon       float64
	Relative      float64 // ε as a multiple of the pair's spread, instead of Epsilon
	FeatureWeight float64
	Cost          []float64 // replaces the distances between features
	Tolerance     float64
	MaxIterations int
	Init          []float64
	Restarts      int
	Seed          uint64
	Progress      func(Step)

	// Signed says that the loss or the cost can be negative, so a negative value is no rounding error.
	Signed bool
	// Potential, if not nil, warms the start from Init, and receives the final potentials.
	Potential *[]float64
	// Slack, if not 0, is the most mass that rounding an entropic plan should move. The objective
	// rises in proportion to that, but only with the square of the residual.
	Slack float64
	// Rough skips the float64 check of an entropic plan. The result's values are then estimates.
	Rough bool
}

// A Step is the state after an iteration.
type Step struct {
	Iteration             int
	Discrepancy, Residual float64
}

// A Result describes a plan.
type Result struct {
	Discrepancy, Objective float64
	Epsilon                float64
	Iterations             int
	Residual               float64
}
