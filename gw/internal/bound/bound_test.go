package bound_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func bounds(t *testing.T, a, b geometry.Input, share float64) (values []float64) {
	var bounder bound.Bounder
	var x, y bound.Profile
	w := testkit.Workspace(t)
	testkit.OK(t, cmp.Or(bounder.Describe(w, &x, testkit.Prepare(t, a)), bounder.Describe(w, &y, testkit.Prepare(t, b))))
	for level := bound.Moments; level <= bound.Tightest; level++ {
		value, err := bounder.Bound(w, level, &x, &y, share)
		testkit.OK(t, err)
		values = append(values, value)
	}
	return values
}

// Four equal weights fill whole bins, so the sketches lose nothing and Mémoli's bounds are met.
func TestLevelsAreTheirDefinitionsAndBoundEveryMatching(t *testing.T) {
	r, plans := testkit.Random(1), testkit.Matchings(4)
	sorted := func(x, y []float64) float64 {
		x, y = slices.Sorted(slices.Values(x)), slices.Sorted(slices.Values(y))
		return testkit.Sum(len(x), func(i int) float64 { return testkit.Square(x[i], y[i]) }) / float64(len(x))
	}
	for range 10 {
		a, b := testkit.Skewed(r, 4), testkit.Planar(r, 4)
		a.Weights, b.Weights = nil, nil
		rows := testkit.Table(4, 4, func(i, j int) float64 { return sorted(a.C[4*i:][:4], b.C[4*j:][:4]) })
		features := testkit.Table(4, 4, func(i, j int) float64 { return testkit.Square(a.Features[i], b.Features[j]) })
		plain, fused, tightest := bounds(t, a, b, 0), bounds(t, a, b, 0.4), math.Inf(1)
		for _, plan := range plans {
			value := testkit.Discrepancy(a, b, plan, testkit.Square)
			if slices.Max(plain) > value || slices.Max(fused) > 0.6*value+0.4*testkit.Dot(features, plan) {
				t.Fatalf("the bounds %v or %v are above a matching's value", plain, fused)
			}
			tightest = min(tightest, testkit.Dot(rows, plan))
		}
		testkit.Close(t, "the bound from entries", plain[bound.Entries], sorted(a.C, b.C), 1e-9)
		testkit.Close(t, "the bound from rows", plain[bound.Tightest], tightest, 1e-9)
	}
}

func TestScaledCopyMeetsTheFirstAndTheLastBound(t *testing.T) {
	a := testkit.Planar(testkit.Random(2), 11)
	got := bounds(t, a, testkit.Scaled(a, 3), 0)
	want := 4 * testkit.Dot(testkit.Product(a.Weights, a.Weights), testkit.Map(a.C, func(x float64) float64 { return x * x }))
	testkit.Same(t, "the bounds", []float64{got[bound.Moments], got[bound.Tightest]}, []float64{want, want}, 1e-9)
}

func TestSketchesLoseLittleAndNeverRaiseABound(t *testing.T) {
	var bounder bound.Bounder
	var codec bound.Codec
	var x bound.Profile
	r, w := testkit.Random(3), testkit.Workspace(t)
	for trial := range 30 {
		a, b := testkit.Planar(r, 20), []geometry.Input{testkit.Skewed(r, 9), testkit.Cloud(r, 30, 3), testkit.Planar(r, 70)}[trial%3]
		if trial%2 == 0 {
			b.Weights = nil
		}
		if trial%5 == 0 {
			a = b
		}
		sketch, err := codec.Sketch(w, &bounder, testkit.Prepare(t, b))
		testkit.OK(t, cmp.Or(err, bounder.Describe(w, &x, testkit.Prepare(t, a))))
		for _, share := range []float64{0, 0.4, 1} {
			exact := bounds(t, a, b, share)
			for level := bound.Entries; level <= bound.Tightest; level++ {
				got, err := codec.Bound(w, &bounder, level, &x, &sketch, share)
				// NearestRows is no distance, and may gain by rounding as long as it stays below Tightest.
				ceiling := exact[level]
				if level == bound.NearestRows {
					ceiling = exact[bound.Tightest]
				}
				if err != nil || got > ceiling*(1+1e-15) || math.Sqrt(got) < math.Sqrt(exact[level])-2e-4 {
					t.Errorf("trial %d, share %g, level %d: got %g and %v, want just under %g", trial, share, level, got, err, exact[level])
				}
			}
		}
	}
}
