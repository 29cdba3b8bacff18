package match_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomArcs returns a plan in both forms. Its masses are small whole numbers, so that sums are exact and
// ties are common. The arcs are in no order, some repeat or are empty, and some points have none.
func randomArcs(n, m, count int) (arcs []gw.Arc, plan []float64) {
	random := rand.New(rand.NewPCG(uint64(n), uint64(count)))
	plan = make([]float64, n*m)
	for range count {
		arc := gw.Arc{Row: random.IntN(n), Col: random.IntN(m), Mass: float64(random.IntN(3))}
		arcs = append(arcs, arc)
		plan[arc.Row*m+arc.Col] += arc.Mass
	}
	return arcs, plan
}

func TestArcsGiveWhatTheirMatrixGives(t *testing.T) {
	near := func(x, y float64) bool { return math.IsNaN(x) && math.IsNaN(y) || math.Abs(x/y-1) < 1e-12 }
	for _, shape := range [][3]int{{1, 1, 0}, {1, 1, 5}, {6, 4, 60}, {40, 70, 90}, {70, 3, 200}} {
		n, m := shape[0], shape[1]
		arcs, plan := randomArcs(n, m, shape[2])
		rowPoints, columnPoints := randomMatrix(n, 2, 8e307), randomMatrix(m, 3, -1e-300)
		rowLabels, columnLabels := slices.Repeat([]int{7, 3, 5}, n)[:n], slices.Repeat([]string{"b", "a"}, m)[:m]
		original := slices.Clone(arcs)
		for _, list := range [][]gw.Arc{arcs, must(match.Arcs(plan, n))} {
			for name, same := range map[string]bool{
				"Heaviest":       slices.Equal(must(match.SparseHeaviest(list, n, m)), must(match.Heaviest(plan, n))),
				"ProjectRows":    floats.EqualFunc(must(match.SparseProjectRows(list, n, m, columnPoints)), must(match.ProjectRows(plan, n, columnPoints)), near),
				"ProjectColumns": floats.EqualFunc(must(match.SparseProjectColumns(list, n, m, rowPoints)), must(match.ProjectColumns(plan, n, rowPoints)), near),
				"LabelRows":      slices.Equal(must(match.SparseLabelRows(list, n, m, columnLabels)), must(match.LabelRows(plan, n, columnLabels))),
				"LabelColumns":   slices.Equal(must(match.SparseLabelColumns(list, n, m, rowLabels)), must(match.LabelColumns(plan, n, rowLabels))),
			} {
				if !same {
					t.Errorf("shape %v: Sparse%s differs from %[2]s", shape, name)
				}
			}
		}
		if !slices.Equal(arcs, original) {
			t.Error("the arcs were written to")
		}
	}
}

func TestLabelsWinByTheirTotalMass(t *testing.T) {
	plan := []float64{
		3, 4, 3, // the heaviest entry loses
		0, 2, 2, // a tie goes to the label that is listed first, though its column is the later one
		0, 0, 0,
		0, 1, 0,
	}
	rows := must(match.LabelRows(plan, 4, []string{"z", "a", "z"}))
	if want := []match.Vote[string]{{"z", 0.6}, {"z", 0.5}, {}, {"a", 1}}; !slices.Equal(rows, want) {
		t.Errorf("rows: got %v, want %v", rows, want)
	}
	columns := must(match.LabelColumns(plan, 4, []int{1, 2, 3, 2}))
	if want := []match.Vote[int]{{1, 1}, {1, 4.0 / 7}, {1, 0.6}}; !slices.Equal(columns, want) {
		t.Errorf("columns: got %v, want %v", columns, want)
	}
}

// With as many labels as points, anything quadratic would not finish.
func TestManyArcsAndLabels(t *testing.T) {
	const n = 200_000
	arcs, labels := make([]gw.Arc, n), make([]int, n)
	for i := range arcs {
		arcs[i], labels[i] = gw.Arc{Row: n - 1 - i, Col: i, Mass: 1}, -i
	}
	for i, vote := range must(match.SparseLabelRows(arcs, n, n, labels)) {
		if want := (match.Vote[int]{Label: i + 1 - n, Share: 1}); vote != want {
			t.Fatalf("row %d: got %v, want %v", i, vote, want)
		}
	}
}

func TestInvalidArcsAreExplained(t *testing.T) {
	one, huge := []float64{1}, []gw.Arc{{Mass: 1e308}, {Mass: 1e308}}
	for want, err := range map[string]error{
		"m is 0":                            errorOf(match.SparseHeaviest(nil, 1, 0)),
		"arcs[1] joins row 0 to column 2":   errorOf(match.SparseHeaviest([]gw.Arc{{}, {Col: 2}}, 3, 2)),
		"arcs[0] joins row -1 to column 0":  errorOf(match.SparseProjectColumns([]gw.Arc{{Row: -1}}, 1, 1, one)),
		"the mass of arcs[0] is NaN":        errorOf(match.SparseProjectRows([]gw.Arc{{Mass: math.NaN()}}, 1, 1, one)),
		"the mass of arcs[0] is -1":         errorOf(match.SparseLabelColumns([]gw.Arc{{Mass: -1}}, 1, 1, one)),
		"columnPoints has 1 entries":        errorOf(match.SparseProjectRows(nil, 1, 2, one)),
		"columnLabels has 1 labels for 2":   errorOf(match.SparseLabelRows(nil, 1, 2, one)),
		"rowLabels has 1 labels for 2":      errorOf(match.LabelColumns([]float64{1, 1}, 2, one)),
		"plan[0,0] is -1":                   errorOf(match.Arcs([]float64{-1}, 1)),
		"mass of point 0 in arcs overflows": errorOf(match.SparseHeaviest(huge, 1, 1)),
		"in arcs overflows":                 errorOf(match.SparseProjectRows(huge, 1, 1, one)),
	} {
		if !errors.Is(err, gw.ErrInvalidInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want invalid input with %q", err, want)
		}
	}
	if _, err := match.SparseHeaviest(nil, 1, math.MaxInt); !errors.Is(err, gw.ErrTooLarge) {
		t.Errorf("got %v, want too large", err)
	}
}
