package lanes

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// score is [problem.Problem.Prospect] in each lane. Where sums may move at no cost it is φ itself: they swing
// for longer, and a prospect would count each swing as a gain to come.
func (f *Field) score() (scores [Count]float32) {
	w, t, o := f.w, &f.w.Team, &f.options
	defer w.Release(w.Mark())
	terms, ofGain := f.take(), float32(0.5)
	addProducts := func(factor float32, x, y []float32) {
		if len(x) > 0 {
			kernels.Mul(t, terms.Data[:len(x)], x, y)
			addLanes(w, &scores, factor, terms.Data[:len(x)])
		}
	}
	if !f.d.AreRelaxed() || f.d.ArePenalised() || o.Temperature > 0 {
		temperature := max(o.Temperature, scoringHeat*o.Spread)
		peaks, sums, cols := mem.Take[float32](w, len(f.p)*Count), mem.Take[float32](w, len(f.p)*Count), mem.Take[float32](w, len(f.logQ))
		f.exponentiate(terms, peaks, cols, temperature)
		f.sumRows(sums, terms, mem.Ones[float32](w, len(cols)))
		kernels.Log(t, sums, sums)
		kernels.Axpby(t, peaks, temperature, peaks, temperature, sums)
		f.rows.addValues(w, &scores, peaks, o.Temperature)
		mem.Rescale(t, cols, -1, f.potential)
		f.cols.addValues(w, &scores, cols, 0)
		ofGain = -0.5
	}
	addProducts(ofGain, f.gain.Data, f.plan.Data)
	addProducts(0.5, f.linear.Data, f.plan.Data)
	addProducts(ofGain, f.rows.gains, f.rows.sums)
	addProducts(ofGain, f.cols.gains, f.cols.sums)
	return scores
}

// addLanes adds a multiple of each lane's sum of terms to its value.
func addLanes(w *mem.Workspace, values *[Count]float32, factor float32, terms []float32) {
	defer w.Release(w.Mark())
	totals := mem.Zeros[float32](w, Count)
	kernels.VecMat(&w.Team, totals, mem.Ones[float32](w, len(terms)/Count), mem.ByLane(terms))
	for lane, total := range totals {
		values[lane] += factor * total
	}
}

// Rank brings the gains up to date with the plans, and returns where the starts ended, best first.
func (f *Field) Rank() []Basin {
	defer f.w.Release(f.w.Mark())
	f.differentiate(1)
	if o := &f.options; o.Refits > 0 { // the potentials now lag a step behind, which overstates the scores
		mark := f.w.Mark()
		f.project(f.take(), max(refitHeat*o.Spread, o.Temperature), o.Refits)
		f.w.Release(mark)
	}
	basins, scores := f.basins[:0], f.score()
	products := mem.ByLane(mem.Take[float32](f.w, Count*Count))
	kernels.Gemm(&f.w.Team, true, false, 1, mem.ByLane(f.plan.Data), mem.ByLane(f.plan.Data), 0, products)
	var order [Count]int
	mem.Identity(order[:])
	slices.SortStableFunc(order[:], func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, lane := range order {
		at := slices.IndexFunc(basins, func(b Basin) bool {
			return ShareBasin(float64(products.Row(lane)[lane]+products.Row(b.Lane)[b.Lane]), float64(products.Row(lane)[b.Lane]))
		})
		if at < 0 {
			at, basins = len(basins), append(basins, Basin{Lane: lane, Score: float64(scores[lane])})
		}
		basins[at].Starts |= 1 << lane
	}
	return basins
}

// ShareBasin reports whether two blurred plans do, given the sum of their squares and their inner product.
func ShareBasin(squares, product float64) bool { return squares-2*product <= sameBasin*squares }

// Plan writes that of a lane.
func (f *Field) Plan(dst kernels.Matrix[float32], lane int) { readLane(dst, f.plan, lane) }

// Gain writes that of a lane's plan, once they have been ranked.
func (f *Field) Gain(dst kernels.Matrix[float32], lane int) { readLane(dst, f.gain, lane) }

func readLane(dst, interleaved kernels.Matrix[float32], lane int) {
	for i := range dst.Rows {
		mem.FromLane(dst.Row(i), interleaved.Row(i), lane)
	}
}

// Potential writes those of a lane's columns.
func (f *Field) Potential(dst []float64, lane int) { mem.FromLane(dst, f.potential, lane) }

// Vertices returns a vertex near each plan, for marginals that are not relaxed: each row in turn fills its best open
// columns. The points whose relations stand out most choose first. The caller releases the interleaved result.
func (f *Field) Vertices() kernels.Matrix[float32] {
	w, t, a, vertices := f.w, &f.w.Team, f.d.A.Sym, f.take()
	defer w.Release(w.Mark())
	order, lengths, room := mem.Identity(mem.Take[int32](w, a.Rows)), mem.Take[float32](w, a.Rows), mem.Take[float32](w, f.plan.Cols)
	kernels.RowSquares(t, lengths, a, mem.Ones[float32](w, a.Cols))
	mem.SortBy(order, lengths)
	copy(room, f.cols.weights)
	clear(vertices.Data)
	for _, i := range slices.Backward(order) {
		mass := f.d.Rows.Weights[i]
		kernels.LanePour(t, vertices.Row(int(i)), room, f.gain.Row(int(i)), f.potential, mass, dust*mass)
	}
	return vertices
}
