package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A lifting says how to choose among the basins of a summary.
type lifting struct {
	lanes lanes.Options
	// At most so many basins are lifted, within this share of the headroom of the best.
	basins int
	gap    float64
	// Each is annealed on all points, between these heats.
	from, to float64
	steps    int
	// Those that trail by more than this share after one step stop there. None does if it is 0.
	trailing float64
	// Those within this share of the headroom of the best are then concluded.
	concluded float64
}

func (s *scout) lifting() lifting {
	how := mediumLifting
	switch n, paced := s.p.Rows.Len(), s.seeksVertex(); {
	case n <= mostScouted && paced:
		how = pacedLifting
	case n <= mostScouted:
		how = smallLifting
	case n > mostMedium:
		how = largeLifting
	case paced:
		how = pacedMediumLifting
	}
	switch sides := &s.p.Sides; {
	case sides.AreRelaxed() && s.p.Rows.Len() <= mostUnsummarised:
		how = smallRelaxedLifting
	case s.round == 1 && sides.AreRelaxed(), sides.Rows.IsLoose() || sides.Cols.IsLoose():
		how = relaxedLifting
	}
	if s.p.Temperature > 0 && !s.p.Sides.AreRelaxed() && s.p.Rows.Len() > mostScouted { // blurred plans lose little on a large summary
		how.basins, how.gap = max(how.basins/2, 1), how.gap*entropicGapShare
	}
	if s.Rough && !s.Further {
		how.basins = 1
	}
	how.lanes.Push = summaryPush
	return how
}

// A finalist is a basin after it has been annealed on all points.
type finalist struct {
	lanes.Basin
	hint      mem.Matrix // what a descent goes on from: the gain for ε = 0, and otherwise the plan
	potential []float64
	monitor   stop.Monitor
}

// onSummary lifts the best basins of the summary, anneals each briefly on all points, and concludes
// those that then promise most.
func (s *scout) onSummary() {
	w, p, how := s.w, s.p, s.lifting()
	if !s.runLanes(&s.summary.Dense, how.lanes) {
		return
	}
	basins := s.unseen(s.basins(), how)
	if len(basins) == 0 || !s.goesOn() {
		return
	}
	spread := s.spreadAt(basins[0].Score)
	if p.Temperature > 0 && len(basins) == 1 && !p.IsCold() { // the descent anneals well enough itself
		it := s.lift(basins[0], how.from*spread)
		s.finish(it, s.conclude(it, mem.Matrix{}, 0), s.inRound(basins[0].Starts))
		return
	}
	if !p.Sides.AreRelaxed() {
		s.promise = math.Inf(-1)
	}
	var finalists [lanes.Count]finalist
	s.pace = mirror.Pace{Record: math.Inf(-1), Gap: how.trailing}
	rival := s.Rough && s.Further && !p.Sides.AreRelaxed() // the given plan, which most basins will not beat
	if rival {
		s.pace.Record = -s.score
	}
	for k, basin := range basins {
		f, it := &finalists[k], s.lift(basin, how.from*spread)
		f.hint, f.potential = p.Take(w), mem.Take[float64](w, len(it.Potential))
		schedule := mirror.Schedule{From: how.from * spread, To: how.to * spread, Steps: how.steps, Sweeps: liftedSweeps, Damping: s.field.Damping}
		if how.trailing > 0 && (len(basins) > 1 || rival) {
			schedule.Pace = &s.pace
		}
		if err := s.annealUnderPrior(it, &schedule, f.hint); err != nil {
			s.finish(it, err, s.inRound(basin.Starts))
			return
		}
		f.Basin, f.Score, f.monitor = basin, p.Prospect(w, it, f.hint), s.monitor
		s.promise = max(s.promise, f.Score)
		copy(f.potential, it.Potential)
		if p.Temperature > 0 {
			kernels.Copy(&w.Team, f.hint.Data, it.Plan.Data)
		}
	}
	gap := how.concluded
	if p.Temperature > 0 {
		gap *= entropicGapShare
	}
	noise := 0.0 // of the prospects, which hides the differences between very far clusters
	if s.mustMelt {
		noise = leastBlurred * p.Size
	}
	slices.SortStableFunc(finalists[:len(basins)], func(a, b finalist) int { return cmp.Compare(b.Score, a.Score) })
	for _, f := range s.distinct(finalists[:len(basins)]) {
		if f.Score < s.promise-gap*p.Headroom(s.promise)-noise || !s.goesOn() || rival && !s.couldWin(f.Score, gap) {
			return
		}
		it := s.begin()
		s.monitor = f.monitor
		copy(it.Potential, f.potential)
		if p.Temperature > 0 {
			kernels.Copy(&w.Team, it.Plan.Data, f.hint.Data)
			it.Status = transport.Unrounded
		}
		s.finishFinely(it, s.conclude(it, f.hint, how.to*spread), s.inRound(f.Starts))
	}
}

// distinct merges each finalist into a better one whose plan it has reached on all points. Only ε > 0 keeps their
// plans, and small problems can afford to make sure.
func (s *scout) distinct(finalists []finalist) []finalist {
	if s.p.Temperature == 0 || s.p.Rows.Len() <= mostScouted {
		return finalists
	}
	t, kept := &s.w.Team, finalists[:0]
	for _, f := range finalists {
		at := slices.IndexFunc(kept, func(better finalist) bool {
			x, y := f.hint.Data, better.hint.Data
			return lanes.ShareBasin(kernels.Dot(t, x, x)+kernels.Dot(t, y, y), kernels.Dot(t, x, y))
		})
		if at < 0 {
			kept = append(kept, f)
		} else {
			kept[at].Starts |= f.Starts
		}
	}
	return kept
}

// unseen returns the basins that are worth lifting, beside those of earlier rounds. One with the score of an
// earlier one is the same again, or its mirror image.
func (s *scout) unseen(basins []lanes.Basin, how lifting) []lanes.Basin {
	earlier := s.scores[:s.lifted]
	best := basins[0].Score
	for _, score := range earlier {
		best = max(best, score)
	}
	headroom := s.p.Headroom(best)
	basins = slices.DeleteFunc(basins[:min(len(basins), how.basins)], func(b lanes.Basin) bool {
		if !s.p.Sides.AreRelaxed() {
			return b.Score < basins[0].Score-how.gap*s.p.Headroom(basins[0].Score)
		}
		ahead := 0
		for _, score := range earlier {
			if math.Abs(score-b.Score) < sameScore*headroom {
				return true
			} else if score > b.Score {
				ahead++
			}
		}
		return ahead >= how.basins || b.Score < best-how.gap*headroom
	})
	for _, basin := range basins {
		s.scores[s.lifted], s.lifted = basin.Score, s.lifted+1
	}
	return basins
}

// spreadAt returns the spread to anneal by, near a plan of some value. With both sides relaxed it may leave out the points
// that make most of the spread, and what it has left to gain then tells its scale better.
func (s *scout) spreadAt(phi float64) float64 {
	if !s.p.Sides.Rows.IsRelaxed() || !s.p.Sides.Cols.IsRelaxed() || math.IsInf(phi, 0) {
		return s.p.Spread
	}
	return min(s.p.Spread, max(matchedSpread*s.p.Headroom(phi), leastMatchedSpread*s.p.Spread))
}

// lift begins an iterate at a basin of the summary.
func (s *scout) lift(basin lanes.Basin, temperature float64) *transport.Iterate {
	w, p, it := s.w, s.p, s.begin()
	defer w.Release(w.Mark())
	potential := mem.Take[float64](w, len(s.summary.Cols.Weights))
	s.field.Potential(potential, basin.Lane)
	plan := mem.TakeOperand[float32](w, len(s.summary.Rows.Weights), len(potential))
	s.field.Plan(plan, basin.Lane)
	s.summary.Lift(w, p, it, plan, potential, max(temperature, p.Temperature))
	it.Value = basin.Score
	return it
}
