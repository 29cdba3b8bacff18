package problem

import (
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/transport"
)

// UsesFeatures reports whether the spaces' features count.
func (o *Objective) UsesFeatures() bool { return o.FeatureWeight > 0 && o.Cost == nil }

// quadraticUnit and featureUnit are the size of each term's gradient, for spaces whose entries or
// features have the sizes a and b.
func (o *Objective) quadraticUnit(a, b float64) float64 {
	return 2 * o.Loss.Factor * (1 - o.FeatureWeight) * a * b
}

func (o *Objective) featureUnit(a, b float64) float64 { return 2 * o.FeatureWeight * a * b }

// termSpread is what a term adds to the spread, given its weight and the two spaces' deviations.
// Under the square loss alone, the spread in the caller's units is then just their product.
func termSpread(weight, a, b float64) float64 { return weight * a * b / 4 }

// ShareEpsilon turns a relative ε or ρ into an absolute one for every pair of a first and a second space,
// from their mean deviations under the weights; nil weighs them equally.
func (o *Objective) ShareEpsilon(first, second []*geometry.Space, weights []float64) {
	if !o.IsRelative() {
		return
	}
	relationsA, featuresA := meanDeviations(first, weights)
	relationsB, featuresB := meanDeviations(second, weights)
	spread := termSpread(o.quadraticUnit(1, 1), relationsA, relationsB) + termSpread(o.featureUnit(1, 1), featuresA, featuresB)
	o.Hold(o.Epsilon.Absolute+o.Epsilon.Relative*spread, [2]float64{o.Marginals[0].Rho * spread, o.Marginals[1].Rho * spread})
}

// Hold sets ε, and replaces each relative ρ by an absolute one.
func (o *Objective) Hold(epsilon float64, rho [2]float64) {
	o.Epsilon = transport.Regularisation{Absolute: epsilon}
	for role, rule := range o.Marginals {
		if rule.Relative {
			o.Marginals[role] = marginal.Rule{Kind: rule.Kind, Rho: min(rho[role], math.MaxFloat64)}
		}
	}
}

// IsRelative reports whether ε or a ρ depends on the spread.
func (o *Objective) IsRelative() bool {
	return o.Epsilon.Relative > 0 || o.Marginals[0].Relative || o.Marginals[1].Relative
}

func meanDeviations(spaces []*geometry.Space, weights []float64) (relations, features float64) {
	for i, s := range spaces {
		weight := 1 / float64(len(spaces))
		if weights != nil {
			weight = weights[i]
		}
		relations += weight * s.Scale * s.Deviation
		features += weight * math.Sqrt(s.Features.Variance())
	}
	return relations, features
}
