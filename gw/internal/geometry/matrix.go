package geometry

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A source says where the entries of a matrix came from, for errors.
type source int

const (
	givenMatrix source = iota
	pointDistances
	writtenOut // from a Graph or a Relation
)

// entry names the relation between two kept points.
func (s preparer) entry(from source, i, k int) fault.Phrase {
	if from == givenMatrix {
		return fault.Say("%v", s.Place.In("C").At(s.Kept[i], s.Kept[k]))
	}
	if from == writtenOut {
		return fault.Say("the relation %v", s.Place.In("Relations").At(s.Kept[i], s.Kept[k]))
	}
	return fault.Say("the squared distance of %v", s.Place.In("Points×Points").At(s.Kept[i], s.Kept[k]))
}

func (s preparer) fromMatrix(c []float64) error {
	defer s.w.Release(s.w.Mark())
	return s.fromEntries(s.keptEntries(c), s.source)
}

// keptEntries returns the caller's matrix in the measure's order, in memory that the caller releases.
func (s preparer) keptEntries(c []float64) mem.Matrix {
	n, given := s.Len(), kernels.Dense(s.N, s.N, c)
	if s.AsGiven() {
		return given
	}
	kept := kernels.Dense(n, n, mem.Take[float64](s.w, n*n))
	measure.Gather(&s.w.Team, kept, given, &s.Measure, &s.Measure)
	return kept
}

func (s preparer) checkEntries(entries mem.Matrix) (low, high float64, err error) {
	return relationRange.Extremes(&s.w.Team, entries, func(i, k int) fault.Place { return s.Place.In("C").At(s.Kept[i], s.Kept[k]) })
}

// fromEntries prepares s from the matrix of its kept points, which has no gaps between rows.
func (s preparer) fromEntries(entries mem.Matrix, from source) error {
	t, n, p := &s.w.Team, s.Len(), &s.dense.Sym
	low, high, err := s.checkEntries(entries)
	if err != nil {
		return err
	}
	if s.isLate() {
		return s.fromSampledEntries(entries, from)
	}
	p.Resize(n, n)
	s.hasMatrix = true
	if !s.config.Loss.IsSquare {
		if low, high, err = s.applyLoss(entries, from, &s.config.Loss.Terms[s.config.Role]); err != nil {
			return err
		}
		if s.isLate() {
			return s.fromSampledEntries(entries, from)
		}
		entries = *p
	}
	s.Low, s.High, s.Scale = low, high, max(high-low, leastScale)
	s.Mean = min(max(measure.Mean(s.w, entries, s.Weights, s.Weights), low), high)
	kernels.Affine(t, *p, 1/s.Scale, entries, -s.Mean)
	s.Square = measure.MeanSquare(s.w, *p, s.Weights, s.Weights)

	mem.Resize(n, &s.RowMeans)
	skewMeans := 0.0
	s.dense.Sparse.Skew.Rows = 0
	if isSymmetric(s.w, *p, s.Square) {
		s.dense.Skew.Resize(0, 0)
	} else {
		s.dense.SplitSkew(t)
		kernels.MatVec(t, s.RowMeans, s.dense.Skew, s.Weights)
		skewMeans = weightedSquare(s.w, s.RowMeans, s.Weights)
	}
	kernels.MatVec(t, s.RowMeans, *p, s.Weights)
	s.Residue = kernels.Dot(t, s.RowMeans, s.Weights)
	s.setDeviation(s.Square - 2*(weightedSquare(s.w, s.RowMeans, s.Weights)+skewMeans) + s.Residue*s.Residue)

	sparse := s.compress(t)
	s.Full, s.Model, s.Approximate = s.dense, s.dense, false
	if !sparse {
		s.factor(s.w, s.config.Partner)
	}
	return nil
}

func stripRows(n int) int { return min(n, max(stripEntries/n, leastStripRows)) }

// The acceptable values of a loss's f and h: those that the square loss has on acceptable entries.
var (
	rangeOfF = check.Range{Min: -4 * Largest * Largest, Max: 4 * Largest * Largest}
	rangeOfH = check.Range{Min: -4 * Largest, Max: 4 * Largest}
)

// applyLoss writes h(C) to the space's matrix and returns its range, and finds the mean of f(C).
// It gives up once it is late.
func (s preparer) applyLoss(entries mem.Matrix, from source, terms *loss.Terms) (low, high float64, err error) {
	defer s.w.Release(s.w.Mark())
	t, n, height := &s.w.Team, s.Len(), stripRows(s.Len())
	strip, meansOfF := mem.Take[float64](s.w, height*n), mem.Take[float64](s.w, n)
	apply := func(m loss.Map, within check.Range, first, end int) (mapped mem.Matrix, low, high float64, err error) {
		values := entries.Data[first*n : end*n]
		mapped = kernels.Dense(end-first, n, m.Apply(t, strip[:len(values)], values))
		low, high, finite := kernels.Range(t, mapped)
		if !finite || !within.Holds(low) || !within.Holds(high) {
			i, k, _ := within.Find(mapped)
			err = fault.Invalid("%v is %g; %v", s.entry(from, first+i, k), values[i*n+k], terms.Domain)
		}
		return mapped, low, high, err
	}
	low, high = math.Inf(1), math.Inf(-1)
	if s.config.Relaxed {
		s.Own.Matrix.Resize(n, n)
	}
	for first := 0; first < n && !s.isLate(); first += height {
		end := min(first+height, n)
		f, _, _, err := apply(terms.F, rangeOfF, first, end)
		if err != nil {
			return 0, 0, err
		}
		kernels.MatVec(t, meansOfF[first:end], f, s.Weights)
		if s.config.Relaxed {
			kernels.Convert(t, s.Own.Matrix.Slice(first, end, 0, n), f)
		}
		h, least, greatest, err := apply(terms.H, rangeOfH, first, end)
		if err != nil {
			return 0, 0, err
		}
		kernels.Convert(t, s.dense.Sym.Slice(first, end, 0, n), h)
		low, high = min(low, least), max(high, greatest)
	}
	s.MeanF = kernels.Dot(t, meansOfF, s.Weights)
	if s.config.Relaxed && !s.isLate() {
		s.keepOwnTerm()
	}
	return low, high, nil
}

// isSymmetric reports whether p differs from its transpose by no more than rounding.
func isSymmetric(w *mem.Workspace, p mem.Matrix, meanSquare float64) bool {
	defer w.Release(w.Mark())
	t, n, height := &w.Team, p.Rows, stripRows(p.Rows)
	strip, ones := mem.Take[float64](w, height*n), mem.Ones[float64](w, n)
	for first := 0; first < n; first += height {
		end := min(first+height, n)
		transposed := kernels.Dense(end-first, n-first, strip)
		kernels.Transpose(t, transposed, p.Slice(first, n, first, end))
		difference := kernels.Scale(t, transposed, ones[first:end], p.Slice(first, end, first, n), ones[first:])
		if difference > skewNoise*math.Sqrt(meanSquare)*float64(transposed.Rows*transposed.Cols) {
			return false
		}
	}
	return true
}
