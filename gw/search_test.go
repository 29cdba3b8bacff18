package gw_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/internal/testenv"
)

// bestMatching is the least discrepancy of any permutation between spaces of one size and equal weights.
func bestMatching(a, b gw.Space) float64 {
	n, ca, cb, best := a.N, matrixOf(a), matrixOf(b), math.Inf(1)
	var extend func(order []int, total float64)
	extend = func(order []int, total float64) {
		i := len(order)
		if i == n {
			best = min(best, total)
		}
		for j := 0; j < n && total < best; j++ {
			if !slices.Contains(order, j) { // the matrices are symmetric, with zero diagonals
				extend(append(order, j), total+2*sum(i, func(k int) float64 { return math.Pow(ca[i*n+k]-cb[j*n+order[k]], 2) }))
			}
		}
	}
	extend(make([]int, 0, n), 0)
	return best / float64(n*n)
}

// normal returns distances between standard normal points in d dimensions.
func normal(random *rand.Rand, n, d int) gw.Space {
	return mapped(gw.Space{N: n, Points: table(n, d, func(int, int) float64 { return random.NormFloat64() })}, math.Sqrt)
}

func highDimensional(random *rand.Rand, n int) gw.Space { return normal(random, n, 20) }

func TestSmallPairsAreWithinAPercentOfBruteForce(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		n, d := rapid.IntRange(2, 8).Draw(t, "n"), rapid.SampledFrom([]int{2, 20}).Draw(t, "dimension")
		a, b := normal(random, n, d), normal(random, n, d)
		if got, best := solve(t, a, b, opt).Discrepancy, bestMatching(a, b); got > 1.01*best {
			t.Fatalf("the discrepancy is %g, and a permutation has %g", got, best)
		}
	})
}

func TestOrderOfPointsAndArgumentsChangesNothing(t *testing.T) {
	families := append([]family{highDimensional, tree, regular}, allFamilies...)
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := draw(t, random, families, 2, 40), draw(t, random, families, 2, 40)
		if rapid.Bool().Draw(t, "weighted") {
			a = weighted(random, a)
		}
		if rapid.Bool().Draw(t, "fused") {
			a, b, opt.FeatureWeight = featured(random, a), featured(random, b), 0.2
		}
		opt.RelativeEpsilon = rapid.SampledFrom([]float64{0, 0, 0.3}).Draw(t, "epsilon")
		want := solve(t, a, b, opt).Objective
		checkClose(t, "the objective after swapping", solve(t, b, a, opt).Objective, want, 1e-9*want+1e-13)
		checkClose(t, "the objective after relabelling", solve(t, relabelled(random, a), relabelled(random, b), opt).Objective, want, 1e-6*want+1e-13)
	})
}

// checkPlanted demands that a shuffle of b is matched with a about as well as b is, point by point.
func checkPlanted(t *testing.T, random *rand.Rand, a, b gw.Space, opt gw.Options) {
	t.Helper()
	ca, cb, loss := matrixOf(a), matrixOf(b), lossOf(opt)
	planted := sum(len(ca), func(at int) float64 { return loss(ca[at], cb[at]) }) / float64(len(ca))
	if got := solve(t, a, relabelled(random, b), opt).Discrepancy; got > 1.01*planted+1e-13*meanSquare(a) {
		t.Errorf("the discrepancy is %g, and the planted plan has %g", got, planted)
	}
}

// cubic joins a cycle to a random perfect matching that shares no edge with it.
func cubic(random *rand.Rand, n int) gw.Space {
	for {
		place := random.Perm(n)
		s := graph(n, func(i, k int) bool { return i-k == 1 || i-k == n-1 || place[i]/2 == place[k]/2 })
		if sum(n*n, func(at int) float64 { return s.C[at] }) == float64(3*n) {
			return s
		}
	}
}

func TestNearCopiesAreFound(t *testing.T) {
	rounded := func(s gw.Space) gw.Space { return mapped(s, func(x float64) float64 { return float64(float32(x)) }) }
	for seed := range uint64(4) {
		random, n := seeded(seed), 30+25*int(seed)
		t.Run(fmt.Sprint("log-normal as float32/", n), func(t *testing.T) {
			a := mapped(gw.Space{N: n, Points: table(n, 3, func(int, int) float64 { return math.Exp(2 * random.NormFloat64()) })}, math.Sqrt)
			checkPlanted(t, random, a, rounded(a), gw.Options{})
		})
		t.Run(fmt.Sprint("one outlier/", n), func(t *testing.T) {
			points := cloud(random, n, 2)
			points.Points[0] = 1000
			a := mapped(points, math.Sqrt)
			checkPlanted(t, random, a, rounded(a), gw.Options{})
		})
		t.Run(fmt.Sprint("narrow kernel under KL/", n), func(t *testing.T) {
			a := mapped(cloud(random, n, 2), func(d float64) float64 { return math.Exp(-d / 0.02) })
			checkPlanted(t, random, a, a, gw.Options{Loss: gw.KL})
		})
		t.Run(fmt.Sprint("cubic graph/", 50*(seed+1)), func(t *testing.T) {
			a := cubic(random, 50*int(seed+1))
			checkPlanted(t, random, a, a, gw.Options{})
			checkPlanted(t, random, hops(a), hops(a), gw.Options{})
		})
	}
}

// mirrored is a planar shape in which points i and i+n/2 are each other's images.
func mirrored(random *rand.Rand, n int) gw.Space {
	half := uniform(random, n/2, 2)
	return mapped(gw.Space{N: n, Points: table(n, 2, func(i, k int) float64 {
		x, side := half[i%(n/2)*2+k], float64(1-i/(n/2)*2)
		if k == 0 {
			return side * (0.1 + x)
		}
		return 3 * x * x
	})}, math.Sqrt)
}

// massOn returns how much of a square plan joins each column j to the row rows[j].
func massOn(plan []float64, rows []int) float64 {
	return sum(len(rows), func(j int) float64 { return plan[rows[j]*len(rows)+j] })
}

func TestFaintFeaturesSettleAMirror(t *testing.T) {
	testkit.Long(t)
	for _, n := range []int{20, 60, 140} {
		for seed := range uint64(3) {
			random := seeded(seed)
			a, order := mirrored(random, n), random.Perm(n)
			b := subspace(a, order)
			// Noise keeps the spaces from being copies, which their numbering alone would match.
			side := func(point int) float64 { return float64(point/(n/2)) + 0.3*random.NormFloat64() }
			a.Features, b.Features = table(n, 1, func(i, _ int) float64 { return side(i) }), table(n, 1, func(j, _ int) float64 { return side(order[j]) })
			if mass := massOn(solve(t, a, b, gw.Options{FeatureWeight: 1e-4}).Plan, order); mass < 0.95 {
				t.Errorf("%d points, seed %d: %.2f of the mass is on the true match", n, seed, mass)
			}
		}
	}
}

func TestFaintFeaturesSettleARotation(t *testing.T) {
	for _, n := range []int{30, 90} {
		for seed := range uint64(3) {
			random := seeded(seed)
			a := featured(random, polygon(random, n))
			order := random.Perm(n)
			b := subspace(a, order)
			for at := range b.Features {
				b.Features[at] += 0.05 * random.NormFloat64()
			}
			if mass := massOn(solve(t, a, b, gw.Options{FeatureWeight: 1e-3}).Plan, order); mass < 0.95 {
				t.Errorf("%d points, seed %d: %.2f of the mass is on the true match", n, seed, mass)
			}
		}
	}
}

// scaleFree attaches each node to two earlier ones, in proportion to their degrees.
func scaleFree(random *rand.Rand, n int) gw.Space {
	c, ends := make([]float64, n*n), []int{0, 1, 2}
	for i := 3; i < n; i++ {
		for edges := 0; edges < 2; {
			if k := ends[random.IntN(len(ends))]; k != i && c[i*n+k] == 0 {
				c[i*n+k], c[k*n+i], ends, edges = 1, 1, append(ends, i, k), edges+1
			}
		}
	}
	return gw.Space{N: n, C: c}
}

func TestNoisyNetworkIsAlignedWithNoOptions(t *testing.T) {
	testkit.Long(t)
	const n = 300
	for seed := range uint64(2) {
		random := seeded(seed)
		a, order := scaleFree(random, n), random.Perm(n)
		b := subspace(graph(n, func(i, k int) bool { return a.C[i*n+k] > 0 && random.Float64() > 0.1 }), order)
		if mass := massOn(solve(t, a, b, gw.Options{}).Plan, order); mass < 0.9 {
			t.Errorf("seed %d: %.2f of the nodes are matched", seed, mass)
		}
	}
}

func TestNetworksWithNextToNoSymmetricPartAreSolved(t *testing.T) {
	testkit.Long(t)
	const n = 64
	random := seeded(1)
	flows := func() gw.Space {
		s := tree(random, n)
		return gw.Space{N: n, C: table(n, n, func(i, k int) float64 { return math.Copysign(s.C[i*n+k], float64(i-k)) })}
	}
	faint := func() gw.Space { return featured(random, scaled(tree(random, n), 1e-30)) }
	blank := scaled(faint(), 1e-70)
	clear(blank.Features)
	for name, c := range map[string]struct {
		a, b gw.Space
		opt  gw.Options
	}{
		"antisymmetric":         {flows(), flows(), gw.Options{}},
		"beside equal features": {blank, scaled(faint(), 1e-70), gw.Options{FeatureWeight: 0.5}},
		"beside features":       {faint(), faint(), gw.Options{FeatureWeight: 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			checkResult(t, c.a, c.b, solve(t, c.a, c.b, c.opt), c.opt)
			c.opt.Anchors = [][2]int{{0, 0}}
			checkResult(t, c.a, c.b, solve(t, c.a, c.b, c.opt), c.opt)
		})
	}
}

func TestStartsAndAgreeingAreCounted(t *testing.T) {
	random := seeded(2)
	for _, n := range []int{7, 20, 50} {
		a, b := planar(random, n), planar(random, n)
		for _, epsilon := range []float64{0, 0.2} {
			r, more := solve(t, a, b, gw.Options{RelativeEpsilon: epsilon}), solve(t, a, b, gw.Options{RelativeEpsilon: epsilon, Restarts: 3})
			if r.Starts < 16 || r.Agreeing < 1 || r.Agreeing >= r.Starts || more.Starts != r.Starts+3 || more.Objective > r.Objective {
				t.Errorf("%d points, ε %g: %d of %d starts agree on %g, and with restarts %d reach %g", n, epsilon, r.Agreeing, r.Starts, r.Objective, more.Starts, more.Objective)
			}
		}
		// So much entropy leaves one minimum.
		if r := solve(t, a, b, gw.Options{RelativeEpsilon: 10, Restarts: 3}); r.Starts != 4 || r.Agreeing != 4 {
			t.Errorf("%d points: %d of %d starts agree on a convex problem", n, r.Agreeing, r.Starts)
		}
	}
}

func TestSingleStartRunsOneStart(t *testing.T) {
	random := seeded(3)
	for _, kind := range []family{planar, asymmetric, tree} {
		for _, epsilon := range []float64{0, 0.2} {
			a, b, descents := kind(random, 70), kind(random, 50), 0
			r := solve(t, a, b, gw.Options{SingleStart: true, RelativeEpsilon: epsilon, Progress: func(p gw.Progress) {
				if p.Done == 1 {
					descents++
				}
			}})
			if r.Starts != 1 || r.Agreeing != 1 || descents != 1 {
				t.Errorf("%d of %d starts agree, and %d were reported", r.Agreeing, r.Starts, descents)
			}
		}
	}
}

func TestCancellationKeepsTheBestPlanSoFar(t *testing.T) {
	random := seeded(4)
	a, b := highDimensional(random, 14), highDimensional(random, 14)
	var reports []gw.Progress
	opt := gw.Options{Restarts: 3, Progress: func(p gw.Progress) { reports = append(reports, p) }}
	solve(t, a, b, opt)
	finished := math.Inf(1) // the least value that an earlier descent ended with
	for at, report := range reports {
		if at > 0 && report.Done == 1 {
			finished = min(finished, reports[at-1].Value)
		}
		ctx, cancel := context.WithCancel(background)
		left := at
		opt.Progress = func(gw.Progress) {
			if left--; left < 0 {
				cancel()
			}
		}
		r, err := gw.Distance(ctx, a, b, opt)
		cancel()
		if !errors.Is(err, context.Canceled) && at < len(reports)-1 {
			t.Fatalf("report %d: got %v", at, err)
		}
		checkFeasible(t, a, b, r.Plan)
		if got := discrepancyOf(a, b, r.Plan, opt); got > finished*(1+1e-8) {
			t.Fatalf("report %d: the plan has %g, after a start had reached %g", at, got, finished)
		}
	}
	if math.IsInf(finished, 1) {
		t.Error("there was only one descent")
	}
}

func TestNoFreshSolveBeatsABarycentersPlans(t *testing.T) {
	const count, n = 12, 16
	for _, epsilon := range []float64{0, 0.1} {
		random, inputs := seeded(5), make([]gw.Space, count)
		for s := range inputs {
			inputs[s] = normal(random, n+s%3, 2)
		}
		r := average(t, inputs, n, gw.BarycenterOptions{Options: gw.Options{RelativeEpsilon: epsilon}})
		best := sum(count, func(s int) float64 {
			own := r.Discrepancies[s] + r.Epsilon*divergenceOf(r.Space, inputs[s], r.Plans[s])
			return min(own, solve(t, r.Space, inputs[s], gw.Options{Epsilon: r.Epsilon}).Objective) / count
		})
		checkClose(t, "the objective, against that of the better plans", r.Objective, best, 2e-3*best)
	}
}

func TestOnlyAnImperfectNetworkMatchIsReheated(t *testing.T) {
	random := seeded(4)
	a := scaleFree(random, 150)
	for _, c := range []struct {
		lost   float64
		starts int
	}{{0.01, 1}, {0.15, 2}} {
		b := graph(a.N, func(i, k int) bool { return a.C[i*a.N+k] > 0 && random.Float64() > c.lost })
		if r := solve(t, a, b, gw.Options{}); r.Starts != c.starts {
			t.Errorf("with %g of the edges lost, %d starts ran, want %d", c.lost, r.Starts, c.starts)
		}
	}
}

func TestRefiningAResultNeverRaisesIt(t *testing.T) {
	// Small whole numbers make ties, and minima that are not vertices.
	space := func(random *rand.Rand, n int) gw.Space {
		c := make([]float64, n*n)
		for i := range n {
			for k := range i + 1 {
				c[i*n+k] = float64(random.IntN(3))
				c[k*n+i] = c[i*n+k]
			}
		}
		return gw.Space{N: n, C: c}
	}
	for seed := range uint64(testenv.Pick(1000, 6000)) {
		random := seeded(seed)
		a, b := space(random, 3+random.IntN(4)), space(random, 3+random.IntN(4))
		first := solve(t, a, b, gw.Options{})
		if again := solve(t, a, b, gw.Options{Init: first.Plan}); again.Objective > first.Objective+1e-12 {
			t.Fatalf("seed %d: %g became %g", seed, first.Objective, again.Objective)
		}
	}
}
