package table

import (
	"slices"
	"strconv"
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
		return readNPYEdges(in)
	}
	in.isEdges = true
	reader, mesh := in.sniff()
	if mesh != nil {
		return nil, mesh.refusal()
	}
	if reader.startsMarket() {
		return readMarketGraph(reader, in.Options)
	}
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
	if slices.ContainsFunc(rows, hasAttributes) {
		if in.Options, err = appendLengths(rows, in.Options); err != nil {
			return nil, err
		}
	}
	l, err := inferEdgeLayout(rows, in.Options)
	if err != nil {
		return nil, err
	}
	g, err := graphOf(rows[l.start:], l, in.Options, reader.delimiter)
	if err != nil {
		return nil, err
	}
	return g, checkNoEdgeIsAComment(g, reader.hashed)
}

// checkNoEdgeIsAComment refuses a list in which # starts both the name of a node and, with it, a skipped line.
func checkNoEdgeIsAComment(g *Graph, hashed map[string]int) error {
	for _, name := range g.Nodes {
		if line, found := hashed[name]; found {
			return place{line, 1}.errorf(`%.40q may start a comment or an edge; put the name in quotes, or start the line with "# "`, name)
		}
	}
	return nil
}

func readNPYEdges(in input) (*Graph, error) {
	g, err := in.bareGrid(readNPY(in))
	if err != nil {
		return nil, err
	}
	if err := in.admitCells(len(g.Data)); err != nil {
		return nil, err
	}
	rows := rowsOf(g.Table)
	if g.Cols == 3 && len(in.Columns) == 0 && mayNumberRows(cellsOf(rows, 0)) && !slices.ContainsFunc(cellsOf(rows, 2), isFraction) {
		return nil, place{}.errorf("the first column may hold endpoints or row numbers; pass --columns 1-3 or --columns 2-3")
	}
	return graphOf(rows, layout{width: g.Cols}, in.Options, 0)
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

func graphOf(rows []row, l layout, opts Options, delimiter byte) (*Graph, error) {
	from := l.firstValue()
	columns := l.valueCount()
	if columns != 2 && columns != 3 {
		return nil, rows[0].at(0).errorf("an edge list has two endpoints and an optional length a row, not %d cells; "+
			"choose them with --columns, or check --as, --delimiter and --index", columns)
	}
	first, err := l.cut(rows[0], nil)
	if err != nil {
		return nil, err
	}
	nodes := newNodeSet(first.cells[from:from+2], opts)
	buffer := make([]string, len(l.kept))
	lengths := newNumberParser(opts, delimiter)
	g := &Graph{Edges: make([]Edge, len(rows))}
	for i, r := range rows {
		if r, err = l.cut(r, buffer); err != nil {
			return nil, err
		}
		edge := Edge{Length: 1}
		if edge.From, err = nodes.add(r, from); err != nil {
			return nil, err
		}
		if edge.To, err = nodes.add(r, from+1); err != nil {
			return nil, err
		}
		if columns == 3 {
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
