package gw_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/gromov/gromov/gw"
)

// TestConversions applies the formulas of docs/migrating.md to what testdata/make_conversions.py stored.
func TestConversions(t *testing.T) {
	var stored struct {
		X, Y, P, Q, A, B, Cost []float64
		Results                map[string]struct {
			Epsilon, Value float64
			Share          float64 // OTT's fused_penalty, or POT's alpha
			Mass           float64 // POT's m
			Rho, Tau       [2]float64
			Plan           []float64
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/conversions.json")), &stored); err != nil {
		t.Fatal(err)
	}
	n, m := len(stored.P), len(stored.Q)
	a, b := gw.Space{N: n, C: stored.A, Weights: stored.P}, gw.Space{N: m, C: stored.B, Weights: stored.Q}
	const tolerance = 1e-10
	between := func(a, b gw.Space, opt gw.Options) gw.Result {
		opt.Tolerance = tolerance
		return solve(t, a, b, opt)
	}
	for name, theirs := range stored.Results {
		epsilon, share := theirs.Epsilon, theirs.Share
		var mass float64
		for _, entry := range theirs.Plan {
			mass += entry
		}
		for i := range theirs.Plan {
			theirs.Plan[i] /= mass
		}
		// Starting from their plan tests the formula, and not which local minimum each program finds.
		opt := gw.Options{Init: theirs.Plan, SingleStart: true} // which keeps to their minimum
		var ours gw.Result
		switch name {
		case "OTT square":
			opt.Epsilon = 2 * epsilon
			ours = between(a, b, opt)
		case "OTT KL", "paper KL":
			opt.Epsilon, opt.Loss = 2*epsilon, gw.KL
			ours = between(a, b, opt)
		case "OTT points":
			opt.Epsilon = 2 * epsilon
			ours = between(gw.Space{N: n, Points: stored.X, Weights: stored.P}, gw.Space{N: m, Points: stored.Y, Weights: stored.Q}, opt)
		case "OTT fused":
			opt.Epsilon, opt.FeatureWeight, opt.Cost = 2*epsilon/(1+2*share), 2*share/(1+2*share), stored.Cost
			ours = between(a, b, opt)
		case "POT fused":
			opt.Epsilon, opt.FeatureWeight, opt.Cost = epsilon, 1-share, stored.Cost
			ours = between(a, b, opt)
		case "paper square":
			opt.Epsilon = 4 * epsilon
			ours = between(a, b, opt)
		case "OTT Sinkhorn", "POT Sinkhorn":
			problem := gw.TransportProblem{N: n, M: m, Cost: stored.Cost, P: stored.P, Q: stored.Q}
			ours = transport(t, problem, gw.Options{Epsilon: epsilon, Tolerance: tolerance}).Result
		case "POT exact":
			ours = between(a, b, opt)
			checkClose(t, "POT's value", ours.Discrepancy, theirs.Value, 1e-9)
			checkClose(t, "CAJAL's formula on POT's value", ours.Metric(), math.Sqrt(theirs.Value)/2, 1e-9)
		case "POT partial":
			opt.MarginalA, opt.MarginalB = gw.Partial(theirs.Mass), gw.Partial(theirs.Mass)
			ours = between(a, b, opt)
			checkClose(t, name, mass*mass*ours.Discrepancy, theirs.Value, 1e-8)
		case "POT partial fused": // which is also PASTE2's objective
			opt.MarginalA, opt.MarginalB = gw.Partial(theirs.Mass), gw.Partial(theirs.Mass)
			total := 1 - share + share*mass
			opt.FeatureWeight, opt.Cost = (1-share)/total, stored.Cost
			ours = between(a, b, opt)
			checkClose(t, name, mass*total*ours.Discrepancy, theirs.Value, 1e-8)
		case "POT partial entropic":
			opt.Epsilon, opt.MarginalA, opt.MarginalB = epsilon/mass, gw.Partial(theirs.Mass), gw.Partial(theirs.Mass)
			ours = between(gw.Space{N: n, C: stored.A}, gw.Space{N: m, C: stored.B}, opt)
		case "POT semi-relaxed fused":
			opt.FeatureWeight, opt.Cost = 1-share, stored.Cost
			fallthrough
		case "POT semi-relaxed":
			opt.MarginalB = gw.Free()
			ours = between(a, b, opt)
			checkClose(t, name, ours.Discrepancy, theirs.Value, 1e-8)
		case "POT unbalanced":
			opt.Epsilon, opt.MarginalA, opt.MarginalB = 2*epsilon, gw.Unbalanced(2*theirs.Rho[0]), gw.Unbalanced(2*theirs.Rho[1])
			ours = between(a, b, opt)
			checkClose(t, "POT's mass", math.Exp(-ours.Objective/(ours.RhoA+ours.RhoB+ours.Epsilon)), mass, 1e-6)
		case "POT unbalanced fused":
			opt.FeatureWeight, opt.Cost = share/(share+mass), stored.Cost
			scale := 2 * (1 - opt.FeatureWeight)
			opt.Epsilon, opt.MarginalA, opt.MarginalB = scale*epsilon, gw.Unbalanced(scale*theirs.Rho[0]), gw.Unbalanced(scale*theirs.Rho[1])
			ours = between(a, b, opt)
		case "OTT unbalanced":
			penalty := func(tau float64) gw.Marginal { return gw.Unbalanced(2 * epsilon * tau / (1 - tau)) }
			opt.Epsilon, opt.MarginalA, opt.MarginalB = 2*epsilon, penalty(theirs.Tau[0]), penalty(theirs.Tau[1])
			ours = between(tempered(a, theirs.Tau[0]), tempered(b, theirs.Tau[1]), opt)
		default:
			t.Fatalf("no conversion for %q", name)
		}
		if gap := l1(ours.Plan, theirs.Plan); !(gap < 1e-6) {
			t.Errorf("%s: the plans differ by %g", name, gap)
		}
	}
}

// tempered raises a space's weights to a power, since OTT regularises by a plan's entropy, and not by its KL from p qᵀ.
func tempered(space gw.Space, tau float64) gw.Space {
	weights := make([]float64, space.N)
	for i, weight := range space.Weights {
		weights[i] = math.Pow(weight, tau)
	}
	space.Weights = weights
	return space
}
