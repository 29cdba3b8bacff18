package transport

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/vertex"
	"github.com/gromov/gromov/kernels"
)

// feasibility holds the memory for asking whether a plan can avoid some pairs.
type feasibility struct {
	oracle vertex.Oracle
	arcs   []simplex.Arc
}

// A costSurvey finds which of the costs in Linear are ordinary, before they become gains.
type costSurvey struct{ *Problem }

// octaves is a set of float64 exponents.
type octaves [(infiniteOctave + 1) / 64]uint64

const infiniteOctave = 0x7ff

func octaveOf(x float64) int { return int(math.Float64bits(x) >> 52 & infiniteOctave) }

// ceiling returns a number just below the next octave.
func ceiling(octave int) float64 { return math.Float64frombits(uint64(octave+1)<<52 - 1) }

// after returns the next octave in the set, or −1.
func (o *octaves) after(octave int) int {
	for octave++; octave <= infiniteOctave; octave = octave&^63 + 64 {
		if rest := o[octave/64] >> (octave % 64); rest != 0 {
			return octave + bits.TrailingZeros64(rest)
		}
	}
	return -1
}

// ordinaryWidth returns how far above low the ordinary costs in Linear reach: up to the first wide gap below
// which a plan exists. others is the size of the objective's other terms, which a gap must also clear.
//
// A relative ε takes its meaning from the ordinary costs, so without other terms they must leave a choice.
// Otherwise the near-zero diagonal between two copies would forbid all else.
func (p costSurvey) ordinaryWidth(w *mem.Workspace, low, high, weight, others float64, relative bool) (float64, error) {
	if math.IsInf(low, 1) {
		return 0, errNoPlan(1)
	}
	others = min(others, largestCost)
	level := max(p.leastPayable(w)-low, others)
	if high-low <= level*(1<<gapOctaves) && !math.IsInf(high, 1) {
		return high - low, nil
	}
	var present octaves
	for i := range p.Linear.Rows {
		for _, cost := range p.Linear.Row(i) {
			octave := octaveOf(cost - low)
			present[octave/64] |= 1 << (octave % 64)
		}
	}
	for octave := min(octaveOf(level), infiniteOctave-1); ; {
		next := present.after(octave)
		if next < 0 {
			return high - low, nil
		}
		if last := next == infiniteOctave; last || next-octave > gapOctaves {
			width, count := p.widthBelow(low, ceiling(octave))
			if last || !relative || others > 0 || width > 0 && count >= p.Rows.Len()+p.Cols.Len() {
				// An unbalanced side gives way only to costs far above its ρ, and then that counts among the other terms.
				unavoidable, err := p.unavoidableMass(w, low, ceiling(octave), marginal.Exact)
				if rho := p.absoluteRho() / weight; unavoidable > 0 && p.Sides.ArePenalised() && (last || next-octaveOf(rho) > gapOctaves) {
					if unavoidable, err = p.unavoidableMass(w, low, ceiling(octave), marginal.Free); unavoidable == 0 {
						width = max(width, min(2*rho/stiffest, largestCost))
					}
				}
				switch {
				case err != nil:
					return cmp.Or(width, 1), nil // interrupted, so that only the product plan will be valued
				case unavoidable == 0 && max(width, others) > 0:
					return max(width, others*leastOrdinary), nil
				case unavoidable == 0: // any width below the gap will do
					return min(ceiling(next-1)/(1<<gapOctaves), 1), nil
				case last:
					return 0, errNoPlan(unavoidable)
				}
			}
		}
		octave = next
	}
}

// absoluteRho returns the greater of the sides' ρ that are in the caller's units.
func (p costSurvey) absoluteRho() (rho float64) {
	for _, side := range [...]*marginal.Side{&p.Sides.Rows, &p.Sides.Cols} {
		if !side.Relative {
			rho = max(rho, side.Rho)
		}
	}
	return rho
}

func errNoPlan(unavoidable float64) error {
	return fault.Invalid("no plan avoids the pairs whose %v is +Inf: %.3g of the mass has no partner that is allowed; allow more pairs, or change the weights",
		fault.Name("Cost"), unavoidable)
}

// leastPayable returns a cost that every plan reaches: the greatest of the least in each exact row and column.
func (p costSurvey) leastPayable(w *mem.Workspace) float64 {
	defer w.Release(w.Mark())
	rows, cols, zeros := mem.Take[float64](w, p.Linear.Rows), mem.Take[float64](w, p.Linear.Cols), mem.Take[float64](w, p.Linear.Rows)
	clear(zeros)
	kernels.RowMax(&w.Team, rows, -1, p.Linear, zeros[:len(cols)])
	kernels.ColMax(&w.Team, cols, -1, p.Linear, zeros)
	reached := slices.Max(rows) // a relaxed side may leave any point out
	if !p.Sides.Rows.IsRelaxed() {
		reached = slices.Min(rows)
	}
	if !p.Sides.Cols.IsRelaxed() {
		reached = min(reached, slices.Min(cols))
	}
	return -reached
}

// widthBelow returns how far above low the costs within a limit of it reach, and how many they are.
func (p costSurvey) widthBelow(low, limit float64) (width float64, count int) {
	for i := range p.Linear.Rows {
		for _, cost := range p.Linear.Row(i) {
			if cost-low <= limit {
				width, count = max(width, cost-low), count+1
			}
		}
	}
	return width, count
}

// unavoidableMass returns the least that a plan has on costs beyond a limit above low, other than the
// rounding of weights that ought to balance. It takes unbalanced sides for those of another kind.
func (p costSurvey) unavoidableMass(w *mem.Workspace, low, limit float64, unbalanced marginal.Kind) (total float64, err error) {
	defer w.Release(w.Mark())
	f, gain, potential := &p.feasibility, p.Take(w), mem.Take[float64](w, p.Cols.Len())
	clear(potential)
	for i := range gain.Rows {
		gains := gain.Row(i)
		for j, cost := range p.Linear.Row(i) {
			if gains[j] = 0; cost-low > limit {
				gains[j] = -1
			}
		}
	}
	sides := p.Sides
	for _, side := range [...]*marginal.Side{&sides.Rows, &sides.Cols} {
		if side.Kind == marginal.Unbalanced {
			side.Rule = marginal.Rule{Kind: unbalanced}
		}
	}
	f.oracle.Reset(w, &sides, gain, potential)
	if err := f.oracle.Solve(gain); err != nil {
		return 0, err
	}
	f.arcs = f.oracle.Plan(f.arcs[:0])
	for _, arc := range f.arcs {
		if gain.Row(int(arc.Row))[arc.Col] < 0 && arc.Mass > imbalance*min(p.Rows.Weights[arc.Row], p.Cols.Weights[arc.Col]) {
			total += arc.Mass
		}
	}
	return total, nil
}
