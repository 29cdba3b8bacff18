// Package forest solves unregularised transport with penalties on its sums. It maximises
//
//	⟨gain, T⟩ − ρ_rows·KL(r | p) − ρ_cols·KL(c | q)
//
// by an active-set method, the convex form of the network simplex (Rockafellar, Network Flows and
// Monotropic Optimization, 1984). A best plan's arcs form a forest. Along them the potentials are fixed up
// to one shift for each tree, and that shift makes the tree's rows and columns ask for the same mass.
package forest

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

const (
	// leastImprovement, times the size of the potentials, is more than rounding can add along a path.
	// rhoNoise, times ρ, is how far the rounding of the masses moves a tree's shift.
	leastImprovement, rhoNoise = 0x1p-44, 0x1p-48
	// A block of blockRows rows is priced at once, and the clock is read every stepsPerPoll steps.
	blockRows, stepsPerPoll = 16, 32
	// Steps that move no mass could cycle, so a solve takes at most mostSteps for each node.
	mostSteps = 1000
)

const none = -1

// A Solver keeps its forest from one gain to the next. Nodes are rows from 0, and then columns.
type Solver struct {
	graph
	w    *mem.Workspace
	gain mem.Matrix

	// A node asks for the mass weight·exp(−(potential + offset)/ρ), or for its weight if its ρ is 0.
	weights, rho []float64
	offset       float64
	// gain[i,j] + potential[i] + potential[n+j] is 0 on the arcs, and nowhere positive at the optimum.
	potential []float64
	largest   float64 // of the potentials' sizes
	unsettled []int32 // a node of each tree whose flows are not yet the best on its arcs
	cursor    int
}

// Reserve makes room for n rows and m columns.
func (s *Solver) Reserve(r *mem.Room, n, m int) {
	s.graph.reserve(r, n+m)
	mem.Slices(r, n+m, &s.weights, &s.rho, &s.potential)
	mem.Slices(r, 2*(n+m), &s.unsettled)
}

// Reset starts from a forest of arcs that gives the exact nodes their weights. Each node has a weight and a ρ,
// which is 0 if the node is exact. The rows that have a ρ have the same one, and so do the columns. If both
// sides have one then all nodes must, and the plan is scaled to a mass of 1.
func (s *Solver) Reset(w *mem.Workspace, rows int, weights, rho []float64, arcs []simplex.Arc) {
	s.w, s.cursor = w, 0
	s.weights, s.rho = append(s.weights[:0], weights...), append(s.rho[:0], rho...)
	s.graph.reset(rows, len(weights))
	mem.Resize(len(weights), &s.potential)
	clear(s.potential)
	for _, arc := range arcs {
		s.link(arc.Row, int32(rows)+arc.Col, arc.Mass)
	}
}

// Potential returns the column potentials h: every row uses only its greatest gain[i,j] + h[j].
func (s *Solver) Potential() []float64 { return s.potential[s.n:] }

func (s *Solver) isScaled() bool { return s.rho[0] > 0 && s.rho[s.n] > 0 }

// Solve goes on from the last forest until no entry gains more than rounding can explain.
func (s *Solver) Solve(gain mem.Matrix) error {
	s.gain, s.offset, s.largest = gain, 0, 0
	if s.isScaled() { // the best plan's mass is then at most 1
		_, high, _ := kernels.Range(&s.w.Team, gain)
		s.offset = high / 2
	}
	s.unsettled = s.trees(s.unsettled[:0])
	for steps := 0; ; steps++ {
		if steps%stepsPerPoll == 0 && s.w.Err() != nil {
			return s.w.Err()
		}
		if last := len(s.unsettled) - 1; last >= 0 {
			node := s.unsettled[last]
			s.unsettled = s.unsettled[:last]
			s.settle(node)
		} else if !s.improve() {
			return nil
		} else if steps > mostSteps*len(s.weights) {
			return fault.NotConverged("unbalanced transport took over %d steps; raise %v", steps, fault.Name("Epsilon"))
		}
	}
}

// improve goes on through the rows until a block has an entry that gains, and takes its best into the forest.
func (s *Solver) improve() bool {
	t, least := &s.w.Team, leastImprovement*s.largest+rhoNoise*(s.rho[0]+s.rho[s.n])
	defer s.w.Release(s.w.Mark())
	best := mem.Take[float64](s.w, blockRows)
	for left := s.n; left > 0; {
		first, end := s.cursor, min(s.cursor+blockRows, s.n)
		s.cursor, left = end%s.n, left-(end-first)
		kernels.RowMax(t, best[:end-first], 1, s.gain.Slice(first, end, 0, s.gain.Cols), s.Potential())
		if row := kernels.ArgMax(t, best[:end-first], s.potential[first:end], least); row != none {
			s.w.Tally.Pivots++
			s.enter(int32(first+row), s.bestPartner(int32(first+row)))
			s.unsettled = append(s.unsettled, int32(first+row))
			return true
		}
	}
	return false
}

func (s *Solver) bestPartner(node int32) int32 {
	if s.isRow(node) {
		return int32(s.n + kernels.ArgMax(&s.w.Team, s.gain.Row(int(node)), s.Potential(), math.Inf(-1)))
	}
	best := int32(0)
	for row := range int32(s.n) {
		if s.entry(row, node)+s.potential[row] > s.entry(best, node)+s.potential[best] {
			best = row
		}
	}
	return best
}

func (s *Solver) entry(v, w int32) float64 {
	return s.gain.Data[int(min(v, w))*s.gain.Stride+int(max(v, w))-s.n]
}

// Plan appends the arcs that carry mass, in order of row and then of column.
func (s *Solver) Plan(arcs []simplex.Arc) []simplex.Arc {
	first, total := len(arcs), 0.0
	for row := range int32(s.n) {
		start := len(arcs)
		for end := s.first[row]; end != none; end = s.next[end] {
			if flow := s.flows[end/2]; flow > 0 {
				arcs, total = append(arcs, simplex.Arc{Row: row, Col: s.across(end) - int32(s.n), Mass: flow}), total+flow
			}
		}
		slices.SortFunc(arcs[start:], func(a, b simplex.Arc) int { return int(a.Col - b.Col) })
	}
	for k := first; k < len(arcs) && s.isScaled(); k++ {
		arcs[k].Mass /= total
	}
	return arcs
}
