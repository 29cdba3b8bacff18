package convert_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/convert"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func Example() {
	a, errA := convert.Relations(mat.NewSymDense(3, []float64{0, 9, 16, 0, 0, 25, 0, 0, 0}))
	b, errB := convert.Points(mat.NewDense(2, 3, []float64{3, 0, 0, 0, 4, 0}).T())
	if errA != nil || errB != nil {
		log.Fatal(errA, errB)
	}
	r, err := gw.Distance(context.Background(), a, b, gw.Options{})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := convert.Dense(r.Plan, a.N)
	fmt.Printf("%.2f %v\n%.2f\n", r.Discrepancy, err, mat.Formatted(plan))
	// Output:
	// 0.00 <nil>
	// ⎡0.00  0.00  0.33⎤
	// ⎢0.33  0.00  0.00⎥
	// ⎣0.00  0.33  0.00⎦
}

// computed is a matrix with no data.
type computed struct{ rows, cols int }

func (c computed) Dims() (int, int)    { return c.rows, c.cols }
func (c computed) At(i, j int) float64 { return float64(i - 2*j) }
func (c computed) T() mat.Matrix       { return mat.Transpose{Matrix: c} }

func TestEveryKindOfMatrixGivesItsEntries(t *testing.T) {
	data := testkit.Uniform(testkit.Random(1), 25)
	dense, symmetric := mat.NewDense(5, 5, data), mat.NewSymDense(5, data)
	for _, original := range []mat.Matrix{
		dense, dense.Slice(1, 4, 2, 5), dense.Slice(0, 2, 1, 5), dense.ColView(2), dense.RowView(1), symmetric, symmetric.SliceSym(1, 4),
		mat.NewTriDense(5, mat.Lower, data), mat.NewDiagDense(3, data[:3]), mat.NewBandDense(4, 4, 1, 0, data[:8]), computed{3, 3},
	} {
		for _, m := range []mat.Matrix{original, original.T()} {
			rows, cols := m.Dims()
			want := testkit.Table(rows, cols, m.At)
			points, err := convert.Points(m)
			testkit.OK(t, err)
			back, err := convert.Dense(points.Points, points.N)
			testkit.OK(t, err)
			if !slices.Equal(points.Points, want) || !mat.Equal(back, m) {
				t.Errorf("%T: got %v, want %v", m, points.Points, want)
			}
			if s, err := convert.Relations(m); rows == cols && !reflect.DeepEqual(s, gw.Space{N: rows, C: want}) {
				t.Errorf("%T: got %v and %v", m, s, err)
			}
			if clear(points.Points); slices.Contains(data, 0) {
				t.Fatalf("%T: the space shares its memory", m)
			}
		}
	}
}

func weighted[G graph.WeightedEdgeAdder](g G, weight float64) G {
	g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(70), T: simple.Node(-5), W: 2})
	g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(-5), T: simple.Node(8), W: weight})
	return g
}

func TestEveryKindOfGraphGivesItsEdges(t *testing.T) {
	plain, lines, weightedLines := simple.NewUndirectedGraph(), multi.NewDirectedGraph(), multi.NewWeightedUndirectedGraph()
	plain.SetEdge(simple.Edge{F: simple.Node(70), T: simple.Node(8)})
	plain.AddNode(simple.Node(-5))
	for _, line := range [][3]int64{{70, 8, 4}, {70, 8, 1}, {-5, -5, 6}} {
		lines.SetLine(lines.NewLine(multi.Node(line[0]), multi.Node(line[1])))
		weightedLines.SetWeightedLine(weightedLines.NewWeightedLine(multi.Node(line[0]), multi.Node(line[1]), float64(line[2])))
	}
	edges := func(ends ...int) (all []build.Edge) {
		for pair := range slices.Chunk(ends, 2) {
			all = append(all, build.Edge{From: pair[0], To: pair[1]})
		}
		return all
	}
	for g, want := range map[graph.Graph]build.Graph{
		plain:         {Edges: edges(1, 2)},
		lines:         {Edges: edges(0, 0, 2, 1, 2, 1), Directed: true},
		weightedLines: {Edges: edges(0, 0, 1, 2, 1, 2), Lengths: []float64{6, 1, 4}},
		weighted(simple.NewWeightedUndirectedGraph(0, 0), 3): {Edges: edges(0, 1, 0, 2), Lengths: []float64{3, 2}},
		weighted(simple.NewWeightedDirectedGraph(0, 0), 3):   {Edges: edges(0, 1, 2, 0), Lengths: []float64{3, 2}, Directed: true},
	} {
		want.N = 3
		if got, ids, err := convert.Graph(g); !reflect.DeepEqual(got, want) || !slices.Equal(ids, []int64{-5, 8, 70}) {
			t.Errorf("%T: got %+v, %v and %v, want %+v", g, got, ids, err, want)
		}
	}
}

func TestShortestPathsAreGonums(t *testing.T) {
	g := weighted(simple.NewWeightedDirectedGraph(0, math.Inf(1)), 3)
	s, ids, err := convert.ShortestPaths(g)
	testkit.OK(t, err)
	paths := path.DijkstraAllPaths(g)
	if want := testkit.Table(3, 3, func(i, k int) float64 { return paths.Weight(ids[i], ids[k]) }); s.N != 3 || !slices.Equal(s.C, want) {
		t.Errorf("got %v, want %v", s, want)
	}
}

// partial lists only one of a graph's nodes.
type partial struct{ graph.Graph }

func (p partial) Nodes() graph.Nodes { return p.From(70) }

func TestRefusalsNameTheirCause(t *testing.T) {
	second := func(_ any, err error) error { return err }
	third := func(_, _ any, err error) error { return err }
	for words, err := range map[string]error{
		"m is nil":                           second(convert.Points(nil)),
		"m is 0×0":                           second(convert.Relations(new(mat.Dense))),
		"m is 2×3, but relations are square": second(convert.Relations(computed{2, 3})),
		"rows is 0":                          second(convert.Dense([]float64{1}, 0)),
		"values has 3 entries; 2 rows":       second(convert.Dense([]float64{1, 2, 3}, 2)),
		"g is nil":                           third(convert.ShortestPaths(nil)),
		"g has no nodes":                     third(convert.Graph(simple.NewDirectedGraph())),
		"weight of -1 from node -5 to 8":     third(convert.Graph(weighted(simple.NewWeightedDirectedGraph(0, 0), -1))),
		"8, which is not among its nodes":    third(convert.Graph(partial{weighted(simple.NewWeightedDirectedGraph(0, 0), 1)})),
	} {
		testkit.Refused(t, err, gw.ErrInvalidInput, words)
	}
	testkit.Refused(t, second(convert.Values(computed{1 << 15, 1 << 15})), gw.ErrTooLarge, "32768×32768")
}
