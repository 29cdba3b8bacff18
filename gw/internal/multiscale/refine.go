package multiscale

import (
	"context"
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/kernels"
)

// refine improves the plan at each level, down to single points.
func (m *matcher) refine() error {
	monitor := m.config.Search.Rule.Begin()
	for {
		finest := m.sides[0].nodes() == m.sides[0].Len() && m.sides[1].nodes() == m.sides[1].Len()
		if err := m.converge(&monitor, finest); err != nil || finest {
			return err
		}
		// A side with far fewer points keeps up with the other, until it runs out of them.
		for wanted := growth * float64(len(m.flows)); float64(len(m.flows)) < wanted && m.descend(); {
		}
	}
}

// converge takes passes until all further ones would gain little.
func (m *matcher) converge(monitor *stop.Monitor, finest bool) error {
	if err := m.pool.Alone(m.ctx, func(w *mem.Workspace, _ *worker) error {
		m.chart = m.chartAt(w, m.moments, m.tangent.cross)
		return w.Err()
	}); err != nil {
		return err
	}
	size := m.blockSize()
	for pass, last := 1, math.Inf(1); ; pass++ {
		rise, err := m.pass(size)
		if err != nil {
			return err
		}
		// Where passes gain little less each time, all the further ones add up to many times this one.
		if ratio := min(rise/last, slowestRatio); ratio > 0.5 {
			last, rise = rise, rise*ratio/(1-ratio)
		} else {
			last = rise
		}
		limit := monitor.Count(m.tangent.value, min(max(rise, 0)/(m.tangent.value+leastValue*m.tangent.size+math.SmallestNonzeroFloat64), 1))
		if monitor.Converged() || !finest && pass == mostCoarsePasses {
			return nil
		}
		if limit != nil {
			return limit
		}
	}
}

// blockSize returns the most flows in a block. An exchange needs its flows in one block, and each further
// dimension of the chart parts more neighbours.
func (m *matcher) blockSize() int {
	flows := float64(len(m.flows))
	wanted := leastBlock * math.Pow(blockGrowth, max(m.chart.dimension-flatDimension, 0))
	return int(max(min(wanted, mostBlockEffort/flows, mostBlock), min(blockEffort/flows, mostCheapBlock), leastBlock))
}

// descend halves the largest nodes of each side, and reports whether there were any.
func (m *matcher) descend() (halved bool) {
	var children [2][]int32
	var masses [2][]int64
	before := [2]mem.Matrix{m.sides[0].centroids, m.sides[1].centroids}
	_ = m.each(len(m.sides), func(_ *mem.Workspace, _ *worker, side int) error {
		if s := &m.sides[side]; s.nodes() < s.Len() {
			children[side] = s.splitNodes(max(s.largestNode()/2, 1))
			masses[side] = s.masses()
			s.findCentroids()
		}
		return nil
	})
	for side, partners := range [...]mem.Matrix{before[1], m.sides[0].centroids} {
		if children[side] != nil {
			halved = true
			m.handDown(side, children[side], masses[side], partners)
		}
	}
	return halved
}

// handDown shares out the flows of a side's old nodes among their children, by preference, many nodes at once.
func (m *matcher) handDown(side int, children []int32, masses []int64, partners mem.Matrix) {
	nodes := len(children) - 1
	flows, starts := group(m.flows, side, nodes)
	parts := make([][]simplex.Flow, (nodes+chunkFlows-1)/chunkFlows)
	_ = m.pool.Each(context.Background(), len(parts), func(w *mem.Workspace, _ *worker, k int) error {
		first, last := k*chunkFlows, min((k+1)*chunkFlows, nodes)
		parts[k] = shareGrouped(flows, starts[first:last+1], side, children[first:last+1], masses, m.preference(w, side, partners))
		return nil
	})
	m.flows = append(m.flows[:0], flows[:starts[0]]...)
	for _, part := range parts {
		m.flows = append(m.flows, part...)
	}
}

// preference returns how much more a flow gains with a node of a side than with the next, up to a constant.
func (m *matcher) preference(w *mem.Workspace, side int, partners mem.Matrix) func(int32, simplex.Flow) float64 {
	nodes, cross, last := m.sides[side].centroids, m.tangent.cross, int32(leftOut)
	gap, image, own := make([]float64, nodes.Cols), make([]float64, partners.Cols), 0.0
	return func(node int32, f simplex.Flow) (gain float64) {
		if t, first, second := &w.Team, nodes.Row(int(node)), nodes.Row(int(node)+1); node != last {
			kernels.Axpby(t, gap, 1, first, -1, second)
			if clear(image); side == 0 {
				kernels.VecMat(t, image, gap, cross)
			} else {
				kernels.MatVec(t, image, cross, gap)
			}
			if last = node; m.sides[side].rule.IsRelaxed() {
				mark := w.Mark()
				both := nodes.Slice(int(node), int(node)+2, 0, nodes.Cols)
				costs := forms(w, both, m.tangent.own[side], both)
				own = costs[0] - costs[1]
				w.Release(mark)
			}
		}
		partner := *nodeOn(&f, 1-side)
		if partner == leftOut {
			return own
		}
		for k, x := range partners.Row(int(partner)) {
			gain += image[k] * x
		}
		return gain
	}
}
