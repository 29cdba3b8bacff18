// Package embed turns a distance matrix, such as a barycenter, back into coordinates, or into an order.
//
// Matrices are row-major. An argument named dist holds n×n finite, non-negative distances. They need not
// be Euclidean: the diagonal is ignored, and δ[i,j] is the mean of dist[i,j] and dist[j,i]. Take the
// square root of a barycenter of squared distances first, and build.InverseGaussian of one of kernels.
//
// Every function is deterministic, returns new memory and leaves its arguments as they were.
// Errors match gw.ErrInvalidInput, or gw.ErrTooLarge for a matrix of more than 2²⁸ entries, unless stated.
package embed

import (
	"context"

	"github.com/gromov/gromov/gw/internal/fault"
)

// Options say when [SMACOF] stops. The zero value is the default.
type Options struct {
	// Tolerance bounds how far one more step would move the points, as a fraction of the distances
	// (both as root mean squares). 0 means 1e-5.
	Tolerance float64
	// MaxIterations bounds the steps, each of which takes time n²d. 0 means 2000.
	MaxIterations int
}

// A Result is an embedding and how well it fits.
type Result struct {
	Points     []float64 // n×d, with mean 0
	Stress     float64   // √(Σ (‖x[i] − x[j]‖ − δ[i,j])² / Σ δ[i,j]²); 0 is a perfect fit
	Iterations int
}

// Distances returns n points in d dimensions whose distances are close to dist:
// [SMACOF], started from [Classical].
func Distances(ctx context.Context, dist []float64, n, d int, opt Options) (Result, error) {
	if _, err := opt.withDefaults(); err != nil {
		return Result{}, err
	}
	start, err := Classical(ctx, dist, n, d)
	if err != nil {
		return Result{}, err
	}
	return SMACOF(ctx, dist, n, start, opt)
}

func (opt Options) withDefaults() (Options, error) {
	if !(opt.Tolerance >= 0) {
		return opt, fault.Invalid("%v is %g; it must be positive, or 0 for the default", fault.Name("Options.Tolerance"), opt.Tolerance)
	}
	if opt.MaxIterations < 0 {
		return opt, fault.Invalid("%v is %d; it must be positive, or 0 for the default", fault.Name("Options.MaxIterations"), opt.MaxIterations)
	}
	if opt.Tolerance == 0 {
		opt.Tolerance = 1e-5
	}
	if opt.MaxIterations == 0 {
		opt.MaxIterations = 2000
	}
	return opt, nil
}
