package lanes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// A relaxed side may be matched anywhere, so its leading axes say little. Starts are then grown from seeds:
// a few landmarks of the tighter side, each given the partner that best keeps its relations to the earlier ones.

// A growth is a beam search for the landmarks' partners. It tries every partner for the first.
type growth struct {
	w          *mem.Workspace
	d          *problem.Dense
	flipped    bool // the landmarks are columns
	own, other *geometry.Form[float32]
	self       kernels.Matrix[float32] // of the other side

	room      []int32 // the landmarks that each point of a partial other side can take
	landmarks []int32
	partners  []int32   // of each trial's landmarks
	scores    []float32 // of each trial: φ of its pairs, up to a factor and a constant
}

// A beam says how many trials a growth follows.
type beam struct {
	landmarks int
	// A trial goes on with so many partners for the second landmark, and for each later one.
	firstBranches, laterBranches int
	least                        int // trials are halved at each later landmark, down to this many
}

// grow leaves the trials in order, best first, in memory that the caller releases.
func grow(w *mem.Workspace, d *problem.Dense, how beam, random *rand.PCG) growth {
	g, side, host := growth{own: &d.A, other: &d.B, self: d.Self.Cols.Sym}, &d.Rows, &d.Cols
	if d.Cols.IsTighter(d.Rows.Rule) {
		g, side, host = growth{flipped: true, own: &d.B, other: &d.A, self: d.Self.Rows.Sym}, &d.Cols, &d.Rows
	}
	if host.Kind == marginal.Partial {
		g.room = mem.Take[int32](w, len(host.Weights))
		for j, weight := range host.Weights {
			g.room[j] = int32(min(weight/host.Share*float64(len(side.Weights))+0.5, float64(how.landmarks)))
		}
	}
	g.w, g.d, g.landmarks = w, d, chooseLandmarks(w, g.own, side, how.landmarks, random)
	m, count := g.other.Rank(), len(g.landmarks)
	width := max(m*how.firstBranches, how.least)
	g.partners, g.scores = mem.Zeros[int32](w, width*count), mem.Take[float32](w, width)[:m]
	copy(g.scores, g.gainsAlone(int(g.landmarks[0])))
	for j := range m {
		g.partners[j*count] = int32(j)
	}
	for k, branches := 1, how.firstBranches; k < count && w.Err() == nil; k, branches = k+1, how.laterBranches {
		g.extend(k, min(branches, m), width)
		width = max(width/2, how.least)
	}
	return g
}

// seeds appends the plan of a trial, in order of row.
func (g *growth) seeds(arcs []simplex.Arc, trial int) []simplex.Arc {
	for k, i := range g.landmarks {
		arc := simplex.Arc{Row: i, Col: g.partners[trial*len(g.landmarks)+k], Mass: 1 / float64(len(g.landmarks))}
		if g.flipped {
			arc.Row, arc.Col = arc.Col, arc.Row
		}
		arcs = append(arcs, arc)
	}
	slices.SortFunc(arcs, func(a, b simplex.Arc) int { return int(a.Row - b.Row) })
	return arcs
}

// BestSeeds appends the plan of the best of many trials.
func BestSeeds(w *mem.Workspace, d *problem.Dense, seed uint64, arcs []simplex.Arc) []simplex.Arc {
	defer w.Release(w.Mark())
	var random rand.PCG
	random.Seed(seed, 0)
	g := grow(w, d, pieceBeam, &random)
	return g.seeds(arcs, 0)
}

// sow gives each lane the plan of one of the best trials.
func (f *Field) sow(random *rand.PCG) {
	defer f.w.Release(f.w.Mark())
	g := grow(f.w, f.d, laneBeam, random)
	clear(f.plan.Data)
	var arcs [laneLandmarks]simplex.Arc
	for lane := range Count {
		for _, arc := range g.seeds(arcs[:0], lane%len(g.scores)) {
			f.plan.Row(int(arc.Row))[int(arc.Col)*Count+lane] += float32(arc.Mass)
		}
	}
}

// chooseLandmarks returns points far from each other, in memory that the caller releases. On a side that may
// be cut, the farthest points are the first to go, so each landmark is only the farthest of a few drawn by weight.
func chooseLandmarks(w *mem.Workspace, form *geometry.Form[float32], side *marginal.Side, count int, random *rand.PCG) []int32 {
	weights, n := side.Weights, len(side.Weights)
	landmarks := mem.Take[int32](w, min(count, n))
	defer w.Release(w.Mark())
	diagonal, nearest, apart := mem.Take[float32](w, n), mem.Take[float32](w, n), mem.Take[float32](w, n)
	form.Diagonal(w, diagonal)
	mem.Fill(nearest, math.MaxFloat32)
	draw := func() (drawn int) {
		for left := (1+geometry.Uniform(random))/2 - weights[0]; left > 0 && drawn < n-1; left -= weights[drawn] {
			drawn++
		}
		return drawn
	}
	for k := range landmarks {
		best := draw()
		for range cutDraws - 1 {
			if drawn := draw(); nearest[drawn] > nearest[best] {
				best = drawn
			}
		}
		if k > 0 && !side.IsRelaxed() {
			best = slices.Index(nearest, slices.Max(nearest))
		}
		landmarks[k] = int32(best)
		form.Separations(w, apart, diagonal, best)
		for i, distance := range apart {
			nearest[i] = min(nearest[i], distance)
		}
	}
	return landmarks
}

// extend tries the best few partners for landmark k in every trial, and keeps the best trials that result.
func (g *growth) extend(k, branches, width int) {
	w, t, m, count := g.w, &g.w.Team, g.other.Rank(), len(g.landmarks)
	defer w.Release(w.Mark())
	losses, chosen := mem.Take[float32](w, len(g.scores)*branches), mem.Take[int32](w, len(g.scores)*branches)
	block, alone, open := mem.Widened(&w.Team, mem.TakeMatrix[float32](w, trialsAtOnce, m)), g.gainsAlone(int(g.landmarks[k])), mem.Zeros[float32](w, m+mem.LineEntries)
	mem.Fill(open[m:], float32(math.Inf(-1)))
	for first := 0; first < len(g.scores); first += trialsAtOnce {
		gains := block.Slice(0, min(trialsAtOnce, len(g.scores)-first), 0, block.Cols)
		g.gainsWith(gains, alone, k, first)
		for i := range gains.Rows {
			g.closeFull(gains.Row(i), g.partners[(first+i)*count:][:k])
			for row, child := gains.Row(i), (first+i)*branches; child < (first+i+1)*branches; child++ {
				partner := max(kernels.ArgMax(t, row, open[:len(row)], math.Inf(-1)), 0)
				chosen[child], losses[child], row[partner] = int32(partner), -g.scores[first+i]-row[partner], -math.MaxFloat32
			}
		}
	}
	order, parents := mem.Identity(mem.Take[int32](w, len(losses))), mem.Take[int32](w, len(g.scores)*count)
	mem.SortBy(order, losses)
	copy(parents, g.partners)
	g.scores = g.scores[:min(width, len(order))]
	for trial, child := range order[:len(g.scores)] {
		copy(g.partners[trial*count:][:k], parents[int(child)/branches*count:])
		g.partners[trial*count+k], g.scores[trial] = chosen[child], -losses[child]
	}
}

// closeFull rules out the partners whose caps have no room for another landmark.
func (g *growth) closeFull(gains []float32, partners []int32) {
	if g.room == nil {
		return
	}
	for _, j := range partners {
		g.room[j]--
	}
	for _, j := range partners {
		if g.room[j] <= 0 {
			gains[j] = -math.MaxFloat32
		}
	}
	for _, j := range partners {
		g.room[j]++
	}
}

// gainsWith writes what landmark k gains with each partner, in a row for each trial from the first.
func (g *growth) gainsWith(gains kernels.Matrix[float32], alone []float32, k, first int) {
	w, point, weight := g.w, int(g.landmarks[k]), float32(g.d.Weight)
	defer w.Release(w.Mark())
	earlier := kernels.Sparse[float32]{
		Rows: gains.Rows, Cols: g.other.Rank(),
		Starts: mem.Take[int32](w, gains.Rows+1), Columns: mem.Take[int32](w, gains.Rows*k), Values: mem.Take[float32](w, gains.Rows*k),
	}
	for i := range earlier.Starts {
		earlier.Starts[i] = int32(i * k)
	}
	for i := range gains.Rows {
		copy(earlier.Columns[i*k:][:k], g.partners[(first+i)*len(g.landmarks):])
	}
	add := func(relation func(landmark int) float32, other kernels.Matrix[float32], base []float32, beta float64) {
		for s, landmark := range g.landmarks[:k] {
			earlier.Values[s] = 2 * relation(int(landmark))
		}
		for filled := k; filled < len(earlier.Values); filled *= 2 {
			copy(earlier.Values[filled:], earlier.Values[:filled])
		}
		kernels.SparseMul(&w.Team, gains, 1, earlier, mem.Widened(&w.Team, other), base[:gains.Cols], beta)
	}
	zeros := mem.Zeros[float32](w, gains.Cols)
	add(func(s int) float32 { return weight * g.own.Sym.Row(s)[point] }, g.other.Sym, alone, 0)
	if g.own.HasSkew() {
		add(func(s int) float32 { return weight * g.own.Skew.Row(s)[point] }, g.other.Skew, zeros, 1)
	}
	if g.self.Rows > 0 {
		add(func(int) float32 { return 1 }, g.self, zeros, 1)
	}
}

// gainsAlone returns what a landmark gains with each partner whatever the others have, in memory that the caller releases.
func (g *growth) gainsAlone(point int) []float32 {
	gains, linear := mem.Zeros[float32](g.w, g.other.Rank()+mem.LineEntries)[:g.other.Rank()], &g.d.Linear
	for j := range gains {
		gains[j] = float32(g.d.Weight) * g.own.Sym.Row(point)[point] * g.other.Sym.Row(j)[j]
		if g.self.Rows > 0 {
			gains[j] += g.self.Row(j)[j]
		}
		switch share := float32(2 * len(g.landmarks)); {
		case linear.Rows == 0:
		case g.flipped:
			gains[j] += share * linear.Row(j)[point]
		default:
			gains[j] += share * linear.Row(point)[j]
		}
	}
	return gains
}
