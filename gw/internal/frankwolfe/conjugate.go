package frankwolfe

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// After zigzagSteps short steps in a row, the maximum is taken to lie inside a face. Fewer would spend
// two more matrices on descents that are about to end at a vertex.
const zigzagSteps = 6

// mostKept of the last target leaves the new vertex a share, so that the descent cannot jam.
const mostKept = 0.99

// A target is a blend of vertices to step towards. Steps towards single vertices zigzag around a maximum
// inside a face, and rise only as 1/k². A blend can be conjugate to the last way, so that it undoes none
// of that step (Mitradjieva and Lindberg, 2013).
type target struct {
	plan, gain mem.Matrix
	penalty    float64 // at least that of the plan
	shortSteps int     // in a row
}

func (s *target) count(length float64) {
	if s.shortSteps++; length == 1 {
		s.shortSteps = 0
	}
}

// stepConjugately is step, given the line to the vertex.
func (d *descent) stepConjugately(toVertex line) (rise float64) {
	t, s, kept := &d.w.Team, &d.target, 0.0
	if s.plan.Rows == 0 {
		s.plan, s.gain = d.p.Take(d.w), d.p.Take(d.w)
	}
	length, rise := toVertex.search()
	if s.shortSteps > zigzagSteps {
		share, blend := d.blend(toVertex)
		if blendLength, blendRise := blend.search(); blendRise > rise {
			kept, length, rise = share, blendLength, blendRise
		}
	}
	if kept == 0 {
		kernels.Copy(t, s.plan.Data, nil)
		kernels.Copy(t, s.gain.Data, d.vertexGain.Data)
	} else {
		mem.Rescale(t, s.plan.Data, kept, s.plan.Data)
		kernels.Axpby(t, s.gain.Data, kept, s.gain.Data, 1-kept, d.vertexGain.Data)
	}
	simplex.Add(s.plan, 1-kept, d.vertex)
	s.penalty = kept*s.penalty + (1-kept)*d.vertexPenalty
	if rise > 0 {
		kernels.Axpby(t, d.it.Plan.Data, 1-length, d.it.Plan.Data, length, s.plan.Data)
		kernels.Axpby(t, d.gain.Data, 1-length, d.gain.Data, length, s.gain.Data)
		d.p.ReadValue(t, d.it, d.gain)
	}
	s.count(length)
	return rise
}

// blend returns the share of the old target in the conjugate one, and the line to that. Gains are affine
// in plans, so a difference of gains is the Hessian times a way.
func (d *descent) blend(toVertex line) (kept float64, way line) {
	t, s, plan := &d.w.Team, &d.target, d.it.Plan.Data
	here := kernels.Dot(t, plan, d.gain.Data)
	slope, shared := kernels.Dot(t, s.plan.Data, d.gain.Data)-here, kernels.Dot(t, plan, s.gain.Data)
	old := kernels.Dot(t, s.plan.Data, s.gain.Data) - shared - slope
	mixed := simplex.Dot(d.vertex, s.gain) - shared - toVertex.slope
	if mixed > 0 && old < 0 {
		kept = min(mixed/(mixed-old), mostKept)
	}
	rest := 1 - kept
	return kept, line{
		slope:     kept*slope + rest*toVertex.slope,
		curvature: kept*kept*old + 2*kept*rest*mixed + rest*rest*toVertex.curvature,
		penalty:   kept*(s.penalty-d.penalty) + rest*toVertex.penalty,
	}
}
