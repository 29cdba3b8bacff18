package search

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/network"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
)

func isNetwork(p *problem.Problem) bool { return p.A.Full.IsSparse() && p.B.Full.IsSparse() }

// annealNetwork is the one start between sparse spaces, under the prior of their nodes' counts.
func (e *explorer) annealNetwork(it *transport.Iterate) error {
	edge := network.EdgeGain(e.p)
	return e.follow(it, &mirror.Schedule{
		From: max(firstNetworkHeat*edge, linearHeat*e.p.LinearSpread), To: lastNetworkHeat * edge,
		Steps: networkSteps, Sweeps: networkSweeps, Damping: networkDamping, Brisk: networkBrisk, Matched: leastReheated,
	})
}

// reheatNetwork anneals the best plan again without the prior. A match of many edges survives far more
// heat than it formed at, and that melts only the parts which the prior led astray. Thin networks melt whole.
func (e *explorer) reheatNetwork() {
	w, p := e.w, e.p
	if len(e.Anchors) > 0 || !e.goesOn() || p.Headroom(e.best.Value) < leastReheated*p.Size {
		return
	}
	defer w.Release(w.Mark())
	it, hint, edge := e.begin(), p.Take(w), network.EdgeGain(p)
	it.CopyFrom(&w.Team, e.best)
	e.prior = mem.Matrix{}
	schedule := mirror.Schedule{From: firstReheat * edge, To: lastReheat * edge, Steps: reheatSteps, Sweeps: networkSweeps, Damping: networkDamping}
	err := e.annealUnderPrior(it, &schedule, hint)
	if regularisers, _ := p.Regularisers(w, it); err == nil && !e.couldWin(it.Value-regularisers, reheatedGap) {
		e.ran.add(alone)
		return
	}
	if err == nil {
		err = e.conclude(it, hint, schedule.To)
	}
	e.finish(it, err, alone)
}
