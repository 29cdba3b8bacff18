// Package problem poses the Gromov–Wasserstein problem between two prepared spaces, and gives a
// plan's gain and value. It knows nothing of iteration.
//
// It adds a quadratic term to a transport problem. With P and P′ the spaces' centred matrices,
//
//	discrepancy = Base − Unit·φ(T),   φ(T) = ⟨Linear, T⟩ + ½·Weight·⟨P T P′ᵀ, T⟩,
//
// and the gain is the gradient of φ. A linear term makes it the fused problem of Vayer et al. (2019).
// Relaxed sides add the terms in relaxed.go.
package problem

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/transport"
)

// An Objective says what to minimise between any two spaces.
type Objective struct {
	Loss          *loss.Loss
	FeatureWeight float64
	Cost          []float64 // replaces the distances between features; within transport.PositiveCosts
	Epsilon       transport.Regularisation
	Marginals     [2]marginal.Rule // by role
}

// IsRelaxed reports whether a plan's sums may differ from the weights.
func (o *Objective) IsRelaxed() bool { return o.Marginals[0].IsRelaxed() || o.Marginals[1].IsRelaxed() }

// IsSymmetric reports whether the order of two spaces makes no difference.
func (o *Objective) IsSymmetric() bool { return o.Loss.IsSquare && o.Marginals[0] == o.Marginals[1] }

// A Problem is an objective between two spaces. The zero Problem is ready for Pose.
type Problem struct {
	transport.Problem
	A, B         *geometry.Space // of the rows and of the columns
	Weight       float64         // of the quadratic term
	Self         SelfForms[float64]
	FeatureShare float64 // Linear is this times the inner products of the features, if HasFeatures

	LinearSpread float64 // the part of Spread that is Linear's

	// SelfHeat is the temperature below which the self terms would freeze a step, however small the spread.
	SelfHeat float64

	IsSquare    bool // the loss is the square loss
	HasFeatures bool // Linear compares the spaces' features

	view      geometry.Space
	quadratic term
	full      Operator[float64]
	listed    []simplex.Arc
}

// Pose makes p the problem between a, as the loss's first argument, and b.
func (p *Problem) Pose(w *mem.Workspace, a, b *geometry.Space, o *Objective) error {
	a, b = a.Against(b.N, &p.view), b.Against(a.N, &p.view) // only the larger can need it
	layout := transport.Arrange(&a.Measure, &b.Measure)
	// Of two spaces of one size, the numbers decide which gives the rows, and not the order of the arguments.
	if a.Len() == b.Len() && a.IsCanonical() && b.IsCanonical() && geometry.Compare(a, b) > 0 {
		layout = transport.Layout{Rows: &b.Measure, Cols: &a.Measure, Transposed: true}
	}
	p.Reset(layout, o.Marginals)
	p.A, p.B = a, b
	if p.Transposed {
		p.A, p.B = b, a
	}
	p.Signed, p.IsSquare, p.HasFeatures = o.Loss.Signed, o.Loss.IsSquare, o.UsesFeatures()
	share := 1 - o.FeatureWeight
	base, cancelling := productLoss(o.Loss, a, b)
	p.Base, p.Cancelling, p.Weight = share*base, share*cancelling, 0
	p.quadratic = term{share, p.Base, p.Cancelling}
	if share > 0 && a.Square > 0 && b.Square > 0 {
		p.Unit = o.quadraticUnit(a.Scale, b.Scale)
	}
	quadraticUnit, rows, cols := p.Unit, o.selfTerm(p.A, p.B, &p.Sides.Rows), o.selfTerm(p.B, p.A, &p.Sides.Cols)
	p.Unit += rows.unit + cols.unit
	var linear transport.Scales
	if o.FeatureWeight > 0 {
		var err error
		if linear, err = p.addLinear(w, o); err != nil {
			return err
		}
	}
	selfSize := 0.0
	if p.Unit > 0 {
		p.Weight, selfSize = quadraticUnit/p.Unit, (rows.size+cols.size)/p.Unit
	}
	if math.IsInf(p.Cancelling+p.Unit, 0) {
		return fault.Invalid("the discrepancy of %v and %v would overflow; use larger units", a.Place, b.Place)
	}
	p.ProductValue += p.Weight * a.Residue * b.Residue / 2
	rows.form(w, &p.Self.Rows, p.A, p.Unit)
	cols.form(w, &p.Self.Cols, p.B, p.Unit)
	p.full.Load(&w.Team, &p.A.Full, &p.B.Full, p.Weight, &p.Self)

	p.LinearSpread, p.SelfHeat = linear.Spread, coldSpread*selfSize
	size := p.Weight*math.Sqrt(a.Square)*math.Sqrt(b.Square) + selfSize
	gain := transport.Scales{Size: size + linear.Size, Spread: termSpread(p.Weight, a.Deviation, b.Deviation) + linear.Spread}
	gain.Magnitude = max(size, leastMagnitude*p.Weight)
	if p.HasFeatures || !p.HasLinear() {
		gain.Magnitude = max(gain.Size, leastMagnitude)
	}
	return p.Calibrate(w, gain, o.Epsilon)
}

// productLoss returns the part of the loss that no plan changes, and the size of the terms that cancel in it.
func productLoss(l *loss.Loss, a, b *geometry.Space) (base, cancelling float64) {
	residueA, residueB := a.Scale*a.Residue, b.Scale*b.Residue
	if l.IsSquare {
		gap := a.Mean - b.Mean
		squares := a.Scale*a.Scale*a.Square + b.Scale*b.Scale*b.Square
		return gap*(gap+2*(residueA-residueB)) + squares, squares
	}
	cross := l.Factor * (a.Mean*b.Mean + a.Mean*residueB + b.Mean*residueA)
	varying := a.Scale * math.Sqrt(a.Square) * b.Scale * math.Sqrt(b.Square)
	return a.MeanF + b.MeanF - cross, math.Abs(a.MeanF) + math.Abs(b.MeanF) + math.Abs(cross) + varying
}

// IsLinear reports whether the problem is one of plain transport.
func (p *Problem) IsLinear() bool { return p.Weight == 0 && !p.Self.Exist() || p.IsTrivial() }

// IsCold reports whether the paper's first step would freeze the plan.
func (p *Problem) IsCold() bool { return p.Temperature < coldSpread*p.Spread }

// Headroom bounds how far a better plan can raise φ: to a discrepancy of 0, and to half the size.
func (p *Problem) Headroom(phi float64) float64 {
	room := p.Size - 2*phi
	if p.HasLinear() {
		room = 2 * p.Size
	}
	if p.Sides.AreRelaxed() && p.Unit > 0 { // sums that gather on a few points reach beyond the size
		room = math.Inf(1)
	}
	if p.Unit > 0 {
		room = min(room, math.Abs(p.Base/p.Unit-phi))
	}
	return max(room, 0)
}
