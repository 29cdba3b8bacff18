package picture

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

const (
	// maxPlanCells keeps a sparse plan's entries large enough to see.
	maxPlanCells = 150
	// maxWitnesses is the most points among which neighbours are sought, which keeps tall plans cheap.
	maxWitnesses = 2000
	// A neighbourhood is one in neighbourhoodsPerSpace of the points. A larger one would blur the
	// order, and a much smaller one would let a poor plan pass for a fair one.
	neighbourhoodsPerSpace, minNeighbours = 30, 2
	// placeResolution is the part of a place, in rows, below which it is only rounding.
	placeResolution = 1e-6
)

// Plan is a [HeatMap] of a plan between the spaces A and B, in which a good alignment is a diagonal.
//
// Sorting the columns by their partners would make any matching a diagonal. So the rows run from one
// end of A to the other, and a column goes where the plan sends its neighbours in B. That agrees with
// its own partner only as far as the plan keeps neighbours together.
type Plan struct {
	HeatMap
	A, B gw.Space // unless both have C or Points, the plan keeps its own order
}

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (p Plan) Save(path string) error {
	if err := p.check(); err != nil {
		return err
	}
	a, b := remotenessOf(p.A, p.Matrix.Rows), remotenessOf(p.B, p.Matrix.Cols)
	if a == nil || b == nil {
		return p.HeatMap.Save(path)
	}
	rows, columns, err := alignedOrder(p.Matrix, a, b)
	if err != nil {
		return err
	}
	return p.save(path, layout{rows, columns, []string{"A plan that keeps neighbours together lies along the diagonal."}, maxPlanCells, usualPeak})
}

func alignedOrder(m *table.Table, a, b remoteness) (rows, columns []int, err error) {
	rowPlaces := ranksOf(a.endToEnd(m.Rows))
	columnPlaces, err := match.ProjectColumns(m.Data, m.Rows, rowPlaces)
	if err != nil {
		return nil, nil, err
	}
	// Treating the rows in the same way makes an isometry an exact diagonal.
	return a.byNeighbours(rowPlaces), b.byNeighbours(columnPlaces), nil
}

// A remoteness grows with the distance between two points of a space.
type remoteness func(i, j int) float64

func remotenessOf(s gw.Space, n int) remoteness {
	switch d := len(s.Points) / n; {
	case len(s.C) == n*n:
		// Measuring from the diagonal serves kernels as well as distances.
		return func(i, j int) float64 { return math.Abs(s.C[i*n+j] - s.C[i*n+i]) }
	case d > 0 && len(s.Points) == n*d:
		return func(i, j int) float64 { return floats.Distance(s.Points[i*d:][:d], s.Points[j*d:][:d], 2) }
	}
	return nil
}

// endToEnd orders the points along the way between two that are far apart.
func (r remoteness) endToEnd(n int) []int {
	farthest := func(from int) int {
		return slices.MaxFunc(upTo(n), func(i, j int) int { return cmp.Compare(r(from, i), r(from, j)) })
	}
	last := farthest(0)
	first := farthest(last)
	return sortedBy(n, func(i, j int) int { return cmp.Compare(r(first, i)-r(last, i), r(first, j)-r(last, j)) })
}

// byNeighbours orders the points by the mean place of their nearest others. Those whose own place is
// NaN, for want of mass, come last.
func (r remoteness) byNeighbours(places []float64) []int {
	placed := slices.DeleteFunc(upTo(len(places)), func(i int) bool { return math.IsNaN(places[i]) })
	witnesses := sample(len(placed), maxWitnesses)
	count := min(max(len(witnesses)/neighbourhoodsPerSpace, minNeighbours), len(witnesses)-1)
	means, gaps := slices.Repeat([]float64{math.Inf(1)}, len(places)), make([]float64, len(witnesses))
	for _, i := range placed {
		for w, at := range witnesses {
			if gaps[w] = r(i, placed[at]); placed[at] == i {
				gaps[w] = math.Inf(1)
			}
		}
		var sum, total float64
		radius := smallest(gaps, max(count, 1)) * (1 + placeResolution) // with all that tie
		for w, at := range witnesses {
			if gaps[w] <= radius {
				sum, total = sum+places[placed[at]], total+1
			}
		}
		means[i] = math.Round(sum / total / placeResolution)
	}
	return sortedBy(len(places), func(i, j int) int { return cmp.Or(cmp.Compare(means[i], means[j]), cmp.Compare(places[i], places[j])) })
}

// smallest returns the k-th smallest of values, for a small k.
func smallest(values []float64, k int) float64 {
	least := slices.Sorted(slices.Values(values[:k]))
	for _, v := range values[k:] {
		if v < least[k-1] {
			at, _ := slices.BinarySearch(least, v)
			least = slices.Insert(least[:k-1], at, v)
		}
	}
	return least[k-1]
}

// usualPeak looks only at each row's largest entry, since most of a plan is nearly empty.
func usualPeak(cells *table.Table) float64 {
	const share = 0.75 // low, so that single entries stay dark enough to see
	var peaks []float64
	for row := range slices.Chunk(cells.Data, cells.Cols) {
		peaks = append(peaks, slices.Max(row))
	}
	return quantile(peaks, share)
}
