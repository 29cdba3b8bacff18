package vertex

import (
	"math"

	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// dummies returns 1 if a side needs a dummy point on the other.
func dummies(side *marginal.Side) int {
	if side.Kind == marginal.Partial {
		return 1
	}
	return 0
}

// pad returns the gain with a last row and column for the dummies that exist. Leaving a point out gains 0.
// Mass between two dummies would let the real plan grow past 1, so it loses more than that can gain.
func (o *Oracle) pad(gain mem.Matrix) mem.Matrix {
	t, n, m, extraRows, extraCols := &o.w.Team, gain.Rows, gain.Cols, dummies(&o.Cols), dummies(&o.Rows)
	if extraRows+extraCols == 0 {
		return gain
	}
	o.padded.Resize(n+extraRows, m+extraCols)
	kernels.Convert(t, o.padded.Slice(0, n, 0, m), gain)
	for i := 0; i < n && extraCols > 0; i++ {
		o.padded.Row(i)[m] = 0
	}
	if extraRows > 0 {
		clear(o.padded.Row(n))
	}
	if extraRows+extraCols == 2 {
		low, high, _ := kernels.Range(t, gain)
		o.padded.Row(n)[m] = -2*max(math.Abs(high), min(-low, 1)) - math.SmallestNonzeroFloat64
	}
	return o.padded
}

// resetPadded starts the simplex. A penalised side first gets the sums that the potentials suggest, and the
// simplex's plan for those starts the forest.
func (o *Oracle) resetPadded(gain mem.Matrix, potential []float64) {
	w, t := o.w, &o.w.Team
	defer w.Release(w.Mark())
	n, m := gain.Rows+dummies(&o.Cols), gain.Cols+dummies(&o.Rows)
	weights, rho, masses := mem.Take[float64](w, n+m), mem.Take[float64](w, n+m), mem.Take[float64](w, n+m)
	hint := mem.Take[float64](w, m)
	copy(hint, potential)

	// masses first holds the points' scores.
	rows, cols := masses[:gain.Rows], masses[n:][:gain.Cols]
	kernels.RowMax(t, rows, 1, gain, potential)
	mem.Rescale(t, cols, -1, potential)
	if m > gain.Cols { // the dummy column draws the rows below the threshold
		hint[m-1] = o.Rows.Respond(w, rows, 0).Threshold
	}
	clear(rho)
	leftOutOfRows := o.describe(&o.Rows, weights, rho, rows)
	leftOutOfCols := o.describe(&o.Cols, weights[n:], rho[n:], cols)
	if n > gain.Rows {
		weights[n-1], masses[n-1] = leftOutOfCols, leftOutOfCols
	}
	if m > gain.Cols {
		weights[n+m-1], masses[n+m-1] = leftOutOfRows, leftOutOfRows
	}
	o.total = 1 + leftOutOfRows + leftOutOfCols
	mem.Rescale(t, weights, 1/o.total, weights)
	mem.Rescale(t, masses, 1/o.total, masses)

	gain = o.pad(gain)
	if o.simplex.Reset(w, masses[:n], masses[n:], gain, hint); o.ArePenalised() {
		_ = o.simplex.Solve(gain) // an interrupted one's plan serves too
		o.arcs = o.simplex.Plan(o.arcs[:0])
		o.forest.Reset(w, n, weights, rho, o.arcs)
	}
}

// describe writes the weights and the ρ of a side's points, and replaces their scores by their first masses.
// It returns how far those add up to more than 1.
func (o *Oracle) describe(side *marginal.Side, weights, rho, scores []float64) (leftOut float64) {
	copy(weights, side.Weights)
	mem.Fill(rho[:len(scores)], side.Rho)
	if side.Kind != marginal.Partial {
		side.Best(o.w, scores, scores, 0)
		return 0
	}
	for i, weight := range side.Weights {
		weights[i] = min(weight/side.Share, 1)
		scores[i], leftOut = weights[i], leftOut+weights[i]
	}
	return max(leftOut-1, 0)
}
