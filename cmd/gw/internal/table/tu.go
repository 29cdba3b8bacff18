package table

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// tuFolder is a data set in the format of TU Dortmund: files such as MUTAG_A.txt that list the edges,
// the nodes or the graphs of all its graphs together, numbered from 1.
type tuFolder struct {
	prefix string // the path up to A.txt
	opts   Options

	graphs []Space
	nodes  []tuNode
}

// tuNode is a node's graph, and its position there.
type tuNode struct{ graph, position int }

// readTU reads all graphs of a folder, or the one whose number follows a colon.
func readTU(path string, opts Options) ([]Space, error) {
	folder, id := SplitPart(path)
	prefix, err := findTU(folder)
	if err != nil {
		return nil, inFile(folder, err)
	}
	// The format fixes what the flags say of other files.
	f := tuFolder{prefix: prefix, opts: Options{Header: No, Index: No, Decimal: ".", MaxEntries: opts.MaxEntries, Budget: opts.Budget}}
	for _, step := range []func() error{f.readNodes, f.readEdges, f.readLabels, f.readAttributes} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	for i := range f.graphs {
		s := &f.graphs[i]
		s.ID, s.Path, s.IsMember, s.isNumbered = strconv.Itoa(i+1), folder, true, true
	}
	if id == "" {
		return f.graphs, nil
	}
	at := slices.IndexFunc(f.graphs, func(s Space) bool { return s.ID == id })
	if at < 0 {
		return nil, inFile(folder, fmt.Errorf("there is no graph %q; they are 1 to %d", id, len(f.graphs)))
	}
	return f.graphs[at : at+1], nil
}

func findTU(folder string) (prefix string, err error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return "", errors.New("--as tu takes the unpacked folder that holds NAME_A.txt and NAME_graph_indicator.txt")
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var names []string
	for _, entry := range entries {
		name, found := strings.CutSuffix(strings.TrimSuffix(entry.Name(), ".gz"), "_A.txt")
		if found && !strings.HasPrefix(name, ".") {
			names = append(names, name)
		}
	}
	switch names = slices.Compact(names); len(names) {
	case 0:
		return "", errors.New("the folder holds no NAME_A.txt, as one of TU graphs does; it may be in a subfolder such as raw")
	case 1:
		return filepath.Join(folder, names[0]+"_"), nil
	}
	return "", fmt.Errorf("the folder holds the data sets %s; give each its own", strings.Join(names, ", "))
}

// file returns the path of a file of the data set, which may be gzipped, and whether it is there.
func (f *tuFolder) file(name string) (path string, exists bool) {
	path = f.prefix + name + ".txt"
	for _, candidate := range []string{path, path + ".gz"} {
		if _, err := os.Stat(candidate); err == nil {
			return candidate, true
		}
	}
	return path, false
}

// anyCount stands for a number of rows that no other file fixes.
const anyCount = -1

// eachRow visits the rows of a file that has one for each of count things.
func (f *tuFolder) eachRow(name string, count int, things string, visit func(i int, r row) error) error {
	path, _ := f.file(name)
	_, err := readFile(path, f.opts, func(in input) (int, error) {
		rows := newRowReader(in)
		for i := 0; ; i++ {
			r, err := rows.next()
			switch {
			case err == io.EOF && i < count:
				return i, place{line: rows.scanned}.errorf("the file ends after %d of the %d %s", i, count, things)
			case err == io.EOF && i == 0:
				return i, errNoData
			case err == io.EOF:
				return i, nil
			case err == nil && i == count:
				err = r.at(0).errorf("there are only %d %s, and the file has a line for each, without a header", count, things)
			case err == nil:
				for cell, text := range r.cells {
					r.cells[cell] = strings.TrimSpace(text) // a spreadsheet quotes the blank after the format's comma
				}
				err = visit(i, r)
			}
			if err != nil {
				return i, err
			}
		}
	})
	return err
}

// tuNumbers parses a row of count integers from 1 to most, and returns them from 0.
func tuNumbers(r row, count, most int, what string) (numbers [2]int, err error) {
	if len(r.cells) != count {
		return numbers, r.at(0).errorf("the line has %d cells, want %d", len(r.cells), count)
	}
	for cell, text := range r.cells {
		value, isNumber := anyNumber(text)
		if !isNumber || !isCount(value) || value < 1 || int(value) > most {
			return numbers, r.at(cell).errorf("%.40q is not %s, from 1 to %d", text, what, most)
		}
		numbers[cell] = int(value) - 1
	}
	return numbers, nil
}

func (f *tuFolder) readNodes() error {
	return f.eachRow("graph_indicator", anyCount, "", func(i int, r row) error {
		numbers, err := tuNumbers(r, 1, len(f.graphs)+1, "the number of an earlier graph or of the next")
		if err != nil {
			return err
		}
		if numbers[0] == len(f.graphs) {
			f.graphs = append(f.graphs, Space{Graph: new(Graph)})
		}
		g := f.graphs[numbers[0]].Graph
		f.nodes = append(f.nodes, tuNode{numbers[0], len(g.Nodes)})
		g.Nodes = append(g.Nodes, strconv.Itoa(i+1))
		return nil
	})
}

func (f *tuFolder) readEdges() error {
	return f.eachRow("A", anyCount, "", func(_ int, r row) error {
		ends, err := tuNumbers(r, 2, len(f.nodes), "a node of the graph indicator")
		if err != nil {
			return err
		}
		from, to := f.nodes[ends[0]], f.nodes[ends[1]]
		if from.graph != to.graph {
			return r.at(0).errorf("the edge joins the graphs %d and %d, by the graph indicator", from.graph+1, to.graph+1)
		}
		g := f.graphs[from.graph].Graph
		g.Edges = append(g.Edges, Edge{from.position, to.position, 1})
		return nil
	})
}

// readLabels reads those of the graphs and of the nodes, where there are any.
func (f *tuFolder) readLabels() error {
	return cmp.Or(
		f.eachLabel("graph_labels", len(f.graphs), "graphs", func(i int, label string) { f.graphs[i].Class = label }),
		f.eachLabel("node_labels", len(f.nodes), "nodes", func(i int, label string) {
			s := &f.graphs[f.nodes[i].graph]
			s.Labels = append(s.Labels, label)
		}),
	)
}

// eachLabel takes a line of several labels, as some data sets have, for one.
func (f *tuFolder) eachLabel(name string, count int, things string, visit func(i int, label string)) error {
	if _, exists := f.file(name); !exists {
		return nil
	}
	var l layout
	return f.eachRow(name, count, things, func(i int, r row) error {
		l.width = cmp.Or(l.width, len(r.cells))
		for cell, text := range r.cells {
			if _, isNumber := anyNumber(text); !isNumber {
				return r.at(cell).errorf("%.40q is not a number, as the labels of TU graphs are", text)
			}
			r.cells[cell] = labelOf(text)
		}
		visit(i, strings.Join(r.cells, " "))
		return l.checkWidth(r)
	})
}

func (f *tuFolder) readAttributes() error {
	const name = "node_attributes"
	if _, exists := f.file(name); !exists {
		return nil
	}
	var l layout
	numbers := newNumberParser(f.opts, ',')
	return f.eachRow(name, len(f.nodes), "nodes", func(i int, r row) error {
		l.width = cmp.Or(l.width, len(r.cells))
		s := &f.graphs[f.nodes[i].graph]
		for cell := range r.cells {
			value, err := numbers.parse(r, cell)
			if err != nil {
				return r.at(cell).errorf("%.40q is not a finite number such as -1234.5", r.cells[cell])
			}
			s.Attributes = append(s.Attributes, value)
		}
		return l.checkWidth(r)
	})
}
