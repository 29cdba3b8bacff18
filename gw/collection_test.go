package gw_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestPairwiseIsEveryDistance(t *testing.T) {
	random := seeded(18)
	spaces := []gw.Space{gaussian(random, 6), weighted(random, gaussian(random, 11)), asymmetric(random, 6), gaussian(random, 1)}
	for _, opt := range []gw.Options{{}, {Epsilon: 0.02}, {Loss: gw.KL}} {
		var last gw.Progress
		watched := opt
		watched.Progress = func(p gw.Progress) { last = p }
		got := must(gw.Pairwise(background, spaces, watched))
		want := table(4, 4, func(i, j int) float64 {
			if opt.Loss == gw.Square {
				i, j = min(i, j), max(i, j)
			}
			return solve(t, spaces[i], spaces[j], opt).Discrepancy
		})
		if pairs := []int{gw.Square: 10, gw.KL: 16}[opt.Loss]; !slices.Equal(got, want) || last.Done != pairs || last.Total != pairs {
			t.Fatalf("got %v after %+v, want %v", got, last, want)
		}
	}
}

func TestPairwiseSharesOneEpsilon(t *testing.T) {
	spaces := []gw.Space{pair(1), pair(3)} // whose spreads are ½ and 3/2
	got := must(gw.Pairwise(background, spaces, gw.Options{RelativeEpsilon: 0.8}))
	checkClose(t, "the difference", l1(got, must(gw.Pairwise(background, spaces, gw.Options{Epsilon: 0.8}))), 0, 1e-9)
}

func TestStreamedRangesMakeUpPairwise(t *testing.T) {
	random := seeded(19)
	spaces, opt := make([]gw.Space, 50), gw.Options{RelativeEpsilon: 0.5, Workers: 1}
	for i := range spaces {
		spaces[i] = planar(random, 2+i%3)
	}
	want, seen := must(gw.Pairwise(background, spaces, opt)), map[gw.Pair]bool{}
	for _, bounds := range [][2]int64{{0, 1}, {1, 1100}, {1100, 1100}, {1100, math.MaxInt64}} {
		err := gw.PairwiseStream(background, spaces, gw.PairRange(50, true, bounds[0], bounds[1]), opt, func(p gw.Pair) error {
			if seen[p] || p.I > p.J || p.Discrepancy != want[p.I*50+p.J] || !p.Converged {
				t.Errorf("got %+v", p)
			}
			seen[p] = true
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	full, calls := errors.New("disk full"), 0
	err := gw.PairwiseStream(background, spaces, gw.PairRange(50, false, 0, 2500), gw.Options{Workers: 4}, func(gw.Pair) error { calls++; return full })
	if len(seen) != 50*51/2 || err != full || calls != 1 {
		t.Fatalf("saw %d pairs, and then %v after %d calls", len(seen), err, calls)
	}
}

func TestUnfinishedPairwise(t *testing.T) {
	random := seeded(20)
	spaces := []gw.Space{planar(random, 8), planar(random, 9), planar(random, 7)}
	got, err := gw.Pairwise(background, spaces, gw.Options{MaxIterations: 1})
	if !errors.Is(err, gw.ErrNotConverged) || !(slices.Min(got) >= 0) {
		t.Fatalf("got %v with %v", err, got)
	}
	ctx, cancel := context.WithCancel(background)
	got, err = gw.Pairwise(ctx, spaces, gw.Options{Workers: 1, Progress: func(gw.Progress) { cancel() }})
	if !errors.Is(err, context.Canceled) || got[0] != 0 || !math.IsNaN(got[1]) {
		t.Fatalf("got %v with %v", err, got)
	}
}

func TestLowerBoundHoldsAndCanBeTight(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		a, b := featured(random, anySpace(random, allFamilies, 20)), featured(random, anySpace(random, allFamilies, 20))
		opt.FeatureWeight, opt.Restarts = rapid.SampledFrom([]float64{0, 0.4, 1}).Draw(t, "w"), 3
		bound, found := must(gw.LowerBound(background, a, b, opt)), solve(t, a, b, opt).Discrepancy
		if bound > found || opt.FeatureWeight == 1 && bound < found-1e-9 {
			t.Fatalf("the bound is %g, and a plan has %g", bound, found)
		}
		// Against its own double, a space's sorted rows match as the best plan does.
		opt.FeatureWeight, a = 0, scaled(a, 1)
		want := solve(t, a, scaled(a, 2), opt).Discrepancy
		checkClose(t, "the bound", must(gw.LowerBound(background, a, scaled(a, 2), opt)), want, 1e-9*want+1e-12*math.Pow(slices.Max(a.C), 2))
	})
}

func TestKMeansFindsTheFamilies(t *testing.T) {
	t.Parallel()
	testkit.Long(t)
	random := seeded(21)
	models := []gw.Space{featured(random, planar(random, 10)), featured(random, cycle(nil, 10)), featured(random, gaussian(random, 10))}
	inputs := make([]gw.Space, 18)
	for s := range inputs {
		inputs[s] = relabelled(random, mapped(models[s%3], func(x float64) float64 { return x + 0.01*random.NormFloat64() }))
	}
	for _, options := range []gw.Options{{}, {RelativeEpsilon: 0.05, Seed: 1}, {FeatureWeight: 0.5, Seed: 2}} {
		previous := math.Inf(1)
		options.Progress = func(p gw.Progress) {
			if p.Value > previous {
				t.Errorf("the objective rose from %g to %g", previous, p.Value)
			}
			previous = p.Value
		}
		r := must(gw.KMeans(background, inputs, 3, 10, gw.BarycenterOptions{Options: options}))
		for s, label := range r.Labels {
			if label != r.Labels[s%3] || label == r.Labels[(s+1)%3] {
				t.Fatalf("the labels are %v", r.Labels)
			}
			if r.Epsilon == 0 {
				options.Progress = nil
				cold, bound := solve(t, r.Centroids[label], inputs[s], options).Discrepancy, must(gw.LowerBound(background, r.Centroids[label], inputs[s], options))
				if got := r.Discrepancies[s]; got < bound || got > cold*(1+1e-5) {
					t.Fatalf("a member's discrepancy is %g, want %g to %g", got, bound, cold)
				}
			}
		}
	}
}

func TestEntropicKMeansSettles(t *testing.T) {
	testkit.Long(t)
	for seed := range uint64(25) {
		random, inputs := seeded(seed), make([]gw.Space, 8)
		for s := range inputs {
			inputs[s] = spatial(random, 3+random.IntN(5))
		}
		if _, err := gw.KMeans(background, inputs, 3, 5, gw.BarycenterOptions{Options: gw.Options{Epsilon: 0.3}, MaxRounds: 200}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestPanicInACallbackReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "mine" {
			t.Fatal(cause)
		}
	}()
	gw.Pairwise(background, slices.Repeat([]gw.Space{pair(1)}, 30), gw.Options{Workers: 4, Progress: func(gw.Progress) { panic("mine") }})
}
