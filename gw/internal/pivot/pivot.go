// Package pivot moves a vertex of a small transport problem to about the best one for a gain. It is the network
// simplex with the tree held as bit sets, so that a pivot walks no pointers and has few branches. It works in
// float32 and has no rule against cycling, so its plans are only for choosing among: package simplex is exact.
package pivot

import (
	"math"
	"math/bits"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// MostNodes is the most rows and columns together, each of which has a bit in a set.
const MostNodes = 64

// mostPasses over the rows ends a cycle of degenerate pivots. A nearby vertex takes about five, and any other about twenty.
const mostPasses = 64

// A set has a bit for each node, or for each arc.
type set uint64

func (s set) first() uint { return uint(bits.TrailingZeros64(uint64(s))) % MostNodes }

// signs choose between a number and its negative without a branch.
var signs = [2]float32{1, -1}

type matrix = kernels.Matrix[float32]

// A tree spans the rows, numbered from 0, and the columns, numbered from n. Its root is the first column.
type tree struct {
	n, nodes uint
	gain     matrix

	paths     [MostNodes]set // by node: the arcs between it and the root
	arcs      [MostNodes]arc
	rowsBelow set // the arcs whose row is further from the root than their column
	// gain[i,j] + columns[j] = rows[i] on the tree, where the potentials are rows and then columns.
	potentials [MostNodes + mem.LineEntries]float32
}

type arc struct {
	row, col uint8
	flow     float32
}

// Improve replaces a plan whose entries form no cycle, by pivoting on the entries whose reduced gain is
// above least. The guess at the column potentials joins the plan's trees, and is replaced by the new potentials.
func Improve(w *mem.Workspace, plan, gain matrix, potential []float64, least float64) {
	t := tree{n: uint(plan.Rows), nodes: uint(plan.Rows + plan.Cols), gain: mem.Widened(&w.Team, gain)}
	t.span(&plan, potential)
	columns := t.potentials[t.n:][:t.gain.Cols]
	mem.Fill(columns[plan.Cols:], float32(math.Inf(-1)))
	for row, idle, left := uint(0), uint(0), mostPasses*plan.Rows; idle < t.n && left > 0; left-- {
		idle++
		if col := kernels.ArgMax(&w.Team, t.gain.Row(int(row)), columns, float64(t.potentials[row])+least); col >= 0 {
			t.pivot(row, t.n+uint(col))
			w.Tally.Pivots++
			idle = 0
		}
		if row++; row == t.n {
			row = 0
		}
	}
	clear(plan.Data)
	for _, arc := range t.arcs[:t.nodes] {
		plan.Data[int(arc.row)*plan.Stride+int(arc.col)] += arc.flow
	}
	for j := range potential {
		potential[j] = float64(columns[j])
	}
}

// span builds the tree on a plan's entries, and on empty arcs where those leave it in parts.
func (t *tree) span(plan *matrix, guess []float64) {
	// Every entry is listed, and the empty ones overwritten, since a branch on them could not be predicted.
	// Without a cycle there are fewer than MostNodes.
	var used [MostNodes]uint16
	count := uint(0)
	for row := range t.n {
		for col, mass := range plan.Row(int(row)) {
			used[count%MostNodes] = uint16(row*MostNodes + uint(col))
			count += uint(-math.Float32bits(mass) >> 31)
		}
	}
	var neighbours [MostNodes]set
	for _, entry := range used[:count%MostNodes] {
		row, col := uint(entry)/MostNodes%MostNodes, (t.n+uint(entry))%MostNodes
		neighbours[row] |= 1 << col
		neighbours[col] |= 1 << row
	}
	all, reached, frontier := ^set(0)>>(MostNodes-t.nodes), set(1)<<t.n, neighbours[t.n]
	for reached != all {
		v := frontier.first()
		parent := (neighbours[v] & reached).first()
		if frontier == 0 {
			v = (^reached).first()
			parent = t.bestParent(v, reached, guess)
		}
		t.hang(plan, v, parent)
		reached |= 1 << v
		frontier = (frontier | neighbours[v]) &^ reached
	}
}

// bestParent returns the node of the tree that suits one outside it. Rows are joined first, so only a column
// without mass can be left, for which any row will do.
func (t *tree) bestParent(v uint, reached set, guess []float64) (parent uint) {
	if v >= t.n {
		return 0
	}
	parent, gains, best := t.n, t.gain.Row(int(v)), math.Inf(-1)
	for left := reached >> t.n; left != 0; left &= left - 1 {
		if score := float64(gains[left.first()]) + guess[left.first()]; score > best {
			parent, best = t.n+left.first(), score
		}
	}
	return parent
}

// hang adds a node below its parent, by an arc that takes the node's number.
func (t *tree) hang(plan *matrix, v, parent uint) {
	row, col := min(v, parent), max(v, parent)-t.n
	isRow := set(v-t.n) >> 31 & 1
	gain := t.gain.Data[int(row)*t.gain.Stride+int(col)] * signs[isRow]
	t.rowsBelow |= isRow << v
	t.arcs[v] = arc{uint8(row), uint8(col), plan.Data[int(row)*plan.Stride+int(col)]}
	t.paths[v], t.potentials[v] = t.paths[parent]|1<<v, t.potentials[parent]-gain
}

// pivot sends flow from row to col and back through the tree. The new arc takes the number of the one that empties.
func (t *tree) pivot(row, col uint) {
	rowSide, colSide := t.paths[row]&^t.paths[col], t.paths[col]&^t.paths[row]
	cycle, falling := rowSide|colSide, rowSide&t.rowsBelow|colSide&^t.rowsBelow
	least := uint64(math.MaxUint64) // flows are not negative, so their bits have their order
	for left := falling; left != 0; left &= left - 1 {
		least = min(least, uint64(math.Float32bits(t.arcs[left.first()].flow))<<32|uint64(left.first()))
	}
	leaving, flow := uint(least)%MostNodes, math.Float32frombits(uint32(least>>32))
	for left := cycle; left != 0; left &= left - 1 {
		t.arcs[left.first()].flow += flow * signs[falling>>left.first()&1]
	}
	above := t.paths[t.arcs[leaving].row] | t.paths[t.n+uint(t.arcs[leaving].col)] // the leaving arc included
	t.arcs[leaving] = arc{uint8(row), uint8(col - t.n), flow}

	// The branch below the leaving arc now hangs from the new one, and the way between them is turned round.
	side, shift, bit := rowSide, t.gain.Data[int(row)*t.gain.Stride+int(col-t.n)]+t.potentials[col]-t.potentials[row], set(1)<<leaving
	if colSide&bit != 0 {
		side, shift = colSide, -shift
	}
	t.rowsBelow ^= side &^ above
	changes, detours := [2]float32{0, shift}, [2]set{0, cycle &^ bit}
	for v, path := range t.paths[:t.nodes] {
		below := path >> leaving & 1
		t.paths[v] = path ^ detours[below]
		t.potentials[v] += changes[below]
	}
}
