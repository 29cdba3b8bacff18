// Package simplex solves exact transport, maximising ⟨gain, T⟩, by the network simplex method.
//
// Masses are integers, so flows never drift and ties are real. The spanning tree is kept strongly
// feasible (every arc without flow points to the root), which rules out cycling however
// degenerate the problem is.
package simplex

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// totalMass is the integer that stands for 1.
const totalMass = 1 << 62

// dust is about the rounding error in a sum of float64 weights.
const dust = totalMass >> 52

const none = -1

// A node is a row, numbered from 0, or a column, numbered from n. It describes the arc to its parent.
type node struct {
	parent, child, next, previous int32 // next and previous are siblings
	depth                         int32
	flow                          int64
	gain                          float64
}

// An Arc is an entry of a plan.
type Arc struct {
	Row, Col int32
	Mass     float64
}

// A Solver keeps its basis from one gain to the next.
type Solver struct {
	team *kernels.Team
	n, m int
	gain kernels.Matrix[float64]

	nodes  []node
	masses []int64 // by node
	root   int32
	// gain[i,j] + potential[i] + potential[n+j] is 0 on the tree, and nowhere positive at the optimum.
	potential []float64
	largest   float64 // no potential has been further from 0 since the tree was last priced
	cursor    int     // the row priced last

	start start
}

// Potential returns the column potentials h: every row uses only its greatest gain[i,j] + h[j].
func (s *Solver) Potential() []float64 { return s.potential[s.n:] }

// Solve pivots from the current basis until no entry gains more than rounding can explain.
// It stops early, with a feasible plan, if the team is interrupted.
func (s *Solver) Solve(gain kernels.Matrix[float64]) error {
	s.gain = gain
	for coarse := math.Inf(1); ; coarse = s.largest {
		// A huge gain that has since left the basis must not blur the small ones.
		if s.price(); !(s.largest < coarse/16) {
			return nil
		}
		for pivots := 0; s.improve(); pivots++ {
			if pivots%32 == 0 && s.team.Err() != nil {
				return s.team.Err()
			}
		}
	}
}

// improve goes on through the rows until one has an entry that gains, and pivots on the best
// entry of that row and the next. It reports whether there was one.
func (s *Solver) improve() bool {
	columns, bestRow, bestCol, best := s.Potential(), none, none, 0x1p-44*s.largest
	for left := s.n; left > 0; left-- {
		if s.cursor++; s.cursor >= s.n {
			s.cursor = 0
		}
		entries, own := s.gain.Row(s.cursor), s.potential[s.cursor]
		if col := kernels.ArgMax(s.team, entries, columns, best-own); col != none {
			bestRow, bestCol, best = s.cursor, col, entries[col]+columns[col]+own
			left = min(left, 2)
		}
	}
	if bestRow != none {
		s.pivot(int32(bestRow), int32(s.n+bestCol))
	}
	return bestRow != none
}

// Plan appends the arcs that carry mass, other than dust from the rounding of the weights.
func (s *Solver) Plan(arcs []Arc) []Arc {
	for v, at := range s.nodes {
		if at.flow > dust || at.flow > 0 && at.flow > min(s.masses[v], s.masses[at.parent])>>20 {
			row, col := min(int32(v), at.parent), max(int32(v), at.parent)
			arcs = append(arcs, Arc{row, col - int32(s.n), float64(at.flow) / totalMass})
		}
	}
	return arcs
}

// Reset sets the marginals, and builds a basis on the entries that the column potentials h favour.
func (s *Solver) Reset(t *kernels.Team, p, q []float64, gain kernels.Matrix[float64], h []float64) {
	s.team, s.n, s.m, s.gain, s.cursor = t, len(p), len(q), gain, 0
	mem.Resize(s.n+s.m, &s.nodes)
	mem.Resize(s.n+s.m, &s.potential)
	mem.Fill(s.nodes, node{parent: none, child: none, next: none, previous: none})
	mem.Resize(s.n+s.m, &s.masses)
	supply, _ := quantise(s.masses[:s.n], p)
	demand, heaviest := quantise(s.masses[s.n:], q)
	s.masses[s.n+heaviest] += supply - demand
	s.allocate(h)
	s.connect(h)
}

// quantise gives each mass at least one unit, and returns their total and the heaviest.
func quantise(units []int64, masses []float64) (total int64, heaviest int) {
	for i, mass := range masses {
		units[i] = max(int64(math.Round(mass*totalMass)), 1)
		if total += units[i]; mass > masses[heaviest] {
			heaviest = i
		}
	}
	return total, heaviest
}
