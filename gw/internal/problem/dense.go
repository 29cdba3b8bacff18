package problem

import (
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A Dense is a small problem with its matrices written out, for the searches that read single entries:
//
//	φ(T) = ⟨Linear, T⟩ + ½·Weight·⟨A T Bᵀ, T⟩ + the self terms.
//
// A and B have no basis, and either both have a skew part or neither has. All matrices have zeros in their gaps.
type Dense struct {
	A, B   geometry.Form[float32]
	Linear kernels.Matrix[float32] // no rows if there is none
	Weight float64
	Self   SelfForms[float32]
	marginal.Sides
}

// WriteOut returns the problem as a Dense, in memory that the caller releases.
func WriteOut(w *mem.Workspace, p *Problem) Dense {
	skew := p.full.A.HasSkew()
	linear := mem.TakeAs[float32](w, p.Linear)
	transport.Soften(&p.LinearTerm, linear, swapMargin)
	self := SelfForms[float32]{writeOut(w, &p.Self.Rows, false), writeOut(w, &p.Self.Cols, false)}
	return Dense{writeOut(w, &p.A.Full, skew), writeOut(w, &p.B.Full, skew), linear, p.Weight, self, p.Sides}
}

func writeOut(w *mem.Workspace, form *geometry.Form[float64], skew bool) (dense geometry.Form[float32]) {
	part := func(core mem.Matrix) kernels.Matrix[float32] {
		if !form.HasBasis() {
			return mem.TakeAs[float32](w, core)
		}
		n := form.Basis.Cols
		whole, points := mem.TakeMatrix[float64](w, n, n), mem.TakeOperand[float64](w, n, form.Basis.Rows)
		kernels.Transpose(&w.Team, points, form.Basis)
		(&geometry.Form[float64]{Sym: core}).PullBack(w, whole, points)
		return mem.TakeAs[float32](w, whole)
	}
	dense.Sym = part(form.Sym)
	if skew {
		dense.Skew = part(form.Skew)
	}
	return dense
}
