package gw_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
)

// A binding restates a gw.Marginal: r ≤ p/share, at a penalty of rho·KL(r | p).
type binding struct {
	gw.Marginal
	share, rho float64
}

var exactly = binding{share: 1}

func partial(share float64) binding  { return binding{gw.Partial(share), share, 0} }
func unbalanced(rho float64) binding { return binding{gw.Unbalanced(rho), 0, rho} }
func free() binding                  { return binding{gw.Free(), 0, 0} }

// bindingOf restates the constraint of a marginal, without any penalty.
func bindingOf(m gw.Marginal) binding {
	var share float64
	if _, err := fmt.Sscanf(m.String(), "Partial(%g)", &share); err == nil {
		return partial(share)
	}
	if m == exactly.Marginal {
		return exactly
	}
	return free()
}

// drawBindings returns any two with a relaxed one among them, with penalties around a scale.
func drawBindings(t *rapid.T, scale float64, opt *gw.Options) (sides [2]binding) {
	for sides[0].Marginal == sides[1].Marginal && sides[0].rho == 0 && (sides[0].share == 0 || sides[0].share == 1) {
		for side := range sides {
			share := rapid.SampledFrom([]float64{0.05, 0.5, 0.73, 0.999}).Draw(t, "share")
			rho := scale * rapid.SampledFrom([]float64{1e-5, 1e-4, 0.01, 0.3, 10, 1e5}).Draw(t, "rho")
			sides[side] = rapid.SampledFrom([]binding{exactly, partial(share), unbalanced(rho), free()}).Draw(t, "marginal")
		}
	}
	opt.MarginalA, opt.MarginalB = sides[0].Marginal, sides[1].Marginal
	return sides
}

// cheapestSums returns the least ⟨r, potential⟩ + penalty over the allowed r.
func (b binding) cheapestSums(potential, p []float64) (least float64) {
	var order []int
	for i, weight := range p {
		if weight > 0 {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, k int) int { return cmp.Compare(potential[i], potential[k]) })
	if lowest := potential[order[0]]; b.rho > 0 {
		mean := sum(len(order), func(k int) float64 { return p[order[k]] * math.Exp((lowest-potential[order[k]])/b.rho) })
		return lowest - b.rho*math.Log(mean)
	}
	left := 1.0
	for _, i := range order {
		mass := min(p[i]/b.share, left)
		least, left = least+mass*potential[i], left-mass
	}
	return least
}

// checkSums demands a plan that keeps to its bindings, with its sums reported. It returns their penalties.
func checkSums(t failer, a, b gw.Space, r gw.Result, sides [2]binding) (penalty float64) {
	t.Helper()
	sums := [2][]float64{make([]float64, a.N), make([]float64, b.N)}
	for at, mass := range r.Plan {
		sums[0][at/b.N] += mass
		sums[1][at%b.N] += mass
	}
	checkClose(t, "the least entry", min(slices.Min(r.Plan), 0), 0, 0)
	checkClose(t, "the reported sums' error", l1(r.MassA, sums[0])+l1(r.MassB, sums[1]), 0, 1e-13)
	for side, p := range [...][]float64{normalised(a.Weights, a.N), normalised(b.Weights, b.N)} {
		mass, excess := sums[side], 0.0
		for i, weight := range p {
			if sides[side].share > 0 || weight == 0 {
				excess += max(mass[i]-weight/max(sides[side].share, 1e-300), 0)
			}
			penalty += sides[side].rho * (xLogX(mass[i], weight) - mass[i] + weight)
		}
		checkClose(t, "the mass", sum(len(p), func(i int) float64 { return mass[i] }), 1, 1e-12)
		checkClose(t, "the mass above the caps", excess, 0, 1e-12)
	}
	return penalty
}

func TestRelaxedTransportClosesItsDualityGap(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		most := rapid.SampledFrom([]int{4, 12, 90}).Draw(t, "most")
		a, b := anySpace(random, untied, most), anySpace(random, untied, most)
		cost := tiedCosts(t, random, a.N, b.N)
		scale := max(slices.Max(cost)-slices.Min(cost), 1e-3)
		sides, epsilon := drawBindings(t, scale, &opt), scale*rapid.SampledFrom([]float64{0, 0, 1e-4, 0.01, 1}).Draw(t, "epsilon")
		opt.Epsilon, opt.Tolerance = epsilon, 1e-9
		r, err := gw.Transport(background, gw.TransportProblem{N: a.N, M: b.N, Cost: cost, P: a.Weights, Q: b.Weights}, opt)
		checkNoError(t, err)
		slack := 1e-8*(scale+math.Abs(cost[0])) + 1e-14*(sides[0].rho+sides[1].rho)

		paid := sum(len(cost), func(at int) float64 { return cost[at] * r.Plan[at] })
		checkClose(t, "the discrepancy", r.Discrepancy, paid, slack)
		checkClose(t, "the objective", r.Objective, paid+checkSums(t, a, b, r.Result, sides)+epsilon*divergenceOf(a, b, r.Plan), slack)

		p, q := normalised(a.Weights, a.N), normalised(b.Weights, b.N)
		excess := table(a.N, b.N, func(i, j int) float64 { return r.F[i] + r.G[j] - cost[i*b.N+j] })
		violation := max(slices.Max(excess), 0)
		if epsilon > 0 {
			violation = epsilon * math.Log(sum(len(cost), func(at int) float64 { return math.Exp(excess[at]/epsilon + math.Log(p[at/b.N]*q[at%b.N])) }))
		}
		checkClose(t, "the dual value", sides[0].cheapestSums(r.F, p)+sides[1].cheapestSums(r.G, q)-violation, r.Objective, slack)
	})
}

// checkRelaxed demands a feasible plan whose values are the ones reported.
func checkRelaxed(t failer, a, b gw.Space, r gw.Result, sides [2]binding, opt gw.Options) (slack float64) {
	t.Helper()
	want := discrepancyOf(a, b, r.Plan, opt)
	slack = 1e-11*(productValue(a, b, opt)+math.Abs(want)+r.Epsilon) + 1e-14*(sides[0].rho+sides[1].rho)
	checkClose(t, "the discrepancy", r.Discrepancy, want, slack)
	checkClose(t, "the objective", r.Objective, want+checkSums(t, a, b, r, sides)+r.Epsilon*divergenceOf(a, b, r.Plan), slack)
	return slack
}

func TestRelaxedPlansAreStationaryAndTheirValuesTheirOwn(t *testing.T) {
	t.Parallel()
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		most, families := rapid.SampledFrom([]int{3, 8, 20, 20, 70}).Draw(t, "most"), []family{planar, gaussian, asymmetric, spatial, randomGraph, clustered, cycle}
		switch rapid.IntRange(0, 4).Draw(t, "loss") {
		case 0:
			opt.Loss, families = gw.KL, []family{gaussian, asymmetric}
		case 1:
			opt.CustomLoss, families = &hellinger, []family{gaussian, asymmetric}
		}
		a, b := featured(random, anySpace(random, families, most)), featured(random, anySpace(random, families, most))
		opt.FeatureWeight = rapid.SampledFrom([]float64{0, 0, 0.3, 1}).Draw(t, "w")
		scale := max(productValue(a, b, opt), 1e-3)
		sides := drawBindings(t, scale, &opt)
		opt.Epsilon = scale * rapid.SampledFrom([]float64{0, 0, 0.01, 0.1, 1}).Draw(t, "epsilon")
		r := solve(t, a, b, opt)
		slack := checkRelaxed(t, a, b, r, sides, opt)

		gradient, _ := linearised(a, b, r.Plan, opt)
		step, err := gw.Transport(background, gw.TransportProblem{N: a.N, M: b.N, Cost: gradient, P: a.Weights, Q: b.Weights},
			gw.Options{Epsilon: opt.Epsilon, MarginalA: opt.MarginalA, MarginalB: opt.MarginalB, Tolerance: 1e-9})
		checkNoError(t, err)
		here := sum(len(gradient), func(at int) float64 { return gradient[at] * r.Plan[at] }) + r.Objective - r.Discrepancy
		checkClose(t, "what one more step would gain", step.Objective, here, 3e-3*scale+slack)
		if opt.Epsilon > 0 {
			checkClose(t, "the residual", l1(step.Plan, r.Plan), 0, 2e-6)
		}
	})
}

func checkNoError(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
