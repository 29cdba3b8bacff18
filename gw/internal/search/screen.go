package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pivot"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/swap"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A screening improves the plans of a small problem's lanes by swaps and pivots in float32, which are far
// cheaper than a descent.
type screening struct {
	*contest
	small   *problem.Dense
	swapper *swap.Swapper

	sieve
	operator problem.Operator[float32]
	gain     kernels.Matrix[float32]
	vertices kernels.Matrix[float32] // of the lanes, interleaved
	batch    swap.Batch
	effort   swap.Effort
	record   float64 // the best score
}

// A candidate is a basin with a plan of its own, laid out as the swapper's.
type candidate struct {
	lanes.Basin
	plan      []float32
	potential []float64
}

// onWhole runs the lanes on a small problem itself, and descends from those that lead after a screening.
func (s *scout) onWhole(small *problem.Dense, swapper *swap.Swapper) {
	w, p, plan := s.w, s.p, swapper.Plan()
	screen := screening{contest: s.contest, small: small, swapper: swapper, sieve: sieveOf(p, small, s.isUniform()), record: math.Inf(-1)}
	if !s.runLanes(small, screen.lanes) {
		return
	}
	s.isLast = screen.suffices && s.field.Leading >= smoothLeading
	var room [2 * lanes.Count]candidate
	leaders, hint := screen.choose(room[:0]), p.Take(w)
	for _, c := range leaders {
		if !s.couldWin(c.Score, screen.concluded.gap) {
			return
		}
		it := s.begin()
		plan.Data = c.plan
		kernels.Convert(&w.Team, it.Plan, plan)
		copy(it.Potential, c.potential)
		it.Status, it.Value = transport.Unrounded, c.Score
		if p.Temperature == 0 {
			screen.operator.Gain(w, screen.gain, small.Linear, plan)
			kernels.Convert(&w.Team, hint, screen.gain)
		}
		s.finishFinely(it, s.conclude(it, hint, screen.lanes.LastHeat*p.Spread), s.inRound(c.Starts))
	}
}

// choose appends the candidates to conclude, best first, in memory that the caller releases.
func (s *screening) choose(all []candidate) []candidate {
	w, p := s.w, s.p
	if p.Temperature > 0 {
		return s.leading(s.swapBasins(all), s.concluded.most)
	}
	s.operator = problem.Operator[float32]{A: s.small.A, B: s.small.B, Weight: s.small.Weight}
	s.gain = mem.TakeMatrix[float32](w, p.Rows.Len(), p.Cols.Len())
	var basins []lanes.Basin
	if s.sharpened.most > 0 {
		basins = s.basins()
	}
	all = s.swapVertices(all)
	for k := range all {
		if all[k].Score < s.bar(s.stepped.gap) { // the record has risen
			all = all[:k]
			break
		}
		all[k] = s.openVertex(all[k].Basin)
		s.step(&all[k])
	}
	return s.leading(s.sharpen(all, basins), s.concluded.most)
}

// setEffort sets that of the swaps, given a score that is about the best.
func (s *screening) setEffort(score float64) {
	s.effort = swap.Effort{Least: roughSwap*s.p.Headroom(score) + swapNoise*s.p.Size}
}

// open returns the candidate of a basin, with its potentials and room for a plan. The caller releases its memory.
func (s *screening) open(basin lanes.Basin) candidate {
	plan := s.swapper.Plan()
	c := candidate{basin, mem.Take[float32](s.w, len(plan.Data)), mem.Take[float64](s.w, plan.Cols)}
	s.field.Potential(c.potential, basin.Lane)
	return c
}

// These bars are reached by every plan, and by none.
var bothSides, rowsOnly = math.Inf(-1), math.Inf(1)

// swap improves the swapper's plan and gives it to a candidate. It leaves the columns unless the rows reach a bar.
func (s *screening) swap(c *candidate, bar float64) {
	value, rise := s.swapper.Screen(s.effort, bar)
	if s.p.Temperature > 0 { // swaps leave the entropy as it is
		value = c.Score + rise
	}
	c.Score, s.record = value, max(s.record, value)
	copy(c.plan, s.swapper.Plan().Data)
}

// bar returns the score that trails the record by a gap.
func (s *screening) bar(gap float64) float64 { return s.record - gap*s.p.Headroom(s.record) }

// swapBasins appends the leading basins' blurred plans, after swaps.
func (s *screening) swapBasins(all []candidate) []candidate {
	basins := s.basins()
	s.setEffort(basins[0].Score)
	for k, basin := range basins[:min(len(basins), s.swapped)] {
		all = append(all, s.open(basin))
		s.field.Plan(s.swapper.Plan(), basin.Lane)
		s.swap(&all[k], bothSides)
	}
	return all
}

// swapVertices gives every lane's vertex a few swaps, and appends those that are then worth a step.
func (s *screening) swapVertices(all []candidate) []candidate {
	s.vertices = s.field.Vertices()
	s.batch = s.swapper.ImproveLanes(s.vertices, int(math.Ceil(s.swapsPerRow*float64(s.vertices.Rows))), swapNoise*s.p.Size)
	s.record = slices.Max(s.batch.Values[:])
	s.setEffort(s.record)
	var zeros [lanes.Count]float64
	for left, bar := s.batch.Values, s.bar(s.stepped.gap); ; { // sorting all would take longer than a step
		lane := kernels.ArgMax(&s.w.Team, left[:], zeros[:], bar-swapNoise*s.p.Size)
		if lane < 0 || s.ignoresAnchors(left[lane], s.record) {
			return all
		}
		var admitted bool
		if all, admitted = s.admit(all, candidate{Basin: lanes.Basin{Starts: 1 << lane, Lane: lane, Score: left[lane]}}, s.stepped.most); !admitted {
			return all
		}
		left[lane] = math.Inf(-1)
	}
}

// openVertex is open, and gives the swapper the lane's vertex after its swaps.
func (s *screening) openVertex(basin lanes.Basin) candidate {
	plan := s.swapper.Plan()
	for i := range plan.Rows {
		mem.FromLane(plan.Row(i), s.vertices.Row(s.batch.Source(basin.Lane, i)), basin.Lane)
	}
	return s.open(basin)
}

// leading keeps the best few candidates.
func (s *screening) leading(all []candidate, most int) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	kept := all[:0]
	for _, c := range all {
		kept, _ = s.admit(kept, c, most)
	}
	return kept
}

// admit appends the next best candidate, unless there are enough. Those of one score are taken for one.
func (s *screening) admit(kept []candidate, c candidate, most int) (_ []candidate, admitted bool) {
	if last := len(kept) - 1; last >= 0 && kept[last].Score-c.Score <= swapNoise*s.p.Size {
		kept[last].Starts |= c.Starts
		return kept, true
	}
	if len(kept) == most {
		return kept, false
	}
	return append(kept, c), true
}

// step takes a whole Frank–Wolfe step from the swapper's plan, and then swaps.
func (s *screening) step(c *candidate) {
	s.operator.Gain(s.w, s.gain, s.small.Linear, s.swapper.Plan())
	s.pivot(c)
	s.swap(c, s.bar(columnsGap))
}

// sharpen appends the leading lanes again, from the vertices that their own gains favour. Greedy vertices rank
// molecules well, but blurred plans rank graphs better.
func (s *screening) sharpen(all []candidate, basins []lanes.Basin) []candidate {
	for _, basin := range basins[:min(len(basins), s.sharpened.most)] {
		if basin.Score < s.bar(s.sharpened.gap) {
			break
		}
		c := s.openVertex(basin)
		s.field.Gain(s.gain, basin.Lane)
		s.pivot(&c)
		if s.swap(&c, rowsOnly); c.Score >= s.bar(s.restepped) {
			s.step(&c)
		}
		all = append(all, c)
	}
	return all
}

// pivot moves the swapper's plan to the vertex that the gain favours.
func (s *screening) pivot(c *candidate) {
	w, p, plan := s.w, s.p, s.swapper.Plan()
	if plan.Rows+plan.Cols <= pivot.MostNodes {
		pivot.Improve(w, plan, s.gain, c.potential, roughPivot*p.Headroom(s.record)+swapNoise*p.Size)
		return
	}
	defer w.Release(w.Mark())
	gain := p.Take(w)
	kernels.Convert(&w.Team, gain, s.gain)
	s.oracle.Reset(w, &p.Sides, gain, c.potential)
	_ = s.oracle.Solve(gain) // an interrupted vertex is still one
	copy(c.potential, s.oracle.Potential())
	clear(plan.Data)
	s.arcs = s.oracle.Plan(s.arcs[:0])
	for _, arc := range s.arcs {
		plan.Row(int(arc.Row))[arc.Col] = float32(arc.Mass)
	}
}
