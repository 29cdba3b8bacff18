package lanes

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// score is [problem.Problem.Prospect] in each lane. Where sums may move at no cost it is φ itself: they swing
// for longer, and a prospect would count each swing as a gain to come.
func (f *Field) score(o *Options) (scores [Count]float32) {
	w, t := f.w, &f.w.Team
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
	kernels.VecMat(&w.Team, totals, mem.Ones[float32](w, len(terms)/Count), byLane(terms))
	for lane, total := range totals {
		values[lane] += factor * total
	}
}

// group sorts the starts into basins, best first.
func (f *Field) group(scores [Count]float32) {
	defer f.w.Release(f.w.Mark())
	products := byLane(mem.Take[float32](f.w, Count*Count))
	kernels.Gemm(&f.w.Team, true, false, 1, byLane(f.plan.Data), byLane(f.plan.Data), 0, products)
	var order [Count]int
	mem.Identity(order[:])
	slices.SortStableFunc(order[:], func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, lane := range order {
		at := slices.IndexFunc(f.Basins(), func(b Basin) bool {
			lengths := products.Row(lane)[lane] + products.Row(b.Lane)[b.Lane]
			return float64(lengths-2*products.Row(lane)[b.Lane]) <= sameBasin*float64(lengths)
		})
		if at < 0 {
			at, f.found = f.found, f.found+1
			f.basins[at] = Basin{Lane: lane, Score: float64(scores[lane])}
		}
		f.basins[at].Starts |= 1 << lane
	}
}

// Basins returns where the starts ended, best first.
func (f *Field) Basins() []Basin { return f.basins[:f.found] }

func extract[F kernels.Float](dst []F, interleaved []float32, lane int) {
	for j, at := 0, uint(lane); j < len(dst) && at < uint(len(interleaved)); j, at = j+1, at+Count {
		dst[j] = F(interleaved[at])
	}
}

// separate lays each lane's plan and gain out on its own, which one transposition does for all.
// The gains take the memory of the interleaved plans.
func (f *Field) separate() {
	entries := len(f.plan.Data) / Count
	f.plans, f.gains = kernels.Dense(Count, entries, f.take().Data), kernels.Dense(Count, entries, f.plan.Data)
	kernels.Transpose(&f.w.Team, f.plans, byLane(f.plan.Data))
	kernels.Transpose(&f.w.Team, f.gains, byLane(f.gain.Data))
	f.plan = kernels.Matrix[float32]{}
}

// Plan writes that of a lane.
func (f *Field) Plan(dst kernels.Matrix[float32], lane int) {
	kernels.Convert(&f.w.Team, dst, kernels.Dense(dst.Rows, dst.Cols, f.plans.Row(lane)))
}

// Gain writes that of a lane's plan.
func (f *Field) Gain(dst kernels.Matrix[float32], lane int) {
	kernels.Convert(&f.w.Team, dst, kernels.Dense(dst.Rows, dst.Cols, f.gains.Row(lane)))
}

// Potential writes those of a lane's columns.
func (f *Field) Potential(dst []float64, lane int) { extract(dst, f.potential, lane) }

// round makes each plan a vertex: each row in turn fills its best open columns. The points whose relations
// stand out most choose first.
func (f *Field) round() {
	w, t, a := f.w, &f.w.Team, f.d.A.Sym
	defer w.Release(w.Mark())
	order, lengths, room := mem.Identity(mem.Take[int32](w, a.Rows)), mem.Take[float32](w, a.Rows), mem.Take[float32](w, f.plan.Cols)
	kernels.RowSquares(t, lengths, a, mem.Ones[float32](w, a.Cols))
	mem.SortBy(order, lengths)
	copy(room, f.cols.weights)
	clear(f.plan.Data)
	for _, i := range slices.Backward(order) {
		mass := f.d.Rows.Weights[i]
		kernels.LanePour(t, f.plan.Row(int(i)), room, f.gain.Row(int(i)), f.potential, mass, dust*mass)
	}
}
