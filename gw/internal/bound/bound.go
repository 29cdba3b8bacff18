// Package bound gives Mémoli's (2011) lower bounds on the square-loss discrepancy of any plan.
//
// A plan couples the entries of two matrices, and row i with row j, so the squared Wasserstein
// distance between those distributions bounds its loss. Each distribution is cut into bins of equal
// mass. Within a bin, the mean squared difference is at least (Δ mean)² + (Δ deviation)², so the
// bound becomes a squared distance between two short vectors.
package bound

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// A Level is a bound. Later ones cost more, and are usually tighter.
type Level int32

// The levels.
const (
	Moments     Level = iota // of all entries
	Entries                  // their distribution
	NearestRows              // each row against the most similar one
	Tightest                 // the optimal transport between rows
)

const (
	entryBins, rowBins = 64, 16

	// mostSorted is the number of points up to which all entries are sorted. Beyond it the bounds
	// from rows are cheap beside a solve.
	mostSorted = 256
	// margin covers rounding, in the bound and in the discrepancy, as a share of the variances and,
	// for masses that rounding moves between bins, of the squared ranges.
	margin, rangeMargin = 1e-11, 1e-14
)

// A Bounder holds scratch memory.
type Bounder struct {
	samples, all []sample
	sorter       sorter
	row, bins    []float64
	gain         mem.Matrix
	rows, cols   []float64
	simplex      simplex.Solver
}

// fuse adds the difference of the means, which no plan changes, to a bound for centred entries,
// weighs that with the features' mean cost, and takes off the most that a plan can gain.
func fuse(a, b *Outline, centred, gain, share float64) float64 {
	gap := a.mean - b.mean + (a.residue - b.residue)
	value := (1-share)*(gap*gap+centred) - gain
	size := (1 - share) * (gap*gap + a.deviation*a.deviation + b.deviation*b.deviation)
	ranges := (1 - share) * (a.scale*a.scale + b.scale*b.scale)
	if share > 0 {
		ranges += share * (a.features.Scale*a.features.Scale + b.features.Scale*b.features.Scale)
		base := a.features.MeanSquaredDistance(b.features)
		value, size = value+share*base, size+share*base
	}
	return max(value-margin*size-rangeMargin*ranges, 0)
}

// featureOverlap bounds what a plan can take off the features' share of the discrepancy.
func featureOverlap(a, b *Outline, share float64) float64 {
	if share == 0 {
		return 0
	}
	return 2 * share * math.Sqrt(a.features.Variance()) * math.Sqrt(b.features.Variance())
}

// FromMoments is the bound of level Moments, for the features' share of the discrepancy.
func FromMoments(a, b *Outline, share float64) float64 {
	gap := a.deviation - b.deviation
	return fuse(a, b, gap*gap, featureOverlap(a, b, share), share)
}

// Bound returns the bound of a level. It fails only if the workspace is interrupted.
func (b *Bounder) Bound(w *mem.Workspace, level Level, x, y *Profile, share float64) (float64, error) {
	switch {
	case level > Entries:
		return b.fromRows(w, level, x, y, share)
	case level == Moments || len(x.entries) == 0 || len(y.entries) == 0:
		return FromMoments(&x.Outline, &y.Outline, share), nil
	}
	t := &w.Team
	mem.Resize(len(x.entries), &b.bins)
	kernels.Axpby(t, b.bins, x.scale, x.entries, -y.scale, y.entries)
	return fuse(&x.Outline, &y.Outline, kernels.Dot(t, b.bins, b.bins), featureOverlap(&x.Outline, &y.Outline, share), share), nil
}

// fromRows transports rows to rows. Of the cost |x_i − y_j|², plans change only the term −2·⟨x_i, y_j⟩.
func (b *Bounder) fromRows(w *mem.Workspace, level Level, x, y *Profile, share float64) (float64, error) {
	t, n, m := &w.Team, len(x.weights), len(y.weights)
	b.gain.Resize(n, m)
	kernels.Gemm(t, true, false, 2*(1-share)*x.scale*y.scale, x.rows, y.rows, 0, b.gain)
	mem.Resize(n, &b.rows)
	mem.Resize(m, &b.cols)
	mem.Rescale(t, b.cols, -(1-share)*y.scale*y.scale, y.lengths)
	if share > 0 {
		fa, fb := x.features, y.features
		kernels.Gemm(t, true, false, 2*share*fa.Scale*fb.Scale, fa.Coordinates, fb.Coordinates, 1, b.gain)
		kernels.Axpby(t, b.cols, 1, b.cols, -share*fb.Scale*fb.Scale, fb.Lengths)
	}
	if err := t.Err(); err != nil {
		return 0, err
	}
	if level == Tightest {
		b.simplex.Reset(w, x.weights, y.weights, b.gain, b.cols)
		if err := b.simplex.Solve(b.gain); err != nil {
			return 0, err
		}
		copy(b.cols, b.simplex.Potential())
	}
	// Any potentials with gain ≤ rows + cols bound the gain of every plan.
	kernels.RowMax(t, b.rows, 1, b.gain, b.cols)
	mem.Rescale(t, b.rows, -1, b.rows)
	kernels.ColMax(t, b.cols, 1, b.gain, b.rows)
	gain := kernels.Dot(t, b.cols, y.weights) - kernels.Dot(t, b.rows, x.weights)
	squares := x.scale*x.scale*kernels.Dot(t, x.lengths, x.weights) + y.scale*y.scale*kernels.Dot(t, y.lengths, y.weights)
	return fuse(&x.Outline, &y.Outline, squares, gain, share), nil
}
