package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Graph is an edge list.
type Graph struct {
	// Nodes holds every endpoint once: integers in ascending order, names in order of first appearance.
	Nodes []string
	Edges []Edge
}

// Edge joins two positions in [Graph.Nodes]. Its length is 1 if the file gives none.
type Edge struct {
	From, To int
	Length   float64
}

// ReadEdges reads a list with two endpoints and an optional length a row.
func ReadEdges(path string, opts Options) (*Graph, error) { return readFile(path, opts, readEdges) }

func readEdges(in input) (*Graph, error) {
	if in.startsWith(npyMagic) {
		t, err := readNPY(in)
		if err != nil {
			return nil, err
		}
		return graphOf(rowsOf(t), layout{width: t.Cols}, in.Options, 0)
	}
	reader := newRowReader(in)
	var tooLarge error
	rows, err := reader.take(func(taken []row) bool {
		tooLarge = in.checkSize(len(taken), len(taken[len(taken)-1].cells))
		return tooLarge == nil
	})
	if err != nil {
		return nil, err
	}
	if tooLarge != nil {
		return nil, tooLarge
	}
	l, err := inferEdgeLayout(rows, in.Options)
	if err != nil {
		return nil, err
	}
	return graphOf(rows[l.start:], l, in.Options, reader.delimiter)
}

// rowsOf spells out an array, so that both formats share the checks on edges. Its rows stand for lines.
func rowsOf(t Table) []row {
	rows := make([]row, t.Rows)
	for i := range rows {
		rows[i].line = i + 1
		for _, value := range t.Data[i*t.Cols:][:t.Cols] {
			rows[i].cells = append(rows[i].cells, strconv.FormatFloat(value, 'g', -1, 64))
		}
	}
	return rows
}

// endpointColumnNames matches the usual names of the endpoint columns, joined by a comma.
var endpointColumnNames = regexp.MustCompile(`(?i)^(source|src|from)[\w. ]*,(target|dst|dest|to)[\w. ]*$|^(node|id)[_ ]?1,(node|id)[_ ]?2$`)

func namesEndpoints(cells []string) bool {
	return len(cells) > 1 && endpointColumnNames.MatchString(cells[0]+","+cells[1])
}

func inferEdgeLayout(rows []row, opts Options) (l layout, err error) {
	sample := rows[:min(len(rows), sampleLines)]
	if slices.ContainsFunc(sample[len(sample)-1].cells, isWord) {
		l, err = inferNamedEdgeLayout(sample, rows, opts)
	} else {
		l, err = inferLayout(sample, opts, layoutRules{isText: isTextAboveNumbers})
	}
	if err != nil || !l.index || opts.Index != Auto || l.width > 3 || namesEndpoints(l.header) {
		return l, err
	}
	// A tree is often saved as id, parent, length.
	if header := rows[l.start-1]; len(header.cells) == l.width && header.cells[0] != "" {
		return l, header.at(0).errorf("the column %.40q may hold endpoints or row ids; pass --index no or --index yes", header.cells[0])
	}
	return l, nil
}

// inferNamedEdgeLayout tells a header from an edge between names in that no other edge touches it.
func inferNamedEdgeLayout(sample, rows []row, opts Options) (layout, error) {
	uses := map[string]int{}
	for _, r := range rows {
		for _, cell := range r.cells {
			uses[cell]++
		}
	}
	isLinked := func(r row) bool {
		for i, cell := range r.cells {
			if mayBeNode := isWord(cell) || i < 2 && cell != ""; mayBeNode && uses[cell] > 1 {
				return true
			}
		}
		return false
	}
	l, err := inferLayout(sample, opts, layoutRules{isText: func(r row, width int) bool {
		isHeader := namesEndpoints(r.cells) || width > 2 && !slices.ContainsFunc(r.cells, isValue)
		return !isLinked(r) && (len(r.cells) != width || isHeader)
	}})
	if err != nil {
		return l, err
	}
	if first := rows[l.start]; opts.Header == Auto && l.header == nil && l.width == 2 && len(rows) > l.start+1 && !isLinked(first) {
		return l, first.at(0).errorf("the row %.40q may be an edge or column names; pass --header no or --header yes",
			strings.Join(first.cells, " "))
	}
	return l, nil
}

func graphOf(rows []row, l layout, opts Options, delimiter byte) (*Graph, error) {
	from := l.firstValue()
	if columns := l.width - from; columns != 2 && columns != 3 {
		return nil, rows[0].at(0).errorf("an edge list has two endpoints and an optional length a row, not %d cells; "+
			"check --as, --delimiter and --index", columns)
	}
	if err := l.checkWidth(rows[0]); err != nil {
		return nil, err
	}
	nodes := nodeSet{
		positions: map[string]int{},
		integers:  !opts.NodeNames && !slices.ContainsFunc(rows[0].cells[from:from+2], isWord),
	}
	lengths := newNumberParser(opts, delimiter)
	g := &Graph{Edges: make([]Edge, len(rows))}
	for i, r := range rows {
		if err := l.checkWidth(r); err != nil {
			return nil, err
		}
		edge := Edge{Length: 1}
		var err error
		if edge.From, err = nodes.add(r, from); err != nil {
			return nil, err
		}
		if edge.To, err = nodes.add(r, from+1); err != nil {
			return nil, err
		}
		if from+2 < l.width {
			if edge.Length, err = lengths.parse(r, from+2); err != nil {
				return nil, err
			}
		}
		g.Edges[i] = edge
	}
	if lengths.doubt != nil {
		return nil, lengths.doubt
	}
	g.Nodes = nodes.names
	if nodes.integers {
		g.sortNodes()
	}
	return g, nil
}

// nodeSet numbers endpoints in order of first appearance.
type nodeSet struct {
	integers  bool
	names     []string
	positions map[string]int
}

// add returns the position of the endpoint in a cell of r.
func (s *nodeSet) add(r row, cell int) (int, error) {
	name := idOf(r.cells[cell])
	if name == "" {
		return 0, r.at(cell).errorf("the endpoint is empty")
	}
	if s.integers {
		// NumPy saves integers as 1.0e+00, so they are parsed as floats, which are exact below 2^53.
		value, ok := anyNumber(name)
		if !ok || value < 0 || value >= 1<<53 || value != math.Trunc(value) {
			return 0, r.at(cell).errorf("%.40q is not a node number; pass --node-names if the endpoints are names", name)
		}
		name = strconv.FormatInt(int64(value), 10)
	}
	position, known := s.positions[name]
	if !known {
		position = len(s.names)
		s.positions[name] = position
		s.names = append(s.names, name)
	}
	return position, nil
}

// sortNodes puts nodes that are integers in ascending order.
func (g *Graph) sortNodes() {
	unsorted := g.Nodes
	g.Nodes = slices.SortedFunc(slices.Values(unsorted), compareDigits)
	moved := make([]int, len(unsorted))
	for i, name := range unsorted {
		moved[i], _ = slices.BinarySearchFunc(g.Nodes, name, compareDigits)
	}
	for i, e := range g.Edges {
		g.Edges[i].From, g.Edges[i].To = moved[e.From], moved[e.To]
	}
}
