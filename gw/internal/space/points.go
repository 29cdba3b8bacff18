package space

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Cloud holds a vector for each kept point as Centre + Scale·(a column of Coordinates).
type Cloud struct {
	Coordinates Matrix // d×n, with weighted mean 0 and no entry beyond ±1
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
	mean := c.Variance() + other.Variance()
	for k, x := range c.Centre {
		mean += (x - other.Centre[k]) * (x - other.Centre[k])
	}
	return mean
}

func (c *Cloud) set(b *Builder, s *Side, field string, values []float64, limit float64) error {
	t, n, d := b.team, s.Len(), len(values)/s.Full
	rows := kernels.Dense(n, d, values)
	if n < s.Full {
		mem.Resize(n*d, &b.gathered)
		for i, at := range s.Kept {
			copy(b.gathered[i*d:], values[at*d:][:d])
		}
		rows.Data = b.gathered
	}
	if _, _, err := checkValues(t, s.Name, field, rows, s.Kept, nil, limit); err != nil {
		return err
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
		mean := kernels.Dot(t, row.Data, s.Weights)
		kernels.Affine(t, row, 1, row, -mean)
		c.Centre[k] = first + mean
	}
	low, high, _ := kernels.Range(t, x)
	c.Scale = max(-low, high, 0x1p-500)
	kernels.Affine(t, x, 1/c.Scale, x, 0)
	mem.Resize(n, &c.Lengths)
	clear(c.Lengths)
	for k := range d {
		kernels.Mul(t, b.vector, x.Row(k), x.Row(k))
		kernels.Axpby(t, c.Lengths, 1, c.Lengths, 1, b.vector)
	}
	c.Square = kernels.Dot(t, c.Lengths, s.Weights)
	return nil
}

// fromPoints uses |x − y|² = |x|² + |y|² − 2·x·y, which has rank d + 2.
func (b *Builder) fromPoints(s *Side, in Input, config Config) error {
	t, n, cloud := b.team, s.Len(), &b.points
	if err := cloud.set(b, s, "Points", in.Points, math.Sqrt(largest/float64(4*len(in.Points)/in.N))); err != nil {
		return err
	}
	x, d := cloud.Coordinates, cloud.Dimension()
	if !config.Loss.Quadratic || n <= d+2 {
		return b.fromDistances(s, config)
	}
	s.Scale, s.Mean, s.Residue = cloud.Scale*cloud.Scale, 2*cloud.Variance(), 0
	s.Low, s.High = 0, math.Inf(1)
	kernels.Affine(t, mem.Row(s.RowMeans), 1, mem.Row(cloud.Lengths), -cloud.Square)

	f := &s.factored
	f.Skew.Resize(0, 0)
	f.Basis.Resize(d+2, n)
	kernels.Convert(t, f.Basis.Slice(0, d, 0, n), x)
	copy(f.Basis.Row(d), s.RowMeans)
	copy(f.Basis.Row(d+1), b.ones)
	f.Sym.Resize(d+2, d+2)
	clear(f.Sym.Data)
	for k := range d {
		f.Sym.Row(k)[k] = -2
	}
	f.Sym.Row(d)[d+1], f.Sym.Row(d + 1)[d] = 1, 1
	s.Exact, s.Rough, s.Approximate = *f, *f, false

	// The doubly centred part is −2·XᵀX, whose mean square is 4·|covariance|².
	b.work.Resize(d, n)
	b.sketch.Resize(d, d)
	clear(b.sketch.Data) // in case the product is interrupted
	kernels.Scale(t, b.work, b.ones[:d], x, s.Weights)
	kernels.Gemm(t, false, true, 2, b.work, x, 0, b.sketch)
	s.Spread = math.Sqrt(kernels.Dot(t, b.sketch.Data, b.sketch.Data))
	s.Square = s.Spread*s.Spread + 2*b.weightedSquare(s.RowMeans, s.Weights)
	return nil
}

// fromDistances forms the matrix. Only the square loss keeps its low rank, and with no more
// points than d + 2 it is the smaller of the two.
func (b *Builder) fromDistances(s *Side, config Config) error {
	n, x := s.Len(), b.points.Coordinates
	if n > config.MaxEntries/n {
		return CheckSize("under this loss, the matrix of "+s.Name.String()+".Points", n, n, config.MaxEntries)
	}
	mem.Resize(n*n, &b.gathered)
	entries := kernels.Dense(n, n, b.gathered)
	b.field = "'s squared distance between Points "
	b.work.Resize(n, x.Rows)
	kernels.Transpose(b.team, b.work, x)
	SquaredDistances(entries, b.work, b.points.Scale)
	return b.fromEntries(s, entries, config)
}

// SquaredDistances computes dst[i,k] = |scale·(row i − row k)|² from the differences, so that it
// is exactly symmetric and never negative.
func SquaredDistances(dst, points Matrix, scale float64) {
	for i := range points.Rows {
		x := points.Row(i)
		for k := range i + 1 {
			sum := 0.0
			for c, y := range points.Row(k) {
				sum += (x[c] - y) * (x[c] - y)
			}
			dst.Row(i)[k], dst.Row(k)[i] = sum*scale*scale, sum*scale*scale
		}
	}
}
