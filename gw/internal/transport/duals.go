package transport

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// Duals writes the potentials of a solved problem, in the units of its cost and for every point of a
// and b: T[i,j] = p[i]·q[j]·exp((f[i] + g[j] − cost[i,j])/ε), or at temperature 0, f[i] + g[j] ≤ cost[i,j]
// with equality where T has mass. A point without weight gets the value it would have with a little.
func (p *Problem) Duals(w *mem.Workspace, it *Iterate, temperature float64, cost, f, g []float64) {
	a, b := p.sides()
	transform := cTransform{w, p.Given(cost), temperature * p.Unit}
	if p.Transposed {
		p.columnPotential(&w.Team, f, it)
		transform.columns(g, f, a)
		transform.relax(g, b, &p.Sides.Rows, p.Unit)
		transform.rows(f, g, transform.bounding(b))
		transform.relax(f, a, &p.Sides.Cols, p.Unit)
	} else {
		p.columnPotential(&w.Team, g, it)
		transform.rows(f, g, b)
		transform.relax(f, a, &p.Sides.Rows, p.Unit)
		transform.columns(g, f, transform.bounding(a))
		transform.relax(g, b, &p.Sides.Cols, p.Unit)
	}
}

func (p *Problem) columnPotential(t *kernels.Team, dst []float64, it *Iterate) {
	p.Cols.Expand(dst, it.Potential)
	mem.Rescale(t, dst, p.Unit, dst)
}

// A cTransform gives one side the best potentials for those of the other: the minimum of
// cost − potential, softened by ε (Peyré and Cuturi, Computational Optimal Transport, 2018).
type cTransform struct {
	w       *mem.Workspace
	cost    mem.Matrix
	epsilon float64
}

// relax turns the potentials that would give a side its weights into those that give it its best sums.
func (c cTransform) relax(potential []float64, m *measure.Measure, side *marginal.Side, unit float64) {
	if !side.IsRelaxed() || c.epsilon == 0 {
		return
	}
	r := respond(c.w, potential, m, side, unit, c.epsilon)
	for i, value := range potential {
		potential[i] += c.epsilon * r.LogDensity(-value)
	}
}

// respond returns a relaxed side's response to such potentials, in their units.
func respond(w *mem.Workspace, potential []float64, m *measure.Measure, side *marginal.Side, unit, epsilon float64) marginal.Response {
	defer w.Release(w.Mark())
	scores, scaled := mem.Take[float64](w, m.Len()), *side
	for k, at := range m.Kept {
		scores[k] = -potential[at]
	}
	scaled.Rho *= unit
	return scaled.Respond(w, scores, epsilon)
}

// Derivatives turns the potentials of Duals into the derivatives of the objective in the weights, up to a
// constant for each side. Those of an exact side are that already.
func (p *Problem) Derivatives(w *mem.Workspace, temperature float64, cost, f, g []float64) {
	defer w.Release(w.Mark())
	a, b := p.sides()
	transform, sideA, sideB := cTransform{w, p.Given(cost), temperature * p.Unit}, &p.Sides.Rows, &p.Sides.Cols
	if p.Transposed {
		sideA, sideB = sideB, sideA
	}
	rows, cols := mem.Take[float64](w, len(f)), mem.Take[float64](w, len(g))
	transform.rows(rows, g, b)
	transform.columns(cols, f, a)
	differentiate := func(dst, potential []float64, m *measure.Measure, side *marginal.Side) {
		if side.IsRelaxed() {
			r := respond(w, potential, m, side, p.Unit, transform.epsilon)
			for i, value := range potential {
				dst[i] = -r.Worth(-value)
			}
		}
	}
	differentiate(f, rows, a, sideA)
	differentiate(g, cols, b, sideB)
}

// bounding returns the points whose potentials bound those of the other side. Without ε that is all,
// which is nil, since the inequality must also hold between two points without weight.
func (c cTransform) bounding(m *measure.Measure) *measure.Measure {
	if c.epsilon == 0 {
		return nil
	}
	return m
}

type reduction func(t *kernels.Team, dst []float64, scale float64, x mem.Matrix, shifts []float64)

func (c cTransform) rows(dst, known []float64, of *measure.Measure) {
	c.apply(dst, known, of, kernels.RowMax[float64], kernels.RowLogSumExp[float64])
}

func (c cTransform) columns(dst, known []float64, of *measure.Measure) {
	c.apply(dst, known, of, kernels.ColMax[float64], kernels.ColLogSumExp[float64])
}

func (c cTransform) apply(dst, known []float64, of *measure.Measure, hard, soft reduction) {
	defer c.w.Release(c.w.Mark())
	reduce, unit := hard, 1.0
	if c.epsilon > 0 {
		reduce, unit = soft, c.epsilon
	}
	shifts := mem.Take[float64](c.w, len(known))
	if of == nil {
		copy(shifts, known)
	} else {
		mem.Fill(shifts, math.Inf(-1))
		for k, at := range of.Kept {
			shifts[at] = known[at] / unit
			if c.epsilon > 0 {
				shifts[at] += math.Log(of.Weights[k])
			}
		}
	}
	reduce(&c.w.Team, dst, -1/unit, c.cost, shifts)
	mem.Rescale(&c.w.Team, dst, -unit, dst)
	for i, potential := range dst {
		if !check.Finite.Holds(potential) { // a point without weight, and with no partner that is allowed
			dst[i] = 0
		}
	}
}
