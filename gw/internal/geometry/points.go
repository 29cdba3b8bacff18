package geometry

import (
	"math"

	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// fromPoints uses |x − y|² = |x|² + |y|² − 2·x·y, which has rank d + 2
// (Scetbon, Peyré and Cuturi, 2022).
func (s preparer) fromPoints(points []float64) error {
	t, n, d, cloud := &s.w.Team, s.Len(), len(points)/s.N, &s.points
	if n > samplePoints && n*d > leastSampledCoordinates && s.w.Err() != nil {
		return s.fromSampledPoints(points)
	}
	if err := s.setPoints(points); err != nil {
		return err
	}
	if !s.config.Loss.IsSquare || n <= d+2 {
		return s.fromDistances(points)
	}
	s.Scale, s.Mean, s.Residue = cloud.Scale*cloud.Scale, 2*cloud.Variance(), 0
	s.Low, s.High = 0, math.Inf(1)
	mem.Resize(n, &s.RowMeans)
	kernels.Affine(t, mem.Row(s.RowMeans), 1, mem.Row(cloud.Lengths), -cloud.Square)

	f, x := &s.factored, cloud.Coordinates
	f.Skew.Resize(0, 0)
	f.Basis.Resize(d+2, n)
	kernels.Convert(t, f.Basis.Slice(0, d, 0, n), x)
	copy(f.Basis.Row(d), s.RowMeans)
	mem.Fill(f.Basis.Row(d+1), 1)
	f.Sym.Resize(d+2, d+2)
	clear(f.Sym.Data)
	for k := range d {
		f.Sym.Row(k)[k] = -2
	}
	f.Sym.Row(d)[d+1], f.Sym.Row(d + 1)[d] = 1, 1
	s.Full, s.Model, s.Approximate = *f, *f, false

	// The doubly centred part is −2·XᵀX, whose mean square is 4·|covariance|².
	defer s.w.Release(s.w.Mark())
	weighted, covariance := mem.TakeOperand[float64](s.w, d, n), mem.TakeMatrix[float64](s.w, d, d)
	kernels.Scale(t, weighted, mem.Ones[float64](s.w, d), x, s.Weights)
	product := func() { kernels.Gemm(t, false, true, 2, weighted, x, 0, covariance) }
	if n <= samplePoints || n*d <= leastSampledCoordinates {
		s.w.Finish(product) // even an interrupted call reports the product plan's value
	} else if product(); s.w.Err() != nil {
		return s.fromSampledPoints(points)
	}
	variance := kernels.Dot(t, covariance.Data, covariance.Data)
	s.Square = variance + 2*weightedSquare(s.w, s.RowMeans, s.Weights)
	s.setDeviation(variance)
	return nil
}

func (s preparer) setPoints(points []float64) error {
	return s.points.set(s.w, &s.Measure, s.Place.In("Points"), points, pointLimit(len(points)/s.N))
}

// fromDistances forms the matrix. Only the square loss keeps its low rank, and with no more
// points than d + 2 it is the smaller of the two.
func (s preparer) fromDistances(points []float64) error {
	n, d, scale := s.Len(), s.points.Dimension(), s.points.Scale
	if !s.config.Limit.Allows(n, n) {
		return s.config.Limit.Refuse(fault.Say("under this loss, the matrix of %v", s.Place.In("Points")), n, n)
	}
	mark := s.w.Mark()
	defer s.w.Release(mark)
	entries, rows := mem.Take[float64](s.w, n*n), mem.Take[float64](s.w, n*d)
	kernels.Transpose(&s.w.Team, kernels.Dense(n, d, rows), s.points.Coordinates)
	interrupted := s.w.Err
	if n <= samplePoints {
		interrupted = nil
	}
	if euclid.MatrixUntil(entries, rows, n, func(squared float64) float64 { return squared * scale * scale }, interrupted) != nil {
		s.w.Release(mark)
		return s.fromSampledPoints(points)
	}
	return s.fromEntries(kernels.Dense(n, n, entries), pointDistances)
}
