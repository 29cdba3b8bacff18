package multiscale

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// A blockSolver solves exact transport among the nodes that a block of flows touches, on the masses that those
// flows carry. No other flow sees a change, so blocks are independent, and the marginals always hold.
type blockSolver struct {
	simplex simplex.Solver
	nodes   [2]numbering
	masses  []int64
	local   []simplex.Flow // the block, and then its solution, between the numbered nodes
}

// A numbering gives the nodes of a block numbers from 0, in a hash table with open addressing. leftOut is last.
type numbering struct {
	slots     []int32 // a number plus 1
	nodes     []int32
	isPartial bool // some flow is left out on this side
}

func (n *numbering) reset(flows int) {
	mem.Resize(1<<bits.Len(uint(2*flows)), &n.slots)
	clear(n.slots)
	n.nodes, n.isPartial = n.nodes[:0], false
}

func (n *numbering) of(node int32) int32 {
	if node == leftOut {
		n.isPartial = true
		return leftOut
	}
	const scatter = 0x9e3779b1 // 2³²/φ
	for slot := int(uint32(node) * scatter >> 12); ; slot++ {
		switch number := &n.slots[slot&(len(n.slots)-1)]; {
		case *number == 0:
			n.nodes = append(n.nodes, node)
			*number = int32(len(n.nodes))
			return *number - 1
		case n.nodes[*number-1] == node:
			return *number - 1
		}
	}
}

// solve appends the best flows in place of a block's, and returns how far the gain rose.
func (s *blockSolver) solve(w *mem.Workspace, m *matcher, block []placed, flows []simplex.Flow) (all []simplex.Flow, rise float64, err error) {
	defer w.Release(w.Mark())
	rows, cols := &s.nodes[0], &s.nodes[1]
	rows.reset(len(block))
	cols.reset(len(block))
	s.local = s.local[:0]
	for k := range block {
		s.local = append(s.local, simplex.Flow{Row: rows.of(block[k].Row), Col: cols.of(block[k].Col), Units: block[k].Units})
	}
	if len(rows.nodes) == 0 || len(cols.nodes) == 0 { // all are left out
		for k := range block {
			flows = append(flows, block[k].Flow)
		}
		return flows, 0, nil
	}
	gain, potential := s.pose(w, m)
	if err := w.Err(); err != nil {
		return nil, 0, err
	}
	rise = -s.gainOf(gain)
	s.simplex.ResetUnits(w, s.masses, gain, potential)
	if err := s.simplex.Solve(gain); err != nil {
		return nil, 0, err
	}
	s.local = s.simplex.Flows(s.local[:0])
	for _, f := range s.local {
		flows = append(flows, simplex.Flow{Row: rows.nodes[f.Row], Col: cols.nodes[f.Col], Units: f.Units})
	}
	return flows, (rise + s.gainOf(gain)) * (mostUnits / float64(m.total)), nil
}

func (s *blockSolver) gainOf(gain mem.Matrix) (total float64) {
	for _, f := range s.local {
		total += float64(f.Units) / mostUnits * gain.Data[int(f.Row)*gain.Stride+int(f.Col)]
	}
	return total
}

// pose sets the masses, and returns the gain and a guess at its potentials, in memory that the caller releases.
func (s *blockSolver) pose(w *mem.Workspace, m *matcher) (gain mem.Matrix, potential []float64) {
	t, n, k := &w.Team, len(s.nodes[0].nodes), len(s.nodes[1].nodes)
	x, y := s.nodes[0].gather(w, m.sides[0].centroids), s.nodes[1].gather(w, m.sides[1].centroids)
	f := mem.TakeOperand[float64](w, n, y.Cols)
	kernels.Gemm(t, false, false, 1, x, m.tangent.cross, 0, f)
	var own [2][]float64
	if s.nodes[1].isPartial {
		own[0] = forms(w, x, m.tangent.own[0], x)
	}
	if s.nodes[0].isPartial {
		own[1] = forms(w, y, m.tangent.own[1], y)
	}
	// About the block's centre the gain keeps its digits. What that takes off a row or a column shows only
	// against being left out.
	centres := [2][]float64{removeMean(w, f), removeMean(w, y)}
	for side := range s.nodes {
		if nodes := &s.nodes[side]; nodes.isPartial {
			nodes.nodes = append(nodes.nodes, leftOut)
		}
	}
	gain = mem.TakeMatrix[float64](w, len(s.nodes[0].nodes), len(s.nodes[1].nodes))
	kernels.Gemm(t, false, true, 1, f, y, 0, gain.Slice(0, n, 0, k))
	for side, vectors := range [...]mem.Matrix{f, y} {
		for i := range own[side] {
			own[side][i] -= kernels.Dot(t, vectors.Row(i), centres[1-side])
		}
		s.rein(w, own[side], side, gain.Slice(0, n, 0, k))
	}
	for i, leaving := range own[0] {
		gain.Row(i)[k] = leaving
	}
	if own[1] != nil {
		copy(gain.Row(n), own[1])
	}
	if gain.Rows > n && gain.Cols > k { // mass between the two leftOut would add to the plan's
		gain.Row(n)[k] = 0
		low, high, _ := kernels.Range(t, gain)
		gain.Row(n)[k] = 4*(low-high) - math.SmallestNonzeroFloat64
	}

	// If the best map is linear, a column's potential is −½ of its gain with its image.
	mem.Resize(gain.Rows+gain.Cols, &s.masses)
	clear(s.masses)
	potential = mem.Zeros[float64](w, gain.Cols)
	for at := range s.local {
		flow := &s.local[at]
		if flow.Row == leftOut {
			flow.Row = int32(n)
		}
		if flow.Col == leftOut {
			flow.Col = int32(k)
		}
		s.masses[flow.Row] += flow.Units
		s.masses[gain.Rows+int(flow.Col)] += flow.Units
		potential[flow.Col] -= float64(flow.Units) / mostUnits * gain.Row(int(flow.Row))[flow.Col] / 2
	}
	for j, mass := range s.masses[gain.Rows:] {
		potential[j] /= float64(mass) / mostUnits
	}
	return gain, potential
}

// rein measures what the nodes of a side gain by being left out from the most that a matched one would, and
// cuts down what is more than any partner could make up. An outlier's would blur all the block's other gains.
func (s *blockSolver) rein(w *mem.Workspace, leaving []float64, side int, gain mem.Matrix) {
	if leaving == nil {
		return
	}
	threshold := slices.Min(leaving)
	for k := range s.local {
		if f := &s.local[k]; f.Row != leftOut && f.Col != leftOut {
			threshold = max(threshold, leaving[*nodeOn(f, side)])
		}
	}
	low, high, _ := kernels.Range(&w.Team, gain)
	for i := range leaving {
		leaving[i] = min(leaving[i]-threshold, cmp.Or(2*(high-low), math.MaxFloat64))
	}
}

// gather returns the vectors of the numbered nodes, in memory that the caller releases.
func (n *numbering) gather(w *mem.Workspace, vectors mem.Matrix) mem.Matrix {
	own := mem.TakeOperand[float64](w, len(n.nodes), vectors.Cols)
	for i, node := range n.nodes {
		copy(own.Row(i), vectors.Row(int(node)))
	}
	return own
}

// removeMean takes the mean off the rows of x, and returns it in memory that the caller releases.
func removeMean(w *mem.Workspace, x mem.Matrix) []float64 {
	mean, ones := mem.Zeros[float64](w, x.Cols), mem.Ones[float64](w, x.Rows)
	kernels.VecMat(&w.Team, mean, ones, x)
	mem.Rescale(&w.Team, mean, 1/float64(x.Rows), mean)
	kernels.Gemm(&w.Team, false, false, -1, mem.Column(ones), mem.Row(mean), 1, x)
	return mean
}

// forms returns x·form·yᵀ for each row of x and of y, in memory that the caller releases.
func forms(w *mem.Workspace, x, form, y mem.Matrix) []float64 {
	values, images := mem.Take[float64](w, x.Rows), mem.TakeOperand[float64](w, x.Rows, y.Cols)
	kernels.Gemm(&w.Team, false, false, 1, x, form, 0, images)
	for i := range values {
		values[i] = kernels.Dot(&w.Team, images.Row(i), y.Row(i))
	}
	return values
}
