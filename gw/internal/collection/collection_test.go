package collection

import (
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func newBatch(workers int) *batch.Batch {
	return batch.New(config.Config{Objective: testkit.Objective(0), Search: search.Options{Rule: testkit.Rule}, Workers: workers})
}

// Scaled copies of one space have discrepancies in closed form.
func TestPairsAreEachSolvedOnce(t *testing.T) {
	a, b := testkit.Planar(testkit.Random(1), 6), newBatch(3)
	first, second, err := b.PrepareBoth(t.Context(), "spaces", []geometry.Input{a, testkit.Scaled(a, 2), testkit.Scaled(a, 4)}, nil)
	testkit.OK(t, err)
	square, got := testkit.Dot(testkit.Product(a.Weights, a.Weights), testkit.Map(a.C, func(x float64) float64 { return x * x })), make([]float64, 9)
	emit := func(p Pair) error {
		got[3*p.I+p.J] += p.Discrepancy / square
		return nil
	}
	testkit.OK(t, Pairs(t.Context(), b, first, second, slices.All([]int{1, 2, 0}), emit))
	testkit.Same(t, "the discrepancies", got, []float64{0, 1, 0, 0, 0, 4, 9, 0, 0}, 1e-12)
	testkit.Refused(t, Pairs(t.Context(), b, first, second, slices.All([]int{3}), emit), fault.ErrInvalidInput, "(0, 3)")
}
