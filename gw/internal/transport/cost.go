package transport

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

var (
	costAdvice = check.Advice("it must be a number not below %g, or +Inf to forbid the pair", -largestCost)
	// SignedCosts and PositiveCosts are the acceptable entries of a cost.
	SignedCosts   = check.Range{Min: -largestCost, Max: math.Inf(1), Cure: costAdvice}
	PositiveCosts = check.Range{Max: math.Inf(1), Cure: func(entry float64) fault.Phrase {
		if entry < 0 {
			return fault.Say("add a constant so that no cost is negative")
		}
		return costAdvice(entry)
	}}
)

// CheckCost validates a caller's n×m cost.
func CheckCost(t *kernels.Team, cost []float64, n, m int, within check.Range) error {
	place := fault.Name("Cost")
	if len(cost) != n*m {
		return fault.Invalid("%v has %d values; %d×%d points need %d", place, len(cost), n, m, n*m)
	}
	_, _, err := within.Extremes(t, kernels.Dense(n, m, cost), place.At)
	return err
}

// A LinearTerm is the part of a gain that no plan changes. If it is made of costs, it adds LeastCost − Unit·⟨Linear, T⟩.
//
// Costs far above the others, which some plan avoids, are left out of the scales, and are cut down to a
// barrier that no best plan pays. So +Inf and 1e300 forbid a pair, and leave the rest as exact as without them.
type LinearTerm struct {
	Linear    mem.Matrix // no rows if there is none
	LeastCost float64
	// Width is the range of the ordinary entries of Linear. It is 0 unless there are others.
	Width float64
	// Barrier is minus the entry of Linear for a forbidden pair. It is 0 if none is.
	Barrier float64
}

// HasLinear reports whether there is a linear term.
func (p *LinearTerm) HasLinear() bool { return p.Linear.Rows > 0 }

// Forbids reports whether some pairs are forbidden.
func (p *LinearTerm) Forbids() bool { return p.Barrier > 0 }

// AddCost makes weight times the costs that Linear holds the linear term, and returns its scales. Its
// Magnitude is 0, because huge entries may only forbid pairs. The quadratic term must be there already.
func (p *Problem) AddCost(w *mem.Workspace, weight float64, epsilon Regularisation) (Scales, error) {
	t, rows, cols := &w.Team, p.Rows.Weights, p.Cols.Weights
	low, high, _ := kernels.Range(t, p.Linear)
	// Measuring from the least cost keeps small costs exact beside huge ones.
	ordinary, err := costSurvey{p}.ordinaryWidth(w, low, high, weight, max(p.Unit, epsilon.Absolute)/weight, epsilon.Relative > 0)
	if err != nil {
		return Scales{}, err
	}
	if ordinary > 2*largestCost {
		return Scales{}, fault.Invalid("every plan pays a %v above %g; use larger units", fault.Name("Cost"), largestCost)
	}
	width := max(ordinary, leastWidth)
	p.LeastCost = weight * low
	share := p.Widen(p.LeastCost, weight*width)
	kernels.Affine(t, p.Linear, -max(share/width, math.SmallestNonzeroFloat64), p.Linear, -low)
	var mean, square float64
	if ordinary < high-low {
		p.Width = share
		mean, square = p.ordinaryMoments()
	} else {
		mean, square = measure.Mean(w, p.Linear, rows, cols), measure.MeanSquare(w, p.Linear, rows, cols)
		p.ProductValue += mean
	}
	scales := Scales{Size: math.Sqrt(square), Spread: math.Sqrt(max(square-mean*mean, leastVariance*square)) / 2}
	if p.Width > 0 && square == 0 { // plans still differ, by the pairs that they use
		scales.Size = leastSize
	}
	return scales, nil
}

// ordinaryMoments returns the mean and the mean square of the ordinary entries of Linear.
func (p *Problem) ordinaryMoments() (mean, square float64) {
	mass, least := 0.0, -2*p.Width // nothing else is near
	for i, weight := range p.Rows.Weights {
		for j, entry := range p.Linear.Row(i) {
			if entry >= least {
				share := weight * p.Cols.Weights[j]
				mass, mean, square = mass+share, mean+share*entry, square+share*entry*entry
			}
		}
	}
	return mean / mass, square / mass
}

// setBarrier cuts down the entries that are not ordinary, once the temperature is known. A potential is a
// sum along a path, which has two arcs for each column at most. No arc is worth more than the gain's range
// and the logarithm of a negligible mass, so a pair with a greater barrier gets no mass.
func (p *Problem) setBarrier(w *mem.Workspace) {
	if p.Width == 0 {
		return
	}
	barrier := float64(2*p.Cols.Len()+1) * (gainRange - (p.Temperature+p.Sides.Rows.Rho+p.Sides.Cols.Rho)*math.Log(negligibleMass))
	for i := range p.Linear.Rows {
		for j, entry := range p.Linear.Row(i) {
			if entry <= -barrier {
				p.Linear.Row(i)[j], p.Barrier = -barrier, barrier
			}
		}
	}
	p.ProductValue += measure.Mean(w, p.Linear, p.Rows.Weights, p.Cols.Weights)
}

// Soften raises the entries of a copy of Linear to at most margin below the ordinary ones, for searches in float32.
func Soften[F kernels.Float](p *LinearTerm, linear kernels.Matrix[F], margin float64) {
	for i := 0; i < linear.Rows && p.Width > 0; i++ {
		for j, entry := range linear.Row(i) {
			linear.Row(i)[j] = max(entry, F(-p.Width-margin))
		}
	}
}

// ForbiddenMass returns how much a plan has on forbidden pairs.
func (p *LinearTerm) ForbiddenMass(plan mem.Matrix) (total float64) {
	p.eachForbidden(plan, func(mass *float64) { total += *mass })
	return total
}

// dropForbidden takes what rounding has left on forbidden pairs off a plan.
func (p *LinearTerm) dropForbidden(plan mem.Matrix) {
	p.eachForbidden(plan, func(mass *float64) { *mass = 0 })
}

func (p *LinearTerm) eachForbidden(plan mem.Matrix, visit func(mass *float64)) {
	for i := 0; i < plan.Rows && p.Forbids(); i++ {
		masses := plan.Row(i)
		for j, entry := range p.Linear.Row(i) {
			if entry == -p.Barrier {
				visit(&masses[j])
			}
		}
	}
}
