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

// A staleness says what searches the plans still need. Those apart find most, and go on until they gain little.
// The last ones are whole searches against the barycenter itself.
type staleness struct {
	// stale says that the plans were searched for against another barycenter than the one they will end
	// at. Going on from them can then stay in a poor local minimum.
	stale bool
	apart bool // the next search is apart
}

func (s *staleness) first() finding {
	if s.apart {
		return sketched
	}
	return descended
}

// next searches for stale plans once descents gain little.
func (s *staleness) next(decrease, tolerance float64) finding {
	switch {
	case s.apart && decrease <= max(tolerance, slowRatio*apartDecrease):
		return searchedApart
	case s.stale && decrease <= max(tolerance, slowRatio*staleDecrease):
		return searched
	}
	return descended
}

// review notes what a round has achieved.
func (s *staleness) review(find finding, decrease float64) {
	switch find {
	case searchedApart:
		s.apart = decrease > apartDecrease
	case searched:
		s.stale = decrease > staleDecrease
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
