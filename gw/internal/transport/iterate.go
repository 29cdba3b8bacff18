package transport

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// Status says how far an iterate can be trusted.
type Status int

// Each status promises more than the one before.
const (
	Blank     Status = iota // the iterate stands for p·qᵀ, which has not been written
	Unrounded               // the plan is only near its marginals
	Feasible                // the plan has its marginals; the value is an estimate
	Evaluated               // the value is the plan's own, in float64
)

// An Iterate is a plan in a problem's layout, with what a descent needs to go on from it.
// The zero Iterate is blank.
type Iterate struct {
	Status    Status
	Plan      mem.Matrix
	Value     float64   // φ
	Potential []float64 // of the columns, in the units of the gain

	unit float64 // of the problem that it was last in
}

// Forget makes the iterate blank, and keeps its memory.
func (it *Iterate) Forget() { it.Status = Blank }

// CopyFrom makes the iterate a copy of another.
func (it *Iterate) CopyFrom(t *kernels.Team, other *Iterate) {
	it.Status, it.Value, it.unit = other.Status, other.Value, other.unit
	it.Potential = append(it.Potential[:0], other.Potential...)
	if other.Status != Blank {
		mem.Assign(t, &it.Plan, other.Plan)
	}
}

// Adopt makes an iterate this problem's. It must be blank, or from a problem with the same layout.
func (p *Problem) Adopt(t *kernels.Team, it *Iterate) {
	mem.Resize(p.Cols.Len(), &it.Potential)
	switch ratio := it.unit / p.Unit; {
	case it.Status == Blank:
		it.Plan.Resize(p.Rows.Len(), p.Cols.Len())
		it.Value = p.ProductValue
		clear(it.Potential)
	case ratio <= math.MaxFloat64:
		mem.Rescale(t, it.Potential, ratio, it.Potential)
	default:
		clear(it.Potential)
	}
	it.Status, it.unit = min(it.Status, Feasible), p.Unit
}

// MakeFeasible makes the iterate's plan feasible.
func (p *Problem) MakeFeasible(w *mem.Workspace, it *Iterate) {
	switch it.Status {
	case Blank:
		Outer(w, it.Plan, 1, p.Rows.Weights, p.Cols.Weights, 0)
		it.Status, it.Value = Evaluated, p.ProductValue
	case Unrounded:
		Round(w, it.Plan, &p.Sides)
		it.Status = Feasible
	}
}

// SetArcs makes the iterate a sparse plan that has the marginals.
func (it *Iterate) SetArcs(t *kernels.Team, arcs []simplex.Arc) {
	kernels.Copy(t, it.Plan.Data, nil)
	simplex.Add(it.Plan, 1, arcs)
	it.Status = Feasible
}

// Load makes the iterate a caller's plan, rounded onto the marginals. Errors call that place.
func (p *Problem) Load(w *mem.Workspace, it *Iterate, place fault.Place, plan []float64) error {
	t := &w.Team
	if _, _, err := check.NonNegative.Extremes(t, p.Given(plan), place.At); err != nil {
		return err
	}
	it.Forget()
	p.Adopt(t, it)
	p.Import(w, &it.Plan, plan)
	if _, high, _ := kernels.Range(t, it.Plan); high > 1 {
		kernels.Affine(t, it.Plan, 1/high, it.Plan, 0) // so that the row sums cannot overflow
	}
	it.Status = Unrounded
	p.MakeFeasible(w, it)
	return nil
}
