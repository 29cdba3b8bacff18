package problem

import (
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// An Operator maps a plan to its gain in three stages, with Q and Q′ the bases of the two forms:
//
//	Reduce   y = Q·T·Q′ᵀ
//	Core     x = weight·(Sym·y·Sym′ + Skew·y·Skew′ᵀ)
//	Expand   gain = linear + Qᵀ·x·Q′
//
// x is small if the forms are factored, and is the quadratic term's gain itself if not.
// The zero Operator is ready for Load.
type Operator[F kernels.Float] struct {
	A, B   geometry.Form[F]
	Weight float64
	Self   SelfForms[F]

	copies  [4]geometry.Form[F] // the memory of the forms in float32
	reduced kernels.Matrix[F]
}

// Load sets the forms, which a float64 operator shares and a float32 one copies.
func (o *Operator[F]) Load(t *kernels.Team, a, b *geometry.Form[float64], weight float64, self *SelfForms[float64]) {
	withSkew := a.HasSkew() && b.HasSkew() // against a symmetric form, a skew part cancels
	o.A, o.B = geometry.ForProducts(t, &o.copies[0], a, withSkew), geometry.ForProducts(t, &o.copies[1], b, withSkew)
	o.Self = SelfForms[F]{geometry.ForProducts(t, &o.copies[2], &self.Rows, false), geometry.ForProducts(t, &o.copies[3], &self.Cols, false)}
	o.Weight = weight
}

// IsFactored reports whether x is smaller than the gain.
func (o *Operator[F]) IsFactored() bool { return o.A.HasBasis() || o.B.HasBasis() }

// Shape returns the size of x and y.
func (o *Operator[F]) Shape() (rows, cols int) { return o.A.Rank() + o.extraRows(), o.B.Rank() }

// Reduce returns y, which is the plan itself without bases, and otherwise lasts until the next call.
func (o *Operator[F]) Reduce(w *mem.Workspace, plan kernels.Matrix[F]) kernels.Matrix[F] {
	if !o.IsFactored() {
		return plan
	}
	o.reduced.Resize(o.Shape())
	y, extra := o.split(o.reduced)
	if extra.Rows > 0 {
		o.reduceSums(w, extra, plan)
	}
	switch {
	case !o.B.HasBasis():
		multiply(w, false, false, 1, o.A.Basis, plan, 0, y)
	case !o.A.HasBasis():
		multiply(w, false, true, 1, plan, o.B.Basis, 0, y)
	default:
		defer w.Release(w.Mark())
		half := mem.TakeOperand[F](w, o.A.Basis.Rows, plan.Cols)
		multiply(w, false, false, 1, o.A.Basis, plan, 0, half)
		multiply(w, false, true, 1, half, o.B.Basis, 0, y)
	}
	return o.reduced
}

// Core writes x.
func (o *Operator[F]) Core(w *mem.Workspace, x, y kernels.Matrix[F]) { o.AddCore(w, x, 1, y, 0) }

// AddCore computes x = alpha·Core(y) + beta·x.
func (o *Operator[F]) AddCore(w *mem.Workspace, x kernels.Matrix[F], alpha float64, y kernels.Matrix[F], beta float64) {
	if o.Self.Exist() {
		o.addWithSelf(w, x, alpha, y, beta)
		return
	}
	o.addCross(w, x, alpha, y, beta)
}

func (o *Operator[F]) addWithSelf(w *mem.Workspace, x kernels.Matrix[F], alpha float64, y kernels.Matrix[F], beta float64) {
	defer w.Release(w.Mark())
	x, gains := o.split(x)
	y, sums := o.split(y)
	if o.addCross(w, x, alpha, y, beta); sums.Rows > 0 {
		o.addSelf(w, gains, alpha, sums, beta)
		return
	}
	rows, cols := marginal.Sums(w, y)
	o.Self.addGain(w, x, alpha, rows, cols)
}

// addCross is AddCore for the term between the spaces.
func (o *Operator[F]) addCross(w *mem.Workspace, x kernels.Matrix[F], alpha float64, y kernels.Matrix[F], beta float64) {
	mark := w.Mark()
	half := mem.TakeOperand[F](w, y.Rows, y.Cols)
	b := &o.B
	if !o.A.IsSparse() && !b.IsSparse() && x.Stride == half.Stride { // the forms' gaps of zeros go into x's
		b = &geometry.Form[F]{Sym: mem.Widened(&w.Team, b.Sym), Skew: mem.Widened(&w.Team, b.Skew)}
		x, half = mem.Widened(&w.Team, x), mem.Widened(&w.Team, half)
	}
	timesTransposed(w, half, y, b, symmetric)
	times(w, x, alpha*o.Weight, &o.A, symmetric, half, beta)
	if o.A.HasSkew() {
		timesTransposed(w, half, y, b, skew)
		times(w, x, alpha*o.Weight, &o.A, skew, half, 1)
	}
	w.Release(mark)
}

// Expand writes linear + sign·Qᵀ·x·Q′. linear may be dst, or have no rows.
func (o *Operator[F]) Expand(w *mem.Workspace, dst, linear kernels.Matrix[F], sign float64, x kernels.Matrix[F]) {
	t := &w.Team
	x, extra := o.split(x)
	switch beta := startFrom(t, dst, linear); {
	case !o.IsFactored() && beta == 0:
		kernels.Affine(t, dst, sign, x, 0)
	case !o.IsFactored():
		kernels.Axpby(t, dst.Data, sign, x.Data, 1, dst.Data)
	case !o.A.HasBasis():
		multiply(w, false, false, sign, x, o.B.Basis, beta, dst)
	case !o.B.HasBasis():
		multiply(w, true, false, sign, o.A.Basis, x, beta, dst)
	default:
		defer w.Release(w.Mark())
		half := mem.TakeOperand[F](w, x.Rows, dst.Cols)
		multiply(w, false, false, 1, x, o.B.Basis, 0, half)
		multiply(w, true, false, sign, o.A.Basis, half, beta, dst)
	}
	if extra.Rows > 0 {
		o.expandSelf(w, dst, sign, extra)
	}
}

// Gain runs all three stages. linear may be dst, or have no rows.
func (o *Operator[F]) Gain(w *mem.Workspace, dst, linear, plan kernels.Matrix[F]) {
	switch {
	case o.Weight == 0 && !o.Self.Exist():
		if startFrom(&w.Team, dst, linear) == 0 {
			kernels.Copy(&w.Team, dst.Data, nil)
		}
	case !o.IsFactored():
		o.AddCore(w, dst, 1, plan, startFrom(&w.Team, dst, linear))
	default:
		defer w.Release(w.Mark())
		y := o.Reduce(w, plan)
		x := mem.TakeOperand[F](w, y.Rows, y.Cols)
		o.Core(w, x, y)
		o.Expand(w, dst, linear, 1, x)
	}
}

// startFrom copies linear to dst, and returns the β with which a product adds to it.
func startFrom[F kernels.Float](t *kernels.Team, dst, linear kernels.Matrix[F]) (beta float64) {
	if linear.Rows == 0 {
		return 0
	}
	if &dst.Data[0] != &linear.Data[0] {
		kernels.Copy(t, dst.Data, linear.Data)
	}
	return 1
}
