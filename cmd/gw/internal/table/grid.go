package table

import (
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
)

// grid is a table as read, whose first row and column may yet prove to be labels that are numbers.
type grid struct {
	Table
	firstRow    []string // the first row's text, or nil if it is known to be data
	firstColumn []string // likewise
	secondRow   []string
	lines       []int // the line of each row, or nil for .npy
	end         place // the last cell
}

func readGrid(in input) (*grid, error) {
	if in.startsWith(npyMagic) {
		return in.bareGrid(readNPY(in))
	}
	rows, mesh := in.sniff()
	if mesh != nil {
		return in.bareGrid(mesh.vertices(rows, in))
	}
	if rows.startsMarket() {
		return in.bareGrid(readMarketTable(rows, in.Options))
	}
	sample, err := rows.sample()
	if err != nil {
		return nil, err
	}
	l, err := inferLayout(sample, in.Options, numberTableRules)
	if err != nil {
		return nil, err
	}
	if err := l.chooseColumns(sample[l.start:], in); err != nil {
		return nil, err
	}
	b := gridBuilder{in: in, layout: l, numbers: newNumberParser(in.Options, rows.delimiter)}
	if err := b.begin(sample[l.start:]); err != nil {
		return nil, err
	}
	for {
		r, err := rows.next()
		if err == io.EOF {
			return &b.grid, b.finish()
		}
		if err == nil {
			err = b.add(r)
		}
		if err != nil {
			return nil, err
		}
	}
}

// bareGrid finishes the reading of a format that has no labels.
func (in input) bareGrid(t Table, err error) (*grid, error) {
	if err == nil {
		err = t.keepColumns(in.Columns)
	}
	return &grid{Table: t}, err
}

// gridBuilder makes a grid of rows of text.
type gridBuilder struct {
	grid
	in      input
	layout  layout
	numbers numberParser
	buffer  []string // for the kept cells of a row
}

// begin adds the first rows of data.
func (b *gridBuilder) begin(rows []row) error {
	b.Cols, b.buffer = b.layout.valueCount(), make([]string, len(b.layout.kept))
	if b.Cols == 0 {
		return errNoData
	}
	if side := b.Cols - 1; b.in.square { // one column may be ids
		if err := b.in.checkSize(side, side); err != nil {
			return place{line: rows[0].line}.errorf("%w", err)
		}
	}
	if b.layout.header != nil {
		b.ColumnIDs = idsOf(b.layout.header)
	} else if b.in.Header == Auto && len(rows) > 1 {
		first, _ := b.layout.cut(rows[0], nil) // adding them reports any error
		second, _ := b.layout.cut(rows[1], nil)
		b.firstRow, b.secondRow = first.cells, second.cells
	}
	for _, r := range rows {
		if err := b.add(r); err != nil {
			return err
		}
	}
	return nil
}

func (b *gridBuilder) add(r row) error {
	r, err := b.layout.cut(r, b.buffer)
	if err != nil {
		return err
	}
	if err := b.in.checkSize(b.Rows+1, b.Cols); err != nil {
		return place{line: r.line}.errorf("%w", err)
	}
	if err := b.makeRoom(); err != nil {
		return err
	}
	for cell := b.layout.firstValue(); cell < len(r.cells); cell++ {
		value, err := b.numbers.parse(r, cell)
		if err != nil {
			return err
		}
		b.Data = append(b.Data, value)
	}
	if b.layout.index {
		b.RowIDs = append(b.RowIDs, idOf(r.cells[0]))
	} else if b.in.Index == Auto && len(b.in.Columns) == 0 && b.Cols > 1 && len(b.firstColumn) == b.Rows && isPlainInteger(r.cells[0]) {
		b.firstColumn = append(b.firstColumn, strings.Clone(r.cells[0]))
	} else {
		b.firstColumn = nil
	}
	b.Rows++
	b.lines = append(b.lines, r.line)
	b.end = r.at(len(r.cells) - 1)
	return nil
}

// makeRoom grows the data in fewer steps than append would, and to its final size once a matrix has
// delivered enough rows to be believed.
func (b *gridBuilder) makeRoom() error {
	if cap(b.Data)-len(b.Data) >= b.Cols {
		return nil
	}
	rows := 2 * max(b.Rows, 1)
	if b.in.square && b.Rows < b.Cols && b.Rows > b.Cols/64 {
		rows = b.Cols + 1 // the first row may be a header
	}
	entries := min(rows*b.Cols, b.in.MaxEntries)
	if err := b.in.Budget.AdmitInput(budget.Floats(1, entries-len(b.Data))); err != nil {
		return err
	}
	b.Data = append(make([]float64, 0, entries), b.Data...)
	return nil
}

func (b *gridBuilder) finish() error {
	if b.endsWithTotals() {
		return b.rowStart(b.Rows-1).errorf("the row %q sums the others; remove it, or give it another id if it is data",
			b.RowIDs[b.Rows-1])
	}
	return b.numbers.doubt
}

var totalsName = regexp.MustCompile(`(?i)^(grand )?(totals?|sum):?$`)

// endsWithTotals reports whether the last row is a spreadsheet's sums, which would pass for a point.
func (g *grid) endsWithTotals() bool {
	last := g.Rows - 1
	if g.RowIDs == nil || last < 2 || !totalsName.MatchString(g.RowIDs[last]) {
		return false
	}
	var sum float64
	for i := range last {
		sum += g.Data[i*g.Cols]
	}
	const rounding = 0.01
	return math.Abs(g.Data[last*g.Cols]-sum) <= rounding*math.Abs(sum)
}

func (g *grid) rowStart(i int) place {
	if g.lines == nil {
		return place{}
	}
	return place{g.lines[i], 1}
}

// firstRowCounts reports whether the first row numbers the columns from first.
func (g *grid) firstRowCounts(first int) bool {
	return countsFrom(first, g.firstRow) || g.RowIDs != nil && len(g.firstRow) > 2 && countsFrom(first, g.firstRow[1:])
}

// takeLabelsToFit takes a first row or column that counts for labels if the table then has the wanted shape.
func (g *grid) takeLabelsToFit(fits func(rows, cols int) bool) {
	switch {
	case fits(g.Rows, g.Cols):
	case fits(g.Rows-1, g.Cols) && (g.firstRowCounts(0) || g.firstRowCounts(1)):
		g.takeHeader()
	case fits(g.Rows, g.Cols-1) && counts(g.firstColumn):
		g.takeIndex()
	}
}

// settleLabels decides about a first row or column that counts, in a table that may have any shape.
func (g *grid) settleLabels() error {
	if g.firstRowCounts(0) {
		// pandas writes every float with a point, and few tables of floats start with 0, 1, 2.
		if g.Cols < 3 || slices.ContainsFunc(g.secondRow[len(g.secondRow)-g.Cols:], isPlainInteger) {
			return g.rowStart(0).errorf("the row %.40q may be data or column numbers; pass --header no or --header yes",
				strings.Join(g.firstRow, " "))
		}
		g.takeHeader()
	}
	return g.checkFirstColumn()
}

// checkFirstColumn refuses a first column that counts, in a table that may have any width.
func (g *grid) checkFirstColumn() error {
	if g.Rows > 2 && counts(g.firstColumn) {
		return g.rowStart(0).errorf("the column %s, … may be data or row numbers; pass --index no or --index yes",
			strings.Join(g.firstColumn[:3], ", "))
	}
	return nil
}

func (g *grid) takeHeader() {
	g.ColumnIDs = idsOf(g.firstRow[len(g.firstRow)-g.Cols:])
	g.Rows--
	g.Data, g.lines = g.Data[g.Cols:], g.lines[1:]
	if g.RowIDs != nil {
		g.RowIDs = g.RowIDs[1:]
	}
	if g.firstColumn != nil {
		g.firstColumn = g.firstColumn[1:]
	}
}

func (g *grid) takeIndex() {
	g.RowIDs = g.firstColumn
	if g.ColumnIDs != nil {
		g.ColumnIDs = g.ColumnIDs[1:]
	}
	kept := g.Data[:0]
	for values := range slices.Chunk(g.Data, g.Cols) {
		kept = append(kept, values[1:]...)
	}
	g.Data = kept
	g.Cols--
}
