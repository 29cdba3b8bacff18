package sinkhorn

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A scaling is the plan u[i]·kernel[i,j]·v[j], with kernel[i,j] = exp(scale·gain[i,j] + f[i] + g[j]).
// Sweeps update only u and v, and v is absorbed into g before it leaves a safe range (Schmitzer, 2016).
type scaling[F kernels.Float] struct {
	w            *mem.Workspace
	p, q, logQ   []F // p and q are the weights, or a relaxed side's masses of the moment
	rows, cols   marginal.Fitter[F]
	fitTolerance float64

	gain   kernels.Matrix[F]
	scale  float64 // 1/temperature. At 0, before any solve, the plan is p·qᵀ whatever the gain.
	kernel kernels.Matrix[F]
	f, g   []F
	u, v   []F

	sums, next []F     // of the last sweep: kernelᵀ·u, and the v that would fix the columns
	violation  float64 // of the columns in that sweep, in L1

	columns kernels.Matrix[F] // the memory of v, sums and next

	watcher Watcher // may be nil
	halted  bool    // by the watcher
}

func (s *scaling[F]) reset(w *mem.Workspace, sides *marginal.Sides) {
	p, q := sides.Rows.Weights, sides.Cols.Weights
	s.rows.Reset(sides.Rows, 1, rowFloor[F]())
	s.cols.Reset(sides.Cols, 1, columnFloor[F]())
	s.w, s.scale, s.watcher, s.halted = w, 0, nil, false
	mem.Resize(len(p), &s.p, &s.f, &s.u)
	mem.Resize(len(q), &s.q, &s.logQ, &s.g)
	s.columns.Resize(3, len(q))
	s.v, s.sums, s.next = s.columns.Row(0), s.columns.Row(1), s.columns.Row(2)
	for i, mass := range p {
		s.p[i] = F(max(mass, leastMass[F]()))
	}
	for j, mass := range q {
		s.q[j] = F(max(mass, leastMass[F]()))
	}
	kernels.Log(&w.Team, s.logQ, s.q)
}

// addLog adds log x to a potential.
func (s *scaling[F]) addLog(potential, x []F) {
	mark := s.w.Mark()
	logarithm := mem.Take[F](s.w, len(x))
	kernels.Log(&s.w.Team, logarithm, x)
	kernels.Axpby(&s.w.Team, potential, 1, potential, 1, logarithm)
	s.w.Release(mark)
}

// absorb moves v into g, changes the temperature, and stores the exponentials.
func (s *scaling[F]) absorb(scale float64) {
	if s.scale == 0 {
		copy(s.g, s.logQ)
	} else {
		s.addLog(s.g, s.v)
		if ratio := scale / s.scale; ratio != 1 {
			kernels.Axpby(&s.w.Team, s.g, ratio, s.g, 1-ratio, s.logQ)
		}
	}
	s.scale = scale
	s.exponentiate()
}

func (s *scaling[F]) exponentiate() {
	s.kernel.Resize(len(s.p), len(s.q))
	kernels.Gibbs(&s.w.Team, s.kernel, s.f, s.scale, s.gain, s.g, floor[F]())
	mem.Fill(s.v, 1)
}

// rescue updates the columns in the log domain, where an empty one still has a direction.
func (s *scaling[F]) rescue() {
	s.addLog(s.f, s.u)
	if s.cols.IsRelaxed() {
		kernels.Exp(&s.w.Team, s.q, s.logQ)
	}
	kernels.UpdateCols(&s.w.Team, s.g, s.gain, s.f, s.q, -1/s.scale)
	if s.cols.IsRelaxed() {
		s.relaxPotential()
	}
	s.exponentiate()
}

// sweep fits the rows to the current v, and returns the violation of the columns.
func (s *scaling[F]) sweep() float64 {
	// The vectors, like the kernel's rows, are followed by zeros.
	t, kernel := &s.w.Team, s.kernel
	if t.Backend() != kernels.Generic {
		kernel = kernel.Padded()
	}
	if s.rows.IsRelaxed() {
		s.sweepRelaxedRows(kernel)
	} else {
		kernels.Sweep(t, s.u, s.sums[:kernel.Cols], kernel, s.p, s.v[:kernel.Cols])
	}
	if s.cols.IsRelaxed() {
		s.fitCols()
	}
	s.violation = kernels.Balance(t, s.next, s.q, s.sums, s.v)
	s.w.Tally.Sweeps++
	s.report()
	return s.violation
}

// isSafe reports whether column scalings are within e^±reach.
func (s *scaling[F]) isSafe(v []F) bool {
	low, high, finite := kernels.Range(&s.w.Team, mem.Row(v))
	return finite && low*maxScaling[F]() > 1 && high < maxScaling[F]()
}

// slope writes the gradient of the dual in log v: what each column lacks.
func (s *scaling[F]) slope(dst []F) {
	kernels.Mul(&s.w.Team, dst, s.v, s.sums)
	kernels.Axpby(&s.w.Team, dst, 1, s.q, -1, dst)
}
