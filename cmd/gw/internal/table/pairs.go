package table

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"
)

// Pairs is a labelled table of distances in CAJAL's long form, with a row for each pair of spaces.
type Pairs struct {
	Table *Table
	// Lists reports whether the entry in a row and a column is written.
	Lists func(row, column int) bool
}

// CheckPairsPath is [CheckPath] for [Pairs].
func CheckPairsPath(path string) error {
	if strings.EqualFold(filepath.Ext(path), ".npy") {
		return fmt.Errorf("%s: the long form has ids, and .npy has no place for them; use .csv", path)
	}
	return CheckPath(path)
}

// Save writes p to path with [WriteAtomic].
func (p Pairs) Save(path string) error { return WriteAtomic(path, p.WriteCSV) }

// WriteCSV writes the header and the pairs, in row-major order.
func (p Pairs) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprintln(out, "first_object,second_object,gw_distance")
	columns := make([]string, p.Table.Cols)
	for j, id := range p.Table.ColumnIDs {
		columns[j] = CSVCell(id)
	}
	for i, id := range p.Table.RowIDs {
		first := CSVCell(id)
		for j, second := range columns {
			if p.Lists(i, j) {
				fmt.Fprintf(out, "%s,%s,%v\n", first, second, p.Table.Data[i*p.Table.Cols+j])
			}
		}
	}
	return out.Flush()
}
