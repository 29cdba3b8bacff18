// Package transport poses and solves optimal transport, which is both a problem of its own and the
// inner problem of every descent. It knows nothing of Gromov–Wasserstein.
//
// Everything is phrased as a gain to maximise, in units that keep it near 1:
//
//	discrepancy = Base − Unit·φ(T),   φ(T) = ⟨Linear, T⟩ + whatever package problem adds.
//
// ε in those units is the temperature.
package transport

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/kernels"
)

// A Problem is the marginals, the linear term and the scales of an objective.
type Problem struct {
	Layout
	Sides marginal.Sides // with penalties in the units of the gain, once the problem is calibrated

	Base, Unit float64
	Cancelling float64 // the size of the terms that cancel in a cost
	Signed     bool    // a cost may be negative, so a negative one is no rounding error

	LinearTerm
	ProductValue float64 // φ(p·qᵀ)

	Scales
	Epsilon     float64
	Rho         [2]float64 // of a and b, in the caller's units
	Temperature float64    // ε/Unit; 0 for the unregularised problem, and for an ε too small to resolve

	feasibility feasibility
}

// Scales describe the gain, or one of its terms.
type Scales struct {
	Size      float64 // roughly bounds φ
	Spread    float64 // the variation that matters to a plan, and what a relative ε multiplies
	Magnitude float64 // what rounding grows with
}

// Regularisation is ε, either in the caller's units or as a multiple of the spread.
type Regularisation struct{ Absolute, Relative float64 }

// A Result describes a plan in the caller's units.
type Result struct {
	Discrepancy, Objective float64
	Epsilon                float64
	Rho                    [2]float64
	Iterations             int
	Residual               float64
}

// Reset makes p the problem in which every plan costs nothing, under the rules for a and b.
func (p *Problem) Reset(layout Layout, rules [2]marginal.Rule) {
	if layout.Transposed {
		rules[0], rules[1] = rules[1], rules[0]
	}
	sides := marginal.Sides{Rows: rules[0].Bind(layout.Rows.Weights), Cols: rules[1].Bind(layout.Cols.Weights)}
	*p = Problem{Layout: layout, Sides: sides, LinearTerm: LinearTerm{Linear: p.Linear}, feasibility: p.feasibility}
	p.Linear.Resize(0, 0)
}

// Widen makes room for a term that costs offset − unit·(a gain), and returns its share of the new Unit.
func (p *Problem) Widen(offset, unit float64) (share float64) {
	p.Base, p.Cancelling = p.Base+offset, p.Cancelling+math.Abs(offset)
	p.Unit = max(p.Unit+unit, leastUnit)
	return unit / p.Unit
}

// Calibrate completes the problem with the scales of its whole gain, and sets the temperature.
func (p *Problem) Calibrate(w *mem.Workspace, gain Scales, epsilon Regularisation) error {
	p.Scales = gain
	if p.Size > 0 {
		p.Size = max(p.Size, leastSize)
		p.Spread = max(p.Spread, leastSpread*p.Size)
	}
	p.Magnitude = max(p.Magnitude, forbiddingShare*p.Size)

	p.Epsilon, p.Temperature = epsilon.Absolute, 0
	if epsilon.Relative > 0 {
		p.Temperature = epsilon.Relative * p.Spread
		p.Epsilon = p.Temperature * p.Unit
	} else if epsilon.Absolute > 0 {
		p.Temperature = epsilon.Absolute / p.Unit
	}
	if !(p.Epsilon <= math.MaxFloat64) {
		return fault.Invalid("%v times the data's spread overflows; make it smaller", fault.Name("RelativeEpsilon"))
	}
	p.Temperature = min(p.Temperature, hottest*p.Size)
	if p.Temperature < coldest*p.Magnitude {
		p.Temperature = 0
	}
	p.Rho = [2]float64{p.scalePenalty(&p.Sides.Rows.Rule), p.scalePenalty(&p.Sides.Cols.Rule)}
	if p.Transposed {
		p.Rho[0], p.Rho[1] = p.Rho[1], p.Rho[0]
	}
	p.setBarrier(w)
	return nil
}

// scalePenalty brings a rule's ρ into the units of the gain, and returns it in the caller's. One that float64
// cannot resolve beside the gain makes the side exact or free, which moves the objective by less than 1e-9 of its size.
func (p *Problem) scalePenalty(rule *marginal.Rule) (rho float64) {
	if rule.Kind != marginal.Unbalanced {
		return 0
	}
	if rho, rule.Rho = rule.Rho, rule.Rho/p.Unit; rule.Relative {
		if p.Width > 0 { // the side may have to leave forbidden points out
			rho = min(rho, stiffest/2)
		}
		rule.Rho, rule.Relative = rho*p.Spread, false
		rho = min(rule.Rho*p.Unit, math.MaxFloat64)
	}
	switch {
	case p.Size == 0 || rule.Rho > stiffest*max(p.Size, p.Width):
		*rule = marginal.Rule{}
	case rule.Rho < slackest*p.Magnitude:
		*rule = marginal.Rule{Kind: marginal.Free}
	}
	return rho
}

// IsTrivial reports whether all plans are equally good, or there is only one.
func (p *Problem) IsTrivial() bool { return p.Size == 0 || p.Cols.Len() == 1 && !p.Sides.AreRelaxed() }

// Noise returns how far rounding can move a cost.
func (p *Problem) Noise() float64 { return cancellation * p.Cancelling }

// Discrepancy converts φ to the caller's units. What rounding cannot tell from 0 is 0.
func (p *Problem) Discrepancy(phi float64) float64 {
	cost := p.Base - p.Unit*phi
	if math.Abs(cost) <= p.Noise() || cost < 0 && !p.Signed {
		return 0
	}
	return cost
}

// Paid is the Discrepancy of a blank or feasible iterate: +Inf if it uses forbidden pairs, as after an interruption.
func (p *Problem) Paid(it *Iterate) float64 {
	if p.Forbids() && (it.Status == Blank || p.ForbiddenMass(it.Plan) > 0) {
		return math.Inf(1)
	}
	return p.Discrepancy(it.Value)
}

// Regularisers returns what a feasible iterate adds to −φ in the units of the gain, and to the discrepancy in the
// caller's: ε·KL(T | p qᵀ), and the penalties on its sums.
func (p *Problem) Regularisers(w *mem.Workspace, it *Iterate) (score, cost float64) {
	if it.Status == Blank {
		return 0, 0
	}
	penalty, divergence := p.Sides.PenaltyOf(w, it.Plan), 0.0
	if p.Epsilon > 0 || p.Temperature > 0 {
		divergence = max(kernels.Divergence(&w.Team, it.Plan, p.Rows.Weights, p.Cols.Weights), 0)
	}
	// A still greater ε would only magnify the rounding in a divergence of 0.
	return p.Temperature*divergence + penalty, min(p.Epsilon, hottest*p.Size*p.Unit)*divergence + p.Unit*penalty
}

// Assess describes a blank or feasible iterate. Its score is the objective in the units of the gain,
// less a constant, and so compares plans whose results would underflow.
func (p *Problem) Assess(w *mem.Workspace, it *Iterate, m *stop.Monitor) (result Result, score float64) {
	score, extra := p.Regularisers(w, it)
	paid := p.Paid(it)
	return Result{paid, paid + extra, p.Epsilon, p.Rho, m.Iterations, m.Residual}, score - it.Value
}
