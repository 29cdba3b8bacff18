package build_test

import (
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/build"
)

func TestFarthestMatchesItsDefinition(t *testing.T) {
	const n = 41
	for _, points := range [][]float64{randomPoints(n, 3), gridPoints(n, 2), make([]float64, n)} {
		dist := must(build.Distances(points, n, build.Euclidean))
		var want []int
		for len(want) < n {
			farthest, widest := -1, -1.0
			for j := range n {
				gap := inf
				for _, i := range want {
					gap = min(gap, dist[i*n+j])
				}
				if gap > widest && !slices.Contains(want, j) {
					farthest, widest = j, gap
				}
			}
			want = append(want, farthest)
		}
		for _, count := range []int{1, 10, n} {
			for _, got := range [][]int{
				must(build.FarthestPoints(points, n, count)),
				must(build.FarthestPoints(times(0x1p-800, points), n, count)),
				must(build.FarthestInMatrix(dist, n, count)),
			} {
				if !slices.Equal(got, want[:count]) {
					t.Errorf("got %v, want %v", got, want[:count])
				}
			}
		}
	}
}
