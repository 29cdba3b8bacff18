package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// transport solves a problem that has only a linear term.
func (s *Solver) transport() error {
	p, step := &s.problem, &s.double.sinkhorn
	if p.temperature < coldest*p.size {
		// Whether so small an ε can be resolved depends on the costs that the plan really pays.
		if err := s.exactTransport(); err != nil || p.temperature <= coldest*math.Abs(s.phi) {
			p.temperature = 0
			return err
		}
	}
	step.Reset(s.team, p.a.Weights, p.b.Weights)
	missed := step.Solve(p.linear, 1/p.temperature, roundable(s.settings.Tolerance/4, p.size/p.temperature))
	if err := s.team.Err(); err != nil {
		return err
	}
	step.Plan(s.plan())
	step.Potential(s.potential)
	s.planExists, s.iterations, s.residual = true, 1, 2*missed
	s.settlePlan()
	if err := s.evaluate(); err != nil {
		return err
	}
	return s.checkSinkhorn(missed)
}

func (s *Solver) exactTransport() error {
	p, step := &s.problem, &s.double.sinkhorn
	step.Reset(s.team, p.a.Weights, p.b.Weights)
	// On all but small problems, rough potentials save the simplex more than they cost.
	for heat := 1.0; heat > 0.01 && p.b.Len() > 32; heat /= 4 {
		step.Approach(p.linear, 1/(heat*p.spread), 0.01, 10)
	}
	step.Potential(s.potential)
	assign(s.team, &s.double.gain, p.linear)
	return s.conditionalGradient(true)
}

// Duals writes the potentials of the transport just solved, in the units of its cost and for every
// point: T[i,j] = p[i]·q[j]·exp((f[i] + g[j] − cost[i,j])/ε), or for ε = 0, f[i] + g[j] ≤ cost[i,j]
// with equality where T has mass. A point without weight gets the value it would have with a little.
func (s *Solver) Duals(f, g []float64) {
	p, t := &s.problem, s.team
	cost := kernels.Dense(len(f), len(g), s.settings.Cost)
	unit := 1.0
	if p.temperature > 0 {
		unit = p.temperature * p.unit
	}
	// transform sets the potentials of one side from those of the other.
	transform := func(dst, src []float64, ofColumns bool) {
		side := p.a
		if ofColumns == p.swapped {
			side = p.b
		}
		mem.Resize(len(src), &s.rows)
		mem.Fill(s.rows, math.Inf(-1))
		for k, at := range side.Kept {
			if s.rows[at] = src[at] / unit; p.temperature > 0 {
				s.rows[at] += math.Log(side.Weights[k])
			}
		}
		switch {
		case p.temperature > 0 && ofColumns:
			kernels.ColLogSumExp(t, dst, -1/unit, cost, s.rows)
		case p.temperature > 0:
			kernels.RowLogSumExp(t, dst, -1/unit, cost, s.rows)
		case ofColumns:
			kernels.ColMax(t, dst, -1, cost, s.rows)
		default:
			kernels.RowMax(t, dst, -1, cost, s.rows)
		}
		kernels.Affine(t, mem.Row(dst), -unit, mem.Row(dst), 0)
	}
	known, other := g, f
	if p.swapped {
		known, other = f, g
	}
	p.b.Expand(known, s.potential)
	kernels.Affine(t, mem.Row(known), p.unit, mem.Row(known), 0)
	transform(other, known, p.swapped)
	transform(known, other, !p.swapped)
}
