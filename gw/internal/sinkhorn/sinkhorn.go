// Package sinkhorn solves entropic transport: it maximises ⟨gain, T⟩ − KL(T | p qᵀ)/scale over the
// plans T with marginals p and q.
//
// The plan is u[i]·exp(scale·gain[i,j] + f[i] + g[j])·v[j]. The exponentials are stored, sweeps
// update only u and v, and v is absorbed into g before it leaves a safe range. Slow sweeps are
// accelerated, then replaced by Newton steps, and if those do not finish either the problem is
// cooled down from a high temperature.
package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/gw/internal/anderson"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Solver keeps its potentials from one gain to the next. Newton steps cost O(m²(n+m)), so the
// columns should be the shorter side.
type Solver[F kernels.Float] struct {
	team       *kernels.Team
	p, q, logQ []F

	gain   kernels.Matrix[F]
	scale  float64 // that g belongs to; 0 if there is no g
	kernel kernels.Matrix[F]
	f, g   []F
	u, v   []F

	sums, next []F     // of the last sweep: Kᵀu, and the v that would fix the columns
	missed     float64 // and its error
	w, rows    []F     // scratch for a column vector, usually log v, and a row vector

	columns kernels.Matrix[F] // the memory of v, sums and next
	mixer   anderson.Mixer[F]
	history mem.Arena
	newton  newton[F]
}

// The limits fit together: what is flushed below floor stays negligible after scaling by e^±reach,
// even in a column of the least mass, and no product is subnormal.
func floor[F kernels.Float]() float64      { return mem.ByPrecision[F](-45, -150) }
func reach[F kernels.Float]() float64      { return mem.ByPrecision[F](12, 30) }
func maxScaling[F kernels.Float]() float64 { return mem.ByPrecision[F](1.6e5, 1.07e13) } // e^reach
func leastMass[F kernels.Float]() float64  { return mem.ByPrecision[F](1e-9, 1e-30) }

// The Newton steps allowed from warm potentials, and at each temperature of a cold start.
const warmSteps, coldSteps = 25, 200

// Resolution is the least marginal error worth asking for.
func Resolution[F kernels.Float]() float64 { return mem.ByPrecision[F](2e-6, 1e-14) }

// Reset sets the marginals and forgets the potentials.
func (s *Solver[F]) Reset(t *kernels.Team, p, q []float64) {
	s.team, s.scale = t, 0
	mem.Resize(len(p), &s.p, &s.f, &s.u, &s.rows)
	mem.Resize(len(q), &s.q, &s.logQ, &s.g, &s.w)
	s.columns.Resize(3, len(q))
	s.v, s.sums, s.next = s.columns.Row(0), s.columns.Row(1), s.columns.Row(2)
	for i, mass := range p {
		s.p[i] = F(max(mass, leastMass[F]()))
	}
	for j, mass := range q {
		s.q[j] = F(max(mass, leastMass[F]()))
	}
	kernels.Log(t, s.logQ, s.q)
	s.newton.factored = false
}

// Potential writes h, in the units of the gain, such that the plan's rows are proportional to
// q[j]·exp(scale·(gain[i,j] + h[j])).
func (s *Solver[F]) Potential(h []float64) {
	if s.scale == 0 {
		clear(h)
		return
	}
	kernels.Log(s.team, s.w, s.v)
	for j := range h {
		h[j] = (float64(s.g[j]) + float64(s.w[j]) - float64(s.logQ[j])) / s.scale
	}
}

// SetPotential starts the next solve from h, at about this scale.
func (s *Solver[F]) SetPotential(h []float64, scale float64) {
	s.scale = scale
	for j := range h {
		s.g[j], s.v[j] = F(scale*h[j])+s.logQ[j], 1
	}
}

// Solve brings the L1 error of the marginals down to tolerance, and returns that error.
// It falls short only if the team is interrupted or the precision runs out.
func (s *Solver[F]) Solve(gain kernels.Matrix[F], scale, tolerance float64) float64 {
	const cooling = 4
	s.gain, tolerance = gain, max(tolerance, Resolution[F]())
	s.absorb(scale)
	missed := s.refine(tolerance, warmSteps)
	if missed <= tolerance || s.team.Err() != nil {
		return missed
	}
	low, high, _ := kernels.Range(s.team, gain)
	s.scale = 0
	for warm := max(reach[F]()/(high-low), scale*1e-16); warm < scale && s.team.Err() == nil; warm *= cooling {
		s.absorb(warm)
		s.refine(tolerance, coldSteps)
	}
	s.absorb(scale)
	return s.refine(tolerance, coldSteps)
}

// Polish goes on with the last solve, to a tighter tolerance, and reports whether it had to.
func (s *Solver[F]) Polish(tolerance float64) bool {
	tolerance = max(tolerance, Resolution[F]())
	needed := s.missed > tolerance
	if needed {
		s.refine(tolerance, warmSteps)
	}
	return needed
}

// Approach is Solve with at most a given number of sweeps.
func (s *Solver[F]) Approach(gain kernels.Matrix[F], scale, tolerance float64, sweeps int) {
	s.gain = gain
	s.absorb(scale)
	s.sweeps(tolerance, sweeps)
}

// refine sweeps until that has cost as much as a few Newton steps, and then takes those.
func (s *Solver[F]) refine(tolerance float64, steps int) float64 {
	missed := s.sweeps(tolerance, s.patience())
	if missed > tolerance {
		missed = s.newtonSteps(missed, tolerance, steps)
	}
	return missed
}

// absorb moves v into g, changes the temperature, and stores the exponentials.
func (s *Solver[F]) absorb(scale float64) {
	t := s.team
	if s.scale == 0 {
		copy(s.g, s.logQ)
	} else {
		kernels.Log(t, s.w, s.v)
		kernels.Axpby(t, s.g, 1, s.g, 1, s.w)
		if ratio := scale / s.scale; ratio != 1 {
			kernels.Axpby(t, s.g, ratio, s.g, 1-ratio, s.logQ)
		}
	}
	s.scale = scale
	s.exponentiate()
}

func (s *Solver[F]) exponentiate() {
	s.kernel.Resize(len(s.p), len(s.q))
	kernels.Gibbs(s.team, s.kernel, s.f, s.scale, s.gain, s.g, floor[F]())
	mem.Fill(s.v, 1)
}

// rescue updates the columns in the log domain, where an empty one still has a direction.
func (s *Solver[F]) rescue() {
	t := s.team
	kernels.Log(t, s.rows, s.u)
	kernels.Axpby(t, s.rows, 1, s.rows, 1, s.f)
	kernels.UpdateCols(t, s.g, s.gain, s.rows, s.q, -1/s.scale)
	s.exponentiate()
}

// sweep makes the rows exact for the current v, and returns the error of the columns.
func (s *Solver[F]) sweep() float64 {
	// The vectors, like the kernel's rows, are followed by zeros.
	kernel := s.kernel.Padded()
	kernels.Sweep(s.team, s.u, s.sums[:kernel.Cols], kernel, s.p, s.v[:kernel.Cols])
	s.missed = kernels.Balance(s.team, s.next, s.q, s.sums, s.v)
	return s.missed
}

func safe[F kernels.Float](t *kernels.Team, v []F) bool {
	low, high, finite := kernels.Range(t, mem.Row(v))
	return finite && low*maxScaling[F]() > 1 && high < maxScaling[F]()
}

// sweeps iterates plainly while that gains fast enough, and then with Anderson mixing on log v.
func (s *Solver[F]) sweeps(tolerance float64, limit int) float64 {
	const rescueCost = 4 // in sweeps
	t := s.team
	mixing, best := false, math.Inf(1)
	for count := 1; ; count++ {
		missed := s.sweep()
		if missed <= tolerance || count >= limit || s.interrupted(count) {
			return missed
		}
		switch {
		case !safe(t, s.next):
			s.rescue()
			mixing, missed, best = false, math.Inf(1), math.Inf(1)
			count += rescueCost
		case !mixing && (missed < best/2 || missed*missed < tolerance*best):
			s.v, s.next = s.next, s.v
		case mixing && missed > 2*best && s.mixer.Len() > 1:
			copy(s.w, s.mixer.Newest().Image)
			kernels.Exp(t, s.v, s.w)
			s.mixer.Forget(0)
		default:
			if !mixing {
				s.mixer.Reset(&s.history, anderson.MaxDepth, len(s.v))
				kernels.Log(t, s.w, s.v)
				mixing = true
			}
			s.mix()
		}
		best = min(best, missed)
	}
}

// interrupted reads the clock only after enough work to hide the cost.
func (s *Solver[F]) interrupted(sweeps int) bool {
	return (sweeps%16 == 0 || len(s.kernel.Data) > 1<<16) && s.team.Err() != nil
}

// mix moves v, whose logarithm is in w, to the accelerated proposal if that is safe.
func (s *Solver[F]) mix() {
	t := s.team
	at := s.mixer.Next(t)
	copy(at.Position, s.w)
	s.slope(at.Slope)
	kernels.Log(t, at.Image, s.next)
	s.mixer.Push(t)
	s.mixer.Mix(t, s.w, 0)
	if kernels.Exp(t, s.v, s.w); !safe(t, s.v) {
		copy(s.w, at.Image)
		copy(s.v, s.next)
		s.mixer.Forget(1)
	}
}

// slope writes the gradient of the dual in log v: what each column lacks.
func (s *Solver[F]) slope(dst []F) {
	kernels.Mul(s.team, dst, s.v, s.sums)
	kernels.Axpby(s.team, dst, 1, s.q, -1, dst)
}

// Plan writes the plan, whose rows are exact, and returns the L1 norm of the change in dst.
func (s *Solver[F]) Plan(dst kernels.Matrix[F]) float64 {
	return kernels.Scale(s.team, dst, s.u, s.kernel, s.v)
}

// Distance returns the L1 distance from the plan to another. The plan is lost.
func (s *Solver[F]) Distance(other kernels.Matrix[F]) float64 {
	s.Plan(s.kernel)
	mem.Fill(s.rows, 1)
	mem.Fill(s.w, 1)
	return kernels.Scale(s.team, s.kernel, s.rows, other, s.w)
}
