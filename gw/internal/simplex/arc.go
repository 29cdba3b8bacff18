package simplex

import "github.com/gromov/gromov/gw/internal/mem"

// An Arc is an entry of a plan.
type Arc struct {
	Row, Col int32
	Mass     float64
}

// Longer sums than plainTerms are taken by halves, so that their rounding does not grow with the arcs.
const plainTerms = 32

// Dot returns the inner product of a sparse plan with m.
func Dot(arcs []Arc, m mem.Matrix) (sum float64) {
	if half := len(arcs) / 2; len(arcs) > plainTerms {
		return Dot(arcs[:half], m) + Dot(arcs[half:], m)
	}
	for _, arc := range arcs {
		sum += arc.Mass * *arc.in(m)
	}
	return sum
}

// Add adds a multiple of a sparse plan to m.
func Add(m mem.Matrix, factor float64, arcs []Arc) {
	for _, arc := range arcs {
		*arc.in(m) += factor * arc.Mass
	}
}

// AddSums adds a multiple of a sparse plan's row and column sums to two vectors.
func AddSums(rows, cols []float64, factor float64, arcs []Arc) {
	for _, arc := range arcs {
		rows[arc.Row] += factor * arc.Mass
		cols[arc.Col] += factor * arc.Mass
	}
}

func (a Arc) in(m mem.Matrix) *float64 { return &m.Data[int(a.Row)*m.Stride+int(a.Col)] }

// Dust, as a share of a point's weight, is an entry that only the rounding of the weights puts in a plan.
const Dust = 0x1p-48

// NorthWest appends the plan that matches rows and columns in the given orders.
func NorthWest(arcs []Arc, p, q []float64, rows, cols []int32) []Arc {
	j, room := 0, q[cols[0]]
	for _, i := range rows {
		for left := p[i]; left > Dust*p[i]; {
			last, mass := j == len(cols)-1, left
			if !last {
				mass = min(left, room)
			}
			arcs, left, room = append(arcs, Arc{i, cols[j], mass}), left-mass, room-mass
			if room <= Dust*q[cols[j]] && !last {
				j++
				room = q[cols[j]]
			}
		}
	}
	return arcs
}

// A Flow is an Arc whose mass is a number of units.
type Flow struct {
	Row, Col int32
	Units    int64
}

// Flows appends the arcs that carry any of the masses of [Solver.ResetUnits], in no order.
func (s *Solver) Flows(flows []Flow) []Flow {
	for v, at := range s.nodes {
		if v := int32(v); at.flow > 0 && v != s.root {
			flows = append(flows, Flow{min(v, at.parent), max(v, at.parent) - int32(s.n), at.flow})
		}
	}
	return flows
}
