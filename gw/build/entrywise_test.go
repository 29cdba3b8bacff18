package build_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/build"
)

func TestGaussianAndItsInverse(t *testing.T) {
	kernel := []float64{1, math.Exp(-0.25), 1 / math.E, math.Exp(-9), 0}
	for _, sigma := range []float64{1e-200, 0.8, 1e200} {
		distances := times(sigma, []float64{0, 0.5, 1, 3, inf})
		requireClose(t, must(build.Gaussian(distances, sigma)), kernel)
		requireClose(t, must(build.InverseGaussian(kernel, sigma)), distances)
	}
	requireClose(t, must(build.InverseGaussian([]float64{1 + 1e-12}, 1)), []float64{0})
}

func TestScaleByMedianMatchesSorting(t *testing.T) {
	patterns := map[string]func(i, n int) float64{
		"ascending":  func(i, n int) float64 { return float64(1 + i) },
		"descending": func(i, n int) float64 { return float64(n - i) },
		"constant":   func(i, n int) float64 { return 1e-40 },
		"two values": func(i, n int) float64 { return float64(1 + i%2) },
		"peak":       func(i, n int) float64 { return float64(1 + min(i, n-i)) },
		"scattered":  func(i, n int) float64 { return 1e40 * (2 + math.Sin(float64(i*i))) },
	}
	for name, pattern := range patterns {
		t.Run(name, func(t *testing.T) {
			for n := 1; n < 300; n++ {
				values := make([]float64, n)
				for i := range values {
					values[i] = pattern(i, n)
				}
				sorted := slices.Sorted(slices.Values(values))
				median := (sorted[(n-1)/2] + sorted[n/2]) / 2
				requireClose(t, must(build.ScaleByMedian(values)), times(1/median, values))
			}
		})
	}
}

func TestScalingKeepsDegenerateInput(t *testing.T) {
	for _, scale := range []func([]float64) ([]float64, error){build.ScaleByMedian, build.ScaleByMax, build.CapInfinite} {
		for _, zeros := range [][]float64{nil, {0}, {0, 0, 0, 0}} {
			requireClose(t, must(scale(zeros)), zeros)
		}
	}
	requireClose(t, must(build.CapInfinite([]float64{inf, inf})), []float64{0, 0})
}
