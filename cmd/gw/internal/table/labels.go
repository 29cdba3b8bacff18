package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ReadLabels reads a label for each of n things, which have the given ids or none. A path such as
// cells.csv:type names the column of a table, or the array of an archive. A table with all the ids may
// have further rows.
func ReadLabels(path string, n int, ids []string, opts Options) ([]string, error) {
	opts.takesColumn = true
	return readFile(path, opts, func(in input) ([]string, error) { return readLabels(in, n, ids) })
}

func readLabels(in input, n int, ids []string) (labels []string, err error) {
	if in.startsWith(npyMagic) {
		labels, err = readNPYLabels(in)
	} else {
		labels, err = readTextLabels(in, n, ids)
	}
	if err == nil && len(labels) != n {
		err = fmt.Errorf("found %d labels, want %d; pass --header yes or --header no if the first row is the cause", len(labels), n)
	}
	return labels, err
}

// labelOf returns the label in a cell. NumPy and pandas write the class 2 as 2.0, and macOS splits off accents.
func labelOf(cell string) string {
	if value, isNumber := anyNumber(cell); isNumber && strings.Contains(cell, ".") && isCount(max(value, -value)) {
		return strconv.Itoa(int(value))
	}
	return norm.NFC.String(idOf(cell))
}

// labelsName matches the usual names of a column of labels, which a lone column must have to be told from them.
var labelsName = regexp.MustCompile(`(?i)^(.*[._ ])?(labels?|(cell)?types?|class(es)?|clusters?|groups?|annotations?)$`)

// labelTable is a table of text, in which nothing but names and counts can tell a header from a row.
type labelTable struct {
	layout
	rows []row
}

func readTextLabels(in input, n int, ids []string) ([]string, error) {
	reader := newRowReader(in)
	rows, err := reader.take(func([]row) bool { return true })
	if errors.Is(err, errNoData) {
		return nil, errors.New("the file holds no labels")
	} else if err != nil {
		return nil, err
	}
	if reader.delimiter == ' ' && in.Delimiter == "auto" && in.column == "" {
		if err := joinWords(rows, ids); err != nil {
			return nil, err
		}
	}
	t := labelTable{layout{width: commonWidth(rows[:min(len(rows), sampleLines)])}, rows}
	t.takeHeader(in, n, ids)
	if len(t.rows) == 0 {
		return nil, place{line: rows[0].line}.errorf("the file holds a header, and no labels")
	}
	cell, idCell, err := t.columns(in)
	if err != nil {
		return nil, err
	}
	if idCell != noIDs && ids != nil {
		if t.rows, err = t.rowsOf(ids, idCell, in.AllowsGaps); err != nil {
			return nil, err
		}
	}
	return t.labels(cell, in.Options)
}

// joinWords makes one cell of each row, such as "T cell", unless the rows start with ids.
func joinWords(rows []row, ids []string) error {
	body := rows[min(1, len(rows)-1):] // clear of any header
	first := firstCells(rows)
	if len(slices.Compact(slices.Sorted(slices.Values(first)))) == len(first) &&
		!slices.ContainsFunc(body, func(r row) bool { return len(r.cells) < 2 }) {
		if last := body[len(body)-1]; !last.quoted && !isPlainInteger(last.cells[0]) && !slices.Contains(ids, last.cells[0]) {
			return last.at(0).errorf("%.40q may be an id or the start of a label; pass --delimiter space or --delimiter tab", last.cells[0])
		}
		return nil
	}
	for i, r := range rows {
		rows[i].cells = []string{strings.Join(r.cells, " ")}
	}
	return nil
}

// takeHeader drops the titles, and takes the names of the columns if the top row holds them.
func (t *labelTable) takeHeader(in input, n int, ids []string) {
	isShort := func(r row) bool { return len(r.cells) < t.width }
	var above row
	for len(t.rows) > 1 && isShort(t.rows[0]) && !slices.Contains(ids, t.rows[0].cells[0]) {
		above, t.rows = t.rows[0], t.rows[1:]
	}
	top := t.rows[0]
	isUnique := !slices.Contains(cellsOf(t.rows[1:], len(top.cells)-1), top.lastCell())
	isNamed := top.cells[0] == "" || !isPlainInteger(in.column) && in.column != "" && slices.Contains(top.cells, in.column) ||
		isUnique && (top.cells[0] == cornerName || namesIDColumn(top) && len(t.rows) != n || labelsName.MatchString(top.lastCell()))
	if in.AllowsGaps && isUnique && slices.ContainsFunc(top.cells, idColumnName.MatchString) { // the count of rows then tells nothing
		isNamed = true
	}
	switch {
	case in.Header == No:
	case above.quoted && len(above.cells) == t.width-1 && !isNamed: // R leaves out the corner
		t.names = append([]string{""}, above.cells...)
	case in.Header == Yes, isNamed, len(t.rows) == n+1 && isUnique && !(t.width > 1 && slices.Contains(ids, top.cells[0])):
		t.names, t.rows, t.width = top.cells, t.rows[1:], len(top.cells)
	}
}

// columns returns the cells of the labels and of the ids.
func (t *labelTable) columns(in input) (labels, ids int, err error) {
	ids = max(0, slices.IndexFunc(t.names, func(name string) bool { return name == "" || idColumnName.MatchString(name) }))
	switch {
	case in.column != "":
		cells, err := resolveColumns([]string{in.column}, t.names, t.width)
		if err != nil || len(cells) != 1 {
			return 0, 0, fmt.Errorf("there is no single column %q; %s", in.column, t.choices())
		}
		labels = cells[0]
	case t.width == 1 && t.names != nil && idColumnName.MatchString(t.names[0]):
		return 0, 0, fmt.Errorf("the only column is %.40q, which names ids; add the labels, or name it after the file, as in FILE:1", t.names[0])
	case t.width > 2 && onlyMatch(t.names, labelsName) >= 0:
		labels = onlyMatch(t.names, labelsName)
	case t.width > 2:
		return 0, 0, t.rows[0].at(0).errorf("the table has %d columns; name that of the labels after the file, as in FILE:COLUMN; %s", t.width, t.choices())
	case t.width == 2:
		if labels = 1 - ids; t.names != nil && labelsName.MatchString(t.names[0]) && !labelsName.MatchString(t.names[1]) {
			labels, ids = 0, 1
		}
	}
	if ids == labels || in.Index == No {
		ids = noIDs
	}
	return labels, ids, nil
}

func (t *labelTable) choices() string {
	if t.names == nil {
		return fmt.Sprintf("they are 1 to %d", t.width)
	}
	return fmt.Sprintf("they are %.200q", strings.Join(t.names, ", "))
}

// rowsOf returns the row of each id, or the rows as they are if the ids of either side merely count.
func (t *labelTable) rowsOf(ids []string, cell int, allowsGaps bool) ([]row, error) {
	found := idsOf(cellsOf(t.rows, cell))
	if all(ids, isPlainInteger) {
		for i, id := range found {
			found[i] = labelOf(id) // as pandas saves integers in a column that once had a gap
		}
	}
	if slices.Equal(found, ids) || slices.ContainsFunc(found, isFraction) && !slices.Contains(found, ids[0]) { // coordinates are no ids
		return t.rows, nil
	}
	lineOf := make(map[string]int, len(found))
	for i, id := range found {
		if earlier, taken := lineOf[id]; taken {
			return nil, t.rows[i].at(cell).errorf("the id %.40q is also on line %d; pass --index no if the rows have no ids", id, earlier)
		}
		lineOf[id] = t.rows[i].line
	}
	// Two sets of row numbers, one from 0 and one from 1, share all but one id and are still no match.
	if allowsGaps && !(len(found) == len(ids) && counts(found) && counts(ids)) {
		if rows := t.rowsWithGaps(ids, found); rows != nil {
			return rows, nil
		}
	}
	order, err := positions(len(ids), found, ids)
	switch {
	case err != nil:
		return nil, fmt.Errorf("no row %w", err)
	case len(found) < len(ids) || !slices.Equal(pick(found, order), ids):
		return t.rows, nil // and their count must fit
	}
	return pick(t.rows, order), nil
}

// rowsWithGaps returns the row of each id, or an empty one. It returns nil if no id is among those found.
func (t *labelTable) rowsWithGaps(ids, found []string) (rows []row) {
	wanted := make(map[string]int, len(ids))
	for i, id := range ids {
		wanted[id] = i
	}
	for at, id := range found {
		if i, isWanted := wanted[id]; isWanted {
			if rows == nil {
				rows = slices.Repeat([]row{{padding: t.width}}, len(ids))
			}
			rows[i] = t.rows[at]
		}
	}
	return rows
}

func (t *labelTable) labels(cell int, opts Options) ([]string, error) {
	labels := make([]string, len(t.rows))
	vocabulary := NewVocabulary(opts)
	for i, r := range t.rows {
		if len(r.cells) > t.width || len(r.cells)+r.padding < t.width {
			return nil, t.checkWidth(r)
		}
		if labels[i] = labelOf(r.cell(cell)); labels[i] == "" {
			if opts.AllowsGaps {
				continue
			}
			return nil, r.at(cell).errorf("the label is empty; fill it in, with a word such as unknown")
		}
		if err := vocabulary.Add(labels[i]); err != nil {
			return nil, r.at(cell).errorf("%w", err)
		}
	}
	if all(labels, func(label string) bool { return label == "" }) {
		return nil, fmt.Errorf("column %d is empty; name that of the labels after the file, as in FILE:COLUMN", cell+1)
	}
	return labels, nil
}
