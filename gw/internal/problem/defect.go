package problem

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Defect is the linear map from a plan to what a model gets wrong of its gain. That is small, so it can be
// taken in float32 and left out where the plan is all but empty, which the gain itself cannot.
type Defect struct{ Full, Model *Operator[float32] }

type matrix32 = kernels.Matrix[float32]

// Apply writes the defect of a plan, or of a change in one. The plan counts as 0 outside the support's mass,
// and the defect outside its reach.
func (d Defect) Apply(w *mem.Workspace, dst, plan matrix32, s *Support) {
	defer w.Release(w.Mark())
	t, inside := &w.Team, mem.TakeMatrix[float32](w, plan.Rows, plan.Cols)
	if len(s.mass.counts) == 0 {
		d.Full.crossGain(w, dst, plan)
		d.Model.crossGain(w, inside, plan)
		kernels.Axpby(t, dst.Data, 1, dst.Data, -1, inside.Data)
		return
	}
	kernels.Copy(t, inside.Data, nil)
	s.mass.copy(inside, 1, plan)
	d.Model.crossGain(w, inside, inside)
	kernels.Copy(t, dst.Data, nil)
	s.reach.copy(dst, -1, inside)
	s.addProduct(w, dst, d.Full.Weight, d.Full.A.Sym, plan, d.Full.B.Sym, inside)
	if d.Full.A.HasSkew() {
		s.addProduct(w, dst, -d.Full.Weight, d.Full.A.Skew, plan, d.Full.B.Skew, inside)
	}
}

// crossGain writes the gain of the term between the spaces alone. If the operator is factored, dst may be plan.
func (o *Operator[F]) crossGain(w *mem.Workspace, dst, plan kernels.Matrix[F]) {
	self := o.Self
	o.Self = SelfForms[F]{}
	o.Gain(w, dst, kernels.Matrix[F]{}, plan)
	o.Self = self
}

// copy sets dst to factor·x within the blocks.
func (c *cover) copy(dst matrix32, factor float32, x matrix32) {
	for k := range c.counts {
		rows, cols := c.block(k)
		for _, i := range rows {
			to, from := dst.Row(int(i)), x.Row(int(i))
			for _, j := range cols {
				to[j] = factor * from[j]
			}
		}
	}
}

// addProduct adds alpha·a·x·b to dst, from the mass and within the reach. It overwrites half, of their shape.
func (s *Support) addProduct(w *mem.Workspace, dst matrix32, alpha float64, a, x, b, half matrix32) {
	defer w.Release(w.Mark())
	for k := 0; k < len(s.mass.counts) && w.Err() == nil; k++ {
		rows, cols := s.mass.block(k)
		multiplyRows(w, half, x, b, rows, cols)
	}
	flipped := mem.TakeOperand[float32](w, half.Cols, half.Rows)
	kernels.Transpose(&w.Team, flipped, half)
	for k := 0; k < len(s.reach.counts) && w.Err() == nil; k++ {
		rows, cols := s.reach.block(k)
		addBlock(w, dst, alpha, a, flipped, rows, cols)
	}
}

// multiplyRows writes some rows of x·b, in which x is 0 outside some columns.
func multiplyRows(w *mem.Workspace, dst, x, b matrix32, rows, cols []int32) {
	defer w.Release(w.Mark())
	block, product := mem.TakeOperand[float32](w, len(rows), x.Cols), mem.TakeOperand[float32](w, len(rows), b.Cols)
	for r, i := range rows {
		to, from := block.Row(r), x.Row(int(i))
		for c, j := range cols {
			to[c] = from[j]
		}
	}
	multiply(w, false, false, 1, block.Slice(0, len(rows), 0, len(cols)), takeRows(w, b, cols), 0, product)
	for r, i := range rows {
		copy(dst.Row(int(i)), product.Row(r))
	}
}

// addBlock adds some rows and columns of alpha·a·bᵀ to dst.
func addBlock(w *mem.Workspace, dst matrix32, alpha float64, a, b matrix32, rows, cols []int32) {
	defer w.Release(w.Mark())
	block := mem.TakeOperand[float32](w, len(cols), len(rows))
	multiply(w, false, true, alpha, takeRows(w, b, cols), takeRows(w, a, rows), 0, block)
	for r, i := range rows {
		to := dst.Row(int(i))
		for c, j := range cols {
			to[j] += block.Data[c*block.Stride+r]
		}
	}
}

// takeRows returns a copy of some rows, in memory that the caller releases.
func takeRows(w *mem.Workspace, m matrix32, rows []int32) matrix32 {
	some := mem.TakeOperand[float32](w, len(rows), m.Cols)
	for r, i := range rows {
		copy(some.Row(r), m.Row(int(i)))
	}
	return some
}
