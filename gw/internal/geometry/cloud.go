package geometry

import (
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Cloud holds a vector for each kept point as Centre + Scale·(a column of Coordinates).
type Cloud struct {
	Coordinates mem.Matrix // d×n, with weighted mean 0 and no entry beyond ±1
	Centre      []float64
	Scale       float64
	Lengths     []float64 // squared, of the columns
	Square      float64   // their mean
}

// Dimension returns d.
func (c *Cloud) Dimension() int { return c.Coordinates.Rows }

// Variance returns the mean squared distance from the centre.
func (c *Cloud) Variance() float64 { return c.Square * c.Scale * c.Scale }

// MeanSquaredDistance returns that between the vectors of two clouds.
func (c *Cloud) MeanSquaredDistance(other *Cloud) float64 {
	var gap [1]float64
	euclid.SquaredFrom(gap[:], c.Centre, other.Centre)
	return c.Variance() + other.Variance() + gap[0]
}

func (c *Cloud) clear() {
	c.Coordinates.Resize(0, 0)
	c.Centre, c.Square = c.Centre[:0], 0
}

// set takes a row of values within ±limit for each of the caller's points.
func (c *Cloud) set(w *mem.Workspace, m *measure.Measure, place fault.Place, values []float64, limit float64) error {
	defer w.Release(w.Mark())
	t, n, d := &w.Team, m.Len(), len(values)/m.N
	rows := kernels.Dense(n, d, values)
	if !m.AsGiven() {
		rows.Data = mem.Take[float64](w, n*d)
		for i, at := range m.Kept {
			copy(rows.Row(i), values[at*d:])
		}
	}
	if _, _, found := (check.Range{Min: -limit, Max: limit}).Scan(t, rows); found {
		return checkRows(place, values, m.N, m.Kept, limit)
	}
	c.Coordinates.Resize(d, n)
	x := c.Coordinates
	kernels.Transpose(t, x, rows)
	mem.Resize(d, &c.Centre)
	for k := range d {
		// The first shift is exact where the offset is large, so that the second can centre well.
		row := mem.Row(x.Row(k))
		first := row.Data[0]
		kernels.Affine(t, row, 1, row, -first)
		mean := kernels.Dot(t, row.Data, m.Weights)
		kernels.Affine(t, row, 1, row, -mean)
		c.Centre[k] = first + mean
	}
	low, high, _ := kernels.Range(t, x)
	c.Scale = max(-low, high, leastCloudScale)
	kernels.Affine(t, x, 1/c.Scale, x, 0)
	mem.Resize(n, &c.Lengths)
	clear(c.Lengths)
	squares := mem.Take[float64](w, n)
	for k := range d {
		kernels.Mul(t, squares, x.Row(k), x.Row(k))
		kernels.Axpby(t, c.Lengths, 1, c.Lengths, 1, squares)
	}
	c.Square = kernels.Dot(t, c.Lengths, m.Weights)
	return nil
}
