// Package sinkhorn solves entropic transport: it maximises ⟨gain, T⟩ − KL(T | p qᵀ)/scale over the
// plans T with marginals p and q (Cuturi, 2013), or with relaxed ones less their penalties.
//
// Slow sweeps are accelerated, and then replaced by Newton steps. If those do not finish either,
// the problem is cooled down from a high temperature.
package sinkhorn

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Solver keeps its potentials from one gain to the next. Newton steps cost O(m²(n+m)), so the
// columns should be the shorter side.
type Solver[F kernels.Float] struct {
	plan        scaling[F]
	accelerator accelerator[F]
	newton      newton[F]
}

// Reset sets the marginals and forgets the potentials.
func (s *Solver[F]) Reset(w *mem.Workspace, sides *marginal.Sides) {
	s.plan.reset(w, sides)
	s.newton.factored, s.accelerator.coarse.factored = false, false
	s.accelerator.coarse.basis.Resize(0, 0)
}

// Potential writes h, in the units of the gain, such that the plan's rows are proportional to
// q[j]·exp(scale·(gain[i,j] + h[j])).
func (s *Solver[F]) Potential(h []float64) {
	p := &s.plan
	if p.scale == 0 {
		clear(h)
		return
	}
	defer p.w.Release(p.w.Mark())
	logV := mem.Take[F](p.w, len(h))
	kernels.Log(&p.w.Team, logV, p.v)
	for j := range h {
		h[j] = (float64(p.g[j]) + float64(logV[j]) - float64(p.logQ[j])) / p.scale
	}
}

// SetPotential starts the next solve from h, at about this scale.
func (s *Solver[F]) SetPotential(h []float64, scale float64) {
	p := &s.plan
	p.scale = scale
	for j := range h {
		p.g[j], p.v[j] = F(scale*h[j])+p.logQ[j], 1
	}
}

// Solve brings the L1 violation of the marginals down to tolerance, and returns it.
// It falls short only if the workspace is interrupted or the precision runs out.
func (s *Solver[F]) Solve(gain kernels.Matrix[F], scale, tolerance float64) (violation float64) {
	p, t := &s.plan, &s.plan.w.Team
	p.gain, tolerance = gain, max(tolerance, Resolution[F]())
	p.absorb(scale)
	violation = s.refine(tolerance, warmSteps)
	if violation <= tolerance || p.halted || t.Err() != nil {
		return violation
	}
	low, high, _ := kernels.Range(t, gain)
	p.scale = 0
	for warm := max(reach[F]()/(high-low), scale*widestCooling); warm < scale && !p.halted && t.Err() == nil; warm *= cooling {
		p.absorb(warm)
		s.refine(tolerance, coldSteps)
	}
	p.absorb(scale)
	return s.refine(tolerance, coldSteps)
}

// Polish goes on with the last solve, to a tighter tolerance, and reports whether it had to.
func (s *Solver[F]) Polish(tolerance float64) bool {
	tolerance = max(tolerance, Resolution[F]())
	needed := s.plan.violation > tolerance
	if needed {
		s.refine(tolerance, warmSteps)
	}
	return needed
}

// Approach is Solve with at most a few sweeps. Over-relaxing them is nearly as good as mixing them, and
// costs nothing (Thibault, Chizat, Dossal and Papadakis, 2017).
func (s *Solver[F]) Approach(gain kernels.Matrix[F], scale, tolerance float64, sweeps int) {
	p := &s.plan
	p.gain, p.fitTolerance = gain, fitShare*tolerance
	p.absorb(scale)
	for ; p.sweep() > tolerance && sweeps > 1 && (len(p.kernel.Data) <= pollEntries || p.w.Err() == nil); sweeps-- {
		if p.isSafe(p.next) {
			kernels.Overrelax(&p.w.Team, p.v, p.q, p.sums, excess*p.cols.Stiffness(1/scale), mostOverrelaxed)
		} else {
			p.rescue()
		}
	}
}

// refine sweeps until that has cost as much as a few Newton steps, and then takes those.
func (s *Solver[F]) refine(tolerance float64, steps int) (violation float64) {
	s.plan.fitTolerance = fitShare * Resolution[F]()
	violation = s.accelerator.sweeps(&s.plan, tolerance, s.newton.costInSweeps(len(s.plan.q)))
	if violation > tolerance {
		violation = s.newton.steps(&s.plan, tolerance, steps)
	}
	return violation
}

// Plan writes the plan, whose rows have their masses, and returns the L1 norm of the change in dst.
func (s *Solver[F]) Plan(dst kernels.Matrix[F]) float64 {
	p := &s.plan
	return kernels.Scale(&p.w.Team, dst, p.u, p.kernel, p.v)
}

// Distance returns the L1 distance from the plan to another. The plan is lost.
func (s *Solver[F]) Distance(other kernels.Matrix[F]) float64 {
	p := &s.plan
	defer p.w.Release(p.w.Mark())
	s.Plan(p.kernel)
	return kernels.Scale(&p.w.Team, p.kernel, mem.Ones[F](p.w, other.Rows), other, mem.Ones[F](p.w, other.Cols))
}
