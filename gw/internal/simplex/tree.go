package simplex

import (
	"math"

	"github.com/gromov/gromov/kernels"
)

// A tree is a basis: a spanning tree of the rows and columns, with its flows and potentials.
type tree struct {
	n, m  int
	gain  kernels.Matrix[float64]
	nodes []node
	root  int32
	// gain[i,j] + potential[i] + potential[n+j] is 0 on the tree, and nowhere positive at the optimum.
	potential []float64
	largest   float64 // no potential has been further from 0 since the tree was last priced
}

// A node is a row, numbered from 0, or a column, numbered from n. It describes the arc to its parent.
type node struct {
	parent, child, next, previous int32 // next and previous are siblings
	depth                         int32
	flow                          int64
	gain                          float64
}

func (s *tree) isRow(v int32) bool { return int(v) < s.n }

// isListed reports whether a node with a parent is in its list of children. A row without children of its
// own is not: in a tall problem nearly all rows are such leaves, and a pivot would have to visit them.
func (s *tree) isListed(v int32) bool { return !s.isRow(v) || s.nodes[v].child != none }

func (s *tree) attach(v, parent int32, flow int64) {
	at := &s.nodes[v]
	at.parent, at.flow, at.gain = parent, flow, s.entry(v, parent)
	if !s.isListed(v) {
		return
	}
	if !s.isListed(parent) && s.nodes[parent].parent != none {
		s.list(parent)
	}
	s.list(v)
}

func (s *tree) detach(v int32) {
	if !s.isListed(v) {
		return
	}
	s.unlist(v)
	if parent := s.nodes[v].parent; !s.isListed(parent) {
		s.unlist(parent)
	}
}

func (s *tree) list(v int32) {
	at := &s.nodes[v]
	first := s.nodes[at.parent].child
	at.next, at.previous = first, none
	if first != none {
		s.nodes[first].previous = v
	}
	s.nodes[at.parent].child = v
}

func (s *tree) unlist(v int32) {
	at := &s.nodes[v]
	if at.previous == none {
		s.nodes[at.parent].child = at.next
	} else {
		s.nodes[at.previous].next = at.next
	}
	if at.next != none {
		s.nodes[at.next].previous = at.previous
	}
}

// rehang makes v the top of its branch, by turning round the path from v up to top,
// and hangs the branch from parent. The arc above top, if any, is dropped.
func (s *tree) rehang(v, top, parent int32, flow int64) {
	for {
		above, aboveFlow := s.nodes[v].parent, s.nodes[v].flow
		if above != none {
			s.detach(v)
		}
		s.attach(v, parent, flow)
		if v == top {
			return
		}
		v, parent, flow = above, v, aboveFlow
	}
}

// after returns the node that follows v in a preorder walk of the listed nodes under top, or none.
func (s *tree) after(v, top int32) int32 {
	if child := s.nodes[v].child; child != none {
		return child
	}
	for ; v != top; v = s.nodes[v].parent {
		if next := s.nodes[v].next; next != none {
			return next
		}
	}
	return none
}

// price computes all depths and potentials.
func (s *tree) price() {
	s.potential[s.root], s.nodes[s.root].depth, s.largest = 0, 0, 0
	for v := s.after(s.root, s.root); v != none; v = s.after(v, s.root) {
		s.nodes[v].gain = s.entry(v, s.nodes[v].parent)
		s.inherit(v)
	}
	for row := range int32(s.n) {
		if !s.isListed(row) {
			s.nodes[row].gain = s.entry(row, s.nodes[row].parent)
			s.inherit(row)
		}
	}
}

func (s *tree) entry(v, w int32) float64 {
	return s.gain.Data[int(min(v, w))*s.gain.Stride+int(max(v, w))-s.n]
}

// inherit derives v's depth and potential from its parent's, so that rounding never accumulates
// over pivots.
func (s *tree) inherit(v int32) {
	at := &s.nodes[v]
	potential := -at.gain - s.potential[at.parent]
	at.depth, s.potential[v] = s.nodes[at.parent].depth+1, potential
	if size := math.Abs(potential); size > s.largest {
		s.largest = size
	}
}

// pivot sends flow from row to col and back through the tree, and swaps the new arc for one that
// empties. Of those it drops the last on the way from the cycle's apex down to row and up from col,
// which keeps the tree strongly feasible.
func (s *tree) pivot(row, col int32) {
	rowSide, colSide := bottleneck{none, math.MaxInt64}, bottleneck{none, math.MaxInt64}
	v, w := row, col
	for v != w {
		if s.nodes[v].depth >= s.nodes[w].depth {
			if flow := s.nodes[v].flow; s.isRow(v) && flow < rowSide.flow {
				rowSide = bottleneck{v, flow}
			}
			v = s.nodes[v].parent
		} else {
			if flow := s.nodes[w].flow; !s.isRow(w) && flow <= colSide.flow {
				colSide = bottleneck{w, flow}
			}
			w = s.nodes[w].parent
		}
	}
	leaving, inside, outside := rowSide, row, col
	if colSide.flow <= rowSide.flow {
		leaving, inside, outside = colSide, col, row
	}
	if leaving.flow > 0 {
		s.push(row, v, -leaving.flow)
		s.push(col, v, -leaving.flow)
	}
	s.rehang(inside, leaving.node, outside, leaving.flow)
	for v := inside; v != none; v = s.after(v, inside) {
		s.inherit(v)
	}
}

type bottleneck struct {
	node int32
	flow int64
}

// push adds change and its opposite in turn to the arcs from v up to apex.
func (s *tree) push(v, apex int32, change int64) {
	for ; v != apex; v, change = s.nodes[v].parent, -change {
		s.nodes[v].flow += change
	}
}
