package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

type matrix = kernels.Matrix[float64]

// A problem is a pair of sides in the units of the gain. The longer side always gives the rows.
type problem struct {
	a, b    *space.Side
	swapped bool

	base, unit float64
	noise      float64 // how far rounding can move a discrepancy
	weight     float64
	linear     matrix  // no rows if there is none
	product    float64 // φ(p qᵀ)

	size        float64 // bounds φ, roughly
	felt        float64 // what rounding scales with: light points count, but not a cost's huge entries, which may only forbid pairs
	spread      float64 // the scale of the gain's variation that matters to a plan
	temperature float64 // ε/unit; 0 for exact transport
	epsilon     float64
}

// The range of temperatures, over the size. Below it float64 cannot resolve the exponents, and the
// unregularised plan is within ε·log n of the optimum. Above it the plan is p·qᵀ to the last bit.
const coldest, hottest = 1e-9, 1e18

func (s *Solver) pose(a, b *space.Side) error {
	p, set := &s.problem, s.settings
	p.a, p.b, p.swapped = a, b, a.Len() < b.Len()
	if p.swapped {
		p.a, p.b = b, a
	}
	share := 1 - set.FeatureWeight
	base, magnitude := productLoss(set.Loss, a, b)
	p.base, p.noise = share*base, share*magnitude
	p.unit, p.weight = 2*set.Loss.Factor*share*a.Scale*b.Scale, 1
	if share == 0 || a.Square == 0 || b.Square == 0 {
		p.unit, p.weight = 0, 0
	}
	linearSize, linearSpread, err := s.poseLinear(a, b)
	if err != nil {
		return err
	}
	if math.IsInf(p.noise+p.unit, 0) {
		return fault.Invalid("the discrepancy of %v and %v would overflow; use larger units", a.Name, b.Name)
	}
	p.noise *= 0x1p-49
	p.product += p.weight * a.Residue * b.Residue / 2
	structure := p.weight * math.Sqrt(a.Square) * math.Sqrt(b.Square)
	p.size, p.spread = structure+linearSize, (p.weight*spread(a)*spread(b)+linearSpread)/4
	if p.size > 0 {
		// Points of next to no weight still have gains of about 1, whose rounding must stay small.
		p.size = max(p.size, 1e-14)
		p.spread = max(p.spread, 1e-4*p.size)
	}

	if p.felt = max(p.size, 1e-5); set.Cost != nil {
		p.felt = max(structure, 1e-5*p.weight, 1e-21*p.size)
	}

	p.epsilon, p.temperature = set.Epsilon, 0
	if set.Relative > 0 {
		p.temperature = set.Relative * p.spread
		p.epsilon = p.temperature * p.unit
	} else if set.Epsilon > 0 {
		p.temperature = set.Epsilon / p.unit
	}
	if !(p.epsilon <= math.MaxFloat64) {
		return fault.Invalid("RelativeEpsilon times the spread of %v and %v overflows; make it smaller", a.Name, b.Name)
	}
	if p.temperature = min(p.temperature, hottest*p.size); p.temperature < coldest*p.felt {
		p.temperature = 0
	}
	return nil
}

// productLoss returns the part of E that no plan changes, and the size of the terms that cancel in E.
func productLoss(l *loss.Loss, a, b *space.Side) (base, magnitude float64) {
	residueA, residueB := a.Scale*a.Residue, b.Scale*b.Residue
	if l.Quadratic {
		gap := a.Mean - b.Mean
		squares := a.Scale*a.Scale*a.Square + b.Scale*b.Scale*b.Square
		return gap*(gap+2*(residueA-residueB)) + squares, squares
	}
	cross := l.Factor * (a.Mean*b.Mean + a.Mean*residueB + b.Mean*residueA)
	varying := a.Scale * math.Sqrt(a.Square) * b.Scale * math.Sqrt(b.Square)
	return a.MeanF + b.MeanF - cross, math.Abs(a.MeanF) + math.Abs(b.MeanF) + math.Abs(cross) + varying
}

// poseLinear adds the cost between features. It returns the root mean square of the linear gain,
// and its spread in the sense of RelativeEpsilon.
func (s *Solver) poseLinear(a, b *space.Side) (size, spread float64, err error) {
	p, t, w := &s.problem, s.team, s.settings.FeatureWeight
	p.linear.Resize(0, 0)
	if p.product = 0; w == 0 {
		return 0, 0, nil
	}
	// join makes room for a linear term of this scale, and returns its share of the new unit.
	join := func(mean, scale float64) float64 {
		p.base, p.noise = p.base+w*mean, p.noise+w*math.Abs(mean)
		unit := max(p.unit+w*scale, 0x1p-1020)
		p.weight, p.unit = p.unit/unit, unit
		return w * scale / unit
	}
	p.linear.Resize(p.a.Len(), p.b.Len())
	if s.settings.Cost == nil {
		fa, fb := &p.a.Features, &p.b.Features
		share := join(fa.MeanSquaredDistance(fb), 2*fa.Scale*fb.Scale)
		kernels.Gemm(t, true, false, share, fa.Coordinates, fb.Coordinates, 0, p.linear)
		size = share * math.Sqrt(fa.Square*fb.Square)
		return size, size, nil
	}

	cost := kernels.Dense(a.Full, b.Full, s.settings.Cost)
	if low, high, finite := kernels.Range(t, cost); !finite || max(-low, high) > 1e300 {
		i, j, value := space.Find(cost, func(x float64) bool { return math.Abs(x) <= 1e300 })
		return 0, 0, fault.Invalid("the cost at [%d,%d] is %g; it must be finite and within ±1e300", i, j, value)
	}
	s.importMatrix(p.linear, cost)
	low, high, _ := kernels.Range(t, p.linear)
	// Measuring from the least cost keeps small costs exact beside huge ones.
	width := max(high-low, 0x1p-1000)
	kernels.Affine(t, p.linear, -join(low, width)/width, p.linear, -low)
	mem.Resize(p.a.Len(), &s.rows)
	kernels.MatVec(t, s.rows, p.linear, p.b.Weights)
	p.product = kernels.Dot(t, s.rows, p.a.Weights)
	kernels.RowSquares(t, s.rows, p.linear, p.b.Weights)
	square := kernels.Dot(t, s.rows, p.a.Weights)
	return math.Sqrt(square), 2 * math.Sqrt(max(square-p.product*p.product, 1e-12*square)), nil
}

// changeable bounds how far a better plan can raise φ: to a discrepancy of 0, and to half the size.
func (p *problem) changeable(phi float64) float64 {
	room := p.size - 2*phi
	if p.linear.Rows > 0 {
		room = 2 * p.size
	}
	if p.unit > 0 {
		room = min(room, math.Abs(p.base/p.unit-phi))
	}
	return max(room, 0)
}

// discrepancy converts φ. What rounding cannot tell from 0 is 0.
func (p *problem) discrepancy(phi float64) float64 {
	if value := p.base - p.unit*phi; math.Abs(value) > p.noise {
		return value
	}
	return 0
}
