package couple

import (
	"context"
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// plan returns the memory of the float64 plan.
func (s *Solver) plan() matrix {
	s.double.plan.Resize(s.problem.a.Len(), s.problem.b.Len())
	return s.double.plan
}

// settlePlan brings the plan into float64 and onto its marginals. Before any, it is the product plan.
func (s *Solver) settlePlan() {
	if !s.planExists {
		s.productPlan()
		return
	}
	if s.planInSingle {
		kernels.Convert(s.team, s.plan(), s.single.plan)
		s.planInSingle = false
	}
	s.rounder.Round(s.team, s.double.plan, s.problem.a.Weights, s.problem.b.Weights)
}

// evaluate finds the exact gain and value of the settled plan.
func (s *Solver) evaluate() error {
	plan, gain := s.double.plan, &s.double.gain
	gain.Resize(plan.Rows, plan.Cols)
	s.double.exact.gain(*gain, s.problem.linear, plan)
	if err := s.team.Err(); err != nil {
		return err
	}
	s.readValue()
	return nil
}

// readValue uses φ = ½⟨gain + linear, T⟩.
func (s *Solver) readValue() {
	plan := s.double.plan.Data
	if s.phi = kernels.Dot(s.team, s.double.gain.Data, plan) / 2; s.problem.linear.Rows > 0 {
		s.phi += kernels.Dot(s.team, s.problem.linear.Data, plan) / 2
	}
}

// Potentials are stored in the caller's units, which outlast a change of one side.
func (s *Solver) loadPotential() {
	if kept := s.settings.Potential; kept != nil && len(*kept) == len(s.potential) && !math.IsInf(1/s.problem.unit, 0) {
		kernels.Affine(s.team, mem.Row(s.potential), 1/s.problem.unit, mem.Row(*kept), 0)
	}
}

func (s *Solver) savePotential() {
	if kept := s.settings.Potential; kept != nil {
		mem.Resize(len(s.potential), kept)
		kernels.Affine(s.team, mem.Row(*kept), s.problem.unit, mem.Row(s.potential), 0)
	}
}

// importMatrix copies a caller's n×m matrix into the problem's shape.
func (s *Solver) importMatrix(dst, src matrix) {
	p := &s.problem
	if !p.swapped {
		space.Gather(s.team, dst, src, &p.a.Measure, &p.b.Measure)
		return
	}
	if src.Rows != dst.Cols || src.Cols != dst.Rows {
		kept := s.spare(dst.Cols, dst.Rows)
		space.Gather(s.team, kept, src, &p.b.Measure, &p.a.Measure)
		src = kept
	}
	kernels.Transpose(s.team, dst, src)
}

// exportPlan is the inverse of importMatrix, for the current plan.
func (s *Solver) exportPlan(dst []float64) {
	p, plan := &s.problem, s.double.plan
	switch {
	case !p.swapped:
		space.Scatter(s.team, kernels.Dense(p.a.Full, p.b.Full, dst), plan, &p.a.Measure, &p.b.Measure)
	case p.a.Full == plan.Rows && p.b.Full == plan.Cols:
		kernels.Transpose(s.team, kernels.Dense(p.b.Full, p.a.Full, dst), plan)
	default:
		kept := s.spare(plan.Cols, plan.Rows)
		kernels.Transpose(s.team, kept, plan)
		space.Scatter(s.team, kernels.Dense(p.b.Full, p.a.Full, dst), kept, &p.b.Measure, &p.a.Measure)
	}
}

// spare borrows the memory of the acceleration history, between descents.
func (s *Solver) spare(rows, cols int) matrix {
	return kernels.Dense(rows, cols, mem.Take[float64](&s.history, rows*cols))
}

// touch brings the memory of a large plan in now, so that page faults do not delay the return after
// an interruption. The caller's plan is left alone if it may also be the start.
func (s *Solver) touch(ctx context.Context, plan []float64) {
	const large = 1 << 20
	if len(plan) < large || ctx.Done() == nil {
		return
	}
	if s.settings.Init == nil && s.team.Err() == nil {
		kernels.Copy(s.team, plan, nil)
	}
	if s.team.Err() == nil {
		kernels.Copy(s.team, s.plan().Data, nil)
	}
}

// exportProduct writes p·qᵀ straight into the caller's plan.
func (s *Solver) exportProduct(dst []float64) {
	a, b := s.problem.a, s.problem.b
	if s.problem.swapped {
		a, b = b, a
	}
	mem.Resize(a.Full+b.Full, &s.rows)
	p, q := s.rows[:a.Full], s.rows[a.Full:]
	a.Expand(p, a.Weights)
	b.Expand(q, b.Weights)
	kernels.Gemm(s.team, false, false, 1, mem.Column(p), mem.Row(q), 0, kernels.Dense(len(p), len(q), dst))
}
