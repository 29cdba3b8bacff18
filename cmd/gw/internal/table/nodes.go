package table

import (
	"math"
	"slices"
	"strconv"
)

// nodeSet numbers endpoints in order of first appearance.
type nodeSet struct {
	integers  bool
	names     []string
	positions map[string]int
	spellings spellings
}

func newNodeSet(first []string, opts Options) *nodeSet {
	s := &nodeSet{positions: map[string]int{}, integers: !opts.NodeNames && !slices.ContainsFunc(first, isWord)}
	if !s.integers && !opts.NodeNames {
		s.spellings = spellings{}
	}
	return s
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
	if position, known := s.positions[name]; known {
		return position, nil
	}
	if other, clashes := s.spellings.add(name); clashes {
		return 0, r.at(cell).errorf("%.40q and %.40q may be one node; spell them alike, or pass --node-names if they are two", name, other)
	}
	s.positions[name] = len(s.names)
	s.names = append(s.names, name)
	return len(s.names) - 1, nil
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

// FirstGap returns the first number that nodes in ascending order skip, if they are to count from 0 or 1.
func (g *Graph) FirstGap() (node int, found bool) {
	if !all(g.Nodes, isPlainInteger) {
		return 0, false
	}
	if g.Nodes[0] == "1" {
		node = 1
	}
	for _, name := range g.Nodes {
		if name != strconv.Itoa(node) {
			return node, true
		}
		node++
	}
	return 0, false
}
