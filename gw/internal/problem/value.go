package problem

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// Gain writes that of a plan.
func (p *Problem) Gain(w *mem.Workspace, gain, plan mem.Matrix) { p.full.Gain(w, gain, p.Linear, plan) }

// Evaluate writes the gain of a feasible iterate, and gives it its own value.
func (p *Problem) Evaluate(w *mem.Workspace, it *transport.Iterate, gain mem.Matrix) error {
	if arcs, few := (definition{p}).worthListing(w, it.Plan); few {
		p.GainOf(w, gain, arcs)
	} else {
		p.Gain(w, gain, it.Plan)
	}
	if err := w.Err(); err != nil {
		return err
	}
	p.ReadValue(&w.Team, it, gain)
	return nil
}

// ReadValue gives a feasible iterate its own value from its gain, by φ = ½⟨gain + Linear, T⟩.
func (p *Problem) ReadValue(t *kernels.Team, it *transport.Iterate, gain mem.Matrix) {
	it.Status, it.Value = transport.Evaluated, kernels.Dot(t, gain.Data, it.Plan.Data)/2
	if p.HasLinear() {
		it.Value += kernels.Dot(t, p.Linear.Data, it.Plan.Data) / 2
	}
}

// ReadSparseValue is ReadValue for an iterate whose plan is these arcs.
func (p *Problem) ReadSparseValue(it *transport.Iterate, arcs []simplex.Arc, gain mem.Matrix) {
	it.Status, it.Value = transport.Evaluated, simplex.Dot(arcs, gain)/2
	if p.HasLinear() {
		it.Value += simplex.Dot(arcs, p.Linear) / 2
	}
}

// Complete makes an iterate feasible and gives it its own value, if it lacks either.
func (p *Problem) Complete(w *mem.Workspace, it *transport.Iterate) error {
	p.MakeFeasible(w, it)
	if it.Status == transport.Evaluated {
		return nil
	}
	if arcs, few := (definition{p}).worthListing(w, it.Plan); few && !p.Sides.AreRelaxed() {
		phi := p.ValueOf(w, arcs)
		if err := w.Err(); err != nil {
			return err
		}
		it.Status, it.Value = transport.Evaluated, phi
		return nil
	}
	defer w.Release(w.Mark())
	return p.Evaluate(w, it, p.Take(w))
}

// ArcsOf lists the entries of an iterate's plan until the next call, or returns nil if they are not few.
func (p *Problem) ArcsOf(w *mem.Workspace, it *transport.Iterate) (arcs []simplex.Arc) {
	if it.Status != transport.Blank {
		arcs, _ = definition{p}.arcsOf(w, it.Plan, 0)
	}
	return arcs
}

// worthListing is arcsOf where that spares dense products.
func (p definition) worthListing(w *mem.Workspace, plan mem.Matrix) (arcs []simplex.Arc, few bool) {
	if op := &p.full; p.Temperature > 0 || p.Weight == 0 || plan.Cols < leastListed || op.IsFactored() || op.A.IsSparse() || op.B.IsSparse() {
		return nil, false
	}
	return p.arcsOf(w, plan, 0)
}

// ValueOf returns φ of a sparse plan that has the weights as its sums, in time that is quadratic in its arcs.
func (p *Problem) ValueOf(w *mem.Workspace, arcs []simplex.Arc) (phi float64) {
	symmetric, others := !p.A.Full.HasSkew() && !p.B.Full.HasSkew(), arcs
	p.eachArc(w, arcs, func(from simplex.Arc, rowA, rowB []float64) {
		sum := 0.0
		for _, to := range others {
			sum += to.Mass * rowA[to.Row] * rowB[to.Col]
		}
		if symmetric { // each pair is then taken once, for both its orders
			sum, others = 2*sum-from.Mass*rowA[from.Row]*rowB[from.Col], others[1:]
		}
		phi += p.Weight / 2 * from.Mass * sum
	})
	if p.HasLinear() {
		phi += simplex.Dot(arcs, p.Linear)
	}
	return phi
}

// eachArc visits each arc with the rows of its two points, until an interruption.
func (p *Problem) eachArc(w *mem.Workspace, arcs []simplex.Arc, visit func(arc simplex.Arc, rowA, rowB []float64)) {
	defer w.Release(w.Mark())
	bufferA, bufferB := mem.Take[float64](w, p.A.Len()), mem.Take[float64](w, p.B.Len())
	for k := 0; k < len(arcs) && (k%arcsPerPoll != 0 || w.Err() == nil); k++ {
		visit(arcs[k], p.A.Full.Row(w, bufferA, int(arcs[k].Row)), p.B.Full.Row(w, bufferB, int(arcs[k].Col)))
	}
}

// Prospect estimates the best φ − temperature·KL near a loose iterate, from its gain: the dual value of
// transport under that gain, less the quadratic term that the gain counts twice. Unlike φ itself, it is
// not moved to first order by the blur of the plan or by the violation of its marginals.
func (p *Problem) Prospect(w *mem.Workspace, it *transport.Iterate, gain mem.Matrix) float64 {
	defer w.Release(w.Mark())
	t, rows, quadratic := &w.Team, mem.Take[float64](w, gain.Rows), it.Value
	if p.Temperature == 0 {
		kernels.RowMax(t, rows, 1, gain, it.Potential)
	} else {
		shifts := mem.Take[float64](w, gain.Cols)
		kernels.Log(t, shifts, p.Cols.Weights)
		kernels.Axpby(t, shifts, 1, shifts, 1/p.Temperature, it.Potential)
		kernels.RowLogSumExp(t, rows, 1/p.Temperature, gain, shifts)
		mem.Rescale(t, rows, p.Temperature, rows)
	}
	if p.HasLinear() {
		quadratic -= kernels.Dot(t, p.Linear.Data, it.Plan.Data)
	}
	cols := mem.Take[float64](w, gain.Cols)
	mem.Rescale(t, cols, -1, it.Potential)
	return p.Sides.Rows.Value(w, rows, p.Temperature) + p.Sides.Cols.Value(w, cols, 0) - quadratic
}
