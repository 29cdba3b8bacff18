package gw_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/internal/testenv"
)

func matched(t testing.TB, a, b gw.Space, opt gw.Options) gw.Matching {
	t.Helper()
	m, err := gw.Match(background, a, b, opt)
	checkNoError(t, err)
	checkArcs(t, a, b, m, opt)
	return m
}

// checkArcs demands few arcs, in order, that keep to the marginals.
func checkArcs(t testing.TB, a, b gw.Space, m gw.Matching, opt gw.Options) {
	t.Helper()
	sums := [2][]float64{make([]float64, a.N), make([]float64, b.N)}
	for k, arc := range m.Arcs {
		if !(arc.Mass > 0) || k > 0 && cmp.Or(arc.Row-m.Arcs[k-1].Row, arc.Col-m.Arcs[k-1].Col) <= 0 {
			t.Fatalf("arc %d is %v", k, arc)
		}
		sums[0][arc.Row] += arc.Mass
		sums[1][arc.Col] += arc.Mass
	}
	if len(m.Arcs) > 2*(a.N+b.N) {
		t.Fatalf("there are %d arcs", len(m.Arcs))
	}
	for side, p := range [...][]float64{normalised(a.Weights, a.N), normalised(b.Weights, b.N)} {
		share := bindingOf([...]gw.Marginal{opt.MarginalA, opt.MarginalB}[side]).share
		checkClose(t, "the mass above the caps", sum(len(p), func(i int) float64 { return max(sums[side][i]-p[i]/share, 0) }), 0, 1e-12)
		checkClose(t, "the mass", floats.SumCompensated(sums[side]), 1, 1e-12)
	}
}

// relationsOf is matrixOf for any space.
func relationsOf(s gw.Space) []float64 {
	switch {
	case s.Relation == gw.Adjacency:
		c := make([]float64, s.N*s.N)
		for _, e := range s.Graph.Edges {
			c[e.From*s.N+e.To], c[e.To*s.N+e.From] = 1, 1
		}
		return c
	case s.Graph != nil:
		return must(build.ShortestPaths(*s.Graph))
	case s.Relation == gw.Euclidean:
		return mapped(s, math.Sqrt).C
	}
	return matrixOf(s)
}

func discrepancyOfArcs(a, b gw.Space, arcs []gw.Arc, featureWeight float64) (total float64) {
	ca, cb := relationsOf(a), relationsOf(b)
	for _, from := range arcs {
		x, y, loss := ca[from.Row*a.N:], cb[from.Col*b.N:], 0.0
		for _, to := range arcs {
			loss += to.Mass * (x[to.Row] - y[to.Col]) * (x[to.Row] - y[to.Col])
		}
		if total += (1 - featureWeight) * from.Mass * loss; featureWeight > 0 {
			total += featureWeight * from.Mass * squaredDistance(a.Features, b.Features, len(a.Features)/a.N, from.Row, from.Col)
		}
	}
	return total
}

func euclidean(s gw.Space) gw.Space {
	s.Relation = gw.Euclidean
	return s
}

// neighbours returns the shortest paths along each point's nearest others.
func neighbours(s gw.Space) gw.Space {
	g := must(build.NeighborGraph(s.Points, s.N, 12))
	return gw.Space{N: s.N, Graph: &g}
}

func TestMatchIsAsGoodAsDistance(t *testing.T) {
	random, n := seeded(1), testenv.Pick(800, 2000)
	moved := func(s gw.Space, count int, by float64) gw.Space {
		for k := range count {
			s.Points[k*len(s.Points)/s.N] += by
		}
		return s
	}
	repeated := func(s gw.Space) gw.Space {
		return subspace(s, slices.Repeat(random.Perm(s.N), 4))
	}
	for name, j := range map[string]job{
		"unlike dimensions": {cloud(random, n, 3), cloud(random, n*3/4, 5), gw.Options{}},
		"one shape":         {cloud(random, n, 2), cloud(random, n, 2), gw.Options{}},
		"weights, features": {featured(random, weighted(random, cloud(random, n, 2))), featured(random, euclidean(cloud(random, 900, 3))), gw.Options{FeatureWeight: 0.3}},
		"graphs":            {neighbours(cloud(random, 1500, 2)), neighbours(cloud(random, 1400, 2)), gw.Options{}},
		"duplicates":        {repeated(cloud(random, 250, 2)), repeated(cloud(random, 200, 3)), gw.Options{}},
		"far clusters":      {moved(cloud(random, 900, 2), 300, 100), moved(cloud(random, 990, 2), 330, 100), gw.Options{}},
		"an outlier":        {moved(cloud(random, 900, 2), 1, 100), moved(cloud(random, 900, 2), 1, 100), gw.Options{}},
		"50 dimensions":     {cloud(random, 1200, 50), cloud(random, 1100, 50), gw.Options{}},
		"tall":              {cloud(random, 5000, 3), cloud(random, 5, 2), gw.Options{}},
		"partial":           {cloud(random, 900, 2), cloud(random, 1000, 2), gw.Options{MarginalA: gw.Partial(0.8), MarginalB: gw.Partial(0.7)}},
	} {
		t.Run(name, func(t *testing.T) {
			if name != "unlike dimensions" {
				testkit.Long(t)
			}
			t.Parallel()
			m := matched(t, j.a, j.b, j.opt)
			value := discrepancyOfArcs(j.a, j.b, m.Arcs, j.opt.FeatureWeight)
			checkClose(t, "the reported value", m.Discrepancy, value, 4*m.StandardError+1e-7*value)
			if exact := j.a.Graph == nil && j.b.Relation == 0; exact && m.StandardError > 0 || m.StandardError > 0.1*value {
				t.Errorf("the standard error of %g is %g", value, m.StandardError)
			}
			testkit.AtMost(t, "the value over Distance's", value/solve(t, j.a, j.b, j.opt).Discrepancy, 1.005)
		})
	}
}

// turned returns a relabelled copy of points in space, rotated and mirrored, and where each point went.
func turned(random *rand.Rand, s gw.Space) (gw.Space, []int) {
	order, image := random.Perm(s.N), make([]int, s.N)
	points := table(s.N, 3, func(k, axis int) float64 {
		x := s.Points[3*order[k]:]
		image[order[k]] = k
		return []float64{0.6*x[0] + 0.8*x[2] + 5, x[1], 0.8*x[0] - 0.6*x[2]}[axis]
	})
	return gw.Space{N: s.N, Points: points}, image
}

func massWhere(arcs []gw.Arc, holds func(gw.Arc) bool) float64 {
	return sum(len(arcs), func(k int) float64 {
		if holds(arcs[k]) {
			return arcs[k].Mass
		}
		return 0
	})
}

func TestMatchFindsACopyPointForPoint(t *testing.T) {
	t.Parallel()
	random := seeded(2)
	a := cloud(random, testenv.Pick(1000, 8000), 3)
	b, image := turned(random, a)
	for _, as := range []func(gw.Space) gw.Space{func(s gw.Space) gw.Space { return s }, euclidean, neighbours}[:testenv.Pick(1, 3)] {
		m := matched(t, as(a), as(b), gw.Options{})
		checkClose(t, "the mass on the true match", massWhere(m.Arcs, func(arc gw.Arc) bool { return image[arc.Row] == arc.Col }), 1, 1e-9)
		checkClose(t, "the discrepancy", m.Discrepancy, 0, 1e-20)
	}
}

// helix returns points near a curve that widens, up to a share of its length, and how far along it each is.
func helix(random *rand.Rand, n int, share float64) (gw.Space, []float64) {
	along := table(1, n, func(_, i int) float64 { return share * (float64(i) + random.Float64()) / float64(n) })
	return gw.Space{N: n, Points: table(n, 3, func(i, axis int) float64 {
		sin, cos := math.Sincos(12 * along[i])
		return []float64{(0.2 + along[i]) * cos, (0.2 + along[i]) * sin, along[i]}[axis] + random.Float64()/10
	})}, along
}

func TestMatchPlacesAPieceInTheWhole(t *testing.T) {
	random, n := seeded(3), testenv.Pick(900, 6000)
	piece, from := helix(random, n, 0.5)
	whole, to := helix(random, 2*n, 1)
	m := matched(t, piece, whole, gw.Options{MarginalB: gw.Partial(0.5)})
	checkClose(t, "the mass near its place", massWhere(m.Arcs, func(arc gw.Arc) bool { return math.Abs(from[arc.Row]-to[arc.Col]) < 0.04 }), 1, 0.02)
}

func TestAnchorsChooseAMatchsMirrorImage(t *testing.T) {
	testkit.Long(t)
	random, half := seeded(4), 1000
	a := cloud(random, half, 3)
	a.N, a.Points = 2*half, append(a.Points, table(half, 3, func(i, axis int) float64 { return a.Points[3*i+axis] * float64(2*min(axis, 1)-1) })...)
	far := slices.Index(a.Points, slices.Max(a.Points)) / 3
	for _, shift := range []int{0, half} {
		m := matched(t, a, a, gw.Options{Anchors: [][2]int{{far, far + shift}}})
		checkClose(t, "the mass on the anchor's side", massWhere(m.Arcs, func(arc gw.Arc) bool { return arc.Row/half == (arc.Col+shift)%a.N/half }), 1, 0.1)
	}
}

func TestMatchHasTheSameBitsForAnyWorkersAndReportsItsPasses(t *testing.T) {
	random, passes := seeded(5), 0
	a, b := euclidean(weighted(random, cloud(random, testenv.Pick(800, 5000), 2))), cloud(random, 2500, 3)
	a.Weights[7], a.Points[14] = 0, math.NaN()
	want := matched(t, a, b, gw.Options{Workers: 1, Progress: func(p gw.Progress) { passes = p.Done }})
	if got := matched(t, a, b, gw.Options{Workers: 3}); !reflect.DeepEqual(got, want) {
		t.Errorf("three workers give %g, and one %g", got.Discrepancy, want.Discrepancy)
	}
	testkit.AtMost(t, "passes", max(passes, 100-100*passes), 30)
}

func TestMatchIsFeasibleWheneverItStops(t *testing.T) {
	random := seeded(6)
	a, b := weighted(random, cloud(random, 1500, 2)), neighbours(cloud(random, 800, 2))
	for k := range testenv.Pick(6, 16) {
		opt := gw.Options{Workers: 1, MarginalA: gw.Partial(1 - float64(k%2)/4)}
		m, err := gw.Match(endingAfter(1<<k-1), a, b, opt)
		if err != nil && !errors.Is(err, context.Canceled) || k == 0 && err == nil || !(m.Discrepancy > 0 && m.StandardError < math.Inf(1)) {
			t.Fatalf("after %d looks: %v, with %g ± %g", 1<<k-1, err, m.Discrepancy, m.StandardError)
		}
		checkArcs(t, a, b, m, opt)
	}
	m, err := gw.Match(background, a, b, gw.Options{MaxIterations: 1})
	testkit.Refused(t, err, gw.ErrNotConverged, "MaxIterations")
	checkArcs(t, a, b, m, gw.Options{})
}

func TestMatchSurvivesDegenerateSpaces(t *testing.T) {
	random := seeded(7)
	point, same, uneven := cloud(random, 1, 2), gw.Space{N: 900, Points: make([]float64, 900)}, cloud(random, 900, 1)
	uneven.Weights = table(1, 900, func(int, int) float64 { return math.Exp(20 * random.NormFloat64()) })
	tiny := gw.Space{N: 800, Points: table(800, 2, func(int, int) float64 { return 1e-40 * random.Float64() })}
	spaces := []gw.Space{point, same, euclidean(same), uneven, tiny}
	for i, a := range spaces {
		for k, b := range spaces[:min(i+1, testenv.Pick(2, len(spaces)))] {
			m := matched(t, a, b, gw.Options{MarginalA: gw.Partial(1 - float64((i+k)%2)/2)})
			want := discrepancyOfArcs(a, b, m.Arcs, 0)
			checkClose(t, fmt.Sprint("the value of ", i, " and ", k), m.Discrepancy, want, 1e-6*want+4*m.StandardError)
		}
	}
}

func TestMatchHoldsLinearMemory(t *testing.T) {
	testkit.Long(t)
	random, n := seeded(8), 40_000
	a, b, opt := cloud(random, n, 3), cloud(random, n, 3), gw.Options{Workers: 1, Tolerance: 0.05}
	var peak uint64
	held := func() uint64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc
	}
	before := held()
	opt.Progress = func(gw.Progress) { peak = max(peak, held()) }
	opt.MaxMemory = needOf(t, func(budget int64) error {
		return errorOf(gw.Match(background, a, b, gw.Options{Workers: 1, MaxMemory: budget}))
	})
	matched(t, a, b, opt)
	testkit.AtMost(t, "the bytes held", int64(peak-before), min(opt.MaxMemory, int64(2*n*500)))
}

func TestMatchIsDistanceWhereNoModelServes(t *testing.T) {
	random := seeded(9)
	small, network := planar(random, 30), neighbours(cloud(random, 900, 2))
	network.Relation = gw.Adjacency
	m, r := matched(t, small, spatial(seeded(1), 20), gw.Options{}), solve(t, small, spatial(seeded(1), 20), gw.Options{})
	checkClose(t, "the value", m.Discrepancy, r.Discrepancy, 0)
	checkClose(t, "the arcs' value", discrepancyOfArcs(small, spatial(seeded(1), 20), m.Arcs, 0), r.Discrepancy, 1e-12)

	large, tight := cloud(random, 900, 2), gw.Options{MaxMemory: 1 << 20}
	testkit.Refused(t, errorOf(gw.Match(background, large, network, tight)), gw.ErrTooLarge, "b has no low-rank model (an adjacency matrix")
	tight.Loss = gw.KL
	testkit.Refused(t, errorOf(gw.Match(background, large, large, tight)), gw.ErrTooLarge, "only the square loss")
}

func TestMatchRefusesWhatItCannotHonour(t *testing.T) {
	a := cloud(seeded(10), 800, 2)
	for words, opt := range map[string]gw.Options{
		"Epsilon would": {Epsilon: 1}, "RelativeEpsilon would": {RelativeEpsilon: 1}, "Init would": {Init: []float64{1}}, "Plan would": {Plan: []float64{1}},
		"MarginalA is Free()": {MarginalA: gw.Free()}, "MarginalB is Unbalanced(2)": {MarginalB: gw.Unbalanced(2)}, "at least 0.001": {MarginalB: gw.Partial(1e-4)},
		"Anchors[0,1] is 800": {Anchors: [][2]int{{0, 800}}}, "no Features": {FeatureWeight: 0.5},
	} {
		testkit.Refused(t, errorOf(gw.Match(background, a, a, opt)), gw.ErrInvalidInput, words)
	}
	a.Points[9] = math.Inf(1)
	testkit.Refused(t, errorOf(gw.Match(background, a, a, gw.Options{})), gw.ErrInvalidInput, "a.Points[4,1] is +Inf")
}

func TestSampledValueHoldsWhereAFewPointsMakeMostOfIt(t *testing.T) {
	testkit.Long(t)
	random := seeded(11)
	a, b := euclidean(cloud(random, 5000, 2)), euclidean(cloud(random, 5000, 2))
	a.Points[0] = 1e3
	m := matched(t, a, b, gw.Options{})
	loss := func(from, to gw.Arc) float64 {
		return math.Pow(math.Sqrt(squaredDistance(a.Points, a.Points, 2, from.Row, to.Row))-math.Sqrt(squaredDistance(b.Points, b.Points, 2, from.Col, to.Col)), 2)
	}
	outliers := 2 * sum(len(m.Arcs), func(k int) float64 { return m.Arcs[0].Mass * m.Arcs[k].Mass * loss(m.Arcs[0], m.Arcs[k]) })
	checkClose(t, "the value", m.Discrepancy, outliers, 1e-3*outliers)
}

func TestPartialMatchIsNotBlurredByWhatItLeavesOut(t *testing.T) {
	testkit.Long(t)
	a, opt := cloud(seeded(12), 900, 2), gw.Options{MarginalB: gw.Partial(0.9), SingleStart: true}
	with := func(outlier float64) float64 {
		b := cloud(seeded(13), 900, 2)
		b.Points[0] = outlier
		m := matched(t, a, b, opt)
		checkClose(t, "the reported value", m.Discrepancy, discrepancyOfArcs(a, b, m.Arcs, 0), 1e-6*m.Discrepancy)
		return m.Discrepancy
	}
	testkit.AtMost(t, "the value with a far outlier, over that with a near one", with(1e4)/with(10), 1.5)
}

func TestMatchTakesAnyUnits(t *testing.T) {
	in := func(unit float64) float64 {
		a, b := cloud(seeded(14), 800, 2), cloud(seeded(15), 40, 2)
		floats.Scale(unit, a.Points)
		floats.Scale(unit, b.Points)
		return matched(t, a, b, gw.Options{}).Discrepancy / math.Pow(unit, 4)
	}
	checkClose(t, "the value in huge units", in(1e73), in(1), 1e-3*in(1))
	long := neighbours(cloud(seeded(14), 800, 2))
	floats.Scale(1e160, long.Graph.Lengths)
	testkit.Refused(t, errorOf(gw.Match(background, long, long, gw.Options{})), gw.ErrInvalidInput, "a has a path of length")
}
