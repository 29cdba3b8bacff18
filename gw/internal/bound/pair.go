package bound

import (
	"cmp"
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// Sorting every row is quadratic in the points. Past mostBinned points, and tallRatio times as many as
// the other space has, that would cost far more than a solve, and a row has one bin.
const mostBinned, tallRatio = 4096, 8

// Best returns the greatest of the bounds between two spaces. A cost, unless it is nil, replaces the features.
func (b *Bounder) Best(w *mem.Workspace, sa, sb *geometry.Space, share float64, cost []float64) (best float64, err error) {
	bins, featureShare := rowBins, share
	for _, pair := range [...][2]*geometry.Space{{sa, sb}, {sb, sa}} {
		if isFactored(pair[0]) && pair[0].Len() > max(mostBinned, tallRatio*pair[1].Len()) {
			bins = 1
		}
	}
	if cost != nil {
		featureShare, err = 0, transport.CheckCost(&w.Team, cost, sa.N, sb.N, transport.PositiveCosts)
	}
	var x, y Profile
	if err == nil {
		err = cmp.Or(b.describe(w, &x, sa, bins), b.describe(w, &y, sb, bins))
	}
	for level := Moments; level <= Tightest && err == nil; level++ {
		var value float64
		value, err = b.Bound(w, level, &x, &y, featureShare)
		best = max(best, value)
	}
	if cost == nil || err != nil {
		return best, err
	}
	joint, err := withCost(w, sa, sb, &x, &y, share, cost)
	return max((1-share)*best, joint), err
}

// withCost transports rows to rows, under the sum of their distance and a caller's cost.
func withCost(w *mem.Workspace, sa, sb *geometry.Space, x, y *Profile, share float64, cost []float64) (float64, error) {
	defer w.Release(w.Mark())
	t := &w.Team
	products, total := mem.TakeOperand[float64](w, sa.Len(), sb.Len()), kernels.Dense(sa.Len(), sb.Len(), mem.Take[float64](w, sa.Len()*sb.Len()))
	kernels.Gemm(t, true, false, 2*sa.Scale*sb.Scale, x.rows, y.rows, 0, products)
	if err := w.Err(); err != nil {
		return 0, err
	}
	for i, row := range sa.Kept {
		for j, col := range sb.Kept {
			apart := sa.Scale*sa.Scale*x.lengths[i] + sb.Scale*sb.Scale*y.lengths[j] - products.Row(i)[j]
			total.Row(i)[j] = (1-share)*apart + share*cost[row*sb.N+col]
		}
	}
	in := transport.Input{N: sa.Len(), M: sb.Len(), Cost: total.Data, P: sa.Weights, Q: sb.Weights}
	r, _, _, err := new(transport.Plain).Solve(w, in, transport.Regularisation{}, stop.Rule{MaxIterations: math.MaxInt}, nil)
	if err != nil || share == 1 {
		return (1 - margin) * r.Discrepancy, err
	}
	return (1 - share) * fuse(&x.Outline, &y.Outline, (1-margin)*r.Discrepancy/(1-share), 0, 0), nil
}
