package marginal

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

const (
	// After mostRounds of Newton's method, a partial side's threshold is found by sorting.
	mostRounds = 8
	// A threshold beyond farThreshold is moved into the base, where its rounding is the same in every sweep.
	farThreshold = 8
)

// LeastMass is the least weight that Sinkhorn's iteration gives a point, so that no product is subnormal.
func LeastMass[F kernels.Float]() float64 { return mem.ByPrecision[F](1e-9, 1e-30) }

// A Fitter gives a relaxed side its best sums in each Sinkhorn sweep, for one problem or for
// [kernels.Lanes] interleaved ones. Fitting the total mass too, in both halves of a sweep, is what keeps
// stiff sides from converging slowly (Séjourné, Vialard and Peyré, 2022).
type Fitter[F kernels.Float] struct {
	Side
	lanes int
	floor float64

	// Both have whole blocks of lanes.
	caps []F // the weights, or what a partial side allows
	logs []F // of each point's density if it were free, less the base

	base       F
	thresholds [kernels.Lanes]F // in the units of logs
	warm       bool             // they are near the next ones
}

// Reserve makes room for n points in all lanes together.
func (f *Fitter[F]) Reserve(r *mem.Room, n int) { mem.Slices(r, n+kernels.Lanes, &f.caps, &f.logs) }

// Reset sets the side, for 1 or kernels.Lanes problems. No point will get less than e^floor of the best one's density.
func (f *Fitter[F]) Reset(side Side, lanes int, floor float64) {
	f.Side, f.lanes, f.floor, f.base, f.warm = side, lanes, floor, 0, false
	if !side.IsRelaxed() {
		return
	}
	mem.Resize((len(side.Weights)*lanes+kernels.Lanes-1)&^(kernels.Lanes-1), &f.caps, &f.logs)
	clear(f.caps)
	clear(f.logs)
	for i, weight := range side.Weights {
		if side.Kind == Partial {
			weight /= side.Share
		}
		mem.Fill(f.caps[i*lanes:][:lanes], F(max(weight, LeastMass[F]())))
	}
}

// Forget says that the next densities have nothing to do with the last.
func (f *Fitter[F]) Forget() { f.warm = false }

// Fit writes the best sums for points whose free densities would be kernelSums·exp(−absorbed), in
// proportion. They add up to 1, and pass no cap by more than the tolerance in all.
func (f *Fitter[F]) Fit(w *mem.Workspace, sums, kernelSums, absorbed []F, temperature, tolerance float64) {
	defer w.Release(w.Mark())
	t, logs, filled := &w.Team, f.logs[:len(sums)], mem.Take[F](w, len(f.caps))
	if f.lanes == 1 && math.Abs(float64(f.thresholds[0])) > farThreshold && f.warm {
		f.base, f.thresholds[0] = f.base+f.thresholds[0], 0
	}
	kernels.Log(t, filled[:len(sums)], kernelSums)
	kernels.Affine(t, mem.Row(logs), -1, mem.Row(absorbed), float64(f.base))
	kernels.Axpby(t, logs, 1, logs, 1, filled[:len(sums)])

	scale := 1.0
	if f.Kind != Partial {
		scale, f.warm = temperature/(f.Rho+temperature), false
	}
	if !f.warm {
		f.startAtBest(w, logs)
	}
	totals := f.saturate(w, filled, scale, tolerance)
	if f.warm = true; f.lanes == 1 {
		mem.Rescale(t, sums, 1/float64(totals[0]), filled[:len(sums)])
		return
	}
	for lane, total := range totals {
		totals[lane] = 1 / total
	}
	kernels.Scale(t, mem.ByLane(sums), mem.Ones[F](w, len(f.Weights)), mem.ByLane(filled), totals)
}

func (f *Fitter[F]) startAtBest(w *mem.Workspace, logs []F) {
	t := &w.Team
	if f.lanes > 1 {
		kernels.ColMax(t, f.thresholds[:], 1, mem.ByLane(logs), mem.Zeros[F](w, len(f.Weights)))
		return
	}
	_, best, _ := kernels.Range(t, mem.Row(logs))
	f.thresholds[0] = F(best)
}

// saturate fills the caps under the thresholds, and returns each lane's total in memory that the caller releases.
// A partial side's total is concave and piecewise linear in exp(−threshold), so Newton's method ends once it
// has found the capped points.
func (f *Fitter[F]) saturate(w *mem.Workspace, filled []F, scale, tolerance float64) []F {
	t, totals := &w.Team, mem.Take[F](w, 3*kernels.Lanes)
	totals, open, capped := totals[:f.lanes], (*[kernels.Lanes]F)(totals[kernels.Lanes:]), (*[kernels.Lanes]F)(totals[2*kernels.Lanes:])
	for round := 0; ; round++ {
		if f.lanes == 1 {
			mem.Fill(f.thresholds[1:], f.thresholds[0])
		}
		kernels.LaneSaturate(t, filled, open[:], capped[:], f.caps, scale, f.logs, f.thresholds[:], f.floor)
		if f.lanes == 1 {
			open[0], capped[0] = sum(open), sum(capped)
		}
		var missed F
		for lane := range totals {
			totals[lane] = open[lane] + capped[lane]
			if gap := (totals[lane] - 1) * (totals[lane] - 1); gap > missed {
				missed = gap
			}
		}
		if f.Kind != Partial || round > mostRounds || float64(missed) <= tolerance*tolerance {
			return totals
		}
		// Each threshold moves by the logarithm of a ratio.
		ratios := open[:f.lanes]
		for lane, total := range totals {
			switch {
			case round == mostRounds || f.lanes == 1 && capped[0] >= 1:
				f.thresholds[lane], ratios[lane] = f.exactThreshold(w, lane), 1
			case capped[lane] >= 1:
				ratios[lane] = F(round+1) * total * total
			default:
				ratios[lane] = (open[lane] + total*0x1p-60) / (1 - capped[lane])
			}
		}
		kernels.Log(t, ratios, ratios)
		for lane, step := range ratios {
			f.thresholds[lane] += step
		}
	}
}

func sum[F kernels.Float](x *[kernels.Lanes]F) F {
	return (x[0] + x[1] + x[2] + x[3]) + (x[4] + x[5] + x[6] + x[7]) + (x[8] + x[9] + x[10] + x[11]) + (x[12] + x[13] + x[14] + x[15])
}

func (f *Fitter[F]) exactThreshold(w *mem.Workspace, lane int) F {
	defer w.Release(w.Mark())
	scores := mem.Take[float64](w, len(f.Weights))
	for i := range scores {
		scores[i] = float64(f.logs[i*f.lanes+lane])
	}
	return F(f.Respond(w, scores, 1).Threshold - math.Log(f.Share))
}

// Cap returns the most mass that a partial side allows a point of a single problem.
func (f *Fitter[F]) Cap(i int) F { return f.caps[i] }

// Excess returns the logarithm of how far the last fit held such a point below its free mass: 0 unless it was capped.
func (f *Fitter[F]) Excess(i int) F { return max(f.logs[i]-f.thresholds[0], 0) }
