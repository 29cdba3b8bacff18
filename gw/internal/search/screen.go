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
	screen := screening{contest: s.contest, small: small, swapper: swapper, sieve: sieveOf(p, small)}
	if !s.runLanes(small, screen.lanes) {
		return
	}
	var room [2 * lanes.Count]candidate
	leaders, hint := screen.run(room[:0], s.basins()), p.Take(w)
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

// run appends the candidates to conclude, best first, in memory that the caller releases.
func (s *screening) run(all []candidate, basins []lanes.Basin) []candidate {
	w, p := s.w, s.p
	s.effort, s.record = swap.Effort{Least: roughSwap*p.Headroom(basins[0].Score) + swapNoise*p.Size}, math.Inf(-1)
	all = s.swapBasins(all, basins)
	if p.Temperature == 0 {
		s.operator = problem.Operator[float32]{A: s.small.A, B: s.small.B, Weight: s.small.Weight}
		s.gain = mem.TakeMatrix[float32](w, p.Rows.Len(), p.Cols.Len())
		all = s.leading(all, s.stepped.most)
		for k := range all {
			if all[k].Score >= s.bar(s.stepped.gap) {
				s.step(&all[k])
			}
		}
		all = s.sharpen(all, basins)
	}
	return s.leading(all, s.concluded.most)
}

// open returns the candidate of a basin, whose plan it leaves in the swapper. The caller releases its memory.
func (s *screening) open(basin lanes.Basin) candidate {
	plan := s.swapper.Plan()
	c := candidate{basin, mem.Take[float32](s.w, len(plan.Data)), mem.Take[float64](s.w, plan.Cols)}
	s.field.Plan(plan, basin.Lane)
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

// swapBasins appends the leading basins after swaps.
func (s *screening) swapBasins(all []candidate, basins []lanes.Basin) []candidate {
	for k, basin := range basins[:min(len(basins), s.swapped)] {
		all = append(all, s.open(basin))
		if s.p.Temperature > 0 {
			s.swap(&all[k], bothSides)
		} else {
			s.swap(&all[k], s.record)
		}
	}
	return all
}

// leading keeps the best few candidates. Those of one score are taken for one.
func (s *screening) leading(all []candidate, most int) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	kept := all[:1]
	for _, c := range all[1:] {
		if last := &kept[len(kept)-1]; last.Score-c.Score <= swapNoise*s.p.Size {
			last.Starts |= c.Starts
		} else if len(kept) < most {
			kept = append(kept, c)
		}
	}
	return kept
}

// step is a whole Frank–Wolfe step, and then swaps.
func (s *screening) step(c *candidate) {
	plan := s.swapper.Plan()
	copy(plan.Data, c.plan)
	s.operator.Gain(s.w, s.gain, s.small.Linear, plan)
	s.pivot(c)
	s.swap(c, rowsOnly)
}

// sharpen appends the leading lanes again, from the vertices that their own gains favour. Greedy vertices rank
// molecules well, but blurred plans rank graphs better.
func (s *screening) sharpen(all []candidate, basins []lanes.Basin) []candidate {
	for _, basin := range basins[:min(len(basins), s.sharpened.most)] {
		if basin.Score < s.bar(s.sharpened.gap) {
			break
		}
		c := s.open(basin)
		s.field.Gain(s.gain, basin.Lane)
		s.pivot(&c)
		if s.swap(&c, s.bar(s.stepped.gap)); c.Score >= s.bar(s.restepped) {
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
