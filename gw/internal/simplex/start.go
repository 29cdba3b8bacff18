package simplex

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// start holds what building the first basis needs.
type start struct {
	left []int64   // mass not yet placed, by node
	open []float64 // h, or −∞ for the columns that may not be chosen
}

func (s *Solver) bestOpen(row int32) int32 {
	return int32(s.n + kernels.ArgMax(&s.w.Team, s.gain.Row(int(row)), s.start.open, math.Inf(-1)))
}

// allocate follows a plan, and then lets each row fill its best open columns. That gives a forest whose arcs
// all carry flow and whose tops are columns.
func (s *Solver) allocate(h []float64, plan []Arc) {
	s.start.left = append(s.start.left[:0], s.masses...)
	s.start.open = append(append(s.start.open[:0], h...), s.potential[s.n+s.m:]...)
	if len(plan) > 0 {
		s.follow(plan)
	}
	for row := range int32(s.n) {
		for s.start.left[row] > 0 {
			s.fill(row, s.bestOpen(row))
		}
	}
}

// fill gives an arc all the flow that it can take. Whichever end runs out hangs from the other.
func (s *Solver) fill(row, col int32) {
	left := s.start.left
	flow := min(left[row], left[col])
	if flow == 0 {
		return
	}
	left[row] -= flow
	left[col] -= flow
	if left[col] == 0 {
		s.start.open[int(col)-s.n] = math.Inf(-1)
	}
	if left[row] == 0 {
		s.attach(row, col, flow)
	} else {
		s.attach(col, row, flow)
	}
}

// follow fills a plan's arcs from its leaves inwards, which gives a vertex its own flows.
func (s *Solver) follow(plan []Arc) {
	defer s.w.Release(s.w.Mark())
	// The exclusive or of a node's neighbours is the last one, once the others are gone.
	degrees, neighbours := mem.Zeros[int32](s.w, s.n+s.m), mem.Zeros[int32](s.w, s.n+s.m)
	for _, arc := range plan {
		row, col := arc.Row, arc.Col+int32(s.n)
		degrees[row]++
		degrees[col]++
		neighbours[row] ^= col
		neighbours[col] ^= row
	}
	for first := range int32(len(degrees)) {
		for v := first; degrees[v] == 1; v = neighbours[v] {
			other := neighbours[v]
			s.fill(min(v, other), max(v, other))
			degrees[v]--
			degrees[other]--
			neighbours[other] ^= v
		}
	}
}

// connect joins the forest with empty arcs, each from a row up to a column already in the tree.
func (s *Solver) connect(h []float64) {
	mem.Fill(s.start.open, math.Inf(-1))
	s.root = none
	below := s.start.left[s.n:] // now a row under each column
	for row, at := range s.nodes[:s.n] {
		below[int(at.parent)-s.n] = int64(row)
	}
	for top := int32(s.n); int(top) < s.n+s.m; top++ {
		if s.nodes[top].parent != none {
			continue
		}
		branch := top
		if s.root == none {
			s.root = top
		} else {
			branch = int32(below[int(top)-s.n])
			s.rehang(branch, top, s.bestOpen(branch), 0)
		}
		for v := branch; v != none; v = s.after(v, branch) {
			if j := int(v) - s.n; j >= 0 {
				s.start.open[j] = h[j]
			}
		}
	}
}
