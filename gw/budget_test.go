package gw_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/internal/bytesize"
	"github.com/gromov/gromov/internal/testenv"
)

// These tests hold the memory that the solver lists in its Reserve methods to what it uses.

// unlikeMatrices send a solve down unlike paths: factored, modelled, skew, sparse, conjugate and finely annealed.
var unlikeMatrices = []family{
	planar, asymmetric, regular, randomGraph, heavyTailed, gaussian,
	func(random *rand.Rand, n int) gw.Space { return gw.Space{N: n, C: matrixOf(spatial(random, n))} },
	func(random *rand.Rand, n int) gw.Space { // a directed network
		return gw.Space{N: n, C: table(n, n, func(int, int) float64 { return math.Floor(random.Float64() + 3/float64(n)) })}
	},
	func(random *rand.Rand, n int) gw.Space { // two far parts
		s := planar(random, n)
		return gw.Space{N: n, C: table(n, n, func(i, k int) float64 { return s.C[i*n+k] + 1e4*float64((i+k)%2) })}
	},
	func(random *rand.Rand, n int) gw.Space { // with a weight of 0
		s := weighted(random, asymmetric(random, n))
		s.Weights[n/2] = 0
		return s
	},
}

var unlikeOptions = []gw.Options{
	{}, {RelativeEpsilon: 0.05}, {FeatureWeight: 0.01, Anchors: [][2]int{{0, 0}}},
	{RelativeEpsilon: 1e-4, FeatureWeight: 0.3, Anchors: [][2]int{{0, 0}}, Restarts: 1},
	{MarginalA: gw.Partial(0.5)}, {MarginalA: gw.Partial(0.9), MarginalB: gw.RelativeUnbalanced(10), FeatureWeight: 0.2},
	{MarginalA: gw.Free(), MarginalB: gw.Partial(0.7), RelativeEpsilon: 0.05},
}

// allocations counts the bytes of a first call, which testing.AllocsPerRun leaves out.
func allocations(call func()) uint64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call()
	runtime.ReadMemStats(&after)
	const noise = 64 // bytes that the runtime itself allocates now and then
	return max(after.TotalAlloc-before.TotalAlloc, noise) - noise
}

func TestReusedSolverAllocatesNothingOnNewData(t *testing.T) {
	testkit.Long(t)
	if testenv.Racing() {
		t.Skip("the race detector moves values to the heap")
	}
	const lostStarts = 8000 // bytes of the errors of cold starts that meet their limit, and lose
	random := seeded(31)
	for _, size := range [][2]int{{8, 8}, {30, 30}, {64, 64}, {9, 210}}[:testenv.Pick(2, 4)] {
		for o, opt := range unlikeOptions {
			n, m := size[0], size[1]
			opt.Workers, opt.Plan, opt.MaxIterations = 1, make([]float64, n*m), 1000-930*opt.Restarts
			points := func(random *rand.Rand, n int) gw.Space { return weighted(random, spatial(random, n)) }
			for _, kinds := range [][]family{unlikeMatrices, {spatial, points}} {
				// The first problem is constant, and so takes no path at all.
				var solver gw.Solver
				must(solver.Distance(background, flattened(featured(random, kinds[0](random, n))), flattened(featured(random, kinds[0](random, m))), opt))
				for k := range 2 * len(kinds) {
					a, b := featured(random, kinds[k/2](random, n)), featured(random, kinds[(k/2+k%2)%len(kinds)](random, m))
					var err error
					if bytes := allocations(func() { _, err = solver.Distance(background, a, b, opt) }); bytes > 0 && err == nil && (opt.Restarts == 0 || bytes > lostStarts) {
						t.Errorf("%d×%d, options %d, pair %d of %d: %d bytes", n, m, o, k, 2*len(kinds), bytes)
					}
				}
			}
		}
	}
}

func flattened(s gw.Space) gw.Space {
	clear(s.C)
	clear(s.Points)
	clear(s.Features)
	return s
}

func TestReusedSolverAllocatesNothingOnNewCosts(t *testing.T) {
	if testenv.Racing() {
		t.Skip("the race detector moves values to the heap")
	}
	const n, m = 70, 90
	var solver gw.Solver
	random, opt := seeded(32), gw.Options{Workers: 1, Plan: make([]float64, n*m)}
	must(solver.Transport(background, gw.TransportProblem{N: n, M: m, Cost: make([]float64, n*m)}, opt))
	for _, opt.Epsilon = range []float64{0, 1, 1e-4} {
		problem := gw.TransportProblem{N: n, M: m, Cost: uniform(random, n, m), P: uniform(random, 1, n)}
		problem.P[3], problem.Cost[7] = 0, math.Inf(1)
		if bytes := allocations(func() { must(solver.Transport(background, problem, opt)) }); bytes > 0 {
			t.Errorf("ε %g: %d bytes", opt.Epsilon, bytes)
		}
	}
}

var statedNeed = regexp.MustCompile(`could need (.*) of memory.*MaxMemory`)

// needOf returns a budget that is just enough for a call, from the figure in its refusal.
func needOf(t *testing.T, call func(budget int64) error) int64 {
	t.Helper()
	var err error
	var need bytesize.Size
	bytes := allocated(func() { err = call(1) })
	figure := statedNeed.FindStringSubmatch(fmt.Sprint(err))
	if !errors.Is(err, gw.ErrTooLarge) || figure == nil || need.UnmarshalText([]byte(figure[1])) != nil || bytes > 1<<16 {
		t.Fatalf("got %v after allocating %d bytes", err, bytes)
	}
	const rounding = 1.006 // of three digits
	return int64(need * rounding)
}

func TestSolveKeepsToItsBudget(t *testing.T) {
	testkit.Long(t)
	if testenv.Racing() {
		t.Skip("the race detector moves values to the heap")
	}
	random, n := seeded(33), testenv.Pick(40, 205)
	for k, kind := range append(slices.Clone(unlikeMatrices), spatial) {
		a, b := featured(random, kind(random, n)), featured(random, kind(random, n-2*(k%2)))
		opt := unlikeOptions[k%len(unlikeOptions)]
		opt.Workers, opt.MaxIterations = 1, 60
		var got gw.Result
		call := func(budget int64) (err error) {
			opt.MaxMemory = budget
			got, err = gw.Distance(background, a, b, opt)
			return err
		}
		need := needOf(t, call)
		// Without a budget, buffers that were outgrown count too.
		lazy, want := allocated(func() { call(0) }), got
		if tight := allocated(func() { call(need) }); int64(max(lazy/2, tight)) > need || !reflect.DeepEqual(got, want) {
			t.Errorf("kind %d: %d bytes without a budget and %d within one of %d, or the results differ", k, lazy, tight, need)
		}
	}
}

// The formulas are those of docs/embedding.md.
func TestNeedIsWithinTheDocumentedBound(t *testing.T) {
	for _, size := range [][2]int{{10, 10}, {200, 200}, {2000, 2000}, {2000, 20}, {300, 2000}} {
		n, m := float64(size[0]), float64(size[1])
		for _, opt := range append(slices.Clone(unlikeOptions), gw.Options{RelativeEpsilon: 0.1, FeatureWeight: 0.5}) {
			for _, asPoints := range []bool{false, true} {
				space := func(n int) gw.Space {
					if asPoints {
						return gw.Space{N: n, Points: make([]float64, 3*n), Features: make([]float64, n)}
					}
					return gw.Space{N: n, C: make([]float64, n*n), Features: make([]float64, n)}
				}
				a, b := space(size[0]), space(size[1])
				need := needOf(t, func(budget int64) error {
					opt.Workers, opt.MaxMemory = 1, budget
					return errorOf(gw.Distance(background, a, b, opt))
				})
				words := 22*n*m + 400*(n+m) + 1.6e6
				if !asPoints {
					words += 2*n*m + 9*(n*n+m*m)
				}
				if opt.MarginalA != (gw.Marginal{}) {
					words += 14*n*m + 2*(n*n+m*m) + 400*(n+m) + 1.3e7
				}
				if float64(need) > 8*words {
					t.Errorf("%v, Points %v: the need is %d bytes, above %g, under %+v", size, asPoints, need, 8*words, opt)
				}
			}
		}
	}
}

func TestEveryEntryPointTakesABudget(t *testing.T) {
	testkit.Long(t)
	random := seeded(34)
	spaces := []gw.Space{planar(random, 70), asymmetric(random, 40), spatial(random, 90)}
	a, b, cost := spaces[0], spaces[2], uniform(random, 50, 60)
	shape := func(opt gw.Options) gw.BarycenterOptions { return gw.BarycenterOptions{Options: opt} }
	for name, call := range map[string]func(gw.Options) (any, error){
		"Gradient":   func(o gw.Options) (any, error) { return gw.Gradient(background, a, b, o) },
		"LowerBound": func(o gw.Options) (any, error) { return gw.LowerBound(background, a, b, o) },
		"Pairwise":   func(o gw.Options) (any, error) { return gw.Pairwise(background, spaces, o) },
		"Barycenter": func(o gw.Options) (any, error) { return gw.Barycenter(background, spaces, 20, shape(o)) },
		"KMeans":     func(o gw.Options) (any, error) { return gw.KMeans(background, spaces, 2, 8, shape(o)) },
		"Interpolate": func(o gw.Options) (any, error) {
			return gw.Interpolate(background, a, b, 10, []float64{0, 0.5}, shape(o))
		},
		"Transport": func(o gw.Options) (any, error) {
			return gw.Transport(background, gw.TransportProblem{N: 50, M: 60, Cost: cost}, o)
		},
		"PairwiseStream": func(o gw.Options) (any, error) {
			return nil, gw.PairwiseStream(background, spaces, gw.PairRange(3, true, 0, 2), o, func(gw.Pair) error { return nil })
		},
		"Nearest": func(o gw.Options) (any, error) {
			index, err := gw.NewIndex(spaces, o)
			if err != nil {
				return nil, err
			}
			return index.Nearest(background, a, 2)
		},
	} {
		// That budget seats one of the workers.
		opt := gw.Options{Workers: 3}
		want := must(call(opt))
		opt.MaxMemory = needOf(t, func(budget int64) error { return errorOf(call(gw.Options{Workers: 3, MaxMemory: budget})) })
		var got any
		if bytes := allocated(func() { got = must(call(opt)) }); int64(bytes) > opt.MaxMemory+opt.MaxMemory/10 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %d bytes within a budget of %d, or the results differ", name, bytes, opt.MaxMemory)
		}
	}
	index := must(gw.NewIndex(spaces, gw.Options{Workers: 1, MaxMemory: 1 << 25}))
	if _, err := index.Nearest(background, spatial(random, 20000), 1); !errors.Is(err, gw.ErrTooLarge) {
		t.Errorf("a large query: got %v", err)
	}
}
