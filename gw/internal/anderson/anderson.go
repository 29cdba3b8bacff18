// Package anderson accelerates a fixed-point iteration x ← g(x). From the last few residuals
// r = g(x) − x it finds the weights c, summing to 1, that minimise |Σ c·r|, and proposes Σ c·g(x).
package anderson

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// MaxDepth is the most iterates that a Mixer remembers.
const MaxDepth = 6

// A Mixer remembers iterates in a ring.
type Mixer[F kernels.Float] struct {
	images, residuals kernels.Matrix[F]
	used              int // rows written since Reset
	count, newest     int // the live rows end at newest
	gram              [MaxDepth][MaxDepth]float64
	weights           [MaxDepth]F
}

// Reset prepares for up to depth iterates of n elements, in the arena's memory.
func (m *Mixer[F]) Reset(arena *mem.Arena, depth, n int) {
	stride := (n + 15) &^ 15
	data := mem.Take[F](arena, 2*depth*stride)
	m.images = kernels.Matrix[F]{Rows: depth, Cols: n, Stride: stride, Data: data}
	m.residuals = kernels.Matrix[F]{Rows: depth, Cols: n, Stride: stride, Data: data[depth*stride:]}
	m.used, m.count, m.newest = 0, 0, depth-1
}

// Forget keeps only the newest iterates.
func (m *Mixer[F]) Forget(keep int) { m.count = min(m.count, keep) }

// Len returns the number of iterates remembered.
func (m *Mixer[F]) Len() int { return m.count }

// Next returns the memory for the next iterate. Fill it, and then call Push to keep it.
func (m *Mixer[F]) Next() (image, residual []F) {
	m.Forget(m.images.Rows - 1)
	row := m.row(-1)
	return m.images.Row(row), m.residuals.Row(row)
}

// Newest returns the last iterate pushed.
func (m *Mixer[F]) Newest() (image, residual []F) {
	return m.images.Row(m.newest), m.residuals.Row(m.newest)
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

// Push keeps the iterate written to Next, and returns the norm of its residual.
func (m *Mixer[F]) Push(t *kernels.Team) float64 {
	m.newest, m.count = m.row(-1), m.count+1
	m.used = max(m.used, m.newest+1)
	dots := m.weights[:m.used]
	kernels.MatVec(t, dots, m.residuals.Slice(0, m.used, 0, m.residuals.Cols), m.residuals.Row(m.newest))
	for row, dot := range dots {
		m.gram[m.newest][row], m.gram[row][m.newest] = float64(dot), float64(dot)
	}
	return math.Sqrt(float64(dots[m.newest]))
}

// Rate returns the newest residual's component along the one before it, as a multiple of that.
// It is 0 without two iterates.
func (m *Mixer[F]) Rate() float64 {
	if before := m.row(1); m.count > 1 && m.gram[before][before] > 0 {
		return m.gram[m.newest][before] / m.gram[before][before]
	}
	return 0
}

// Mix writes the proposal Σ c·(x + damping·r).
func (m *Mixer[F]) Mix(t *kernels.Team, dst []F, damping float64) {
	c := m.solve()
	kernels.Copy(t, dst, nil)
	m.add(t, dst, m.images, &c, 1)
	if damping != 1 {
		m.add(t, dst, m.residuals, &c, damping-1)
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

// solve returns the weights by age. It eliminates in the differences from the newest residual,
// and stops at the first that rounding cannot tell from a combination of the younger ones.
func (m *Mixer[F]) solve() (c [MaxDepth]float64) {
	var a [MaxDepth][MaxDepth]float64 // column 0 is the right-hand side
	newest, n := &m.gram[m.newest], m.count
	for i := 1; i < n; i++ {
		row := m.row(i)
		a[i][0] = newest[m.newest] - newest[row]
		for j := i; j < n; j++ {
			a[i][j] = a[i][0] + m.gram[row][m.row(j)] - newest[m.row(j)]
		}
	}
	for i := 1; i < n; i++ {
		if row := m.row(i); !(a[i][i] > mem.ByPrecision[F](1e-6, 1e-12)*m.gram[row][row]) {
			n = i
			break
		}
		a[i][i] = 1 / a[i][i]
		for k := i + 1; k < n; k++ {
			factor := a[i][k] * a[i][i]
			a[k][0] -= factor * a[i][0]
			for j := k; j < n; j++ {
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
