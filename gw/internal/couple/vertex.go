package couple

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// A vertex is a sparse plan together with its gain.
type vertex struct {
	arcs, before []simplex.Arc
	gain         matrix

	slot        []int32 // by row: its place in rows, or −1
	rows        []int32 // in which the two differ
	left, right matrix
}

func dotArcs(arcs []simplex.Arc, m matrix) (sum float64) {
	for _, arc := range arcs {
		sum += arc.Mass * *entry(m, arc)
	}
	return sum
}

func addArcs(m matrix, factor float64, arcs []simplex.Arc) {
	for _, arc := range arcs {
		*entry(m, arc) += factor * arc.Mass
	}
}

func entry(m matrix, arc simplex.Arc) *float64 { return &m.Data[int(arc.Row)*m.Stride+int(arc.Col)] }

// resetVertex makes the vertex the zero matrix.
func (s *Solver) resetVertex() {
	v, p := &s.vertex, &s.problem
	v.arcs = v.arcs[:0]
	v.gain.Resize(p.a.Len(), p.b.Len())
	var linear []float64
	if p.linear.Rows > 0 {
		linear = p.linear.Data
	}
	kernels.Copy(s.team, v.gain.Data, linear)
}

// moveVertex updates the gain to that of v.arcs, from that of v.before.
func (s *Solver) moveVertex() {
	v, op := &s.vertex, &s.double.exact
	if op.weight == 0 {
		return
	}
	if op.factored() {
		change := s.spare(v.gain.Rows, v.gain.Cols)
		kernels.Copy(s.team, change.Data, nil)
		addArcs(change, 1, v.arcs)
		addArcs(change, -1, v.before)
		op.gain(v.gain, v.gain, change)
		return
	}
	v.findRows()
	if s.addChange(op.a.Sym, op.b.Sym); op.a.HasSkew() {
		s.addChange(op.a.Skew, op.b.Skew)
	}
}

// findRows walks both lists of arcs in order.
func (v *vertex) findRows() {
	slices.SortFunc(v.arcs, func(x, y simplex.Arc) int { return cmp.Or(int(x.Row-y.Row), int(x.Col-y.Col)) })
	mem.Resize(v.gain.Rows, &v.slot)
	v.rows = v.rows[:0]
	now, before := v.arcs, v.before
	for row := range int32(v.gain.Rows) {
		if v.slot[row] = -1; !slices.Equal(takeRow(&now, row), takeRow(&before, row)) {
			v.slot[row], v.rows = int32(len(v.rows)), append(v.rows, row)
		}
	}
}

func takeRow(arcs *[]simplex.Arc, row int32) []simplex.Arc {
	all, count := *arcs, 0
	for count < len(all) && all[count].Row == row {
		count++
	}
	*arcs = all[count:]
	return all[:count]
}

// addChange adds weight·a·change·bᵀ = weight·a[rows]ᵀ·(change[rows]·b), which holds for two
// symmetric matrices and for two skew ones. It costs a product only as deep as the rows that differ.
func (s *Solver) addChange(a, b matrix) {
	const block = 256
	t, v := s.team, &s.vertex
	v.left.Resize(min(block, a.Rows), a.Cols)
	v.right.Resize(min(block, a.Rows), b.Cols)
	right, b := v.right.Padded(), b.Padded()
	for first := 0; first < len(v.rows) && t.Err() == nil; first += block {
		rows := v.rows[first:min(first+block, len(v.rows))]
		for k, row := range rows {
			copy(v.left.Row(k), a.Row(int(row)))
			clear(v.right.Row(k))
		}
		for i, arcs := range [...][]simplex.Arc{v.arcs, v.before} {
			for _, arc := range arcs {
				// A row that changed gains all its new arcs and loses all its old ones.
				if k := int(v.slot[arc.Row]) - first; k >= 0 && k < len(rows) {
					sum := right.Row(k)
					kernels.Axpby(t, sum, float64(1-2*i)*arc.Mass, b.Row(int(arc.Col)), 1, sum)
				}
			}
		}
		kernels.Gemm(t, true, false, s.double.exact.weight, v.left.Slice(0, len(rows), 0, a.Cols), right.Slice(0, len(rows), 0, v.gain.Cols), 1, v.gain)
	}
}
