package bench

import (
	"fmt"
	"testing"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/kernels"
)

// BenchmarkMatch should take about the same time for each point, at any size.
func BenchmarkMatch(b *testing.B) {
	euclidean := func(n int, seed uint64) gw.Space {
		s := cloud(n, seed)
		s.Relation = gw.Euclidean
		return s
	}
	neighbours := func(n int, seed uint64) gw.Space {
		g, _ := build.NeighborGraph(cloud(n, seed).Points, n, 12)
		return gw.Space{Graph: &g}
	}
	for _, k := range []kind{
		{"squared", cloud, gw.Options{}}, {"partial", cloud, gw.Options{MarginalB: gw.Partial(0.6)}},
		{"euclidean", euclidean, gw.Options{}}, {"graph", neighbours, gw.Options{}},
	} {
		for _, n := range []int{1000, 10_000, 100_000, 1_000_000} {
			for _, workers := range []int{1, 2} {
				eachBackend(b, fmt.Sprintf("kind=%s/n=%d/workers=%d", k.name, n, workers), func(b *testing.B, backend kernels.Backend) {
					x, y, opt := k.space(n, 1), k.space(n, 2), k.opt
					opt.Backend, opt.Workers = backend, workers
					for b.Loop() {
						if _, err := gw.Match(b.Context(), x, y, opt); err != nil {
							b.Fatal(err)
						}
					}
					b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N)/float64(n), "µs/point")
				})
			}
		}
	}
}
