package sinkhorn

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// newton takes Newton steps on the dual in log v (Brauer, Clason, Lorenz and Wirth, 2017). Its Hessian
// is the Laplacian of Tᵀ diag(1/p) T, which nearly sparse plans make so ill-conditioned that sweeps crawl.
type newton[F kernels.Float] struct {
	factor   kernels.Matrix[F] // upper Cholesky factor, with the reciprocals of its diagonal
	factored bool
}

// costInSweeps is the number of sweeps that cost about as much as finishing with Newton steps.
func (n *newton[F]) costInSweeps(columns int) int {
	if n.factored && columns <= smallFactor {
		return 1
	}
	return newtonSweeps + newtonSweeps*columns/newtonColumns
}

// steps continues from a sweep, and returns the violation. A factor serves until its steps stop
// gaining fast, even for the next gain.
func (n *newton[F]) steps(s *scaling[F], tolerance float64, limit int) float64 {
	for stale := !n.factored; limit > 0 && s.violation > tolerance && !s.halted && s.w.Err() == nil; limit-- {
		if !s.isSafe(s.next) {
			s.rescue()
			s.sweep()
			stale = true
			continue
		}
		before := s.violation
		if !n.step(s, stale, tolerance) {
			return before
		}
		stale = s.violation > staleFactor*before
	}
	return s.violation
}

// step takes one, and reports whether it could. Relaxed columns first take a plain step, which tells
// what they ask for and which of them are capped.
func (n *newton[F]) step(s *scaling[F], stale bool, tolerance float64) bool {
	defer s.w.Release(s.w.Mark())
	t, d := &s.w.Team, demand[F]{masses: s.q}
	if s.cols.IsRelaxed() {
		d = s.takeDemand()
		if s.v, s.next = s.next, s.v; s.sweep() <= tolerance {
			return true
		}
	}
	if stale {
		n.factored = n.factorise(s, &d)
	}
	if !n.factored {
		return false
	}
	gradient, step := mem.Take[F](s.w, len(s.q)), mem.Take[F](s.w, len(s.q))
	d.slope(s, gradient, nil)
	for j := range d.room {
		if d.isPinned(j, s.v[j]*s.sums[j]) {
			gradient[j], d.room[j] = 0, 0
		}
	}
	copy(step, gradient)
	solveCholesky(t, n.factor, step)
	searchLine(s, &d, step, kernels.Dot(t, gradient, step))
	return true
}

// searchLine shortens a step of this initial slope until the dual, which is concave, has risen along it.
func searchLine[F kernels.Float](s *scaling[F], d *demand[F], step []F, slope float64) {
	defer s.w.Release(s.w.Mark())
	t, origin, gradient, move := &s.w.Team, mem.Take[F](s.w, len(step)), mem.Take[F](s.w, len(step)), mem.Take[F](s.w, len(step))
	low, high, _ := kernels.Range(t, mem.Row(step))
	length := min(1, longestStep/max(-low, high))
	copy(origin, s.v)
	for backtracks := 0; ; backtracks++ {
		mem.Rescale(t, move, length, step)
		for j, room := range d.room {
			move[j] = min(move[j], room)
		}
		kernels.Exp(t, s.v, move)
		kernels.Mul(t, s.v, origin, s.v)
		violation := s.sweep()
		d.slope(s, gradient, move)
		// A short step is nearly quadratic, and may overshoot the top.
		final := kernels.Dot(t, gradient, move) / length
		risen := final >= 0 || length*(high-low) < quadraticSpan && final > -slope/2
		if risen || backtracks == mostBacktracks || violation < noiseViolation*Resolution[F]() {
			return
		}
		length *= max(leastShrink, slope/(slope-final))
	}
}

// factorise folds the scalings into the kernel, so that kernelᵀ·kernel = Tᵀ diag(1/p) T, and
// reports whether the Hessian could be factored.
func (n *newton[F]) factorise(s *scaling[F], d *demand[F]) bool {
	defer s.w.Release(s.w.Mark())
	t, m := &s.w.Team, len(s.q)
	damping := F(max(ridge*s.violation, leastRidge[F]()))
	if !s.isSafe(s.v) {
		s.absorb(s.scale)
		s.sweep()
	}
	folded, offDiagonal := mem.Take[F](s.w, len(s.p)), mem.Take[F](s.w, m)
	for i, mass := range s.p {
		root := F(math.Sqrt(float64(mass)))
		folded[i], s.u[i] = s.u[i]/root, root
	}
	kernels.Scale(t, s.kernel, folded, s.kernel, s.v)
	s.addLog(s.f, folded)
	s.addLog(s.g, s.v)
	kernels.Mul(t, s.sums, s.sums, s.v)
	mem.Fill(s.v, 1)

	n.factor.Resize(m, m)
	s.couple(n.factor)
	// Summing the rest of the row avoids cancellation. The damping bounds each column's step,
	// so that a light column with far to go does not shorten the others'.
	for j := range m {
		n.factor.Row(j)[j] = 0
	}
	kernels.MatVec(t, offDiagonal, n.factor, s.v)
	for j, mass := range d.masses {
		lack := max(mass-s.sums[j], s.sums[j]-mass)
		n.factor.Row(j)[j] = max(damping*max(mass, s.sums[j]), lack/longestStep, F(leastSum[F]())) + d.curvature(j, s.sums[j]) - offDiagonal[j]
	}
	s.w.Tally.Factorisations++
	return cholesky(t, n.factor)
}
