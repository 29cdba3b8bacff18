// Package simplex solves unregularised transport, maximising ⟨gain, T⟩, by the network simplex method.
//
// Masses are integers, so flows never drift and ties are real. The spanning tree is kept strongly
// feasible (every arc without flow points to the root), which rules out cycling however
// degenerate the problem is (Cunningham, 1976).
package simplex

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

const (
	// totalMass is the integer that stands for 1.
	totalMass = 1 << 62
	// dust is about the rounding error in a sum of float64 weights. A flow below it is left out of
	// the plan, unless it is more than 1/dustShare of a very light point.
	dust, dustShare = totalMass >> 52, 1 << 20
	// leastImprovement, times the largest potential, is more than rounding can add along a path.
	leastImprovement = 0x1p-44
	// repriceRatio is the factor by which the largest potential must shrink for a finer round of pivots to be worthwhile.
	repriceRatio = 16
	// pivotsPerPoll hides the cost of reading the clock.
	pivotsPerPoll = 32
)

const none = -1

// A block of rows is priced at once. Below these sizes, the call costs more than the pricing.
const blockEntries, leastBlockRows = 512, 4

// A Solver keeps its basis from one gain to the next. Gains are laid out as [kernels.Matrix.Resize] does it.
type Solver struct {
	tree
	w       *mem.Workspace
	masses  []int64   // by node
	cursor  int       // the row to price next
	rowBest []float64 // of the block of rows being priced
	start   start

	lists []shortlist // by row, if they serve
	due   int         // rows to price in whole before the lists are tried again
}

// Potential returns the column potentials h: every row uses only its greatest gain[i,j] + h[j].
func (s *Solver) Potential() []float64 { return s.potential[s.n:][:s.m] }

// Solve pivots from the current basis until no entry gains more than rounding can explain.
// It stops early, with a feasible plan, if the team is interrupted.
func (s *Solver) Solve(gain kernels.Matrix[float64]) error {
	s.gain = mem.Widened(&s.w.Team, gain)
	s.readLists()
	s.price()
	for coarse := math.Inf(1); s.largest < coarse/repriceRatio; {
		for pivots := 0; s.improve(); pivots++ {
			s.w.Tally.Pivots++
			if pivots%pivotsPerPoll == 0 && s.w.Err() != nil {
				return s.w.Err()
			}
		}
		// A huge gain that has since left the basis must not blur the small ones.
		low, high, _ := kernels.Range(&s.w.Team, mem.Row(s.potential[:s.n+s.m]))
		coarse, s.largest = s.largest, max(-low, high)
	}
	return nil
}

// improve goes on through the rows, a block at a time, until one has an entry that gains, and pivots on
// the best entry of that block. It reports whether there was one. Shortlists come first, and once they
// have nothing to offer, every row is priced in whole.
func (s *Solver) improve() bool {
	if len(s.lists) > 0 && s.due <= 0 {
		if s.improveListed() {
			return true
		}
		s.due = s.n
	}
	t, columns := &s.w.Team, s.potential[s.n:]
	for left := s.n; left > 0; {
		first, end := s.cursor, min(s.cursor+len(s.rowBest), s.n)
		s.cursor, left, s.due = end%s.n, left-(end-first), s.due-(end-first)
		block, best := s.gain.Slice(first, end, 0, s.gain.Cols), s.rowBest[:end-first]
		for row := first; row < end; row++ {
			if s.nodes[row].child == none { // pivots pass over the leaves
				s.inherit(int32(row))
			}
		}
		s.w.Tally.Priced += len(best)
		kernels.RowMax(t, best, 1, block, columns)
		if row := kernels.ArgMax(t, best, s.potential[first:end], leastImprovement*s.largest); row != none {
			if len(s.lists) > 0 {
				s.mend(first, best)
			}
			s.pivot(int32(first+row), int32(s.n+kernels.ArgMax(t, block.Row(row), columns, math.Inf(-1))))
			return true
		}
	}
	return false
}

// Plan appends the arcs that carry mass, other than dust from the rounding of the weights, in order of
// row and then of column.
func (s *Solver) Plan(arcs []Arc) []Arc { return s.PlanOfFirst(s.n, arcs) }

// PlanOfFirst is Plan for the first rows only.
func (s *Solver) PlanOfFirst(rows int, arcs []Arc) []Arc {
	for row := range int32(rows) {
		first := len(arcs)
		add := func(col int32, flow int64) {
			if flow <= dust && flow <= min(s.masses[row], s.masses[col])/dustShare {
				return
			}
			arcs = append(arcs, Arc{row, col - int32(s.n), float64(flow) / totalMass})
			for k := len(arcs) - 1; k > first && arcs[k-1].Col > arcs[k].Col; k-- {
				arcs[k-1], arcs[k] = arcs[k], arcs[k-1]
			}
		}
		add(s.nodes[row].parent, s.nodes[row].flow) // the root is a column
		for col := s.nodes[row].child; col != none; col = s.nodes[col].next {
			add(col, s.nodes[col].flow)
		}
	}
	return arcs
}

// Reset sets the marginals, and builds a basis on the entries that the column potentials h favour.
func (s *Solver) Reset(w *mem.Workspace, p, q []float64, gain kernels.Matrix[float64], h []float64) {
	s.ResetNear(w, p, q, gain, h, nil)
}

// ResetNear is Reset, but the basis first takes the arcs of a plan, as far as they form no cycle.
func (s *Solver) ResetNear(w *mem.Workspace, p, q []float64, gain kernels.Matrix[float64], h []float64, plan []Arc) {
	n := len(p)
	mem.Resize(n+len(q), &s.masses)
	supply, _ := Quantise(s.masses[:n], p, totalMass)
	demand, heaviest := Quantise(s.masses[n:], q, totalMass)
	s.masses[n+heaviest] += supply - demand
	s.reset(w, gain, h, plan)
}

// ResetUnits is Reset for positive integer masses, of the rows and then of the columns, with equal totals.
func (s *Solver) ResetUnits(w *mem.Workspace, masses []int64, gain kernels.Matrix[float64], h []float64) {
	s.masses = append(s.masses[:0], masses...)
	s.reset(w, gain, h, nil)
}

func (s *Solver) reset(w *mem.Workspace, gain kernels.Matrix[float64], h []float64, plan []Arc) {
	s.w, s.n, s.m, s.gain, s.cursor = w, gain.Rows, gain.Cols, mem.Widened(&w.Team, gain), 0
	mem.Resize(s.n+s.m, &s.nodes)
	mem.Resize(s.n+s.gain.Cols, &s.potential)
	mem.Fill(s.potential[s.n+s.m:], math.Inf(-1)) // no column in the gaps is ever chosen
	mem.Resize(min(max(blockEntries/s.m, leastBlockRows), s.n), &s.rowBest)
	mem.Fill(s.nodes, node{parent: none, child: none, next: none, previous: none})
	s.allocate(h, plan)
	s.connect(h)
	s.draw(h)
}

// Quantise turns masses into integers, with so many for 1. It gives each at least one unit, and returns their total and the heaviest.
func Quantise(units []int64, masses []float64, one float64) (total int64, heaviest int) {
	for i, mass := range masses {
		units[i] = max(int64(math.Round(mass*one)), 1)
		total += units[i]
		if mass > masses[heaviest] {
			heaviest = i
		}
	}
	return total, heaviest
}
