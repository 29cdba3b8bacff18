// Package lanes anneals many unlike starts of a small problem at once, one in each lane of the vector
// registers, and says which basins they reach. Its plans are loose: they are only for choosing among.
package lanes

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/kernels"
)

// Count is the number of starts.
const Count = kernels.Lanes

// A Set has a bit for each start.
type Set uint16

// Len returns the number of starts in the set.
func (s Set) Len() int { return bits.OnesCount16(uint16(s)) }

// A Basin is where some starts ended.
type Basin struct {
	Starts Set
	Lane   int     // the best of them
	Score  float64 // of that one; see [problem.Problem.Prospect]
}

// Options describe the problem that the starts are for.
type Options struct {
	Spread, Temperature float64
	FirstHeat, LastHeat float64 // temperatures over the spread; none is below that of the problem
	Push                float64 // a start's gain along its axes, over the spread: enough to choose its basin at the first heat
	Steps, Sweeps       int     // at least 2, and at least 1 in each
	Refits              int     // sweeps that fit the potentials to the last gains
	Seed                uint64
	Seeded              bool // the starts are grown from seeds, and not from the spaces' axes
	Round               int  // from 0; each has other starts
}

// A Field is the state of all starts, as interleaved matrices.
type Field struct {
	w       *mem.Workspace
	d       *problem.Dense
	options Options

	plan, gain, linear kernels.Matrix[float32]
	rows, cols         side
	p                  []float32 // the rows' weights, for one lane
	logQ, potential    []float32

	// Damping is the share of a whole step that this problem can take.
	Damping float64
	// Isotropy is near 1 if both spaces are round, so that any rotation is about as good as another.
	Isotropy float64
	// Aspect is the longer space's second eigenvalue over its first: 0 for a line, and 1 for a disc.
	Aspect float64
	// Leading is the share of the smoother space's variance that is along its few leading axes.
	Leading float64

	basins [Count]Basin
}

// Anneal runs the starts, in memory that the caller releases. After an interruption the field is useless.
func (f *Field) Anneal(w *mem.Workspace, d *problem.Dense, o Options) error {
	f.open(w, d, o)
	f.begin()
	from, to := max(o.FirstHeat*o.Spread, o.Temperature), max(o.LastHeat*o.Spread, o.Temperature)
	temperature, ratio := from, math.Pow(to/from, 1/float64(o.Steps-1))
	f.project(f.plan, temperature, o.Sweeps)
	for step := 1; step < o.Steps && w.Err() == nil; step++ {
		temperature *= ratio
		f.differentiate(f.Damping)
		f.project(f.plan, temperature, o.Sweeps)
	}
	if w.Err() == nil {
		w.Tally.Starts += Count
	}
	return w.Err()
}

// take returns an interleaved matrix without gaps, so that it is also one with a column for each lane.
func (f *Field) take() kernels.Matrix[float32] {
	n, width := len(f.d.Rows.Weights), len(f.d.Cols.Weights)*Count
	return kernels.Dense(n, width, mem.Take[float32](f.w, n*width))
}

func (f *Field) open(w *mem.Workspace, d *problem.Dense, o Options) {
	*f = Field{w: w, d: d, options: o, Damping: 1, rows: f.rows, cols: f.cols}
	width := len(d.Cols.Weights) * Count
	f.plan, f.gain, f.p = f.take(), f.take(), mem.Take[float32](w, len(d.Rows.Weights))
	f.rows.open(w, d.Rows, d.Self.Rows.Sym)
	f.cols.open(w, d.Cols, d.Self.Cols.Sym)
	mem.FromLane(f.p, f.rows.weights, 0)
	f.logQ, f.potential = mem.Take[float32](w, width), mem.Zeros[float32](w, width)
	kernels.Log(&w.Team, f.logQ, f.cols.weights)
	if d.Linear.Rows > 0 {
		f.linear = f.take()
		for i := range d.Linear.Rows {
			for j, entry := range d.Linear.Row(i) {
				mem.Fill(f.linear.Row(i)[j*Count:][:Count], entry)
			}
		}
	}
}

// begin sets each lane's gain to that of p·qᵀ plus a push along pairs of axes, or to that of its seeds.
func (f *Field) begin() {
	w, t, d, o := f.w, &f.w.Team, f.d, &f.options
	defer w.Release(w.Mark())
	var random rand.PCG
	random.Seed(o.Seed, uint64(o.Round))
	q := mem.Take[float32](w, len(d.Cols.Weights))
	mem.FromLane(q, f.cols.weights, 0)
	a, b := findAxes(w, d.A.Sym, f.p, &random), findAxes(w, d.B.Sym, q, &random)
	secondA, thirdA := a.ratios()
	secondB, thirdB := b.ratios()
	f.Isotropy = min(max(thirdA, math.Pow(secondA, planeRoundness)), max(thirdB, math.Pow(secondB, planeRoundness)))
	f.Aspect, f.Leading = min(secondA, secondB), max(a.leading, b.leading)
	b.alignWith(&a)
	if a.repels(&b) || d.A.HasSkew() {
		f.Damping = 0.5
	}
	if o.Seeded {
		f.sow(&random)
		f.differentiate(1)
		return
	}
	f.rows.differentiate(t, 1)
	f.cols.differentiate(t, 1)
	pairings, strengths := kernels.Dense(allAxes, allAxes*Count, mem.Zeros[float32](w, allAxes*allAxes*Count)), a.strengths(&b)
	for lane := range Count {
		strengths.write(&pairings, o.Round, lane, o.Push*o.Spread, &random)
		pairings.Row(randomAxis)[randomAxis*Count+lane] = float32(jitter * o.Spread * geometry.Uniform(&random))
		pairings.Row(meanAxis)[meanAxis*Count+lane] = float32(d.Weight)
	}
	half := kernels.Dense(allAxes, f.gain.Cols, mem.Take[float32](w, allAxes*f.gain.Cols))
	for k := range allAxes {
		kernels.Gemm(t, true, false, 1, b.vectors, mem.ByLane(pairings.Row(k)), 0, mem.ByLane(half.Row(k)))
	}
	kernels.Gemm(t, true, false, 1, a.vectors, half, 0, f.gain)
	if f.linear.Rows > 0 {
		kernels.Axpby(t, f.gain.Data, 1, f.gain.Data, 1, f.linear.Data)
	}
}

// exponentiate writes the kernel of the gain and the potentials, and the logarithms that it took off its rows
// and that the potentials added to its columns.
func (f *Field) exponentiate(kernel kernels.Matrix[float32], peaks, absorbed []float32, temperature float64) {
	defer f.w.Release(f.w.Mark())
	t, shifts := &f.w.Team, absorbed
	kernels.Axpby(t, absorbed, 1/temperature, f.potential, 1, f.logQ)
	if f.cols.IsRelaxed() {
		shifts = mem.Take[float32](f.w, len(absorbed))
		kernels.Axpby(t, shifts, 1, absorbed, 1/temperature, f.cols.gains)
	}
	kernels.LaneGibbs(t, kernel, peaks, 1/temperature, f.gain, shifts, floor)
	if f.rows.IsRelaxed() {
		kernels.Axpby(t, peaks, 1, peaks, 1/temperature, f.rows.gains)
	}
}

// project writes the plans of the gains and fits the potentials, by a few Sinkhorn sweeps.
func (f *Field) project(plan kernels.Matrix[float32], temperature float64, sweeps int) {
	w, t, rows, cols := f.w, &f.w.Team, &f.rows, &f.cols
	defer w.Release(w.Mark())
	u, v, sums := mem.Take[float32](w, len(rows.weights)), mem.Ones[float32](w, len(f.logQ)), mem.Take[float32](w, len(f.logQ))
	peaks, absorbed := mem.Take[float32](w, len(u)), mem.Take[float32](w, len(v))
	f.exponentiate(plan, peaks, absorbed, temperature)
	mem.Rescale(t, peaks, -1, peaks)
	excess, most := balancedExcess, mostBalancedExcess
	if f.d.AreRelaxed() {
		excess, most = relaxedExcess*cols.Stiffness(temperature), mostRelaxedExcess
	}
	rows.Forget()
	cols.Forget()
	for left := sweeps - 1; left >= 0; left-- {
		if rows.IsRelaxed() {
			f.sumRows(u, plan, v)
			rows.Fit(w, rows.masses, u, peaks, temperature, looseTotal)
		}
		kernels.LaneSweep(t, u, sums, plan, rows.masses, v)
		if cols.IsRelaxed() {
			cols.Fit(w, cols.masses, sums, absorbed, temperature, looseTotal)
		}
		kernels.Overrelax(t, v, cols.masses, sums, excess*float64(min(left, 1)), most)
	}
	kernels.LaneScale(t, plan, u, v)
	kernels.Log(t, v, v)
	kernels.Axpby(t, f.potential, 1, f.potential, temperature, v)
}

// sumRows writes Σ_j x[i,j]·v[j] in each lane, or 0 for an empty row.
func (f *Field) sumRows(dst []float32, x kernels.Matrix[float32], v []float32) {
	defer f.w.Release(f.w.Mark())
	kernels.LaneSweep(&f.w.Team, dst, mem.Take[float32](f.w, len(v)), x, f.rows.weights, v)
	kernels.Balance(&f.w.Team, dst, f.rows.weights, dst, dst)
}

// differentiate moves the gains a share of the way to those of the plans.
func (f *Field) differentiate(share float64) {
	t, d := &f.w.Team, f.d
	defer f.w.Release(f.w.Mark())
	half := f.take()
	kernels.LaneMul(t, half, f.plan, d.B.Sym)
	kernels.Gemm(t, false, false, share*d.Weight, d.A.Sym, half, 1-share, f.gain)
	if d.A.HasSkew() {
		kernels.LaneMul(t, half, f.plan, d.B.Skew)
		kernels.Gemm(t, false, false, share*d.Weight, d.A.Skew, half, 1, f.gain)
	}
	if f.linear.Rows > 0 {
		kernels.Axpby(t, f.gain.Data, 1, f.gain.Data, share, f.linear.Data)
	}
	if f.rows.self.Rows > 0 {
		f.sumRows(f.rows.sums, f.plan, mem.Ones[float32](f.w, len(f.logQ)))
		f.rows.differentiate(t, share)
	}
	if f.cols.self.Rows > 0 {
		clear(f.cols.sums)
		kernels.VecMat(t, f.cols.sums, mem.Ones[float32](f.w, len(f.p)), f.plan)
		f.cols.differentiate(t, share)
	}
}
