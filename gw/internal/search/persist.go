package search

import (
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// persist goes on where the landscape is rugged. If even the best plan explains little of the relations,
// as between random graphs or clouds of high dimension, then many unrelated plans are nearly as good,
// blurred plans cannot tell them apart, and only long tabu searches find the best. It runs them from the
// best plan and then from shuffled ones, with an effort that grows with what is unexplained.
func (e *explorer) persist() {
	p := e.p
	if !e.rugged || !e.swaps || !e.polisher.swapper.CanSwap() || len(e.Anchors) > 0 || !e.goesOn() {
		return
	}
	n := float64(p.Rows.Len())
	effort := min((e.unexplained()-smoothShare)/(ruggedShare-smoothShare), 1) * min(movesPerPair*n*n, mostTabuEntries/(n*n))
	patience := int(patiencePerPoint * n)
	var random rand.PCG
	random.Seed(e.Seed, 0)
	for first, end := true, e.w.Tally.Swaps+int(effort); e.w.Tally.Swaps+patience < end && e.goesOn(); first = false {
		end -= patience / 2
		e.enter(func(it *transport.Iterate) error {
			it.CopyFrom(&e.w.Team, e.best)
			if !first {
				shuffle(it.Plan, p.Rows.Weights, &random)
			}
			return e.frankWolfe.Descend(e.w, p, e.method(patience), it, &e.monitor)
		})
	}
}

// shuffle exchanges some rows of equal weight at random.
func shuffle(plan mem.Matrix, weights []float64, random *rand.PCG) {
	for range int(shuffledShare*float64(plan.Rows)) + 1 {
		i, k := int(random.Uint64()%uint64(plan.Rows)), int(random.Uint64()%uint64(plan.Rows))
		if weights[i] == weights[k] {
			for j, upper, lower := 0, plan.Row(i), plan.Row(k); j < len(upper); j++ {
				upper[j], lower[j] = lower[j], upper[j]
			}
		}
	}
}
