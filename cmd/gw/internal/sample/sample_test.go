package sample

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSamplesHaveTheMatrixsMeanAndMaximum(t *testing.T) {
	const n = 400
	for count, tolerance := range map[int]float64{n: 1e-12, leastRows: 0.05} {
		random, points := rand.New(rand.NewPCG(1, 2)), []float64(nil)
		for range n {
			points = append(points, 4*random.Float64()*random.Float64(), random.Float64())
		}
		graph := must(build.NeighborGraph(points, n, 8))
		for name, c := range map[string]struct {
			space  gw.Space
			matrix []float64
		}{
			"points": {gw.Space{N: n, Points: points, Relation: gw.Euclidean}, must(build.Distances(points, n, build.Euclidean))},
			"graph":  {gw.Space{N: n, Graph: &graph}, must(build.ShortestPaths(graph))},
		} {
			mean, most := stat.Mean(typical(c.space, count), nil)/stat.Mean(c.matrix, nil), slices.Max(extreme(c.space, count))/slices.Max(c.matrix)
			if !(max(math.Abs(mean-1), math.Abs(most-1)) <= tolerance) {
				t.Errorf("%s, %d rows: the mean is %v times the true one, and the maximum %v times", name, count, mean, most)
			}
		}
	}
}

func TestARowLeavesOutWhatNoPathReaches(t *testing.T) {
	graph := gw.Graph{N: 4, Edges: []gw.Edge{{From: 1, To: 0}, {From: 1, To: 3}}}
	if got := Row(gw.Space{N: 4, Graph: &graph}, 0); !slices.Equal(got, []float64{0, 1, 2}) {
		t.Errorf("got %v", got)
	}
}
