package gw_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/internal/testenv"
)

// These tests hold relaxed marginals to what they are for. relaxed_test.go holds them to their mathematics.

// nearest returns the count points nearest to the first, in a random order.
func nearest(random *rand.Rand, s gw.Space, count int) []int {
	order, from := random.Perm(s.N), matrixOf(s)[:s.N]
	slices.SortStableFunc(order, func(i, k int) int { return cmp.Compare(from[i], from[k]) })
	random.Shuffle(count, func(i, k int) { order[i], order[k] = order[k], order[i] })
	return order[:count]
}

func TestPieceIsFoundInTheWhole(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		whole := draw(t, random, []family{planar, spatial, asymmetric, highDimensional}, 10, 100)
		points := nearest(random, whole, rapid.IntRange(5, whole.N-1).Draw(t, "piece"))
		piece, share := subspace(whole, points), gw.Partial(float64(len(points))/float64(whole.N))
		if piece.N < 5 || rapid.Bool().Draw(t, "free") {
			share = gw.Free()
		}
		var masses []float64
		if rapid.Bool().Draw(t, "piece first") {
			opt.MarginalB = share
			masses = solve(t, piece, whole, opt).MassB
		} else {
			opt.MarginalA = share
			masses = solve(t, whole, piece, opt).MassA
		}
		checkClose(t, "the mass on the piece", sum(piece.N, func(k int) float64 { return masses[points[k]] }), 1, 1e-9)
	})
}

func TestPieceIsPlacedInAnotherSampleOfTheWhole(t *testing.T) {
	for seed := range uint64(testenv.Pick(1, 4)) {
		// A spiral strip, whose curvature tells its parts apart. The piece is its inner half.
		random := seeded(seed)
		spiral := func(n int, length float64) gw.Space {
			points := uniform(random, n, 2)
			for i := range n {
				angle := 9 * math.Sqrt(length*(float64(i)+points[2*i])/float64(n))
				radius := angle/3 + points[2*i+1]/3
				points[2*i], points[2*i+1] = radius*math.Cos(angle), radius*math.Sin(angle)
			}
			return gw.Space{N: n, Points: points}
		}
		piece, whole := spiral(100, 0.5), spiral(240, 1)
		for _, epsilon := range []float64{0, 0.03} {
			r := solve(t, mapped(piece, math.Sqrt), mapped(whole, math.Sqrt), gw.Options{MarginalB: gw.Partial(0.5), RelativeEpsilon: epsilon})
			moved := sum(len(r.Plan), func(at int) float64 {
				return r.Plan[at] * math.Sqrt(squaredDistance(piece.Points, whole.Points, 2, at/whole.N, at%whole.N))
			})
			checkClose(t, "the mean distance from the true place", moved, 0, 0.3)
		}
	}
}

func TestOutliersAreLeftOut(t *testing.T) {
	random := seeded(3)
	shared := cloud(random, 36, 2)
	with := func(distance float64) gw.Space {
		strays := table(4, 2, func(int, int) float64 { return distance * (1 + random.Float64()) })
		return mapped(gw.Space{N: 40, Points: slices.Concat(shared.Points, strays)}, math.Sqrt)
	}
	for _, distance := range []float64{3, 30, 1e3} {
		r := solve(t, with(distance), with(-2*distance), gw.Options{MarginalA: gw.Partial(0.9), MarginalB: gw.Partial(0.9)})
		checkClose(t, "the discrepancy", r.Discrepancy, 0, 1e-12)
		checkClose(t, "the outliers' mass", l1(r.MassA[36:], make([]float64, 4))+l1(r.MassB[36:], make([]float64, 4)), 0, 1e-12)
	}
}

// bestMap returns the least discrepancy over the maps from a's points to b's, or only over the injective ones.
func bestMap(a, b gw.Space, injective bool) float64 {
	ca, cb, image, least := matrixOf(a), matrixOf(b), make([]int, 0, a.N), math.Inf(1)
	var extend func(total float64)
	extend = func(total float64) {
		i := len(image)
		if i == a.N {
			least = total
		}
		for j := 0; j < b.N && i < a.N; j++ {
			if injective && slices.Contains(image, j) {
				continue
			}
			image = append(image, j)
			added := sum(i+1, func(k int) float64 {
				return math.Pow(ca[i*a.N+k]-cb[j*b.N+image[k]], 2) + float64(min(i-k, 1))*math.Pow(ca[k*a.N+i]-cb[image[k]*b.N+j], 2)
			})
			if total+added < least {
				extend(total + added)
			}
			image = image[:i]
		}
	}
	extend(0)
	return least / float64(a.N*a.N)
}

func TestSmallRelaxedPairsMatchBruteForce(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		families := []family{planar, highDimensional, asymmetric}
		kind := families[rapid.IntRange(0, 2).Draw(t, "family")]
		a := kind(random, rapid.IntRange(2, 6).Draw(t, "n"))
		b, injective := kind(random, rapid.IntRange(a.N+1, 8).Draw(t, "m")), rapid.Bool().Draw(t, "partial")
		if opt.MarginalB = gw.Free(); injective {
			opt.MarginalB = gw.Partial(float64(a.N) / float64(b.N))
		}
		checkClose(t, "the excess over the best map", max(solve(t, a, b, opt).Discrepancy/bestMap(a, b, injective), 1), 1, 0.01)
	})
}

func TestCommunitiesAreFoundAgainstAnIdentity(t *testing.T) {
	random, ends := seeded(5), []int{20, 60, 130, 200}
	community := func(i int) int { return slices.IndexFunc(ends, func(end int) bool { return i < end }) }
	network := graph(200, func(i, k int) bool {
		return random.Float64() < 0.03 || community(i) == community(k) && random.Float64() < 0.7
	})
	identity := symmetricTable(len(ends), func(i, k int) float64 { return float64(1 - min(i-k, 1)) })
	r := solve(t, network, identity, gw.Options{MarginalB: gw.Free()})
	slices.Sort(r.MassB)
	checkClose(t, "the sizes' error", l1(r.MassB, []float64{0.1, 0.2, 0.35, 0.35}), 0, 0.02)
}

func TestLimitsOfMarginalsAreContinuous(t *testing.T) {
	t.Parallel()
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := drawWeighted(t, random, 40), drawWeighted(t, random, 40)
		opt.RelativeEpsilon = drawEpsilon(t)
		under := func(first, second gw.Marginal) float64 {
			opt.MarginalA, opt.MarginalB = first, second
			return solve(t, a, b, opt).Objective
		}
		balanced, free := under(gw.Marginal{}, gw.Marginal{}), under(gw.Marginal{}, gw.Free())
		checkClose(t, "the value at a share of 1", under(gw.Partial(1), gw.Partial(1)), balanced, 0)
		for _, huge := range []float64{1e7, 1e12, 1e300} {
			checkClose(t, "the value at a huge penalty", under(gw.RelativeUnbalanced(huge), gw.RelativeUnbalanced(huge)), balanced, 1e-4*balanced)
		}
		for _, tiny := range []float64{1e-9, 1e-300} {
			checkClose(t, "the value at a tiny penalty", under(gw.Marginal{}, gw.RelativeUnbalanced(tiny)), free, 1e-4*free+1e-7*balanced)
		}
		checkClose(t, "what a slight relaxation loses", max(under(gw.Partial(0.95), gw.RelativeUnbalanced(20))-balanced, 0), 0, 1e-6*balanced)
	})
}

func TestRelaxedValuesIgnoreTheOrderOfArgumentsAndPoints(t *testing.T) {
	t.Parallel()
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := drawWeighted(t, random, 40), drawWeighted(t, random, 40)
		scale := productValue(a, b, opt)
		drawBindings(t, scale, &opt)
		want := solve(t, a, b, opt).Objective
		opt.MarginalA, opt.MarginalB = opt.MarginalB, opt.MarginalA
		checkClose(t, "the objective", solve(t, relabelled(random, b), relabelled(random, a), opt).Objective, want, 1e-6*scale)
	})
}

func TestRelaxedSidesMayLeaveForbiddenPointsOut(t *testing.T) {
	inf := math.Inf(1)
	problem := gw.TransportProblem{N: 3, M: 2, Cost: []float64{1, 2, inf, inf, 4, 1}}
	for _, epsilon := range []float64{0, 0.01} {
		for marginal, penalty := range map[gw.Marginal]float64{gw.Partial(0.6): 0, gw.Free(): 0, gw.Unbalanced(2): 2, gw.Unbalanced(1e5): 1e5} {
			r := must(gw.Transport(background, problem, gw.Options{MarginalA: marginal, Epsilon: epsilon}))
			checkClose(t, "the plan's error", l1(r.Plan, []float64{0.5, 0, 0, 0, 0, 0.5}), 0, 1e-9)
			checkClose(t, "the objective", r.Objective, 1+penalty*math.Log(1.5)+epsilon*math.Log(3), 1e-8*(1+penalty))
		}
	}
	testkit.Refused(t, errorOf(gw.Transport(background, problem, gw.Options{MarginalA: gw.Partial(0.8)})), gw.ErrInvalidInput, "no plan avoids")
}

func TestBadMarginalsAreRefusedWithTheirCause(t *testing.T) {
	a := planar(seeded(1), 4)
	for cause, sides := range map[string][2]gw.Marginal{
		"MarginalA has a share of 0":      {gw.Partial(0), {}},
		"MarginalB has a share of 1.5":    {{}, gw.Partial(1.5)},
		"MarginalB has a share of NaN":    {{}, gw.Partial(math.NaN())},
		"MarginalA has a penalty of 0":    {gw.Unbalanced(0), {}},
		"MarginalA has a penalty of -1":   {gw.RelativeUnbalanced(-1), {}},
		"MarginalB has a penalty of +Inf": {{}, gw.Unbalanced(math.Inf(1))},
		"are free":                        {gw.Free(), gw.Free()},
	} {
		testkit.Refused(t, errorOf(gw.Distance(background, a, a, gw.Options{MarginalA: sides[0], MarginalB: sides[1]})), gw.ErrInvalidInput, cause)
	}
	relaxed := gw.Options{MarginalA: gw.Free()}
	testkit.Refused(t, errorOf(gw.LowerBound(background, a, a, relaxed)), gw.ErrInvalidInput, "exact marginals")
	testkit.Refused(t, errorOf(gw.Barycenter(background, []gw.Space{a}, 3, gw.BarycenterOptions{Options: relaxed})), gw.ErrInvalidInput, "MarginalB")
}

func TestCollectionsTakeMarginals(t *testing.T) {
	random := seeded(7)
	spaces := []gw.Space{planar(random, 9), planar(random, 14), planar(random, 12), planar(random, 20)}
	for _, opt := range []gw.Options{{MarginalB: gw.Partial(0.5)}, {MarginalA: gw.Unbalanced(0.1), MarginalB: gw.Unbalanced(0.1), Epsilon: 0.01}} {
		all, index := must(gw.Pairwise(background, spaces, opt)), must(gw.NewIndex(spaces, opt))
		for i, a := range spaces {
			for j, b := range spaces {
				checkClose(t, "an entry", all[i*len(spaces)+j], solve(t, a, b, opt).Discrepancy, 1e-9)
			}
			row := slices.Sorted(slices.Values(all[i*len(spaces):][:len(spaces)]))
			for rank, neighbor := range must(index.Nearest(background, a, 2)) {
				checkClose(t, "a neighbour's discrepancy", neighbor.Discrepancy, row[rank], 1e-9)
			}
		}
	}
}

func TestBarycenterOfRelaxedInputsIsWhatTheyShare(t *testing.T) {
	random := seeded(8)
	shared := cloud(random, 12, 2)
	var inputs []gw.Space
	for range 4 {
		strays := table(3, 2, func(int, int) float64 { return 8 * (random.Float64() - 0.5) })
		inputs = append(inputs, relabelled(random, mapped(gw.Space{N: 15, Points: slices.Concat(shared.Points, strays)}, math.Sqrt)))
	}
	opt := gw.BarycenterOptions{Options: gw.Options{MarginalB: gw.Partial(0.8)}}
	r := average(t, inputs, 12, opt)
	checkClose(t, "the objective", r.Objective, 0, 1e-9)
	checkClose(t, "the discrepancy from the shared part", solve(t, r.Space, mapped(shared, math.Sqrt), gw.Options{}).Discrepancy, 0, 1e-9)

	opt.MarginalB, opt.Epsilon = gw.Unbalanced(0.3), 0.02
	r, objective := average(t, inputs, 10, opt), 0.0
	for s, input := range inputs {
		masses := table(1, input.N, func(_, j int) float64 { return sum(10, func(i int) float64 { return r.Plans[s][i*input.N+j] }) })
		penalty := sum(input.N, func(j int) float64 { return xLogX(masses[j], 1./15) })
		objective += (discrepancyOf(r.Space, input, r.Plans[s], opt.Options) + 0.02*divergenceOf(r.Space, input, r.Plans[s]) + 0.3*penalty) / 4
	}
	checkClose(t, "the unbalanced objective", r.Objective, objective, 1e-10)
}

func TestTinyPenaltiesOnBothSidesChooseTheCheapestPairs(t *testing.T) {
	cost, tiny := []float64{8, 5, 2, 2, 2, 1, 9, 5, 6, 9, 0, 1, 4, 7, 7, 0}, gw.Unbalanced(1e-3)
	r := must(gw.Transport(background, gw.TransportProblem{N: 4, M: 4, Cost: cost}, gw.Options{MarginalA: tiny, MarginalB: tiny}))
	checkClose(t, "the objective", r.Objective, 2e-3*math.Log(2), 1e-15)
}

func TestHugePenaltyBesideAPartialSideIsExact(t *testing.T) {
	a, b := gw.Space{N: 3, Points: []float64{0, 1, 3}}, gw.Space{N: 4, Points: []float64{0, 1, 2, 7}}
	want := solve(t, a, b, gw.Options{MarginalB: gw.Partial(0.5)}).Objective
	checkClose(t, "the objective", solve(t, a, b, gw.Options{MarginalA: gw.RelativeUnbalanced(1e12), MarginalB: gw.Partial(0.5)}).Objective, want, 1e-9)
}

func TestSinkhornConvergesWhereCapsAreJustFull(t *testing.T) {
	cost := []float64{7, 8, 9, 6, 8, 5, 5, 6, 2, 3, 6, 8, 6, 1, 3, 4, 8, 8}
	r := must(gw.Transport(background, gw.TransportProblem{N: 3, M: 6, Cost: cost}, gw.Options{MarginalB: gw.Partial(0.5), Epsilon: 0.1}))
	checkClose(t, "the cost", r.Discrepancy, 8./3, 0.01)
}

func TestSelfTermsFarAboveTheSpreadConverge(t *testing.T) {
	point, identity := gw.Space{N: 1, C: []float64{0}}, gw.Space{N: 2, C: []float64{1, 0, 0, 1}, Weights: []float64{1, 2}}
	for _, init := range [][]float64{nil, {0, 1}} {
		checkClose(t, "the objective", solve(t, point, identity, gw.Options{MarginalB: gw.Free(), RelativeEpsilon: 0.1, Init: init}).Objective, 0.5, 1e-3)
	}
	identity = symmetricTable(3, func(i, k int) float64 { return float64(1 - min(i-k, 1)) })
	for seed := range uint64(4) {
		random := seeded(seed)
		network := graph(60, func(i, k int) bool { return random.Float64() < 0.03 || i/20 == k/20 && random.Float64() < 0.3 })
		testkit.AtMost(t, "the objective", solve(t, network, identity, gw.Options{MarginalB: gw.Free(), RelativeEpsilon: 0.02}).Objective, 0.3)
	}
}
