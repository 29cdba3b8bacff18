package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
)

// Pairs is a labelled table of distances in CAJAL's long form, with a row for each pair of spaces.
type Pairs struct {
	Table *Table
	// Lists reports whether the entry in a row and a column is written.
	Lists func(row, column int) bool
}

var pairColumns = []string{"first_object", "second_object", "gw_distance"}

// Save writes p to path with [WriteAtomic].
func (p Pairs) Save(path string) error { return WriteAtomic(path, p.WriteCSV) }

// WriteCSV writes the header and the pairs, in row-major order.
func (p Pairs) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprintln(out, strings.Join(pairColumns, ","))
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

// ReadMatrixOrPairs is [ReadMatrix] for a file that may have the long form of [Pairs], which its header tells.
// That gives a square table with ids, and with NaN for the pairs that it lacks.
func ReadMatrixOrPairs(path string, opts Options) (t *Table, isLong bool, err error) {
	t, err = readFile(path, opts, func(in input) (*Table, error) {
		if isLong = in.startsPairs(); isLong {
			return readPairs(in)
		}
		return readMatrix(in)
	})
	return t, isLong, err
}

// startsPairs looks for the header without consuming anything, since a pipe cannot be read twice.
func (in input) startsPairs() bool {
	head, _ := in.Peek(in.Size()) // a lasting error comes back at the next read
	in.Reader = bufio.NewReader(bytes.NewReader(head))
	_, _, err := findPairColumns(newRowReader(in))
	return err == nil
}

// findPairColumns reads up to the header, and returns its width and the cell of each of pairColumns.
func findPairColumns(reader *rowReader) (cells []int, width int, err error) {
	for len(cells) < len(pairColumns) {
		header, err := reader.next()
		if err != nil {
			return nil, 0, err
		}
		cells, width = cells[:0], len(header.cells)
		for _, name := range pairColumns {
			if at := slices.IndexFunc(header.cells, func(cell string) bool { return strings.EqualFold(cell, name) }); at >= 0 {
				cells = append(cells, at)
			}
		}
	}
	return cells, width, nil
}

func readPairs(in input) (*Table, error) {
	reader := newRowReader(in)
	cells, width, err := findPairColumns(reader)
	if err != nil {
		return nil, err
	}
	spaces, numbers := &nodeSet{positions: map[string]int{}}, newNumberParser(in.Options, reader.delimiter)
	var pairs []Edge
	for {
		r, err := reader.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if len(r.cells) > width || len(r.cells) <= slices.Max(cells) || r.cells[cells[0]] == "" || r.cells[cells[1]] == "" {
			return nil, place{line: r.line}.errorf("a row needs two ids and a distance, in the header's %d columns", width)
		}
		from, fromErr := spaces.add(r, cells[0])
		to, toErr := spaces.add(r, cells[1])
		distance, err := numbers.parse(r, cells[2])
		if err := cmp.Or(fromErr, toErr, err); err != nil {
			return nil, err
		}
		if distance < 0 {
			return nil, r.at(cells[2]).errorf("the distance is %g; it is never negative", distance)
		}
		pairs = append(pairs, Edge{from, to, distance})
	}
	n := len(spaces.names)
	if n == 0 {
		return nil, errors.New("the file holds a header, and no pairs")
	}
	if err := cmp.Or(numbers.doubt, in.checkSize(n, n), in.Budget.AdmitInput(budget.Floats(n, n))); err != nil {
		return nil, err
	}
	t := &Table{Rows: n, Cols: n, Data: slices.Repeat([]float64{math.NaN()}, n*n), RowIDs: spaces.names, ColumnIDs: spaces.names}
	for _, pair := range pairs {
		if entry := &t.Data[pair.From*n+pair.To]; !(*entry < pair.Length) { // of two upper bounds, the lower is better
			*entry = pair.Length
		}
	}
	return t, nil
}
