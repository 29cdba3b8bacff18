package search

import (
	"math"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
)

const (
	// A headroom between finestScale and fineScale of the size is structure that annealing has not seen.
	finestScale, fineScale = 1e-15, 1e-4
	// Annealing finely stops at once if its first step moves less than frozenChange of the plan.
	frozenChange = 0.02
	// Clusters matched as wholes leave about blurredShare times the headroom that their points will. float32 can
	// tell that down to leastBlurred of the size. Above mostBlurred it comes from their unequal masses.
	blurredShare, leastBlurred, mostBlurred = 64, 1e-6, 4 * fineScale
	// A plan resolves a space if, of the relations within wideErrors of its typical error from one another,
	// less than resolvedShare are within one error. Clusters in the plane have about 0.17, and those in four
	// dimensions, where annealing pays, 0.24. sampledRows tell the share to a few hundredths.
	wideErrors, resolvedShare, sampledRows = 8, 0.22, 32
)

// The temperatures of a fine annealing, over the headroom.
var (
	// Melting lets each cluster take its place and its reflection anew, for which models suffice.
	melting = mirror.Schedule{From: 160, To: 0.25, Steps: 11, Floor: 0.1}
	// Cooling matches what is left. It gains a few percent where a plan does not resolve its spaces, and nothing elsewhere.
	cooling = mirror.Schedule{From: 2, To: 0.0125, Steps: 16, Exact: true}
)

// annealFinely follows one of those schedules.
func (e *explorer) annealFinely(it *transport.Iterate, schedule mirror.Schedule, headroom float64, hint mem.Matrix) error {
	schedule.From, schedule.To, schedule.Frozen, schedule.Prior = schedule.From*headroom, schedule.To*headroom, frozenChange, e.prior
	schedule.Sweeps, schedule.Damping, schedule.Adaptive = annealingSweeps, 1, true
	return e.mirror.AnnealFinely(e.w, e.p, it, &schedule, hint, &e.monitor)
}

// meltClusters goes on with an annealing that has matched far clusters as wholes, and left their points to chance.
// If it cannot tell their scale, that is left until a descent has.
func (e *explorer) meltClusters(it *transport.Iterate, hint mem.Matrix) error {
	p := e.p
	blurred := p.Headroom(it.Value)
	isFrozen := p.Temperature == 0 && blurred < mostBlurred*p.Size && e.monitor.Residual < frozenChange
	e.mustMelt = isFrozen && (blurred < leastBlurred*p.Size || p.Sides.AreRelaxed())
	if e.mustMelt || !isFrozen {
		return nil
	}
	e.hasMelted = true
	return e.annealFinely(it, melting, blurred/blurredShare, hint)
}

func (e *explorer) enterFinely(start func(*transport.Iterate) error) {
	it := e.begin()
	e.finishFinely(it, e.run(it, start), alone)
}

// finishFinely is finish, and anneals the plan again if it has structure at a scale that annealing stopped
// far above. A few huge entries that match, as between the parts of a disconnected graph, leave all the
// other structure there.
func (e *explorer) finishFinely(it *transport.Iterate, err error, starts tally) {
	w, p := e.w, e.p
	e.finish(it, err, starts)
	fine := p.Headroom(it.Value)
	if err != nil || p.Temperature > 0 || !e.isOpen() || fine >= fineScale*p.Size || fine <= finestScale*p.Size || math.Abs(fine-e.lastFine) <= agreement*fine {
		return
	}
	melts, cools := e.mustMelt || p.Sides.AreRelaxed() || p.Cols.Len() <= mostUnsummarised, !isResolved(w, p, fine)
	// Where the points' means are flat even beside this headroom, all points are alike, and the plans that are
	// this near an isometry differ only by a symmetry.
	e.settled = !cools && max(p.A.Rows.Variance, p.B.Rows.Variance) < flatMeans*fine/p.Size && !p.HasLinear()
	if e.settled || !melts && !cools {
		return
	}
	defer w.Release(w.Mark())
	hint := p.Take(w)
	e.lastFine, e.monitor = fine, e.Rule.Begin()
	if it == e.best {
		it = &e.spare
		it.CopyFrom(&w.Team, e.best)
	}
	if melts {
		err = e.annealFinely(it, melting, fine, hint)
	}
	if cools && err == nil {
		err = e.annealFinely(it, cooling, fine, hint)
	}
	if err == nil {
		err = e.conclude(it, hint, 0)
	}
	e.finish(it, err, starts)
}

// isResolved reports whether a small headroom is only the noise of a copy, or what two samples of one shape must
// leave. Small and relaxed problems do not show that.
func isResolved(w *mem.Workspace, p *problem.Problem, headroom float64) bool {
	return p.Cols.Len() > mostUnsummarised && !p.Sides.AreRelaxed() && unresolvedShare(w, p.B, math.Sqrt(2*headroom/p.Size*p.B.Square)) < resolvedShare
}

// unresolvedShare returns the share of the relations near a typical one that an error cannot tell from it.
// That is 1/wideErrors if they vary smoothly on its scale, near 1 if they vary by no more than it, and 0 if none is near.
func unresolvedShare(w *mem.Workspace, s *geometry.Space, typicalError float64) float64 {
	defer w.Release(w.Mark())
	n, buffer := s.Len(), mem.Take[float64](w, s.Len())
	var random rand.PCG
	var narrow, wide float64
	for k := range sampledRows {
		row := s.Full.Row(w, buffer, k*n/sampledRows)
		typical := int(random.Uint64() % uint64(n))
		for j, relation := range row {
			if j == typical {
				continue
			}
			gap := math.Abs(relation - row[typical])
			if gap <= typicalError {
				narrow += s.Weights[j]
			}
			if gap <= wideErrors*typicalError {
				wide += s.Weights[j]
			}
		}
	}
	return narrow / (wide + sampledRows/float64(n)) // one more in each row outweighs chance
}
