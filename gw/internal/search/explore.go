package search

import (
	"cmp"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/network"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// An explorer chooses the default starts of a contest.
type explorer struct {
	*contest
	prior     mem.Matrix // of annealing; no rows if there is none
	rugged    bool       // no few directions hold the spaces
	lastFine  float64    // the headroom that was last annealed finely
	mustMelt  bool       // the last annealing left far clusters to be melted after a descent
	hasMelted bool       // some annealing has melted far clusters
	alike     bool       // the means of the spaces' relations agree better than those of two samples of one shape
	settled   bool       // further default starts could only find the best plan again
	annealed  bool       // the single start has run
}

// explore takes the memory of its prior, which the caller releases.
func (e *explorer) explore() {
	p := e.p
	e.findPrior()
	orders := findLikeness(e)
	for o := range orderCount {
		orders.try(o, nearCopy*p.Size)
	}
	if !e.SingleStart {
		e.findPiece()
	}
	switch {
	case !e.goesOn():
	case e.SingleStart || p.Temperature >= convexHeat*p.Spread:
		e.anneal()
		return
	case isNetwork(p):
		e.enter(e.annealNetwork)
		e.reheatNetwork()
		e.rugged = true
	default:
		(&scout{explorer: e}).run()
		e.followFeatures()
	}
	if p.Temperature == 0 && e.goesOn() {
		e.enumerate()
		orders.followUp()
		e.persist()
	}
}

// goesOn reports whether another of the default starts could do better, and there is time for it.
func (e *explorer) goesOn() bool { return !e.settled && e.isOpen() }

func (e *explorer) findPrior() {
	w, p, guided := e.w, e.p, isNetwork(e.p) && !e.SingleStart
	if len(e.Anchors) == 0 && !guided || w.Err() != nil {
		return
	}
	e.prior = p.Take(w)
	kernels.Copy(&w.Team, e.prior.Data, nil)
	if len(e.Anchors) > 0 {
		setAnchorPrior(w, p, e.prior, e.Anchors)
	}
	if guided {
		network.AddPrior(w, e.prior, &p.A.Full, &p.B.Full)
	}
}

// anneal runs the single start, at most once: p·qᵀ, with noise if a symmetry could hold it on a saddle.
func (e *explorer) anneal() {
	if e.annealed || !e.goesOn() {
		return
	}
	e.annealed = true
	from := firstStart(e.p, e.Seed)
	if e.rugged && e.p.Temperature == 0 {
		from.Temperature = ruggedFirstHeat * e.p.Spread
	}
	e.enterFinely(func(it *transport.Iterate) error { return e.descend(it, from) })
}

func (e *explorer) randomStart(number int) mirror.Start {
	return mirror.Start{
		Temperature: randomHeat * e.p.Spread,
		Noise:       mirror.Noise{Size: randomNoise * e.p.Spread, Seed: e.Seed, Stream: uint64(number) + 1},
	}
}

// descend leaves p·qᵀ. For ε = 0 it anneals first, which picks a far better basin than that plan's first
// vertex does. For ε > 0 that is needed only to follow a prior.
func (e *explorer) descend(it *transport.Iterate, from mirror.Start) error {
	p := e.p
	if p.Temperature > 0 && e.prior.Rows == 0 {
		return e.mirror.Descend(e.w, p, it, from, e.Aim, &e.monitor)
	}
	schedule := annealing(p, cmp.Or(from.Temperature, randomHeat*p.Spread), p.Spread)
	schedule.Noise = from.Noise
	if p.Sides.AreRelaxed() && e.rugged {
		schedule.From, schedule.To, schedule.Steps = randomHeat*p.Spread, ruggedHeat*p.Spread, ruggedSteps
		schedule.Noise.Size, schedule.Noise.Rank = max(from.Noise.Size, p.Spread), ruggedRank
	}
	return e.follow(it, &schedule)
}

// followFeatures anneals under a prior of the linear term, if that is too faint to choose a basin by itself.
// It may still be all that tells the basins of a symmetric shape apart.
func (e *explorer) followFeatures() {
	w, p := e.w, e.p
	if p.LinearSpread <= finestScale*p.Size || p.LinearSpread > faintShare*p.Spread || len(e.Anchors) > 0 || !e.goesOn() {
		return
	}
	defer w.Release(w.Mark())
	defer func() { e.prior = mem.Matrix{} }()
	e.prior = p.Take(w)
	kernels.Copy(&w.Team, e.prior.Data, p.Linear.Data)
	transport.Soften(&p.LinearTerm, e.prior, 0)
	mem.Rescale(&w.Team, e.prior.Data, 1/p.LinearSpread, e.prior.Data)
	e.enterFinely(func(it *transport.Iterate) error { return e.descend(it, mirror.Start{}) })
}

// follow anneals under the prior, no further than the problem's temperature, and concludes.
func (e *explorer) follow(it *transport.Iterate, schedule *mirror.Schedule) error {
	defer e.w.Release(e.w.Mark())
	hint := e.p.Take(e.w)
	if err := e.annealUnderPrior(it, schedule, hint); err != nil {
		return err
	}
	return e.conclude(it, hint, schedule.To)
}

func (e *explorer) annealUnderPrior(it *transport.Iterate, schedule *mirror.Schedule, hint mem.Matrix) error {
	schedule.From, schedule.To, schedule.Prior = max(schedule.From, e.p.Temperature), max(schedule.To, e.p.Temperature), e.prior
	if err := e.mirror.Anneal(e.w, e.p, it, schedule, hint, &e.monitor); err != nil {
		return err
	}
	return e.meltClusters(it, hint)
}
