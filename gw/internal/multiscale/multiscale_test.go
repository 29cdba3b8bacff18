package multiscale

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestSharingOutGivesEachChildItsMassAndFavourite(t *testing.T) {
	flows := []simplex.Flow{{Row: 1, Col: 0, Units: 4}, {Row: 0, Col: 1, Units: 3}, {Row: leftOut, Col: 0, Units: 9}, {Row: 0, Col: 2, Units: 5}}
	children, masses := []int32{0, 2, 3}, []int64{6, 2, 4}
	want := []simplex.Flow{{Row: 0, Col: 1, Units: 3}, {Row: 0, Col: 2, Units: 3}, {Row: 1, Col: 2, Units: 2}, {Row: 2, Col: 0, Units: 4}, flows[2]}
	if got := shareOut(flows, 0, children, masses); !slices.Equal(got, want) {
		t.Errorf("in order, the flows are %v", got)
	}
	grouped, starts := group(flows, 0, 2)
	want = []simplex.Flow{{Row: 0, Col: 2, Units: 5}, {Row: 0, Col: 1, Units: 1}, {Row: 1, Col: 1, Units: 2}, {Row: 2, Col: 0, Units: 4}}
	if got := shareGrouped(grouped, starts, 0, children, masses, func(_ int32, f simplex.Flow) float64 { return float64(f.Col) }); !slices.Equal(got, want) {
		t.Errorf("by preference, the flows are %v", got)
	}
}

func TestSelectionPutsTheLeastFirst(t *testing.T) {
	r := testkit.Random(1)
	for range 200 {
		n, levels := 1+r.IntN(60), float64(1+r.IntN(30))
		given := testkit.Map(testkit.Uniform(r, n), func(x float64) float64 { return math.Floor(levels * x) })
		points, count := mem.Identity(make([]int32, n)), r.IntN(n+1)
		selectLeast(points, slices.Clone(given), count)
		got := testkit.Table(1, count, func(_, k int) float64 { return given[points[k]] })
		slices.Sort(got)
		testkit.Same(t, "the first keys", got, slices.Sorted(slices.Values(given))[:count], 0)
	}
}

// Blocks of near flows, potentials from a linear map, and flows handed down by preference each save pivots.
func TestMatchTakesFewPivotsForEachPoint(t *testing.T) {
	const n = 6000
	r := testkit.Random(2)
	inputs := [2]geometry.Input{testkit.Cloud(r, n, 2), testkit.Cloud(r, n, 2)}
	inputs[0].Weights, inputs[1].Weights = nil, nil
	c := config.Config{Objective: testkit.Objective(0), Workers: 1, Limit: check.DefaultLimit}
	c.Search.Rule = stop.Rule{Tolerance: 0.01, MaxIterations: 100}
	m := newMatcher(t.Context(), &c)
	result, err := m.run(&inputs, nil)
	testkit.OK(t, err)
	testkit.Close(t, "the arcs of a permutation", float64(len(result.Arcs)), n, 0)
	testkit.AtMost(t, "pivots for each point", m.pool.Tally().Pivots/n, 40)
}
