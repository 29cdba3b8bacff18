package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// An accelerator runs sweeps: plain ones while they gain fast enough, and then with Anderson mixing
// and steps in a coarse space.
type accelerator[F kernels.Float] struct {
	mixer  anderson.Mixer[F]
	logV   []F // kept up to date only while mixing
	coarse coarse[F]
}

// sweeps returns the violation once it is within tolerance, or after limit sweeps.
func (a *accelerator[F]) sweeps(s *scaling[F], tolerance float64, limit int) float64 {
	t, mark := &s.w.Team, s.w.Mark()
	defer s.w.Release(mark)
	mixing, best := false, math.Inf(1)
	for count := 1; ; count++ {
		violation := s.sweep()
		polls := count%sweepsPerPoll == 0 || len(s.kernel.Data) > pollEntries
		if violation <= tolerance || count >= limit || s.halted || polls && t.Err() != nil {
			return violation
		}
		if count%coarsePeriod == coarseSweeps && a.coarse.basis.Rows > 0 && violation > 2*tolerance {
			a.coarse.factorise(s)
			a.mixer.Forget(0)
		}
		switch {
		case !s.isSafe(s.next):
			s.rescue()
			mixing, violation, best = false, math.Inf(1), math.Inf(1)
			count += rescueSweeps
		case !mixing && !a.coarse.factored && (violation < best/2 || violation*violation < tolerance*best):
			s.v, s.next = s.next, s.v
		case mixing && violation > 2*best && a.coarse.factored && a.mixer.Len() > 0: // the coarse Hessian is out of date
			copy(a.logV, a.mixer.Newest().Position)
			kernels.Exp(t, s.v, a.logV)
			a.mixer.Forget(0)
			a.coarse.factored = false
		case mixing && violation > 2*best && a.mixer.Len() > 1: // the last proposal did harm
			copy(a.logV, a.mixer.Newest().Image)
			kernels.Exp(t, s.v, a.logV)
			a.mixer.Forget(0)
		case mixing:
			a.mix(s)
		default:
			s.w.Release(mark)
			a.mixer.Reset(s.w, anderson.MaxDepth, len(s.v))
			a.logV, mixing = mem.Take[F](s.w, len(s.v)), true
			kernels.Log(t, a.logV, s.v)
			a.mix(s)
		}
		best = min(best, violation)
	}
}

// mix moves v to the accelerated proposal if that is safe, and otherwise takes the plain step.
func (a *accelerator[F]) mix(s *scaling[F]) {
	t := &s.w.Team
	at := a.mixer.Next(t)
	copy(at.Position, a.logV)
	s.slope(at.Slope)
	kernels.Log(t, at.Image, s.next)
	if a.coarse.factored {
		a.coarse.improve(s.w, at.Image, at.Slope)
	}
	a.mixer.Push(t)
	a.mixer.Mix(t, a.logV, 0)
	kernels.Exp(t, s.v, a.logV)
	if !s.isSafe(s.v) {
		copy(s.v, s.next)
		kernels.Log(t, a.logV, s.v)
		a.mixer.Forget(1)
	}
}
