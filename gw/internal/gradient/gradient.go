// Package gradient differentiates the objective at a stationary plan. The plan's own change adds
// nothing to first order (the envelope theorem), so only the explicit dependence on the entries
// counts, and for the weights also the potentials of the linearised transport problem.
package gradient

import (
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// Space has the fields of gw.SpaceGradient.
type Space struct{ C, Points, Weights, Features []float64 }

// A side has every point of a space, weightless ones too.
type side struct {
	in       space.Input
	terms    *loss.Terms
	measure  *space.Measure
	weights  []float64
	c, h     space.Matrix
	features space.Matrix
	pull     []float64 // the derivative in the weights of the terms that no plan changes
}

// A Problem is the objective around one plan.
type Problem struct {
	team   *kernels.Team
	sides  [2]side
	plan   space.Matrix
	factor float64 // of h1·h2 in the objective
	share  float64 // 1−w

	// Cost is the objective's gradient in the plan, less the terms of one row or one column.
	Cost space.Matrix
}

const weightlessToo = "a gradient also needs the points of weight 0"

func blank(rows, cols int) space.Matrix { return kernels.Dense(rows, cols, make([]float64, rows*cols)) }

// New linearises the objective. cost, if not nil, replaces the distances between features.
func New(t *kernels.Team, l *loss.Loss, w float64, cost []float64, inputs [2]space.Input, prepared [2]*space.Side, plan []float64) (*Problem, error) {
	n, m := inputs[0].N, inputs[1].N
	p := &Problem{team: t, plan: kernels.Dense(n, m, plan), factor: (1 - w) * l.Factor, share: 1 - w, Cost: blank(n, m)}
	offset := 0.0
	if l.Quadratic {
		offset = prepared[0].Mean // a shared offset changes nothing, and would cancel
	}
	for i := range p.sides {
		s := &p.sides[i]
		*s = side{in: inputs[i], terms: &l.Terms[i], measure: &prepared[i].Measure}
		if err := p.load(s, prepared[i].Name, offset); err != nil {
			return nil, err
		}
		if w > 0 && cost == nil {
			if err := p.loadFeatures(s, prepared[i].Name, prepared[0].Features.Centre); err != nil {
				return nil, err
			}
		}
	}
	a, b, half := &p.sides[0], &p.sides[1], blank(n, m)
	for _, transposed := range []bool{false, true} {
		kernels.Gemm(t, false, !transposed, 1, p.plan, b.h, 0, half)
		kernels.Gemm(t, transposed, false, -p.factor, a.h, half, 1, p.Cost)
	}
	if cost != nil {
		kernels.Axpby(t, p.Cost.Data, 1, p.Cost.Data, w, cost)
	} else if w > 0 {
		kernels.Gemm(t, false, true, -2*w, a.features, b.features, 1, p.Cost)
	}
	return p, t.Err()
}

func (p *Problem) load(s *side, name space.Name, offset float64) error {
	t, n := p.team, s.in.N
	s.weights, s.pull, s.c = make([]float64, n), make([]float64, n), blank(n, n)
	s.measure.Expand(s.weights, s.measure.Weights)
	entries := kernels.Dense(n, n, s.in.C)
	if len(s.in.Points) > 0 {
		entries = s.c
		space.SquaredDistances(entries, kernels.Dense(n, len(s.in.Points)/n, s.in.Points), 1)
	}
	kernels.Affine(t, s.c, 1, entries, -offset)
	f := kernels.Dense(n, n, s.terms.F.Apply(t, make([]float64, n*n), s.c.Data))
	s.h = kernels.Dense(n, n, s.terms.H.Apply(t, make([]float64, n*n), s.c.Data))
	for _, mapped := range []space.Matrix{f, s.h} {
		if _, _, finite := kernels.Range(t, mapped); !finite {
			i, j, _ := space.Find(mapped, func(x float64) bool { return x-x == 0 })
			return fault.Invalid("%v.C[%d,%d] is %g, where the loss is not finite; %s", name, i, j, s.c.Row(i)[j]+offset, weightlessToo)
		}
	}
	kernels.MatVec(t, s.pull, f, s.weights)
	kernels.VecMat(t, s.pull, s.weights, f)
	kernels.Axpby(t, s.pull, p.share, s.pull, 0, s.pull)
	return nil
}

func (p *Problem) loadFeatures(s *side, name space.Name, centre []float64) error {
	n, d := s.in.N, len(centre)
	s.features = blank(n, d)
	for i := range n {
		row := s.features.Row(i)
		kernels.Axpby(p.team, row, 1, s.in.Features[i*d:][:d], -1, centre)
		s.pull[i] += (1 - p.share) * kernels.Dot(p.team, row, row)
		if pull := s.pull[i]; pull-pull != 0 {
			return fault.Invalid("%v.Features of point %d are not finite, or are huge; %s", name, i, weightlessToo)
		}
	}
	return nil
}

// Of returns the gradient in one space, given its potential in the transport of Cost.
func (p *Problem) Of(role loss.Role, potential []float64) Space {
	t, s, other, second := p.team, &p.sides[role], &p.sides[1-role], role == loss.Second
	n := s.in.N

	// ∂/∂C = (1−w)·f′(C)∘p·pᵀ − factor·h′(C)∘(T·h(C_other)·Tᵀ)
	half, c := blank(n, other.in.N), blank(n, n)
	kernels.Gemm(t, second, false, 1, p.plan, other.h, 0, half)
	kernels.Gemm(t, false, !second, -p.factor, half, p.plan, 0, c)
	for i, weight := range s.weights {
		row := c.Row(i)
		for k, entry := range s.c.Row(i) {
			if mass := p.share * weight * s.weights[k]; mass > 0 {
				row[k] = mass*s.terms.DF(entry) + row[k]*s.terms.DH(entry)
			}
		}
	}
	g := Space{C: c.Data, Weights: potential}

	// Scaling the weights to sum to 1 removes the mean.
	kernels.Axpby(t, g.Weights, 1, potential, 1, s.pull)
	kernels.Affine(t, mem.Row(g.Weights), 1/s.measure.Total, mem.Row(g.Weights), -kernels.Dot(t, g.Weights, s.weights))

	if s.features.Rows > 0 {
		g.Features = p.springs(2*(1-p.share), second, p.plan, s.features, other.features)
	}
	if len(s.in.Points) > 0 {
		tension, x := blank(n, n), kernels.Dense(n, len(s.in.Points)/n, s.in.Points)
		kernels.Transpose(t, tension, c)
		kernels.Axpby(t, tension.Data, 1, tension.Data, 1, c.Data)
		for i := range n {
			tension.Row(i)[i] = 0 // it pulls on nothing, and may be infinite
		}
		g.Points = p.springs(2, false, tension, x, x)
	}
	return g
}

// springs returns the rows factor·Σ_k stiffness[i,k]·(x_i − y_k).
func (p *Problem) springs(factor float64, transposed bool, stiffness, x, y space.Matrix) []float64 {
	force, totals, ones := blank(x.Rows, x.Cols), make([]float64, x.Rows), make([]float64, max(y.Rows, x.Cols))
	mem.Fill(ones, 1)
	kernels.Gemm(p.team, transposed, false, 1, stiffness, mem.Column(ones[:y.Rows]), 0, mem.Column(totals))
	kernels.Scale(p.team, force, totals, x, ones[:x.Cols])
	kernels.Gemm(p.team, transposed, false, -factor, stiffness, y, factor, force)
	return force.Data
}
