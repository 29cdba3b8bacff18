package couple

import (
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// An operator maps a plan to its gain in three stages, with Q and S the bases and cores of the sides:
//
//	reduce   y = Q·T·Q′ᵀ
//	core     x = weight·(Sym·y·Sym′ + Skew·y·Skew′ᵀ)
//	expand   gain = linear + Qᵀ·x·Q′
//
// Descent iterates on x, which is small if the sides are factored and the gain itself if not.
type operator[F kernels.Float] struct {
	team   *kernels.Team
	a, b   space.Form[F]
	weight float64

	partial, reduced, half, x kernels.Matrix[F]
	own                       [2]space.Form[F] // float32 copies
}

func (o *operator[F]) load(t *kernels.Team, a, b *space.Form[float64], weight float64) {
	o.team, o.weight = t, weight
	skew := a.HasSkew() && b.HasSkew() // against a symmetric side, a skew part cancels
	o.a, o.b = inPrecision(t, &o.own[0], a, skew), inPrecision(t, &o.own[1], b, skew)
}

func inPrecision[F kernels.Float](t *kernels.Team, own *space.Form[F], form *space.Form[float64], skew bool) (view space.Form[F]) {
	if same, ok := any(form).(*space.Form[F]); ok {
		view = *same
	} else {
		assign(t, &own.Basis, form.Basis)
		assign(t, &own.Sym, form.Sym)
		if skew {
			assign(t, &own.Skew, form.Skew)
		}
		view = *own
	}
	if !skew {
		view.Skew = kernels.Matrix[F]{}
	}
	return view
}

func assign[To, From kernels.Float](t *kernels.Team, dst *kernels.Matrix[To], src kernels.Matrix[From]) {
	dst.Resize(src.Rows, src.Cols)
	kernels.Convert(t, *dst, src)
}

func (o *operator[F]) factored() bool { return o.a.HasBasis() || o.b.HasBasis() }

// shape returns the size of x and y.
func (o *operator[F]) shape() (rows, cols int) { return o.a.Sym.Rows, o.b.Sym.Rows }

// reduce returns y, which is the plan itself without bases.
func (o *operator[F]) reduce(plan kernels.Matrix[F]) kernels.Matrix[F] {
	if o.a.HasBasis() {
		o.partial.Resize(o.a.Basis.Rows, plan.Cols)
		kernels.Gemm(o.team, false, false, 1, o.a.Basis, plan, 0, o.partial)
		plan = o.partial
	}
	if o.b.HasBasis() {
		o.reduced.Resize(o.shape())
		kernels.Gemm(o.team, false, true, 1, plan, o.b.Basis, 0, o.reduced)
		plan = o.reduced
	}
	return plan
}

func (o *operator[F]) core(dst, y kernels.Matrix[F]) { o.addCore(dst, 0, y) }

func (o *operator[F]) addCore(dst kernels.Matrix[F], beta float64, y kernels.Matrix[F]) {
	o.half.Resize(o.shape())
	kernels.Gemm(o.team, false, false, 1, y, o.b.Sym, 0, o.half)
	kernels.Gemm(o.team, false, false, o.weight, o.a.Sym, o.half, beta, dst)
	if o.a.HasSkew() {
		kernels.Gemm(o.team, false, false, -1, y, o.b.Skew, 0, o.half)
		kernels.Gemm(o.team, false, false, o.weight, o.a.Skew, o.half, 1, dst)
	}
}

// startFrom copies linear, which may be dst or have no rows, and returns the β that adds to it.
func (o *operator[F]) startFrom(dst, linear kernels.Matrix[F]) (beta float64) {
	if linear.Rows == 0 {
		return 0
	}
	if &dst.Data[0] != &linear.Data[0] {
		kernels.Copy(o.team, dst.Data, linear.Data)
	}
	return 1
}

// expand writes linear + sign·Qᵀ·x·Q′.
func (o *operator[F]) expand(dst, linear kernels.Matrix[F], sign float64, x kernels.Matrix[F]) {
	switch t, beta := o.team, o.startFrom(dst, linear); {
	case !o.factored() && beta == 0:
		kernels.Affine(t, dst, sign, x, 0)
	case !o.factored():
		kernels.Axpby(t, dst.Data, sign, x.Data, 1, dst.Data)
	case !o.a.HasBasis():
		kernels.Gemm(t, false, false, sign, x, o.b.Basis, beta, dst)
	default:
		if o.b.HasBasis() {
			o.partial.Resize(x.Rows, dst.Cols)
			kernels.Gemm(t, false, false, 1, x, o.b.Basis, 0, o.partial)
			x = o.partial
		}
		kernels.Gemm(t, true, false, sign, o.a.Basis, x, beta, dst)
	}
}

// gain runs all three stages. linear may be dst.
func (o *operator[F]) gain(dst, linear, plan kernels.Matrix[F]) {
	if o.weight == 0 {
		kernels.Copy(o.team, dst.Data, linear.Data)
		return
	}
	if !o.factored() {
		beta := o.startFrom(dst, linear)
		o.addCore(dst, beta, plan)
		return
	}
	o.x.Resize(o.shape())
	o.core(o.x, o.reduce(plan))
	o.expand(dst, linear, 1, o.x)
}
