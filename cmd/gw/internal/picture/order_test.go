package picture

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

// gaps returns the distances between two lists of numbers, which are also their ids.
func gaps(rows, columns []float64) *table.Table {
	m := &table.Table{Rows: len(rows), Cols: len(columns)}
	for _, x := range rows {
		m.RowIDs = append(m.RowIDs, fmt.Sprint("at ", x))
		for _, y := range columns {
			m.Data = append(m.Data, math.Abs(x-y))
		}
	}
	for _, y := range columns {
		m.ColumnIDs = append(m.ColumnIDs, fmt.Sprint("at ", y))
	}
	return m
}

func TestPairsPutSimilarSpacesSideBySide(t *testing.T) {
	many, few := []float64{1, 50, 2, 52, 4}, []float64{51, 1}
	for want, m := range map[string]*table.Table{
		"1 2 4 50 52, 1 2 4 50 52": gaps(many, many),
		"51 1, 50 52 1 2 4":        gaps(few, many),
		"50 52 1 2 4, 51 1":        gaps(many, few),
	} {
		var ids []string
		for _, text := range textsOf(t, Pairs{Matrix: m}) {
			if id, found := strings.CutPrefix(text, "at "); found {
				ids = append(ids, id)
			}
		}
		if got := strings.Join(ids[:m.Rows], " ") + ", " + strings.Join(ids[m.Rows:], " "); got != want {
			t.Errorf("the rows and columns are %s, want %s", got, want)
		}
	}
}

func TestAnOutlierDoesNotSetTheScale(t *testing.T) {
	for _, n := range []int{4, 5, 12, 100} {
		places := ranksOf(upTo(n))
		if texts := textsOf(t, Pairs{Matrix: gaps(places, places)}); slices.ContainsFunc(texts, func(s string) bool { return strings.Contains(s, "colours end") }) {
			t.Errorf("%d evenly spread spaces: %q", n, texts)
		}
		places[0] = 1e6
		if top := usualEntry(gaps(places, places)); top < 1 || top > float64(n) {
			t.Errorf("%d spaces: the scale ends at %v", n, top)
		}
	}
	places := []float64{0, 1, 2, 3, 1000}
	wantTexts(t, Pairs{Matrix: gaps(places, places)}, "The colours end at 3; the largest cell is 1e+03.")
}

// matching returns the plan that sends point i to partners[i].
func matching(partners []int, cols int) *table.Table {
	m := &table.Table{Rows: len(partners), Cols: cols, Data: make([]float64, len(partners)*cols)}
	for i, j := range partners {
		m.Data[i*cols+j] = 1
	}
	return m
}

func TestOnlyAGoodPlanIsADiagonal(t *testing.T) {
	const n = 300
	random := rand.New(rand.NewPCG(1, 2))
	points, shuffled, truth := randomPoints(n, 2), make([]float64, 2*n), random.Perm(n)
	for i, j := range truth {
		shuffled[2*j], shuffled[2*j+1] = -points[2*i+1], points[2*i]
	}
	distances := must(build.Distances(shuffled, n, build.Euclidean))
	for name, b := range map[string]gw.Space{"points": {Points: shuffled}, "distances": {C: distances}, "kernel": {C: must(build.Gaussian(distances, 1))}} {
		correlation := func(partners []int) float64 {
			rows, columns, err := alignedOrder(matching(partners, n), remotenessOf(gw.Space{Points: points}, n), remotenessOf(b, n))
			if err != nil {
				t.Fatal(err)
			}
			ranks, places := ranksOf(columns), make([]float64, n)
			for rank, i := range rows {
				places[rank] = ranks[partners[i]]
			}
			return stat.Correlation(ranksOf(upTo(n)), places, nil)
		}
		if good, poor := correlation(truth), correlation(random.Perm(n)); good < 1-1e-12 || math.Abs(poor) > 0.3 {
			t.Errorf("%s: rows and columns correlate by %v for an isometry, and by %v for a random matching", name, good, poor)
		}
	}
}

func TestColumnsWithoutMassComeLast(t *testing.T) {
	m := matching([]int{2}, 3)
	m.ColumnIDs = []string{"x", "y", "z"}
	for want, p := range map[string]Plan{
		"z x y": {HeatMap{Matrix: m}, gw.Space{C: []float64{0}}, gw.Space{Points: []float64{1, 2, 3}}},
		"x y z": {HeatMap: HeatMap{Matrix: m}}, // nothing to order by
	} {
		if texts := strings.Join(textsOf(t, p), " "); !strings.Contains(texts, want) {
			t.Errorf("%q lacks %q", texts, want)
		}
	}
}
