package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// newton holds the Hessian of the dual in log v, which is the Laplacian of Tᵀ diag(1/p) T.
// Nearly sparse plans make it so ill-conditioned that sweeps crawl.
type newton[F kernels.Float] struct {
	factor         kernels.Matrix[F] // upper Cholesky factor, with the reciprocals of its diagonal
	factored       bool
	gradient, step []F
	base           []F // log v before the step
}

// longest bounds a step in log v.
const longest = 4

// patience is the number of sweeps that cost about as much as finishing with Newton steps.
func (s *Solver[F]) patience() int {
	if s.newton.factored && len(s.q) <= 32 {
		return 1 // sweeps have been slow before, and a step costs little more than one
	}
	return 3 + 3*len(s.q)/10
}

// newtonSteps continues from a sweep. A factor serves until its steps stop gaining fast, even for
// the next gain.
func (s *Solver[F]) newtonSteps(missed, tolerance float64, limit int) float64 {
	t, n := s.team, &s.newton
	mem.Resize(len(s.q), &n.gradient, &n.step, &n.base)
	fresh := !n.factored
	for ; limit > 0 && missed > tolerance && t.Err() == nil; limit-- {
		if !safe(t, s.next) {
			s.rescue()
			missed, fresh = s.sweep(), true
			continue
		}
		if fresh {
			if s.factorHessian(missed); !n.factored {
				break
			}
		}
		s.slope(n.gradient)
		copy(n.step, n.gradient)
		solveCholesky(t, n.factor, n.step)
		before := missed
		missed = s.search()
		fresh = missed > 0.3*before
	}
	return missed
}

// search shortens the step until the dual, which is concave, has risen along it.
func (s *Solver[F]) search() float64 {
	t, n := s.team, &s.newton
	low, high, _ := kernels.Range(t, mem.Row(n.step))
	length := min(1, longest/max(-low, high))
	slope := kernels.Dot(t, n.gradient, n.step)
	copy(n.base, s.v)
	for tries := 0; ; tries++ {
		kernels.Affine(t, mem.Row(s.w), length, mem.Row(n.step), 0)
		kernels.Exp(t, s.w, s.w)
		kernels.Mul(t, s.v, n.base, s.w)
		missed := s.sweep()
		s.slope(s.w)
		// A short step is nearly quadratic, and may overshoot the top.
		final := kernels.Dot(t, s.w, n.step)
		if final >= 0 || length*(high-low) < 2 && final > -slope/2 || tries == 4 || missed < 10*Resolution[F]() {
			return missed
		}
		length *= max(0.2, slope/(slope-final))
	}
}

// factorHessian folds the scalings into the kernel, so that KᵀK = Tᵀ diag(1/p) T.
func (s *Solver[F]) factorHessian(missed float64) {
	t, n, m := s.team, &s.newton, len(s.q)
	if !safe(t, s.v) {
		s.absorb(s.scale)
		s.sweep()
	}
	for i, mass := range s.p {
		root := F(math.Sqrt(float64(mass)))
		s.rows[i], s.u[i] = s.u[i]/root, root
	}
	kernels.Scale(t, s.kernel, s.rows, s.kernel, s.v)
	kernels.Log(t, s.rows, s.rows)
	kernels.Axpby(t, s.f, 1, s.f, 1, s.rows)
	kernels.Log(t, s.w, s.v)
	kernels.Axpby(t, s.g, 1, s.g, 1, s.w)
	kernels.Mul(t, s.sums, s.sums, s.v)
	mem.Fill(s.v, 1)

	n.factor.Resize(m, m)
	kernels.Gemm(t, true, false, -1, s.kernel, s.kernel, 0, n.factor)
	// Summing the rest of the row avoids cancellation. The damping bounds each column's step,
	// so that a light column with far to go does not shorten the others'.
	for j := range m {
		n.factor.Row(j)[j] = 0
	}
	kernels.MatVec(t, s.w, n.factor, s.v)
	damping := F(max(0.05*missed, mem.ByPrecision[F](1e-5, 1e-13)))
	for j := range m {
		n.factor.Row(j)[j] = max(damping*max(s.q[j], s.sums[j]), max(s.q[j]-s.sums[j], s.sums[j]-s.q[j])/longest) - s.w[j]
	}
	n.factored = cholesky(t, n.factor)
}
