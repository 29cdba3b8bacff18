package problem

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A term is the quadratic part of the discrepancy: its share of it, and of Base and Cancelling.
type term struct{ share, base, cancelling float64 }

// Sharpen mends the result of an evaluated iterate if Base − Unit·φ has cancelled too many of its digits.
// It then values each term on its own, and by its definition where that is affordable.
func (p *Problem) Sharpen(w *mem.Workspace, it *transport.Iterate, r *transport.Result) error {
	if it.Status != transport.Evaluated || !(math.Abs(r.Discrepancy) < fewDigits*p.Noise()) {
		return nil
	}
	discrepancy := definition{p}.quadraticPart(w, it) + definition{p}.linearPart(w, it.Plan)
	if err := w.Err(); err != nil {
		return err
	}
	r.Discrepancy, r.Objective = discrepancy, discrepancy+(r.Objective-r.Discrepancy)
	return nil
}

// A definition values each term of a problem on its own.
type definition struct{ *Problem }

func (p definition) quadraticPart(w *mem.Workspace, it *transport.Iterate) float64 {
	phi := it.Value
	if p.HasLinear() {
		defer w.Release(w.Mark())
		gain := p.Take(w)
		p.full.Gain(w, gain, mem.Matrix{}, it.Plan)
		phi = kernels.Dot(&w.Team, gain.Data, it.Plan.Data) / 2
	}
	alone := transport.Problem{Base: p.quadratic.base, Unit: p.Unit, Cancelling: p.quadratic.cancelling, Signed: p.Signed}
	part := alone.Discrepancy(phi)
	if p.IsSquare && (p.Weight > 0 || p.Self.Exist()) && part < fewDigits*alone.Noise() {
		if arcs, few := p.arcsOf(w, it.Plan, simplex.Dust); few {
			return p.quadratic.share * p.sumOver(w, arcs)
		}
	}
	return part
}

func (p definition) linearPart(w *mem.Workspace, plan mem.Matrix) (total float64) {
	if !p.HasLinear() {
		return 0
	}
	if !p.HasFeatures { // all entries have one sign
		return p.LeastCost - p.Unit*kernels.Dot(&w.Team, p.Linear.Data, plan.Data)
	}
	defer w.Release(w.Mark())
	costs := mem.Take[float64](w, plan.Cols)
	for i := 0; i < plan.Rows && w.Err() == nil; i++ {
		p.featureCosts(w, costs, i)
		total += kernels.Dot(&w.Team, costs, plan.Row(i))
	}
	return (1 - p.quadratic.share) * total
}

// arcsOf lists a plan's entries above a share of their rows' weights, until the next call, if they are few
// enough to sum over in pairs.
func (p definition) arcsOf(w *mem.Workspace, plan mem.Matrix, dust float64) (arcs []simplex.Arc, few bool) {
	most := arcsPerPoint * (plan.Rows + plan.Cols)
	if p.A.Full.HasBasis() { // nothing else is quadratic in the rows
		most = min(most, max(arcsPerPoint*arcsPerPoint*plan.Cols, mostTallArcs))
	}
	mem.Resize(most+plan.Cols, &p.listed)
	p.listed = p.listed[:0]
	defer w.Release(w.Mark())
	columns := mem.Take[int32](w, plan.Cols)
	for i, weight := range p.A.Weights {
		row := plan.Row(i)
		for _, j := range kernels.Locate(&w.Team, columns[:0], row, 0) {
			if row[j] > dust*weight {
				p.listed = append(p.listed, simplex.Arc{Row: int32(i), Col: j, Mass: row[j]})
			}
		}
		if len(p.listed) > most {
			return nil, false
		}
	}
	return p.listed, true
}

// sumOver is the square loss by its definition. It loses digits only as the entries do, where
// Base − Unit·φ loses them as their squares do.
func (p definition) sumOver(w *mem.Workspace, arcs []simplex.Arc) (total float64) {
	a, b := p.A, p.B
	gap := a.Mean - b.Mean
	p.eachArc(w, arcs, func(from simplex.Arc, rowA, rowB []float64) {
		sum := 0.0
		for _, to := range arcs {
			difference := gap + a.Scale*rowA[to.Row] - b.Scale*rowB[to.Col]
			sum += to.Mass * difference * difference
		}
		total += from.Mass * sum
	})
	if math.Sqrt(total) < entryNoise*(a.Scale+b.Scale) {
		return 0
	}
	return total
}

// StructureShare returns the weight of the quadratic term in the discrepancy.
func (p *Problem) StructureShare() float64 { return p.quadratic.share }
