package average

import (
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A finding is how far a round looks for each plan.
type finding int

const (
	descended     finding = iota // from the last plan, or by a search if there is none
	sketched                     // by a rough search, since a later round will search again
	searched                     // as the better of the last plan's descent and a whole search
	searchedApart                // the same, against the barycenter of the other inputs
)

// A staleness says what search the plans still need. They are stale if they were searched for against another
// barycenter than the one they will end at, since going on from them can stay in a poor local minimum.
type staleness struct {
	due      finding // descended if they are not stale
	heaviest float64 // the greatest λ
}

// enough returns the decrease by a search that calls for no other of its kind.
func (s *staleness) enough() float64 {
	if s.due == searchedApart {
		return apartDecrease
	}
	return staleDecrease
}

func (s *staleness) isStale() bool { return s.due != descended }

func (s *staleness) first() finding {
	if s.due == searchedApart {
		return sketched
	}
	return descended
}

// next leaves a search against the whole barycenter until descents gain little.
func (s *staleness) next(decrease, tolerance float64) finding {
	if s.due == searchedApart || decrease <= max(tolerance, slowRatio*s.enough()) {
		return s.due
	}
	return descended
}

// review notes what a round has made of the objective. A plan that is the best apart is also the best against
// the whole barycenter, which only adds a term in its favour. So whole searches follow only if the inputs
// overshot each other, or if one is so heavy that a slight miss of its rough search would show.
func (s *staleness) review(find finding, before, after float64) {
	switch {
	case find == descended || relativeDecrease(before, after) > s.enough():
	case find == searchedApart && (s.heaviest > lightInput || relativeDecrease(after, before) > overshoot):
		s.due = searched
	default:
		s.due = descended
	}
}

// leaveOut prepares the barycenter of a state less one input's own term. That term fits the input's last plan
// and no other, and so holds it in a basin that the other inputs have no use for. All inputs move at once, so
// a heavy one is left out only in part. The barycenter keeps all its features.
func (r *run) leaveOut(w *mem.Workspace, dst *geometry.Space, state *State, s int) error {
	defer w.Release(w.Mark())
	t, n, input, share := &w.Team, r.Measure.N, r.Inputs[s], min(r.lambda[s], mostLeftOut)
	own, others := mem.TakeMatrix[float64](w, n, n), mem.Take[float64](w, n*n)
	(&term{structure: own}).pull(w, &r.Measure, input, state.Fits[s].Plan)
	if err := w.Err(); err != nil {
		return err
	}
	if !input.Full.HasSkew() {
		symmetrise(w, own)
	}
	mem.Rescale(t, own.Data, input.Scale, own.Data)
	kernels.Affine(t, kernels.Dense(n, n, others), 1, own, input.Mean)
	kernels.Axpby(t, others, 1/(1-share), state.mean.entries, -share/(1-share), others)
	apart := State{C: blend{others, state.mean.low, state.mean.high}.invert(t, own.Data[:n*n], r.Batch.Config.Loss), Features: state.Features}
	return dst.Prepare(w, r.centre.Place, r.input(&apart), r.Batch.Config.Geometry(loss.First, math.MaxInt, nil))
}
