package summary

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// Lift makes an iterate of the whole problem from a plan between clusters and its potentials, for
// annealing at a temperature.
func (s *Summary) Lift(w *mem.Workspace, p *problem.Problem, it *transport.Iterate, plan kernels.Matrix[float32], potential []float64, temperature float64) {
	defer w.Release(w.Mark())
	divided := mem.TakeOperand[float64](w, plan.Rows, len(s.cols.cluster))
	for k := range plan.Rows {
		row, masses := divided.Row(k), plan.Row(k)
		for j, l := range s.cols.cluster {
			row[j] = float64(masses[l]) * s.cols.mixtures.Data[int(l)*s.cols.mixtures.Stride+j]
		}
	}
	for i, k := range s.rows.cluster {
		mem.Rescale(&w.Team, it.Plan.Row(i), p.A.Weights[i]/s.Rows.Weights[k], divided.Row(int(k)))
	}
	it.Status = transport.Unrounded
	s.liftPotential(w, &p.Sides.Cols, it.Potential, plan, potential, temperature)
}

// liftPotential fits each point's potential to its gains with the rows' clusters. Those of a cluster's
// points differ by far more than the temperature, so one for all would cost many sweeps.
func (s *Summary) liftPotential(w *mem.Workspace, cols *marginal.Side, dst []float64, plan kernels.Matrix[float32], potential []float64, temperature float64) {
	defer w.Release(w.Mark())
	t, gain := &w.Team, mem.TakeOperand[float64](w, len(s.Rows.Weights), len(dst))
	half, precise := mem.TakeOperand[float32](w, plan.Rows, plan.Cols), mem.TakeOperand[float64](w, plan.Rows, plan.Cols)
	add := func(weight float64, between kernels.Matrix[float32], reach mem.Matrix, beta float64) {
		kernels.Gemm(t, false, false, weight, between, plan, 0, half)
		kernels.Convert(t, precise, half)
		kernels.Gemm(t, false, false, 1, precise, reach, beta, gain)
	}
	add(s.Weight, s.A.Sym, s.reach.Sym, 0)
	if s.A.HasSkew() {
		add(-s.Weight, s.A.Skew, s.reach.Skew, 1)
	}
	for k := range s.linear.Rows {
		kernels.Axpby(t, gain.Row(k), 1, gain.Row(k), 1, s.linear.Row(k))
	}
	masses, colMasses := mem.Take[float64](w, plan.Rows), mem.Take[float64](w, plan.Cols)
	kernels.Convert(t, precise, plan)
	marginal.WriteSums(w, masses, colMasses, precise)
	if !s.Rows.IsRelaxed() {
		masses = s.Rows.Weights
	}
	if s.Self.Cols.Rank() > 0 {
		clear(dst)
		kernels.VecMat(t, dst, colMasses, s.selfReach)
		transport.Outer(w, gain, 1, mem.Ones[float64](w, gain.Rows), dst, 1)
	}
	// One Sinkhorn update of the rows, against the columns' clusters, and then one of the points.
	rows, shifts := mem.Take[float64](w, len(s.Rows.Weights)), mem.Take[float64](w, len(s.Cols.Weights))
	kernels.Gemm(t, false, true, 1, gain, s.cols.mixtures, 0, precise)
	kernels.Log(t, shifts, s.Cols.Weights)
	kernels.Axpby(t, shifts, 1, shifts, 1/temperature, potential)
	kernels.UpdateRows(t, rows, precise, shifts, masses, -temperature)
	kernels.ColLogSumExp(t, dst, 1/temperature, gain, rows)
	mem.Rescale(t, dst, -temperature, dst)
	if cols.IsRelaxed() {
		cols.Relax(w, dst, temperature)
	}
}
