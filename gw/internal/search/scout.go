package search

import (
	"math"

	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/summary"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A scout runs the starts in lanes.
type scout struct {
	*explorer
	round  int
	isLast bool // no round follows this one

	scores  [roundRounds * lanes.Count]float64 // of the basins lifted
	lifted  int
	promise float64 // the best of those after annealing on all points
}

// run runs many unlike starts at once, on the problem if it is small and otherwise on a summary, and
// follows up those that promise most. Some problems get further rounds, or one on a finer summary.
func (s *scout) run() {
	w, p := s.w, s.p
	defer w.Release(w.Mark())
	linear, n := s.guidedLinear(), p.Rows.Len()
	summarised, unsummarised := n > mostUnsummarised || p.Sides.AreRelaxed(), w.Mark()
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
	for s.round = 0; s.goesOn() && !s.isLast && (s.wantsRound() || summarised && s.refineSummary(linear, unsummarised)); s.round++ {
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
	// that tells the true match between round copies. Uneven weights allow no swaps, and a tiny ε forgoes those of a small problem.
	if summarised && (p.HasLinear() || s.isRound()) || !s.isUniform() || p.Temperature > 0 && p.IsCold() && n <= mostSwapped {
		s.anneal()
	}
}

// wantsRound reports whether to run another round of lanes. Round spaces have many minima, and so do tiny ones
// with uneven weights. Small spaces get a second round if their axes are a poor guide: if they have very few points,
// are plump, or lie much outside those axes. A relaxed plan that leaves much out may lie anywhere, and gets a round of seeds.
func (s *scout) wantsRound() bool {
	poorGuide := s.field.Aspect > plumpAspect || s.field.Leading < guidingLeading
	switch n := s.p.Rows.Len(); {
	case s.round == 0:
		return true
	case s.round == 1 && s.p.Sides.AreRelaxed() && (n <= mostUnsummarised || s.leftOut() > muchLeftOut):
		return true
	case s.round == 1 && mostEnumerated < n && n <= mostUnsummarised && (n <= mostTiny || poorGuide && !s.Rough):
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

// refineSummary gives the summary more clusters for a last round, and reports whether it did. What the first one
// merged may decide between basins: the small branches of trees, or single points in small samples of like shapes.
// Plump shapes gain by its other turns.
func (s *scout) refineSummary(linear mem.Matrix, unsummarised mem.Mark) bool {
	leading, clusters := s.field.Leading, int(finerRatio*float64(len(s.summary.Rows.Weights)))
	if s.round != 1 || !s.seeksVertex() || s.Rough || leading < smoothLeading || clusters > mostScouted {
		return false
	}
	areLike := s.p.Rows.Len() <= mostScouted && s.unexplained() < likeShare
	if s.isLast = leading < branchedLeading || s.unexplained() > copyShare && (areLike || s.field.Aspect > plumpAspect); s.isLast {
		s.w.Release(unsummarised)
		s.summary = summary.Of(s.w, s.p, linear, clusters)
	}
	return s.isLast && s.goesOn()
}

// seeksVertex reports whether the problem is balanced and has no entropy.
func (s *scout) seeksVertex() bool { return s.p.Temperature == 0 && !s.p.Sides.AreRelaxed() }

func (s *scout) isRound() bool {
	return s.field.Isotropy > roundIsotropy && s.field.Leading >= roundLeading && !s.hasMelted // equally far clusters only look round
}

func (s *scout) inRound(starts lanes.Set) tally {
	return tally{lanes: uint64(starts) << (s.round * lanes.Count)}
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
