package space

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Form is the matrix Basisᵀ·(Sym + Skew)·Basis. Without rows, Basis is the identity and Skew is 0.
type Form[F kernels.Float] struct{ Basis, Sym, Skew kernels.Matrix[F] }

// HasBasis reports whether the form is factored.
func (f *Form[F]) HasBasis() bool { return f.Basis.Rows > 0 }

// HasSkew reports whether the form is asymmetric.
func (f *Form[F]) HasSkew() bool { return f.Skew.Rows > 0 }

// A Side is a space as one argument of a loss. It is read-only once prepared.
//
// Its entries appear as h(C) = Mean + Scale·P, where P has a range of about 1.
type Side struct {
	Measure
	Name Name

	Mean, Scale float64
	Low, High   float64 // bound h(C)
	MeanF       float64 // of f(C); unset for the square loss

	// Exact is P. Rough is P too, or an approximation of low rank if Approximate.
	Exact, Rough Form[float64]
	Approximate  bool

	// Moments of P under the weights.
	Residue   float64   // the mean, which only rounding keeps from 0
	Square    float64   // the mean square
	Spread    float64   // the standard deviation once row and column means are removed
	RowMeans  []float64 // of the symmetric part
	Distinct  int       // the number of points that RowMeans tell apart
	Skewness  float64   // of RowMeans, in units of √Square
	Eccentric float64   // the share of Square that RowMeans explain

	Features Cloud

	dense, factored Form[float64] // own the memory of Exact and Rough
}

// Form returns Exact or Rough.
func (s *Side) Form(exact bool) *Form[float64] {
	if exact {
		return &s.Exact
	}
	return &s.Rough
}

// Config says how to prepare a side.
type Config struct {
	Loss       *loss.Loss
	Role       loss.Role
	Features   bool
	MaxEntries int
	// Partner, if not 0, is the size of the only space that the side will meet.
	Partner int
}

// SetBare makes s a side with weights and no entries, for plain transport.
func (s *Side) SetBare(name Name, weights []float64, n int) error {
	s.Name, s.Exact, s.Rough, s.Approximate = name, Form[float64]{}, Form[float64]{}, false
	s.Mean, s.Scale, s.MeanF, s.Residue, s.Square, s.Spread = 0, 0, 0, 0, 0, 0
	return s.Set(name, "", weights, n)
}

// A Builder holds the scratch memory for preparing sides.
type Builder struct {
	team          *kernels.Team
	field         string // what errors call the entries
	gathered      []float64
	strip, vector []float64
	ones, other   []float64
	work, sketch  Matrix
	points        Cloud
}

// Prepare fills s from a space whose shape has been checked. If the team is interrupted, s is good
// only for its Measure and the value of the product plan.
func (b *Builder) Prepare(t *kernels.Team, s *Side, name Name, in Input, config Config) error {
	b.team, s.Name = t, name
	if err := s.Set(name, ".Weights", in.Weights, in.N); err != nil {
		return err
	}
	b.fit(s)
	s.Features.Coordinates.Resize(0, 0)
	s.Features.Square = 0
	if config.Features {
		if err := s.Features.set(b, s, "Features", in.Features, largest); err != nil {
			return err
		}
	}
	prepare := b.fromMatrix
	if len(in.Points) > 0 {
		prepare = b.fromPoints
	}
	if err := prepare(s, in, config); err != nil {
		return err
	}
	if t.Err() == nil {
		b.describeRows(s)
	}
	return nil
}

func (b *Builder) fit(s *Side) {
	mem.Resize(s.Len(), &s.RowMeans, &b.vector, &b.other, &b.ones)
	mem.Fill(b.ones, 1)
}

// describeRows finds how well the points can be told apart by their row means.
func (b *Builder) describeRows(s *Side) {
	s.Distinct, s.Skewness, s.Eccentric = 1, 0, 0
	if s.Square == 0 {
		return
	}
	deviation := math.Sqrt(s.Square)
	for i, mean := range s.RowMeans {
		z := mean / deviation
		s.Eccentric += s.Weights[i] * z * z
		s.Skewness += s.Weights[i] * z * z * z
	}
	// Integer entries tie in their means by accident, so the mean of the neighbours' means counts too.
	sorted := append(b.vector[:0], s.RowMeans...)
	if p := s.Exact.Sym; !s.Exact.HasBasis() {
		kernels.Mul(b.team, b.other, s.RowMeans, s.Weights)
		kernels.MatVec(b.team, sorted, p, b.other)
		kernels.Axpby(b.team, sorted, math.E/deviation, sorted, 1, s.RowMeans)
	}
	slices.Sort(sorted)
	for i := 1; i < len(sorted); i++ {
		if sorted[i]-sorted[i-1] > 1e-9*deviation {
			s.Distinct++
		}
	}
}

// Row returns row i of P, or column i if sign is −1. It may use dst and scratch, of s.Len() elements.
func (s *Side) Row(t *kernels.Team, dst, scratch []float64, i int, sign float64) []float64 {
	f := &s.Exact
	if !f.HasBasis() {
		if !f.HasSkew() {
			return f.Sym.Row(i)
		}
		kernels.Axpby(t, dst, 1, f.Sym.Row(i), sign, f.Skew.Row(i))
		return dst
	}
	point, image := f.Basis.Slice(0, f.Basis.Rows, i, i+1), mem.Row(scratch[:f.Basis.Rows])
	kernels.Gemm(t, true, false, 1, point, f.Sym, 0, image)
	if f.HasSkew() {
		kernels.Gemm(t, true, false, sign, point, f.Skew, 1, image)
	}
	clear(dst)
	kernels.VecMat(t, dst, image.Data, f.Basis)
	return dst
}

// Diagonal writes that of P. It uses scratch, of s.Len() elements.
func (s *Side) Diagonal(t *kernels.Team, dst, scratch []float64) {
	f := &s.Exact
	if !f.HasBasis() {
		for i := range dst {
			dst[i] = f.Sym.Row(i)[i]
		}
		return
	}
	clear(dst)
	for k := range f.Basis.Rows {
		clear(scratch)
		kernels.VecMat(t, scratch, f.Sym.Row(k), f.Basis)
		kernels.Mul(t, scratch, scratch, f.Basis.Row(k))
		kernels.Axpby(t, dst, 1, dst, 1, scratch)
	}
}
