package gw

import (
	"fmt"
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/marginal"
)

// A Marginal says how a space's weights p bind the plan's sums r on its side. The zero value is r = p.
// Every plan has a mass of 1, whatever its marginals.
type Marginal struct{ rule marginal.Rule }

// Partial lets a plan use only a share of a space, in (0, 1]: r ≤ p/share. To place a piece in a whole,
// give the whole the share of it that the piece covers.
func Partial(share float64) Marginal {
	return Marginal{marginal.Rule{Kind: marginal.Partial, Share: share}}
}

// Unbalanced allows any r, and adds ρ·KL(r | p) to the objective.
func Unbalanced(rho float64) Marginal {
	return Marginal{marginal.Rule{Kind: marginal.Unbalanced, Rho: rho}}
}

// RelativeUnbalanced is [Unbalanced] with ρ as a multiple of the data's spread, like Options.RelativeEpsilon.
// At 0.1 much of a space may be left out, and at 10 little is.
func RelativeUnbalanced(x float64) Marginal {
	return Marginal{marginal.Rule{Kind: marginal.Unbalanced, Rho: x, Relative: true}}
}

// Free allows any r, at no cost: semi-relaxed GW. Only one side may be free.
func Free() Marginal { return Marginal{marginal.Rule{Kind: marginal.Free}} }

// String returns the call that makes m, or "Exact" for the zero value.
func (m Marginal) String() string {
	switch r := m.rule; {
	case r.Kind == marginal.Partial:
		return fmt.Sprintf("Partial(%g)", r.Share)
	case r.Relative:
		return fmt.Sprintf("RelativeUnbalanced(%g)", r.Rho)
	case r.Kind == marginal.Unbalanced:
		return fmt.Sprintf("Unbalanced(%g)", r.Rho)
	case r.Kind == marginal.Free:
		return "Free()"
	}
	return "Exact"
}

func marginalPlace(side int) fault.Place {
	return fault.Name([...]string{"MarginalA", "MarginalB"}[side])
}

// marginals validates the rules for a and b.
func (o *Options) marginals() (rules [2]marginal.Rule, err error) {
	rules = [2]marginal.Rule{o.MarginalA.rule, o.MarginalB.rule}
	for side, r := range rules {
		switch place := marginalPlace(side); {
		case r.Kind == marginal.Partial && !(r.Share > 0 && r.Share <= 1):
			return rules, fault.Invalid("%v has a share of %g; it must be above 0 and at most 1", place, r.Share)
		case r.Kind == marginal.Unbalanced && !(r.Rho > 0 && r.Rho <= math.MaxFloat64):
			return rules, fault.Invalid("%v has a penalty of %g; it must be positive and finite (a free side has none, and an exact one is the default)", place, r.Rho)
		case r.Share == 1:
			rules[side] = marginal.Rule{}
		}
	}
	if rules[0].Kind == marginal.Free && rules[1].Kind == marginal.Free {
		return rules, fault.Invalid("both %v and %v are free, so one pair of points would take all the mass; bind one side", fault.Name("MarginalA"), fault.Name("MarginalB"))
	}
	return rules, nil
}
