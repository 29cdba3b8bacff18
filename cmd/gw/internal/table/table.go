// Package table reads and writes users' files: matrices, point tables, vectors, labels, edge lists, meshes
// and collections of them, as text, .npy, .npz, Matrix Market, OBJ, OFF, PLY or TU folders, plain or gzipped.
//
// A reader infers what a file leaves in no doubt and otherwise fails with an [*InputError] that
// names the place and the flag that settles it. docs/formats.md lists the rules.
package table

import (
	"cmp"
	"fmt"
	"strconv"
)

// Table is a rectangle of numbers with optional labels. They are finite, unless [Options.Forbids].
type Table struct {
	Rows, Cols int
	Data       []float64 // row-major
	RowIDs     []string  // nil, or one per row
	ColumnIDs  []string  // nil, or one per column
}

// ReadMatrix reads a square matrix.
func ReadMatrix(path string, opts Options) (*Table, error) { return readFile(path, opts, readMatrix) }

// ReadPoints reads a table with one point a row.
func ReadPoints(path string, opts Options) (*Table, error) { return readFile(path, opts, readPoints) }

// ReadVector reads length numbers saved as one row or one column, and returns them as a column.
func ReadVector(path string, length int, opts Options) (*Table, error) {
	return readFile(path, opts, func(in input) (*Table, error) { return readVector(in, length) })
}

// ReadShaped reads a table of known shape, such as a plan. A cols of 0 stands for any number.
func ReadShaped(path string, rows, cols int, opts Options) (*Table, error) {
	return readFile(path, opts, func(in input) (*Table, error) { return readShaped(in, rows, cols) })
}

func readMatrix(in input) (*Table, error) {
	in.square = true
	g, err := readGrid(in)
	if err != nil {
		return nil, err
	}
	g.takeLabelsToFit(func(rows, cols int) bool { return rows == cols })
	if g.Rows != g.Cols {
		return nil, g.end.errorf("%d rows and %d columns are %w; pass --as points or --as edges for other tables, --header yes or --index yes "+
			"if the first row or column holds ids, or --condensed yes for a collection's rows", g.Rows, g.Cols, errNotSquare)
	}
	return &g.Table, g.alignColumns()
}

func readPoints(in input) (*Table, error) {
	in.isPoints = true
	g, err := readGrid(in)
	if err != nil {
		return nil, err
	}
	if err := g.settleLabels(); err != nil {
		return nil, err
	}
	return &g.Table, nil
}

func readVector(in input, length int) (*Table, error) {
	g, err := readGrid(in)
	if err != nil {
		return nil, err
	}
	fits := func(rows, cols int) bool { return min(rows, cols) == 1 && max(rows, cols) == length }
	g.takeLabelsToFit(fits)
	if !fits(g.Rows, g.Cols) {
		return nil, g.end.errorf("found %d×%d numbers, want one row or column of %d; pass --header yes or --index yes "+
			"if the first row or column holds ids, or --decimal , for decimal commas", g.Rows, g.Cols, length)
	}
	if g.Cols > 1 {
		g.RowIDs = g.ColumnIDs
	}
	return &Table{Rows: length, Cols: 1, Data: g.Data, RowIDs: g.RowIDs}, nil
}

func readShaped(in input, rows, cols int) (*Table, error) {
	in.isFeatures = cols == 0
	g, err := readGrid(in)
	if err != nil {
		return nil, err
	}
	g.takeLabelsToFit(func(r, c int) bool { return r == rows && (c == cols || cols == 0) })
	if cols == 0 {
		if err := g.checkFirstColumn(); err != nil {
			return nil, err
		}
	}
	if cols = cmp.Or(cols, g.Cols); g.Rows != rows || g.Cols != cols {
		return nil, g.end.errorf("found %d×%d numbers, want %d×%d; pass --header yes or --index yes "+
			"if the first row or column holds ids", g.Rows, g.Cols, rows, cols)
	}
	return &g.Table, nil
}

// numbered returns the ids "0" to "n-1".
func numbered(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	return ids
}

// Check reports a table that is empty or whose fields disagree with each other.
func (t *Table) Check() error {
	if t.Rows < 1 || t.Cols < 1 || len(t.Data) != t.Rows*t.Cols ||
		t.RowIDs != nil && len(t.RowIDs) != t.Rows || t.ColumnIDs != nil && len(t.ColumnIDs) != t.Cols {
		return fmt.Errorf("table: %d×%d with %d values, %d row ids and %d column ids",
			t.Rows, t.Cols, len(t.Data), len(t.RowIDs), len(t.ColumnIDs))
	}
	return nil
}
