package picture

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/embed"
)

// Pairs is a [HeatMap] of the discrepancies within a collection, or from one collection to another,
// in which similar spaces lie side by side.
type Pairs HeatMap

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (p Pairs) Save(path string) error {
	if err := HeatMap(p).check(); err != nil {
		return err
	}
	rows, columns, err := similarityOrder(p.Matrix)
	if errors.Is(err, gw.ErrTooLarge) {
		return HeatMap(p).Save(path)
	} else if err != nil {
		return err
	}
	return HeatMap(p).save(path, layout{rows, columns, []string{"Similar spaces are side by side."}, maxCells, usualEntry})
}

func similarityOrder(m *table.Table) (rows, columns []int, err error) {
	switch matrix := mat.NewDense(m.Rows, m.Cols, m.Data); {
	case m.Rows == m.Cols && slices.Equal(m.RowIDs, m.ColumnIDs):
		rows, err = embed.Order(notNegative(m.Data), m.Rows)
		columns = rows
	case m.Rows <= m.Cols:
		rows, columns, err = orderAcross(matrix)
	default:
		columns, rows, err = orderAcross(mat.DenseCopyOf(matrix.T()))
	}
	return rows, columns, err
}

// notNegative undoes the rounding that can leave a discrepancy just below 0. It copies only if it must.
func notNegative(values []float64) []float64 {
	if slices.Min(values) < 0 {
		values = slices.Clone(values)
		for i, v := range values {
			values[i] = max(v, 0)
		}
	}
	return values
}

// orderAcross orders the rows of a wide matrix by their likeness, and each column by its nearest row.
func orderAcross(m *mat.Dense) (rows, columns []int, err error) {
	height, width := m.Dims()
	distances, err := build.Distances(m.RawMatrix().Data, height, build.Euclidean)
	if err == nil {
		rows, err = embed.Order(distances, height)
	}
	if err != nil {
		return nil, nil, err
	}
	nearest := make([]int, width) // as a rank
	least := func(j int) float64 { return m.At(rows[nearest[j]], j) }
	for rank, i := range rows {
		for j, value := range m.RawRowView(i) {
			if value < least(j) {
				nearest[j] = rank
			}
		}
	}
	return rows, sortedBy(width, func(j, k int) int { return cmp.Or(nearest[j]-nearest[k], cmp.Compare(least(j), least(k))) }), nil
}
