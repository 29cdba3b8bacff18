package table

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// github.com/wamuir/matrix-market cannot stand in: it does not know the entry limit, and rows of text
// already come with their places here.

const marketMagic = "%%matrixmarket"

var marketBanner = regexp.MustCompile(`^` + marketMagic +
	` matrix (coordinate|array) (real|double|integer|unsigned-integer|pattern) (general|symmetric|skew-symmetric)$`)

// market is the content of a Matrix Market file, with both triangles of a symmetric one.
type market struct {
	rows, cols int
	entries    []Edge // from a row to a column

	isArray, isPattern bool
	mirror             float64 // what an entry is multiplied by across the diagonal, or 0 if it stands alone
}

func (r *rowReader) startsMarket() bool {
	return len(r.pending) > 0 && strings.HasPrefix(strings.ToLower(strings.TrimSpace(r.pending[0].text)), marketMagic)
}

func marketWords(text string) []string {
	text, _, _ = strings.Cut(text, "%")
	return strings.Fields(text)
}

// readMarket asks admit whether there is room for what will be made of a matrix of that shape.
func readMarket(lines *rowReader, opts Options, admit func(rows, cols int) error) (*market, error) {
	m, count, err := readMarketHeader(lines, opts, admit)
	if err != nil {
		return nil, err
	}
	numbers := newNumberParser(opts, ' ')
	lineOf := map[[2]int]int{}
	next := Edge{From: m.topOfColumn(0)}
	for found := 0; ; found++ {
		r, err := lines.nextWords(marketWords)
		switch {
		case err == io.EOF && found == count:
			return m, numbers.doubt
		case err == io.EOF:
			return nil, place{}.errorf("the header claims %d entries, but the file holds %d", count, found)
		case err != nil:
			return nil, err
		case found == count:
			return nil, r.at(0).errorf("the header claims only %d entries", count)
		}
		entry, err := m.parseEntry(r, next, &numbers)
		if err != nil {
			return nil, err
		}
		if m.isArray {
			if next.From++; next.From == m.rows {
				next = Edge{From: m.topOfColumn(next.To + 1), To: next.To + 1}
			}
		} else if err := m.claim(lineOf, entry, r); err != nil {
			return nil, err
		}
		m.add(entry)
	}
}

// readMarketHeader returns an empty matrix and the number of entries that follow.
func readMarketHeader(lines *rowReader, opts Options, admit func(rows, cols int) error) (m *market, count int, err error) {
	banner := strings.Join(strings.Fields(strings.ToLower(lines.pending[0].text)), " ")
	kind := marketBanner.FindStringSubmatch(banner)
	if kind == nil || kind[1] == "array" && kind[2] == "pattern" {
		return nil, 0, place{line: 1}.errorf("%.80q is not a Matrix Market matrix of real numbers", banner)
	}
	m = &market{isArray: kind[1] == "array", isPattern: kind[2] == "pattern"}
	m.mirror = map[string]float64{"symmetric": 1, "skew-symmetric": -1}[kind[3]]
	r, err := lines.nextWords(marketWords)
	if err == io.EOF {
		return nil, 0, errNoData
	} else if err != nil {
		return nil, 0, err
	}
	if !all(r.cells, isPlainInteger) || m.isArray && len(r.cells) != 2 || !m.isArray && len(r.cells) != 3 {
		return nil, 0, r.at(0).errorf("want the numbers of rows, of columns and, for coordinates, of entries")
	}
	// An overflow gives the largest int, which the entry limit refuses.
	m.rows, _ = strconv.Atoi(r.cells[0])
	m.cols, _ = strconv.Atoi(r.cells[1])
	count, _ = strconv.Atoi(r.lastCell())
	if m.isArray {
		admit = opts.admitTable
	}
	switch err := admit(m.rows, m.cols); {
	case err != nil:
		return nil, 0, place{line: r.line}.errorf("%w", err)
	case m.rows == 0 || m.cols == 0:
		return nil, 0, errNoData
	case m.mirror != 0 && m.rows != m.cols:
		return nil, 0, r.at(0).errorf("a %s matrix cannot be %d×%d", kind[3], m.rows, m.cols)
	case m.isArray && m.mirror == 0:
		count = m.rows * m.cols
	case m.isArray:
		side := m.rows - m.topOfColumn(0)
		count = side*(side-1)/2 + side
	}
	return m, count, nil
}

// topOfColumn returns the first row that an array stores: a mirrored one has only its lower triangle.
func (m *market) topOfColumn(column int) int {
	switch {
	case m.mirror > 0:
		return column
	case m.mirror < 0:
		return column + 1
	}
	return 0
}

// parseEntry reads a line. That of an array has no position, and takes the given one.
func (m *market) parseEntry(r row, position Edge, numbers *numberParser) (entry Edge, err error) {
	width := 3
	if m.isArray {
		width = 1
	} else if m.isPattern {
		width = 2
	}
	if len(r.cells) != width {
		return entry, r.at(0).errorf("the line has %d cells, but the first line announces %d", len(r.cells), width)
	}
	if !m.isArray {
		i, _ := strconv.Atoi(r.cells[0]) // a failure gives 0
		j, _ := strconv.Atoi(r.cells[1])
		if i < 1 || i > m.rows || j < 1 || j > m.cols {
			return entry, r.at(0).errorf("(%.20s, %.20s) is outside the %d×%d matrix, which counts from 1", r.cells[0], r.cells[1], m.rows, m.cols)
		}
		position = Edge{From: i - 1, To: j - 1}
	}
	position.Length = 1
	if !m.isPattern {
		position.Length, err = numbers.parse(r, width-1)
	}
	return position, err
}

// claim refuses a second entry for one position, which some programs add to the first and others do not.
func (m *market) claim(lineOf map[[2]int]int, entry Edge, r row) error {
	position := [2]int{entry.From, entry.To}
	if m.mirror != 0 && entry.From < entry.To {
		position = [2]int{entry.To, entry.From}
	}
	if earlier, taken := lineOf[position]; taken {
		return r.at(0).errorf("line %d already gives this entry; keep one, or their sum", earlier)
	}
	lineOf[position] = r.line
	return nil
}

func (m *market) add(entry Edge) {
	if m.isArray && entry.Length == 0 {
		return // an array has no other way to leave out an edge
	}
	m.entries = append(m.entries, entry)
	if m.mirror != 0 && entry.From != entry.To {
		m.entries = append(m.entries, Edge{entry.To, entry.From, m.mirror * entry.Length})
	}
}

func readMarketTable(lines *rowReader, opts Options) (Table, error) {
	m, err := readMarket(lines, opts, opts.admitTable)
	if err != nil {
		return Table{}, err
	}
	t := Table{Rows: m.rows, Cols: m.cols, Data: make([]float64, m.rows*m.cols)}
	for _, entry := range m.entries {
		t.Data[entry.From*m.cols+entry.To] = entry.Length
	}
	return t, nil
}

// readMarketGraph reads an adjacency matrix. Its nodes count from 1, and include those without an edge.
func readMarketGraph(lines *rowReader, opts Options) (*Graph, error) {
	if len(opts.Columns) > 0 {
		return nil, place{}.errorf("--columns does not apply to a graph in Matrix Market format")
	}
	m, err := readMarket(lines, opts, func(nodes, _ int) error { return cmp.Or(opts.checkSize(nodes, 1), opts.admitCells(nodes)) })
	if err != nil {
		return nil, err
	}
	if m.rows != m.cols {
		return nil, place{}.errorf("a %d×%d matrix is not square, as a graph's adjacency matrix is", m.rows, m.cols)
	}
	return &Graph{Nodes: numbered(m.rows + 1)[1:], Edges: m.entries}, nil
}
