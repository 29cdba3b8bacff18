package search

import (
	"math"

	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/kernels"
)

// A sieve says how many of a small problem's basins get each step, and within what share of the headroom of the best.
type sieve struct {
	lanes   lanes.Options
	swapped int // for ε > 0: the blurred plans that get swaps
	// For ε = 0 every lane's vertex gets swaps. The leaders are then stepped,
	// and the lanes that led as blurred plans are sharpened.
	swapsPerRow        float64
	stepped, sharpened quota
	restepped          float64 // the gap within which a sharpened lane is stepped too
	concluded          quota
	suffices           bool // another round finds next to nothing, unless the problem is rugged
}

// A quota admits at most so many candidates, within a gap. A negative gap asks for a lead.
type quota struct {
	most int
	gap  float64
}

func sieveOf(p *problem.Problem, small *problem.Dense, uniform bool) (s sieve) {
	// The sieves for spiked problems count on swaps, which need equal weights.
	n, spiked := p.Rows.Len(), uniform && isSpiked(&small.A.Sym) && isSpiked(&small.B.Sym)
	switch {
	case p.Temperature > 0 && spiked:
		return spikedEntropicSieve
	case p.Temperature > 0:
		s = entropicSieve
	case n <= mostTiny:
		s = tinySieve
	case spiked:
		return spikedSieve
	default:
		s = vertexSieve
	}
	s.lanes.Steps = min(leastSteps+int(stepsPerPoint*float64(max(p.Cols.Len()-fewPoints, 0))), mostSteps)
	return s
}

// isSpiked reports whether the greatest entry of the diagonal stands far above the rest of its row, as an
// atom's does in a Coulomb matrix. Such an entry pays only in a plan that is not blurred at all.
func isSpiked(m *kernels.Matrix[float32]) bool {
	top := 0
	for i := range m.Rows {
		if m.Row(i)[i] > m.Row(top)[top] {
			top = i
		}
	}
	own, least, greatest := m.Row(top)[top], float32(math.Inf(1)), float32(math.Inf(-1))
	for k, entry := range m.Row(top) {
		if k != top {
			least, greatest = min(least, entry), max(greatest, entry)
		}
	}
	return own-greatest > spikeShare*(own-least)
}
