package gw_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/internal/testenv"
	"github.com/gromov/gromov/kernels"
)

func byDiscrepancy(x, y gw.Neighbor) int { return cmp.Compare(x.Discrepancy, y.Discrepancy) }

func fullScan(query gw.Space, spaces []gw.Space, opt gw.Options) (all []gw.Neighbor) {
	for i, s := range spaces {
		r, _ := gw.Distance(background, query, s, opt)
		all = append(all, gw.Neighbor{Index: i, Discrepancy: r.Discrepancy})
	}
	slices.SortStableFunc(all, byDiscrepancy)
	return all
}

func several(random *rand.Rand, kind family, count, n int) []gw.Space {
	spaces := make([]gw.Space, count)
	for i := range spaces {
		spaces[i] = kind(random, n)
	}
	return spaces
}

func TestNearestEqualsAFullScan(t *testing.T) {
	property(t, func(t *rapid.T, random *rand.Rand, opt gw.Options) {
		families := allFamilies
		if rapid.IntRange(0, 4).Draw(t, "loss") == 0 {
			opt.Loss, families = gw.KL, []family{gaussian, asymmetric}
		}
		opt.Epsilon, opt.FeatureWeight = drawEpsilon(t), rapid.SampledFrom([]float64{0, 0, 0.4, 1}).Draw(t, "w")
		opt.Workers = rapid.IntRange(1, 3).Draw(t, "workers")
		query := featured(random, anySpace(random, families, 9))
		spaces := []gw.Space{relabelled(random, query), query}[:rapid.IntRange(0, 2).Draw(t, "copies")]
		for range rapid.IntRange(0, 15).Draw(t, "others") {
			spaces = append(spaces, featured(random, anySpace(random, families, 9)))
		}
		k, first := rapid.IntRange(0, 5).Draw(t, "k"), rapid.IntRange(0, len(spaces)).Draw(t, "first")
		index, want := must(gw.NewIndex(spaces[:first], opt)), fullScan(query, spaces, opt)[:min(k, len(spaces))]
		if at := must(index.Add(background, spaces[first:]...)); at != first || index.Len() != len(spaces) {
			t.Fatalf("added at %d, and has %d members", at, index.Len())
		}
		// A query that could be cancelled works in another order.
		for _, ctx := range []context.Context{background, t.Context()} {
			if got, err := index.Nearest(ctx, query, k); !slices.Equal(got, want) {
				t.Fatalf("got %v and %v, want %v", got, err, want)
			}
		}
	})
}

// Against 12 points, no basis of the larger space is worth finding, whether it is the query or the member.
func TestNearestEqualsDistanceOnTallPairs(t *testing.T) {
	for seed := range uint64(testenv.Pick(1, 4)) {
		random := seeded(seed)
		member, query := mapped(scaled(cloud(random, 600, 80), 1), math.Sqrt), planar(random, 12)
		found := must(must(gw.NewIndex([]gw.Space{member}, gw.Options{})).Nearest(background, query, 1))
		checkClose(t, "the discrepancy", found[0].Discrepancy, solve(t, query, member, gw.Options{}).Discrepancy, 0)
		found = must(must(gw.NewIndex([]gw.Space{query}, gw.Options{})).Nearest(background, member, 1))
		checkClose(t, "the reverse", found[0].Discrepancy, solve(t, member, query, gw.Options{}).Discrepancy, 0)
	}
}

// The members differ by far less than their sketches can resolve.
func TestNearestTellsNearCopiesApart(t *testing.T) {
	random := seeded(40)
	query := featured(random, planar(random, 8))
	spaces := several(random, func(random *rand.Rand, _ int) gw.Space { return scaled(query, 1+1e-5*random.Float64()) }, 30, 8)
	for _, opt := range []gw.Options{{}, {FeatureWeight: 0.5}} {
		if got, want := must(must(gw.NewIndex(spaces, opt)).Nearest(background, query, 3)), fullScan(query, spaces, opt)[:3]; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestPlanIsThatOfDistance(t *testing.T) {
	random := seeded(41)
	query, spaces := gaussian(random, 9), []gw.Space{gaussian(random, 70), weighted(random, asymmetric(random, 7))}
	for _, opt := range []gw.Options{{}, {Epsilon: 0.02}, {Loss: gw.KL}, {Epsilon: 0.02, MarginalB: gw.Partial(0.5), Backend: kernels.Generic}} {
		index := must(gw.NewIndex(spaces, opt))
		for _, neighbor := range must(index.Nearest(background, query, 2)) {
			got := must(index.Plan(background, query, neighbor.Index))
			if !reflect.DeepEqual(got, solve(t, query, spaces[neighbor.Index], opt)) || got.Discrepancy != neighbor.Discrepancy {
				t.Errorf("%+v: the result for %+v differs", opt, neighbor)
			}
		}
		late, err := index.Plan(endingAfter(0), query, 0)
		testkit.Refused(t, err, context.Canceled, "")
		checkFeasible(t, query, spaces[0], late.Plan)
		testkit.Refused(t, errorOf(index.Plan(background, query, 2)), gw.ErrInvalidInput, "member is 2, but the index has 2")
		testkit.Refused(t, errorOf(index.Plan(background, gw.Space{}, 0)), gw.ErrInvalidInput, "query.N is 0")
	}
}

func TestFirstMembersFixTheEpsilonOfPairwise(t *testing.T) {
	random := seeded(42)
	spaces := []gw.Space{featured(random, gaussian(random, 70)), featured(random, asymmetric(random, 9))}
	for _, opt := range []gw.Options{{}, {Loss: gw.KL}, {FeatureWeight: 0.3}} {
		opt.RelativeEpsilon = 0.5
		index := must(gw.NewIndex(nil, opt))
		must(index.Add(background, spaces...))
		must(index.Add(background, scaled(spaces[1], 100)))
		checkClose(t, "the discrepancy", must(index.Plan(background, spaces[0], 1)).Discrepancy, must(gw.Pairwise(background, spaces, opt))[1], 0)
	}
}

func TestFailedAddChangesNothing(t *testing.T) {
	random := seeded(43)
	spaces := several(random, gaussian, 3, 6)
	index := must(gw.NewIndex(spaces[:1], gw.Options{Loss: gw.KL, Workers: 1, MaxMemory: 1 << 24}))
	testkit.Refused(t, errorOf(index.Add(background, spaces[1], scaled(spaces[2], -1))), gw.ErrInvalidInput, "spaces[1].C[0,0] is -1")
	testkit.Refused(t, errorOf(index.Add(background, slices.Repeat(spaces, 10000)...)), gw.ErrTooLarge, "the index could need")
	testkit.Refused(t, errorOf(new(gw.Index).Add(background)), gw.ErrInvalidInput, "not made by NewIndex")
	for looks := 0; ; looks++ {
		first, err := index.Add(endingAfter(looks), spaces[1:]...)
		if err == nil && looks > 0 && first == 1 {
			break
		}
		if !errors.Is(err, context.Canceled) || index.Len() != 1 {
			t.Fatalf("after %d looks: %v, with %d members", looks, err, index.Len())
		}
	}
	if got, want := must(index.Nearest(background, spaces[2], 9)), fullScan(spaces[2], spaces, gw.Options{Loss: gw.KL}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Each Add is held up in its middle, where queries must still answer and another Add can still give up.
func TestNothingWaitsForAnAdd(t *testing.T) {
	var index *gw.Index
	index = must(gw.NewIndex(nil, gw.Options{Progress: func(gw.Progress) {
		if found := must(index.Nearest(background, pair(1), 9)); len(found) != index.Len() {
			t.Errorf("found %v of %d members", found, index.Len())
		}
		ctx, cancel := context.WithCancel(background)
		cancel()
		testkit.Refused(t, errorOf(index.Add(ctx, pair(1))), context.Canceled, "")
	}}))
	for want := range 2 {
		if first := must(index.Add(background, pair(2))); first != want {
			t.Errorf("added at %d, want %d", first, want)
		}
	}
}

func TestAddsAndQueriesRunAtOnce(t *testing.T) {
	index := must(gw.NewIndex(nil, gw.Options{}))
	var all sync.WaitGroup
	for seed := range uint64(4) {
		all.Go(func() {
			for _, s := range several(seeded(seed), planar, 10, 6) {
				at := must(index.Add(background, s))
				if found := must(index.Nearest(background, s, 1)); found[0].Index != at {
					t.Errorf("found %v, want member %d", found, at)
				}
			}
		})
	}
	if all.Wait(); index.Len() != 40 {
		t.Errorf("%d members, want 40", index.Len())
	}
}

func TestIndexSharesNoMemoryWithItsInputs(t *testing.T) {
	random, opt := seeded(44), gw.Options{FeatureWeight: 0.5}
	query, spaces := featured(random, planar(random, 5)), []gw.Space{planar(random, 6), asymmetric(random, 6), spatial(random, 6)}
	for i, s := range spaces {
		spaces[i] = featured(random, weighted(random, s))
	}
	index, want := must(gw.NewIndex(spaces, opt)), fullScan(query, spaces, opt)
	for _, s := range spaces {
		clear(flattened(s).Weights)
	}
	if got := must(index.Nearest(background, query, 3)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// A cancellable context says that it may end, which a countdown does not.
type cancellable struct{ context.Context }

func (cancellable) Done() <-chan struct{} { return make(chan struct{}) }

func TestInterruptedQueryRanksAndMarks(t *testing.T) {
	const k, original = 4, 17
	random := seeded(45)
	spaces := several(random, gaussian, 40, 10)
	query := relabelled(random, scaled(spaces[original], 1.0001))
	for _, opt := range []gw.Options{{Workers: 1}, {Workers: 3}, {Workers: 1, Loss: gw.KL}} {
		index, scan := must(gw.NewIndex(spaces, opt)), fullScan(query, spaces, opt)
		for looks, err := 0, context.Canceled; err != nil; looks += 1 + looks/testenv.Pick(1, 4) {
			var got []gw.Neighbor
			got, err = index.Nearest(cancellable{endingAfter(looks)}, query, k)
			if len(got) != k || !slices.IsSortedFunc(got, byDiscrepancy) || looks == 0 && !got[0].Estimate {
				t.Fatalf("after %d looks: got %v and %v", looks, got, err)
			}
			// Of several workers, the one that holds the original may get no time before the others use up the looks.
			if got[0].Index != original && (opt.Workers == 1 || err == nil) {
				t.Fatalf("after %d looks: got %v and %v, want member %d first", looks, got, err, original)
			}
			seen := map[int]bool{}
			for _, neighbor := range got {
				if seen[neighbor.Index] || !(neighbor.Discrepancy < math.Inf(1)) || (err == nil || !neighbor.Estimate) && !slices.Contains(scan, neighbor) {
					t.Fatalf("after %d looks: %+v in %v, with %v", looks, neighbor, got, err)
				}
				seen[neighbor.Index] = true
			}
		}
	}
}

func TestIndexIsLittleLargerThanItsInputs(t *testing.T) {
	testkit.Long(t)
	const count, n = 300, 64
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, c := range []struct {
		kind  family
		limit float64
	}{{planar, 0.75}, {asymmetric, 1.25}} {
		spaces := several(seeded(46), c.kind, count, n)
		before := live()
		index := must(gw.NewIndex(spaces, gw.Options{}))
		testkit.AtMost(t, "the memory over the inputs'", (live()-before)/(8*count*n*n), c.limit)
		runtime.KeepAlive([]any{index, spaces})
	}
}
