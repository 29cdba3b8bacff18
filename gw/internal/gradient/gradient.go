// Package gradient differentiates the objective at a stationary plan. The plan's own change adds
// nothing to first order (the envelope theorem), so only the explicit dependence on the entries
// counts, and for the weights also the potentials of the linearised transport problem.
package gradient

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// Space has the fields of gw.SpaceGradient.
type Space struct{ C, Points, Weights, Features []float64 }

// At returns the gradients in two inputs, in the order of the loss's arguments, at their plan. ε and ρ must be absolute.
// With ErrNotConverged, those in the weights are less accurate than the rule asks.
func At(w *mem.Workspace, o *problem.Objective, inputs [2]geometry.Input, prepared [2]*geometry.Space, plan []float64, rule stop.Rule) (gradients [2]Space, err error) {
	l, err := linearise(w, o, inputs, prepared, plan)
	if err != nil {
		return gradients, err
	}
	tangent := transport.Plain{Marginals: o.Marginals, Differentiates: true}
	rule.MaxIterations = math.MaxInt // the caller's limit is on the steps of the descent
	in := transport.Input{N: inputs[0].N, M: inputs[1].N, Cost: l.cost.Data, P: inputs[0].Weights, Q: inputs[1].Weights}
	_, f, g, unfinished := tangent.Solve(w, in, o.Epsilon, rule, nil)
	if fault.Fatal(unfinished) != nil {
		return gradients, unfinished
	}
	first, second := l.of(loss.First, f), l.of(loss.Second, g)
	if err := w.Err(); err != nil {
		return gradients, err
	}
	return [2]Space{first, second}, unfinished
}

// A side has every point of a space, weightless ones too.
type side struct {
	in       geometry.Input
	prepared *geometry.Space
	terms    *loss.Terms
	weights  []float64
	sums     []float64 // of the plan
	c        mem.Matrix
	h        geometry.Form[float64]
	features mem.Matrix
	pull     []float64 // the derivative in the weights of the terms of this side alone, if it is exact
}

// A linearisation is the objective around one plan.
type linearisation struct {
	w      *mem.Workspace
	sides  [2]side
	plans  [2]mem.Matrix // with each side's points for rows
	factor float64       // of h1·h2 in the objective
	share  float64       // of the structure in it

	// cost is the objective's gradient in the plan, less the terms of one row or one column of an exact side.
	cost mem.Matrix
}

const weightlessToo = "a gradient also needs the points of weight 0"

func zeros(rows, cols int) mem.Matrix { return kernels.Dense(rows, cols, make([]float64, rows*cols)) }

func linearise(w *mem.Workspace, o *problem.Objective, inputs [2]geometry.Input, prepared [2]*geometry.Space, plan []float64) (*linearisation, error) {
	t, n, m, share := &w.Team, inputs[0].N, inputs[1].N, 1-o.FeatureWeight
	l := &linearisation{w: w, plans: [2]mem.Matrix{kernels.Dense(n, m, plan), zeros(m, n)}, factor: share * o.Loss.Factor, share: share, cost: zeros(n, m)}
	kernels.Transpose(t, l.plans[1], l.plans[0])
	offset := 0.0
	if o.Loss.IsSquare {
		offset = prepared[0].Mean // a shared offset changes nothing, and would cancel
	}
	for i := range l.sides {
		s := &l.sides[i]
		*s = side{in: inputs[i], prepared: prepared[i], terms: &o.Loss.Terms[i], sums: make([]float64, inputs[i].N)}
		kernels.MatVec(t, s.sums, l.plans[i], slices.Repeat([]float64{1}, l.plans[i].Cols))
		err := l.load(s, offset)
		if err == nil && o.UsesFeatures() {
			err = l.loadFeatures(s, prepared[0].Features.Centre)
		}
		if err != nil {
			return nil, err
		}
	}
	a, b := &l.sides[0], &l.sides[1]
	var quadratic problem.Operator[float64]
	quadratic.Load(t, &a.h, &b.h, -2*l.factor, new(problem.SelfForms[float64]))
	quadratic.Gain(w, l.cost, mem.Matrix{}, l.plans[0])
	if o.Cost != nil {
		kernels.Axpby(t, l.cost.Data, 1, l.cost.Data, o.FeatureWeight, o.Cost)
	} else if o.UsesFeatures() {
		kernels.Gemm(t, false, true, -2*o.FeatureWeight, a.features, b.features, 1, l.cost)
	}
	for i := range l.sides {
		if s := &l.sides[i]; o.Marginals[i].IsRelaxed() {
			l.addToCost(loss.Role(i), s.pull)
			clear(s.pull)
		}
	}
	return l, w.Err()
}

// addToCost adds a number for each point of a side to all its pairs.
func (l *linearisation) addToCost(role loss.Role, costs []float64) {
	factors := [2][]float64{slices.Repeat([]float64{1}, l.cost.Rows), slices.Repeat([]float64{1}, l.cost.Cols)}
	factors[role] = costs
	transport.Outer(l.w, l.cost, 1, factors[0], factors[1], 1)
}

func (l *linearisation) load(s *side, offset float64) error {
	t, n := &l.w.Team, s.in.N
	s.weights, s.pull, s.c = make([]float64, n), make([]float64, n), zeros(n, n)
	s.prepared.Expand(s.weights, s.prepared.Weights)
	entries := kernels.Dense(n, n, s.in.C)
	if len(s.in.C) == 0 {
		entries = s.c
		if s.in.WriteRelations(l.w, entries.Data); t.Err() != nil {
			return t.Err()
		}
	}
	kernels.Affine(t, s.c, 1, entries, -offset)
	buffer := make([]float64, n*n)
	apply := func(m loss.Map) (mem.Matrix, error) {
		mapped := kernels.Dense(n, n, m.Apply(t, buffer, s.c.Data))
		i, k, found := check.Finite.Scan(t, mapped)
		if !found {
			return mapped, nil
		}
		return mapped, fault.Invalid("%v is %g, where the loss is not finite; %s", s.prepared.Place.In("C").At(i, k), s.c.Row(i)[k]+offset, weightlessToo)
	}
	f, err := apply(s.terms.F)
	if err != nil {
		return err
	}
	kernels.MatVec(t, s.pull, f, s.sums)
	kernels.VecMat(t, s.pull, s.sums, f)
	mem.Rescale(t, s.pull, l.share, s.pull)
	h, err := apply(s.terms.H)
	if err != nil {
		return err
	}
	mem.Assign(t, &s.h.Sym, h)
	s.h.SplitSkew(t)
	if low, high, _ := kernels.Range(t, s.h.Skew); low == high {
		s.h.Skew = mem.Matrix{}
	}
	return nil
}

func (l *linearisation) loadFeatures(s *side, centre []float64) error {
	t, n, d := &l.w.Team, s.in.N, len(centre)
	s.features = zeros(n, d)
	for i := range n {
		row := s.features.Row(i)
		kernels.Axpby(t, row, 1, s.in.Features[i*d:][:d], -1, centre)
		s.pull[i] += (1 - l.share) * kernels.Dot(t, row, row)
		if !check.Finite.Holds(s.pull[i]) {
			return fault.Invalid("%v is not finite, or is huge; %s", s.prepared.Place.In("Features").Element(i), weightlessToo)
		}
	}
	return nil
}

// of returns the gradient in one space, given its potential in the transport of cost.
func (l *linearisation) of(role loss.Role, potential []float64) Space {
	t, s, other, plan := &l.w.Team, &l.sides[role], &l.sides[1-role], l.plans[role]
	n := s.in.N

	// ∂/∂C = share·f′(C)∘r·rᵀ − factor·h′(C)∘(T·h(C_other)·Tᵀ)
	c := zeros(n, n)
	other.h.PullBack(l.w, c, plan)
	for i, weight := range s.sums {
		row := c.Row(i)
		for k, entry := range s.c.Row(i) {
			if mass := l.share * weight * s.sums[k]; mass > 0 {
				row[k] = mass*s.terms.DF(entry) - l.factor*row[k]*s.terms.DH(entry)
			} else {
				row[k] = 0
			}
		}
	}
	g := Space{C: c.Data, Weights: potential}

	// Scaling the weights to sum to 1 removes the mean.
	kernels.Axpby(t, g.Weights, 1, potential, 1, s.pull)
	kernels.Affine(t, mem.Row(g.Weights), 1/s.prepared.Total, mem.Row(g.Weights), -kernels.Dot(t, g.Weights, s.weights))

	if s.features.Rows > 0 {
		g.Features = springs(l.w, 2*(1-l.share), plan, s.features, other.features)
	}
	if len(s.in.Points) > 0 {
		tension, x := zeros(n, n), kernels.Dense(n, len(s.in.Points)/n, s.in.Points)
		kernels.Transpose(t, tension, c)
		kernels.Axpby(t, tension.Data, 1, tension.Data, 1, c.Data)
		for i := range n {
			for k := range n {
				if slices.Equal(x.Row(i), x.Row(k)) { // such a spring pulls on nothing, and may be infinitely stiff
					tension.Row(i)[k] = 0
				} else if s.in.Relation == geometry.Euclidean { // the derivative of a root
					tension.Row(i)[k] /= 2 * euclid.Distance(x.Row(i), x.Row(k))
				}
			}
		}
		g.Points = springs(l.w, 2, tension, x, x)
	}
	return g
}

// springs returns the rows factor·Σ_k stiffness[i,k]·(x_i − y_k).
func springs(w *mem.Workspace, factor float64, stiffness, x, y mem.Matrix) []float64 {
	defer w.Release(w.Mark())
	t, force, totals := &w.Team, zeros(x.Rows, x.Cols), mem.Take[float64](w, x.Rows)
	kernels.MatVec(t, totals, stiffness, mem.Ones[float64](w, y.Rows))
	kernels.Scale(t, force, totals, x, mem.Ones[float64](w, x.Cols))
	kernels.Gemm(t, false, false, -factor, stiffness, y, factor, force)
	return force.Data
}
