package problem

import (
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Shape is all that the memory of a problem depends on.
type Shape struct {
	Rows, Cols                geometry.Extent
	Linear, Entropic, Relaxed bool
	Anchors                   int
}

// Shape returns that of the problems between spaces of two extents. Either may give the rows, since
// their weights and their numbers decide.
func (o *Objective) Shape(a, b geometry.Extent, anchors int) Shape {
	rows, cols := a.Union(b), a.Union(b).Within(min(a.N, b.N))
	if min(a.Skew, b.Skew) == 0 { // against a symmetric form, a skew part cancels
		rows.Skew, cols.Skew = 0, 0
	}
	return Shape{rows, cols, o.FeatureWeight > 0, o.Epsilon.Absolute > 0 || o.Epsilon.Relative > 0, o.IsRelaxed(), anchors}
}

// Plan returns the float64s in a plan.
func (s *Shape) Plan() float64 { return mem.Words(s.Rows.N, s.Cols.N) }

// SinglePlan returns the float64s that a plan takes in float32, with rows that fill whole cache lines.
func (s *Shape) SinglePlan() float64 { return mem.Words(s.Rows.N, (s.Cols.N+1)/2) }

// ModelCore is Core for an operator with a basis on either side.
func (s *Shape) ModelCore() float64 {
	return max(mem.Words(s.Rows.Rank, s.Cols.Dense), mem.Words(s.Rows.Dense, s.Cols.Rank)) + s.sums()
}

// ModelProduct is Product for such an operator.
func (s *Shape) ModelProduct() float64 { return 3 * s.ModelCore() }

// Defect returns the float64s that a [Support] and [Defect.Apply] take from the stack: the lists of columns, and in
// float32 a plan beside either a product, or two transposed plans and the rows of a block.
func (s *Shape) Defect() float64 {
	blocks := 2*mem.Words(s.Cols.N, (s.Rows.N+1)/2) + mem.Words(2*blockRows, s.Rows.N+mem.LineEntries)
	return mem.Words(s.Rows.N/blockRows+4, s.Cols.N) + s.SinglePlan() + max(3*s.SinglePlan(), blocks)
}

// Core returns the float64s in an operator's x.
func (s *Shape) Core() float64 { return mem.Words(s.Rows.Dense, s.Cols.Dense) + s.sums() }

// sums returns the float64s in the further rows of an x. Each may have a cache line for one number.
func (s *Shape) sums() float64 {
	if !s.Relaxed {
		return 0
	}
	return mem.Words(s.Rows.N+s.Cols.N, 1) + mem.Words(1, s.Cols.Dense+s.Rows.N+s.Cols.N)
}

// ReserveCore makes room for an x of at most so many rows and columns, and its further rows.
func ReserveCore[F kernels.Float](r *mem.Room, s *Shape, rows, cols int, x *kernels.Matrix[F]) {
	mem.Matrices(r, rows+int(math.Ceil(2*s.sums()/mem.Words(1, cols))), cols, x)
}

// Product returns the float64s that a stage of an operator takes from the stack. The core has half a
// product, and two more for a sparse form.
func (s *Shape) Product() float64 { return max(3*s.Core(), mem.Words(s.Rows.Rank, s.Cols.N)) }

// Change returns the float64s that [Problem.AddChange] takes from the stack.
func (s *Shape) Change() float64 {
	return max(s.Plan()+s.Core()+s.Product(), mem.Words(min(changedRows, s.Rows.Dense), s.Rows.Dense+s.Cols.Dense))
}

// Reserve makes room for the operator of a shape.
func (o *Operator[F]) Reserve(r *mem.Room, s *Shape) {
	geometry.ReserveCopy(r, &o.copies[0], s.Rows, s.Rows.Skew)
	geometry.ReserveCopy(r, &o.copies[1], s.Cols, s.Cols.Skew)
	// Either side alone may have a basis. Room for the larger of the two holds the other.
	rows, cols := s.Rows.Rank, s.Cols.Dense
	if mem.Words(s.Rows.Dense, s.Cols.Rank) > mem.Words(rows, cols) {
		rows, cols = s.Rows.Dense, s.Cols.Rank
	}
	ReserveCore(r, s, rows, cols+mem.LineEntries, &o.reduced)
	if s.Relaxed {
		geometry.ReserveCopy(r, &o.copies[2], s.Rows.BlendExtent(), 0)
		geometry.ReserveCopy(r, &o.copies[3], s.Cols.BlendExtent(), 0)
	}
}

// Reserve makes room for a problem of a shape.
func (p *Problem) Reserve(r *mem.Room, s *Shape) {
	if s.Linear {
		p.ReserveLinear(r, s.Rows.N, s.Cols.N, s.Relaxed)
	}
	if s.Relaxed {
		s.Rows.ReserveBlend(r, &p.Self.Rows)
		s.Cols.ReserveBlend(r, &p.Self.Cols)
	}
	p.full.Reserve(r, s)
	mem.Slices(r, arcsPerPoint*(s.Rows.N+s.Cols.N)+s.Cols.N, &p.listed)
}
