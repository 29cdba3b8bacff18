package search

import (
	"math"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
)

const (
	// Annealing finely takes some thirty whole products in float64. Past mostAlwaysFine columns it lowered
	// the values of resolved plans by a few thousandths at most on average, in ten times the time.
	mostAlwaysFine = 384
	// A plan resolves a space if, of the relations within wideErrors of its typical error from one another,
	// less than resolvedShare are within one error. Clusters in the plane have about 0.17, and those in four
	// dimensions, where annealing pays, 0.24. sampledRows tell the share to a few hundredths.
	wideErrors, resolvedShare, sampledRows = 8, 0.22, 32
)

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
	if err != nil || p.Temperature > 0 || !e.contest.isOpen() || fine >= fineScale*p.Size || fine <= finestScale*p.Size || math.Abs(fine-e.lastFine) <= agreement*fine {
		return
	}
	if e.isOnlySampling(fine) {
		// Where all points are alike, the plans that are this near an isometry differ only by a symmetry.
		e.settled = isHomogeneous(p.A) && isHomogeneous(p.B) && !p.HasLinear()
		return
	}
	defer w.Release(w.Mark())
	hint, schedule := p.Take(w), annealing(p, fineHeat*fine, fineSpread*fine)
	e.lastFine, e.monitor, schedule.Frozen = fine, e.Rule.Begin(), frozenChange
	if it == e.best {
		it = &e.spare
		it.CopyFrom(&w.Team, e.best)
	}
	err = e.mirror.AnnealFinely(w, p, it, &schedule, hint, &e.monitor)
	if err == nil {
		err = e.conclude(it, hint, 0)
	}
	e.finish(it, err, starts)
}

// isOnlySampling reports whether a small headroom is what two large samples of one shape must leave. It is not
// if the spaces may be copies, whose points could match one by one, or if the fine structure is still unmatched.
func (e *explorer) isOnlySampling(headroom float64) bool {
	p := e.p
	if p.Cols.Len() <= mostAlwaysFine || p.Sides.AreRelaxed() || e.alike && p.Rows.Len() == p.Cols.Len() {
		return false
	}
	return unresolvedShare(e.w, p.B, math.Sqrt(2*headroom/p.Size*p.B.Square)) < resolvedShare
}

// unresolvedShare returns the share of the relations near a typical one that an error cannot tell from it.
// That is 1/wideErrors if they vary smoothly on its scale, and near 1 if they vary by no more than it.
func unresolvedShare(w *mem.Workspace, s *geometry.Space, typicalError float64) float64 {
	defer w.Release(w.Mark())
	n, buffer := s.Len(), mem.Take[float64](w, s.Len())
	var random rand.PCG
	var narrow, wide float64
	for k := range sampledRows {
		row := s.Full.Row(w, buffer, k*n/sampledRows)
		typical := row[random.Uint64()%uint64(n)]
		for j, relation := range row {
			gap := math.Abs(relation - typical)
			if gap <= typicalError {
				narrow += s.Weights[j]
			}
			if gap <= wideErrors*typicalError {
				wide += s.Weights[j]
			}
		}
	}
	return narrow / wide
}

func isHomogeneous(s *geometry.Space) bool { return s.Rows.Variance < flatMeans*flatMeans }
