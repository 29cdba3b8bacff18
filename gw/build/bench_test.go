package build_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/build"
)

// BenchmarkBuilders times each builder on n points in three dimensions.
func BenchmarkBuilders(b *testing.B) {
	for _, n := range []int{20, 1000, 4000} {
		points := randomPoints(n, 3)
		dist := must(build.Distances(points, n, build.Euclidean))
		byName := calls(points, dist, must(build.Gaussian(dist, 1)), n)
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			b.Run(fmt.Sprintf("n=%d/%s", n, name), func(b *testing.B) {
				call := byName[name]
				for b.Loop() {
					must(0, call())
				}
			})
		}
	}
}
