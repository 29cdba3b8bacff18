package multiscale

import (
	"fmt"
	"math"
	"time"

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
		for before := len(m.flows); len(m.flows) < int(growth*float64(before)) && m.descend(); {
		}
	}
}

// converge takes passes until one gains little.
func (m *matcher) converge(monitor *stop.Monitor, finest bool) error {
	m.finish(func(w *mem.Workspace) { m.chart = m.chartAt(w, m.moments, m.tangent.cross) })
	size := min(max(blockEffort/len(m.flows), leastBlock), mostBlock)
	for pass := 0; ; pass++ {
		start := time.Now()
		rise, err := m.pass(size)
		if err != nil {
			return err
		}
		limit := monitor.Count(m.tangent.value, min(rise/(m.tangent.value+leastValue*m.tangent.size+math.SmallestNonzeroFloat64), 1))
		if verbose > 0 {
			fmt.Printf("nodes %d %d flows %d size %d value %.7g res %.2g %v\n", m.sides[0].nodes(), m.sides[1].nodes(), len(m.flows), size, m.tangent.value, monitor.Residual, time.Since(start))
		}
		if monitor.Converged() || !finest && (monitor.Residual < coarseShare*monitor.Tolerance || pass+1 >= mostCoarsePasses) {
			return nil
		}
		if limit != nil {
			return limit
		}
	}
}

// descend halves the largest nodes of each side, and reports whether there were any.
func (m *matcher) descend() (halved bool) {
	var children [2][]int32
	var masses [2][]int64
	before := [2]mem.Matrix{m.sides[0].centroids, m.sides[1].centroids}
	_ = m.each(len(m.sides), func(_ *mem.Workspace, _ *worker, side int) error {
		if s := &m.sides[side]; s.nodes() < s.Len() {
			children[side] = s.halve(max(s.largestNode()/2, 1))
			masses[side] = s.masses()
			s.centre()
		}
		return nil
	})
	m.finish(func(w *mem.Workspace) {
		for side, partners := range [...]mem.Matrix{before[1], m.sides[0].centroids} {
			if children[side] != nil {
				halved, m.flows = true, shareOut(m.flows, side, children[side], masses[side], m.preference(w, side, partners))
			}
		}
	})
	return halved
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
				costs := quadraticForms(w, nodes.Slice(int(node), int(node)+2, 0, nodes.Cols), m.tangent.own[side])
				own = costs[0] - costs[1]
				w.Release(mark)
			}
		}
		partner := *end(&f, 1-side)
		if partner == leftOut {
			return own
		}
		for k, x := range partners.Row(int(partner)) {
			gain += image[k] * x
		}
		return gain
	}
}
