// Package anderson accelerates a fixed-point iteration that climbs towards a maximum, by mixing its
// last few iterates (Anderson, 1965; type I in Fang and Saad, 2009).
//
// Each iterate has a position, the slope of the objective there, and an image, which is where a
// plain step leads. The slopes give a quadratic model on the affine span of the last few positions.
// The weights c of the model's top, applied to the images, give the proposal. Unlike weights that
// minimise the residual, these are not drawn to saddles.
package anderson

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// MaxDepth is the most iterates that a Mixer remembers.
const MaxDepth = 8

// Arrays is the number of vectors that each iterate takes.
const Arrays = 3

// leastPivot is the share of a direction's curvature that the younger ones must leave unexplained.
// With less, the weights would be large and mostly noise.
const leastPivot = 1e-4

// A Record is what the history keeps of an iterate.
type Record[F kernels.Float] struct{ Position, Slope, Image []F }

// A Mixer remembers iterates in a ring.
type Mixer[F kernels.Float] struct {
	positions, slopes, images kernels.Matrix[F]

	used          int        // rows written since Reset
	count, newest int        // the live rows end at newest
	dots          mem.Matrix // ⟨position i, slope j⟩, by row
	weights       [MaxDepth]F
}

// Reset prepares for up to depth iterates of n elements, in memory that the caller releases.
func (m *Mixer[F]) Reset(w *mem.Workspace, depth, n int) {
	all := mem.TakeOperand[F](w, Arrays*depth, n)
	for i, rows := range [Arrays]*kernels.Matrix[F]{&m.positions, &m.slopes, &m.images} {
		*rows = all.Slice(i*depth, (i+1)*depth, 0, n)
	}
	m.dots, m.used, m.count, m.newest = mem.TakeOperand[float64](w, depth, depth), 0, 0, depth-1
}

// Forget keeps only the newest iterates.
func (m *Mixer[F]) Forget(keep int) { m.count = min(m.count, keep) }

// Len returns the number of iterates remembered.
func (m *Mixer[F]) Len() int { return m.count }

// Next returns the memory for the next iterate. Fill it, and then call Push.
// Elements of Image that are never written stay zero.
func (m *Mixer[F]) Next(t *kernels.Team) Record[F] {
	m.Forget(m.images.Rows - 1)
	row := m.row(-1)
	if row == m.used {
		kernels.Copy(t, m.images.Row(row), nil)
	}
	return m.at(row)
}

// Newest returns the last iterate pushed.
func (m *Mixer[F]) Newest() Record[F] { return m.at(m.newest) }

func (m *Mixer[F]) at(row int) Record[F] {
	return Record[F]{m.positions.Row(row), m.slopes.Row(row), m.images.Row(row)}
}

// row returns where the iterate of this age is.
func (m *Mixer[F]) row(age int) int {
	switch row := m.newest - age; {
	case row < 0:
		return row + m.images.Rows
	case row == m.images.Rows:
		return 0
	default:
		return row
	}
}

// Push keeps the iterate written to Next. It returns the objective's derivatives at both ends of
// the way from the iterate before, or zeros if there is none.
func (m *Mixer[F]) Push(t *kernels.Team) (leaving, arriving float64) {
	before := m.newest
	m.newest, m.count = m.row(-1), m.count+1
	m.used = max(m.used, m.newest+1)
	now, dots, n := m.newest, m.weights[:m.used], m.slopes.Cols
	kernels.MatVec(t, dots, m.slopes.Slice(0, m.used, 0, n), m.positions.Row(now))
	for row, dot := range dots {
		m.dots.Row(now)[row] = float64(dot)
	}
	if m.count == 1 {
		return 0, 0
	}
	kernels.MatVec(t, dots, m.positions.Slice(0, m.used, 0, n), m.slopes.Row(now))
	for row, dot := range dots {
		m.dots.Row(row)[now] = float64(dot)
	}
	return m.dots.Row(now)[before] - m.dots.Row(before)[before], m.dots.Row(now)[now] - m.dots.Row(before)[now]
}

// Replace puts the iterate written to Next in the place of the newest, and moves the others as far. After a small
// change in the objective's slope, the differences between them still tell its curvature.
func (m *Mixer[F]) Replace(t *kernels.Team) {
	next, count := m.row(-1), m.count
	for _, rows := range [Arrays]*kernels.Matrix[F]{&m.positions, &m.slopes, &m.images} {
		shift := rows.Row(next)
		kernels.Axpby(t, shift, 1, shift, -1, rows.Row(m.newest))
		for age := range count {
			kernels.Axpby(t, rows.Row(m.row(age)), 1, rows.Row(m.row(age)), 1, shift)
		}
	}
	m.used = max(m.used, next+1)
	for range count {
		m.Pop()
	}
	for range count {
		m.Push(t)
	}
}

// Pop takes back the last Push.
func (m *Mixer[F]) Pop() { m.newest, m.count = m.row(1), m.count-1 }

// Mix writes the proposal Σ c·(image + lean·slope).
func (m *Mixer[F]) Mix(t *kernels.Team, dst []F, lean float64) {
	c := m.solve()
	kernels.Copy(t, dst, nil)
	m.add(t, dst, m.images, &c, 1)
	if lean != 0 {
		m.add(t, dst, m.slopes, &c, lean)
	}
}

// add skips forgotten rows, which may hold NaN. The live ones are at most two runs of the ring.
func (m *Mixer[F]) add(t *kernels.Team, dst []F, rows kernels.Matrix[F], c *[MaxDepth]float64, factor float64) {
	for age := range m.count {
		m.weights[m.row(age)] = F(factor * c[age])
	}
	first, end := m.row(m.count-1), m.newest+1
	if m.count == rows.Rows {
		first, end = 0, rows.Rows
	} else if first >= end {
		kernels.VecMat(t, dst, m.weights[first:rows.Rows], rows.Slice(first, rows.Rows, 0, rows.Cols))
		first = 0
	}
	kernels.VecMat(t, dst, m.weights[first:end], rows.Slice(first, end, 0, rows.Cols))
}

// solve returns the weights by age. It eliminates in the differences from the newest position,
// youngest first, and stops at one that adds no new direction.
func (m *Mixer[F]) solve() (c [MaxDepth]float64) {
	var a [MaxDepth][MaxDepth]float64 // the negated Hessian; column 0 is the gradient
	var own [MaxDepth]float64
	now, n := m.newest, m.count
	for i := 1; i < n; i++ {
		dots := m.dots.Row(m.row(i))
		a[i][0] = dots[now] - m.dots.Row(now)[now]
		for j := 1; j < n; j++ {
			a[i][j] = a[i][0] - dots[m.row(j)] + m.dots.Row(now)[m.row(j)]
		}
		own[i] = math.Abs(a[i][i])
	}
	for i := 1; i < n; i++ {
		// Where the model curves upwards, going by the curvature's size still climbs.
		if i == 1 {
			a[i][i] = math.Abs(a[i][i])
		}
		if !(a[i][i] > leastPivot*own[i]) {
			n = i
			break
		}
		a[i][i] = 1 / a[i][i]
		for k := i + 1; k < n; k++ {
			factor := a[k][i] * a[i][i]
			a[k][0] -= factor * a[i][0]
			for j := i + 1; j < n; j++ {
				a[k][j] -= factor * a[i][j]
			}
		}
	}
	c[0] = 1
	for i := n - 1; i > 0; i-- {
		sum := a[i][0]
		for j := i + 1; j < n; j++ {
			sum -= a[i][j] * c[j]
		}
		c[i] = sum * a[i][i]
		c[0] -= c[i]
	}
	return c
}
