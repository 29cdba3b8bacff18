package bound

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestBucketsLeaveLittleToSort(t *testing.T) {
	const n = 1000
	var s sorter
	for name, shape := range map[string]func(float64) float64{
		"smooth":       func(x float64) float64 { return x - 0.5 },
		"heavy-tailed": func(x float64) float64 { return math.Exp(100 * x) },
		"tied":         func(x float64) float64 { return math.Floor(3 * x) },
		"constant":     func(float64) float64 { return 7 },
		"subnormal":    func(x float64) float64 { return x * 1e-320 },
	} {
		values, samples := testkit.Map(testkit.Uniform(testkit.Random(1), n), shape), []sample(nil)
		for _, value := range values {
			samples = append(samples, sample{value, value})
		}
		low, high := slices.Min(values), slices.Max(values)
		rough, inversions := s.distribute(samples, low, high), 0
		for i, later := range rough {
			for _, earlier := range rough[:i] {
				inversions += max(cmp.Compare(earlier.value, later.value), 0)
			}
		}
		testkit.AtMost(t, name+": the moves left", inversions, n) // not n²/4
		if slices.Sort(values); !slices.EqualFunc(s.sorted(samples, low, high), values, func(x sample, value float64) bool { return x == sample{value, value} }) {
			t.Errorf("%s: not sorted", name)
		}
	}
}

func TestSymmetricMatrixSortsOneTriangle(t *testing.T) {
	var b Bounder
	testkit.OK(t, b.Describe(testkit.Workspace(t), new(Profile), testkit.Prepare(t, testkit.Planar(testkit.Random(2), 10))))
	testkit.AtMost(t, "entries sorted", len(b.all), 55)
}
