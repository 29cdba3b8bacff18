// Package vertex finds the sparse plan that a gain favours most at ε = 0, under any marginals.
//
// A free side needs only each point's best partner. A partial side becomes an exact one beside a dummy
// point that takes what is left out (Caffarelli and McCann, 2010). What remains goes to the network
// simplex, or with penalties to package forest.
package vertex

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/forest"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// An Oracle goes on from one gain's plan to the next. Gains are laid out as [kernels.Matrix.Resize] does it.
type Oracle struct {
	w *mem.Workspace
	marginal.Sides
	simplex simplex.Solver
	forest  forest.Solver

	total     float64    // of the weights with the dummies, which the solvers see as 1
	padded    mem.Matrix // the gain with the dummies, or transposed for free rows
	arcs      []simplex.Arc
	potential []float64
}

// Reserve makes room for n rows and m columns.
func (o *Oracle) Reserve(r *mem.Room, n, m int, relaxed bool) {
	if !relaxed {
		o.simplex.Reserve(r, n, m)
		return
	}
	o.simplex.Reserve(r, n+1, m+1)
	o.forest.Reserve(r, n+1, m+1)
	mem.Matrices(r, n+1, m+1+mem.LineEntries, &o.padded)
	mem.Slices(r, n+m+2, &o.arcs)
	mem.Slices(r, m, &o.potential)
}

func (o *Oracle) hasFreeSide() bool {
	return o.Rows.Kind == marginal.Free || o.Cols.Kind == marginal.Free
}

// Reset sets the marginals, and starts from a guess at the column potentials of a gain.
func (o *Oracle) Reset(w *mem.Workspace, sides *marginal.Sides, gain mem.Matrix, potential []float64) {
	o.ResetNear(w, sides, gain, potential, nil)
}

// ResetNear is Reset, given also a plan that is likely to be near the best. Only exact marginals gain by that.
func (o *Oracle) ResetNear(w *mem.Workspace, sides *marginal.Sides, gain mem.Matrix, potential []float64, plan []simplex.Arc) {
	o.w, o.Sides, o.total = w, *sides, 1
	switch {
	case !o.AreRelaxed():
		o.simplex.ResetNear(w, o.Rows.Weights, o.Cols.Weights, gain, potential, plan)
	case !o.hasFreeSide():
		o.resetPadded(gain, potential)
	}
}

// Solve goes on from the last plan. After an interruption the plan is useless.
func (o *Oracle) Solve(gain mem.Matrix) error {
	switch {
	case o.hasFreeSide():
		o.choose(gain)
		return nil
	case o.ArePenalised():
		return o.forest.Solve(o.pad(gain))
	}
	return o.simplex.Solve(o.pad(gain))
}

// Plan appends the arcs that carry mass, in order of row and then of column.
func (o *Oracle) Plan(arcs []simplex.Arc) []simplex.Arc {
	switch {
	case !o.AreRelaxed():
		return o.simplex.Plan(arcs)
	case o.hasFreeSide():
		return append(arcs, o.arcs...)
	case o.ArePenalised():
		o.arcs = o.forest.Plan(o.arcs[:0])
	default:
		o.arcs = o.simplex.PlanOfFirst(len(o.Rows.Weights), o.arcs[:0])
	}
	for _, arc := range o.arcs {
		if int(arc.Row) < len(o.Rows.Weights) && int(arc.Col) < len(o.Cols.Weights) {
			arcs = append(arcs, simplex.Arc{Row: arc.Row, Col: arc.Col, Mass: arc.Mass * o.total})
		}
	}
	return arcs
}

// Potential returns the column potentials h: every row uses only its greatest gain[i,j] + h[j].
func (o *Oracle) Potential() []float64 {
	switch {
	case o.hasFreeSide():
		return o.potential
	case o.ArePenalised():
		return o.forest.Potential()[:len(o.Cols.Weights)]
	}
	return o.simplex.Potential()[:len(o.Cols.Weights)]
}

// choose sends each point of one side to its best partner on the free side.
func (o *Oracle) choose(gain mem.Matrix) {
	w, t, side, flipped := o.w, &o.w.Team, &o.Rows, o.Cols.Kind != marginal.Free
	defer w.Release(w.Mark())
	if mem.Resize(gain.Cols, &o.potential); flipped {
		o.padded.Resize(gain.Cols, gain.Rows)
		kernels.Transpose(t, o.padded, gain)
		gain, side = o.padded, &o.Cols
	}
	partners, masses, zeros := mem.Take[int32](w, gain.Rows), mem.Take[float64](w, gain.Rows), mem.Take[float64](w, gain.Cols)
	clear(zeros)
	for i := range partners {
		partners[i] = int32(max(kernels.ArgMax(t, gain.Row(i), zeros, math.Inf(-1)), 0))
		masses[i] = gain.Row(i)[partners[i]]
	}
	if clear(o.potential); flipped {
		mem.Rescale(t, o.potential, -1, masses)
	}
	side.Best(w, masses, masses, 0)
	o.arcs = o.arcs[:0]
	for i, mass := range masses {
		arc := simplex.Arc{Row: int32(i), Col: partners[i], Mass: mass}
		if flipped {
			arc.Row, arc.Col = arc.Col, arc.Row
		}
		if mass > 0 {
			o.arcs = append(o.arcs, arc)
		}
	}
	if flipped {
		slices.SortFunc(o.arcs, func(a, b simplex.Arc) int { return int(cmp.Or(a.Row-b.Row, a.Col-b.Col)) })
	}
}
