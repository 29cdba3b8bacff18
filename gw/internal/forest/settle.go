package forest

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
)

const (
	// A flow is negative only beyond flowNoise of the masses that add up to it.
	flowNoise = 0x1p-48
	// A root with less than lightRoot of the heaviest node's mass would get a flow that is mostly rounding.
	lightRoot = 0x1p-10
	// leastAsked stands for a mass of 0, which no finite shift gives.
	leastAsked = 1e-300
	// A tree that will still lose arcs may ask for any mass. Up to e^mostLogMass its flows stay finite.
	mostLogMass = 300
)

// settle moves the flows of a node's tree towards the best that its arcs allow. If an arc empties on
// the way, it is dropped, and both parts are left to be settled.
func (s *Solver) settle(node int32) {
	if s.first[node] == none {
		s.link(node, s.bestPartner(node), 0)
	}
	defer s.w.Release(s.w.Mark())
	// By node: its mass, and then the flow to its parent; and the masses that add up to that.
	targets, sizes := mem.Take[float64](s.w, len(s.first)), mem.Take[float64](s.w, len(s.first))
	s.walk(node)
	s.balance(targets)
	heaviest := slices.MaxFunc(s.order, func(v, w int32) int { return cmp.Compare(targets[v], targets[w]) })
	if targets[node] < lightRoot*targets[heaviest] {
		s.walk(heaviest)
	}
	for _, v := range s.order {
		sizes[v] = targets[v]
	}
	length, blocking := 1.0, int32(none)
	for _, v := range slices.Backward(s.order[1:]) {
		parent, arc := s.across(s.up[v]), s.up[v]/2
		targets[parent], sizes[parent] = targets[parent]-targets[v], sizes[parent]+sizes[v]
		if targets[v] >= -flowNoise*sizes[v] {
			continue
		}
		if reach := s.flows[arc] / (s.flows[arc] - targets[v]); reach <= length {
			length, blocking = reach, arc
		}
	}
	for _, v := range s.order[1:] {
		flow := &s.flows[s.up[v]/2]
		*flow = max((1-length)**flow+length*targets[v], 0)
	}
	if blocking != none {
		s.cut(blocking)
		s.unsettled = append(s.unsettled, s.nodes[2*blocking], s.nodes[2*blocking+1])
	}
}

// balance gives the tree that was walked its potentials, and writes the masses that its nodes then ask for.
func (s *Solver) balance(masses []float64) {
	for _, v := range s.order[1:] {
		parent := s.across(s.up[v])
		s.potential[v] = -s.entry(v, parent) - s.potential[parent]
	}
	// For the rows and for the columns: what the exact nodes ask, and the others' least potential, ρ and mass.
	var sides [2]struct{ exact, least, rho, asked float64 }
	sideOf := func(v int32) int { return min(int(v)/s.n, 1) }
	for _, v := range s.order {
		switch side := &sides[sideOf(v)]; {
		case s.rho[v] == 0:
			side.exact, masses[v] = side.exact+s.weights[v], s.weights[v]
		case side.rho == 0 || s.potential[v] < side.least:
			side.least, side.rho = s.potential[v], s.rho[v]
		}
	}
	for _, v := range s.order {
		if side := &sides[sideOf(v)]; s.rho[v] > 0 {
			masses[v] = s.weights[v] * math.Exp((side.least-s.potential[v])/side.rho)
			side.asked += masses[v]
		}
	}
	// The rows' potentials rise by shift, and the columns' fall by it.
	rows, cols := &sides[0], &sides[1]
	var shift, total float64
	switch {
	case rows.rho > 0 && cols.rho > 0:
		logRatio := (cols.rho*math.Log(cols.asked/rows.asked) - (rows.least + cols.least + 2*s.offset)) / (rows.rho + cols.rho)
		total, shift = rows.asked*math.Exp(min(logRatio, mostLogMass)), -rows.rho*logRatio-rows.least-s.offset
	case rows.rho > 0:
		total = max(cols.exact-rows.exact, leastAsked)
		shift = rows.rho*math.Log(rows.asked/total) - rows.least
	case cols.rho > 0:
		total = max(rows.exact-cols.exact, leastAsked)
		shift = cols.least - cols.rho*math.Log(cols.asked/total)
	}
	for _, v := range s.order {
		side := sideOf(v)
		s.largest = max(s.largest, math.Abs(s.potential[v]))
		s.potential[v] += float64(1-2*side) * shift
		s.largest = max(s.largest, math.Abs(s.potential[v]))
		if s.rho[v] > 0 {
			masses[v] *= total / sides[side].asked
		}
	}
}
