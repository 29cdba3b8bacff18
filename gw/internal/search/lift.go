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
	// Those within this share of the headroom of the best are then concluded.
	concluded float64
}

func (s *scout) lifting() lifting {
	how := mediumLifting
	switch n := s.p.Rows.Len(); {
	case n <= mostScouted:
		how = smallLifting
	case n > mostMedium:
		how = largeLifting
	}
	if s.p.Temperature > 0 { // blurred plans lose little on a summary
		how.basins, how.gap = max(how.basins/2, 1), how.gap*entropicGapShare
	}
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
	basins := s.basins()
	basins = within(basins, how.basins, how.gap*p.Headroom(basins[0].Score))
	if p.Temperature > 0 && len(basins) == 1 && !p.IsCold() { // the descent anneals well enough itself
		it := s.lift(basins[0], how)
		s.finish(it, s.conclude(it, mem.Matrix{}, 0), s.inRound(basins[0].Starts))
		return
	}
	var finalists [lanes.Count]finalist
	best := math.Inf(-1)
	for k, basin := range basins {
		f, it := &finalists[k], s.lift(basin, how)
		f.hint, f.potential = p.Take(w), mem.Take[float64](w, len(it.Potential))
		schedule := mirror.Schedule{From: how.from * p.Spread, To: how.to * p.Spread, Steps: how.steps, Sweeps: liftedSweeps, Damping: s.field.Damping}
		if err := s.approach(it, &schedule, f.hint); err != nil {
			s.finish(it, err, s.inRound(basin.Starts))
			return
		}
		f.Basin, f.Score, f.monitor = basin, p.Prospect(w, it, f.hint), s.monitor
		best = max(best, f.Score)
		copy(f.potential, it.Potential)
		if p.Temperature > 0 {
			kernels.Copy(&w.Team, f.hint.Data, it.Plan.Data)
		}
	}
	gap := how.concluded
	if p.Temperature > 0 {
		gap *= entropicGapShare
	}
	slices.SortStableFunc(finalists[:len(basins)], func(a, b finalist) int { return cmp.Compare(b.Score, a.Score) })
	for _, f := range finalists[:len(basins)] {
		if f.Score < best-gap*p.Headroom(best) || !s.isOpen() {
			return
		}
		it := s.begin()
		s.monitor = f.monitor
		copy(it.Potential, f.potential)
		if p.Temperature > 0 {
			kernels.Copy(&w.Team, it.Plan.Data, f.hint.Data)
			it.Status = transport.Unrounded
		}
		s.finishFinely(it, s.conclude(it, f.hint, how.to*p.Spread), s.inRound(f.Starts))
	}
}

// lift begins an iterate at a basin of the summary.
func (s *scout) lift(basin lanes.Basin, how lifting) *transport.Iterate {
	w, p, it := s.w, s.p, s.begin()
	defer w.Release(w.Mark())
	potential := mem.Take[float64](w, len(s.summary.Q))
	s.field.Potential(potential, basin.Lane)
	s.summary.Lift(w, p, it, s.field.Plan(basin.Lane), potential, max(how.from*p.Spread, p.Temperature))
	it.Value = basin.Score
	return it
}
