package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/space"
)

// spread is the standard deviation of a side's P once row and column means are removed. Where those
// means are nearly all there is, a share of the whole deviation stands in.
func spread(s *space.Side) float64 { return max(s.Spread, math.Sqrt(s.Square)/30) }

// Spreads are a side's standard deviations in the caller's units.
type Spreads struct{ Structure, Features float64 }

// SpreadsOf returns the spreads of a side.
func SpreadsOf(s *space.Side) Spreads {
	return Spreads{s.Scale * spread(s), math.Sqrt(s.Features.Variance())}
}

// Spread returns what a relative ε multiplies. It is problem.spread in the caller's units.
func (set *Settings) Spread(a, b Spreads) float64 {
	w := set.FeatureWeight
	return ((1-w)*set.Loss.Factor*a.Structure*b.Structure + w*a.Features*b.Features) / 2
}
