package problem

import (
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A cover is a set of blocks of a plan. Each has a few rows whose points are close, and so send their mass to
// much the same columns, and those columns.
type cover struct {
	rows    []int32 // blockRows for each block
	counts  []int32 // of each block's columns
	columns []int32 // a row of the plan's width for each block
}

func (c *cover) block(k int) (rows, cols []int32) {
	return c.rows[k*blockRows : min((k+1)*blockRows, len(c.rows))], c.columns[k*(len(c.columns)/len(c.counts)):][:c.counts[k]]
}

// list gives a block the columns whose sums are above a bound, and returns how many those are.
func list[F kernels.Float](c *cover, k int, sums []F, least float64) (count int) {
	columns := c.columns[k*len(sums):]
	for j, sum := range sums {
		if sum > F(least) {
			columns[count], count = int32(j), count+1
		}
	}
	c.counts[k] = int32(count)
	return count
}

// A Support says where a plan has nearly all its mass, and where it may have some once its gain is corrected.
// The zero Support is everywhere.
type Support struct{ mass, reach cover }

// FindSupport returns that of a plan, in memory that the caller releases. It is everywhere unless less saves work.
func FindSupport[F kernels.Float](w *mem.Workspace, p *Problem, plan kernels.Matrix[F]) (s Support) {
	n, m := plan.Rows, plan.Cols
	if n < leastBlocks*blockRows || !p.A.Model.HasBasis() || !isWrittenOut(&p.A.Full) || !isWrittenOut(&p.B.Full) {
		return s
	}
	blocks, order := (n+blockRows-1)/blockRows, mem.Identity(mem.Take[int32](w, n))
	gatherNeighbours(order, &p.A.Model)
	s.mass = cover{order, mem.Zeros[int32](w, blocks), mem.Take[int32](w, blocks*m)}
	s.reach = cover{order, mem.Zeros[int32](w, blocks), mem.Take[int32](w, blocks*m)}
	sums, listed := mem.Take[F](w, m), 0
	for k := range blocks {
		rows, _ := s.mass.block(k)
		clear(sums)
		for _, i := range rows {
			kernels.Axpby(&w.Team, sums, 1, sums, 1, plan.Row(int(i)))
		}
		uniform := float64(len(rows)) / float64(n) / float64(m)
		listed += list(&s.mass, k, sums, massDensity*uniform) + list(&s.reach, k, sums, reachDensity*uniform)
	}
	if float64(listed) > mostCovered*float64(2*blocks*m) {
		return Support{}
	}
	return s
}

func isWrittenOut(f *geometry.Form[float64]) bool { return !f.HasBasis() && !f.IsSparse() }

// gatherNeighbours orders points so that those of each block are close. It halves them along the axis of a model
// on which they differ most, as a k-d tree does (Bentley, 1975).
func gatherNeighbours(points []int32, model *geometry.Form[float64]) {
	if len(points) <= blockRows {
		return
	}
	axis, widest := 0, 0.0
	for k := range min(model.Basis.Rows, sortingAxes) {
		coordinates, sum, squares := model.Basis.Row(k), 0.0, 0.0
		for _, i := range points {
			sum, squares = sum+coordinates[i], squares+coordinates[i]*coordinates[i]
		}
		if width := math.Abs(model.Sym.Row(k)[k]) * math.Sqrt(squares-sum*sum/float64(len(points))); width > widest {
			axis, widest = k, width
		}
	}
	mem.SortBy(points, model.Basis.Row(axis))
	half := (len(points) + blockRows - 1) / blockRows / 2 * blockRows
	gatherNeighbours(points[:half], model)
	gatherNeighbours(points[half:], model)
}
