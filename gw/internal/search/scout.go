package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/summary"
	"github.com/gromov/gromov/gw/internal/swap"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A scout runs the starts in lanes.
type scout struct {
	*explorer
	round int

	scores  [roundRounds * lanes.Count]float64 // of the basins lifted
	lifted  int
	promise float64 // the best of those after annealing on all points
}

// run runs many unlike starts at once, on the problem if it is small and otherwise on a summary, and
// follows up those that promise most. Round spaces have many minima, and get further rounds.
func (s *scout) run() {
	w, p := s.w, s.p
	defer w.Release(w.Mark())
	linear, n := s.guidedLinear(), p.Rows.Len()
	summarised := n > mostUnsummarised || p.Sides.AreRelaxed()
	if summarised {
		least := leastClusters
		if p.Sides.AreRelaxed() {
			least = leastRelaxedClusters
		}
		s.summary = summary.Of(w, p, linear, min(max(int(clustersPerRoot*math.Sqrt(float64(n))), least), mostScouted))
		summarised = w.Err() == nil && (s.summary.Coverage(p) >= leastCoverage || p.Sides.AreRelaxed() && n <= mostScouted)
	}
	if !summarised && n > mostScouted || w.Err() != nil {
		s.rugged = true
		s.anneal()
		return
	}
	// The polisher's own problem serves, unless there is none or a prior must be added.
	small, swapper := &s.polisher.dense, &s.polisher.swapper
	if !summarised && (!s.swaps || s.prior.Rows > 0) {
		s.small, small, swapper = problem.WriteOut(w, p), &s.small, &s.swapper
		small.Linear = mem.TakeAs[float32](w, linear)
		swapper.Open(w, small)
	}
	s.promise = math.Inf(-1)
	for s.round = 0; s.isOpen() && s.wantsRound(); s.round++ {
		mark := w.Mark()
		if summarised {
			s.onSummary()
		} else {
			s.onWhole(small, swapper)
		}
		w.Release(mark)
	}
	s.rugged = s.field.Leading < smoothLeading
	// Features or costs that differ within clusters are lost on a summary, and so is the slight anisotropy
	// that tells the true match between round copies. Uneven weights allow no swaps, and a tiny ε none either.
	if summarised && (p.HasLinear() || s.isRound()) || !s.isUniform() || p.Temperature > 0 && p.IsCold() {
		s.anneal()
	}
}

// wantsRound reports whether to run another round of lanes. Round spaces have many minima, and so do tiny ones
// with uneven weights. A relaxed plan that leaves much out may lie anywhere, and gets a round of seeds.
func (s *scout) wantsRound() bool {
	switch n := s.p.Rows.Len(); {
	case s.round == 0:
		return true
	case s.round == 1 && s.p.Sides.AreRelaxed() && (n <= mostUnsummarised || s.leftOut() > muchLeftOut):
		return true
	default:
		return s.round < roundRounds && (s.isRound() || n <= mostTiny && !s.isUniform())
	}
}

// leftOut returns the greater share of either side's weight that the best plan has moved elsewhere.
func (s *scout) leftOut() float64 {
	defer s.w.Release(s.w.Mark())
	rows, cols := marginal.Sums(s.w, s.best.Plan)
	moved := func(sums, weights []float64) (total float64) {
		for i, sum := range sums {
			total += max(weights[i]-sum, 0)
		}
		return total
	}
	return max(moved(rows, s.p.Rows.Weights), moved(cols, s.p.Cols.Weights))
}

func (s *scout) isRound() bool {
	return s.field.Isotropy > roundIsotropy && s.field.Leading >= roundLeading
}

func (s *scout) inRound(starts lanes.Set) tally {
	return tally{lanes: uint64(starts) << (s.round * lanes.Count)}
}

func (s *scout) onWhole(small *problem.Dense, swapper *swap.Swapper) {
	how := wholeLanes
	if s.p.Temperature == 0 {
		how.Refits = hardRefits
	}
	switch {
	case !s.runLanes(small, how):
	case s.p.Temperature > 0:
		s.concludeSwapped(small, swapper, entropicSwapped, entropicFinalists, 0)
	case s.p.Rows.Len() <= mostTiny:
		s.concludeSwapped(small, swapper, lanes.Count, lanes.Count, tinyGap)
		s.concludeLanes()
	default:
		s.concludeSwapped(small, swapper, hardSwapped, hardFinalists, hardGap)
		s.concludeLanes()
	}
}

// guidedLinear returns the linear term for blurred plans, in memory that the caller releases. It has the
// prior at its last strength, and barriers that do not drown all else in a cluster's mean.
func (s *scout) guidedLinear() mem.Matrix {
	p := s.p
	if s.prior.Rows == 0 && p.Width == 0 {
		return p.Linear
	}
	t, linear := &s.w.Team, p.Take(s.w)
	kernels.Copy(t, linear.Data, nil)
	if p.HasLinear() {
		kernels.Copy(t, linear.Data, p.Linear.Data)
		transport.Soften(&p.LinearTerm, linear, blurredBarrier*max(p.Spread, p.Temperature))
	}
	if s.prior.Rows > 0 {
		kernels.Axpby(t, linear.Data, 1, linear.Data, max(anchorHeat*p.Spread, p.Temperature), s.prior.Data)
	}
	return linear
}

// runLanes reports whether the starts could run to their end.
func (s *scout) runLanes(d *problem.Dense, how lanes.Options) bool {
	how.Spread, how.Temperature, how.Seed, how.Round = s.spreadAt(s.promise), s.p.Temperature, s.Seed, s.round
	how.Seeded = s.p.Sides.AreRelaxed() && s.round%2 == 1
	if err := s.field.Anneal(s.w, d, how); err != nil {
		s.finish(s.begin(), err, tally{})
		return false
	}
	s.ran.add(s.inRound(1<<lanes.Count - 1))
	return true
}

// basins returns those that the lanes reached, best first. Under anchors they are only the ones that
// honour them about as well as the best does: plans are judged without them in the end.
func (s *scout) basins() []lanes.Basin {
	all := s.field.Basins()
	if len(s.Anchors) == 0 {
		return all
	}
	return within(all, len(all), anchoredGap*s.p.Spread)
}

// within returns the first few basins whose scores are within a gap of the best.
func within(basins []lanes.Basin, most int, gap float64) []lanes.Basin {
	count := 1
	for count < min(most, len(basins)) && basins[count].Score >= basins[0].Score-gap {
		count++
	}
	return basins[:count]
}

// concludeLanes descends from the lanes of a small problem whose scores say that they could still win.
func (s *scout) concludeLanes() {
	defer s.w.Release(s.w.Mark())
	hint, basins := s.p.Take(s.w), s.basins()
	for _, basin := range basins[:min(softFinalists, len(basins))] {
		if !s.couldWin(basin.Score, softGap) {
			return
		}
		it := s.begin()
		s.field.Potential(it.Potential, basin.Lane)
		kernels.Convert(&s.w.Team, hint, s.field.Gain(basin.Lane))
		s.finishFinely(it, s.conclude(it, hint, 0), s.inRound(basin.Starts))
	}
}

// concludeSwapped improves the best basins of a small problem by swaps, which is far cheaper than a
// descent, and descends from those that then lead.
func (s *scout) concludeSwapped(small *problem.Dense, swapper *swap.Swapper, swapped, finalists int, gap float64) {
	w, t, p := s.w, &s.w.Team, s.p
	defer w.Release(w.Mark())
	var all [lanes.Count]lanes.Basin
	basins, plan := all[:copy(all[:swapped], s.basins())], swapper.Plan()
	plans := mem.TakeOperand[float32](w, lanes.Count, len(plan.Data))
	basins = s.screen(basins, small, swapper, plans, gap)
	slices.SortStableFunc(basins, func(a, b lanes.Basin) int { return cmp.Compare(b.Score, a.Score) })
	hint := p.Take(w)
	for ; finalists > 0 && len(basins) > 0 && s.couldWin(basins[0].Score, gap); finalists-- {
		leader := basins[0]
		for basins = basins[1:]; len(basins) > 0 && leader.Score-basins[0].Score <= swapNoise*p.Size; basins = basins[1:] {
			leader.Starts |= basins[0].Starts
		}
		it := s.begin()
		plan.Data = plans.Row(leader.Lane)
		kernels.Convert(t, it.Plan, plan)
		s.field.Potential(it.Potential, leader.Lane)
		it.Status, it.Value = transport.Unrounded, leader.Score
		if p.Temperature == 0 {
			p.Gain(w, hint, it.Plan)
		}
		s.finishFinely(it, s.conclude(it, hint, wholeLanes.LastHeat*p.Spread), s.inRound(leader.Starts))
	}
}

// screen gives the leading basins their scores after swaps and their lanes' rows of plans, and returns those.
// For ε = 0 it first rounds each to a vertex. Where diagonals weigh much, as in molecules, the scores of blurred
// plans say little, so it goes on for as long as the next could win by being as far out as the last ones were.
func (s *scout) screen(basins []lanes.Basin, small *problem.Dense, swapper *swap.Swapper, plans kernels.Matrix[float32], gap float64) []lanes.Basin {
	w, p := s.w, s.p
	defer w.Release(w.Mark())
	rows, plan := standingOut(w, small.A.Sym), swapper.Plan()
	least := swap.Effort{Least: roughSwap*p.Headroom(basins[0].Score) + swapNoise*p.Size}
	best, shrinkage := math.Inf(-1), 1.0
	for k := range basins {
		basin, blurred := &basins[k], p.Headroom(basins[k].Score)
		if k >= leastSwapped && p.Rows.Len() > mostTiny && surprise*shrinkage*blurred > p.Headroom(best) {
			return basins[:k]
		}
		if p.Temperature > 0 {
			kernels.Convert(&w.Team, plan, s.field.Plan(basin.Lane))
			_, rise := swapper.Improve(least)
			basin.Score += rise
		} else {
			s.field.Vertex(plan, basin.Lane, rows)
			basin.Score, _ = swapper.Screen(least, best-gap*columnsShare*p.Headroom(best))
		}
		if best = max(best, basin.Score); p.Headroom(basin.Score) < shrinkage*blurred {
			shrinkage = p.Headroom(basin.Score) / blurred
		}
		copy(plans.Row(basin.Lane), plan.Data)
	}
	return basins
}

// standingOut orders a space's points by the length of their rows, longest first, in memory that the caller releases.
func standingOut(w *mem.Workspace, m kernels.Matrix[float32]) []int32 {
	order := mem.Identity(mem.Take[int32](w, m.Rows))
	defer w.Release(w.Mark())
	lengths := mem.Take[float32](w, m.Rows)
	kernels.RowSquares(&w.Team, lengths, m, mem.Ones[float32](w, m.Cols))
	mem.SortBy(order, lengths)
	slices.Reverse(order)
	return order
}
