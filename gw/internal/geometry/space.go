// Package geometry validates one space and prepares it for the solver: weightless points are
// dropped, the entries are mapped through the loss, centred and scaled, and low rank is found.
// It knows nothing of the space that this one will meet.
package geometry

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// A Space is a caller's space as one argument of a loss. It is read-only once prepared.
//
// Its entries appear as h(C) = Mean + Scale·P, where P has a range of about 1.
type Space struct {
	measure.Measure
	Place fault.Place

	Mean, Scale float64
	Low, High   float64 // bound h(C)
	MeanF       float64 // of f(C); unset for the square loss

	// Full is P. Model is P too, or an approximation of low rank if Approximate.
	Full, Model Form[float64]
	Approximate bool

	// Moments of P under the weights.
	Residue   float64   // the mean, which only rounding keeps from 0
	Square    float64   // the mean square
	Deviation float64   // the standard deviation once row and column means are removed; never near 0
	RowMeans  []float64 // of the symmetric part
	RawMeans  []float64 // rise with the row means of C itself, whatever the loss; empty unless IsCanonical
	Rows      RowStatistics

	Features Cloud
	Own      OwnTerm

	sketched        int  // the rank at which a basis was found for the matrix, or 0
	hasMatrix       bool // dense holds P
	points          Cloud
	dense, factored Form[float64] // own the memory of Full and Model
}

// RowStatistics say how well a space's points can be told apart by the means of their rows.
type RowStatistics struct {
	Distinct int     // the number of points that differ
	Variance float64 // of the means, in units of Square
}

// IsCanonical reports whether the order of the points is independent of the caller's.
func (s *Space) IsCanonical() bool { return len(s.RawMeans) > 0 }

// setDeviation takes the variance that is left once row and column means are removed.
func (s *Space) setDeviation(variance float64) {
	s.Deviation = max(math.Sqrt(max(variance, 0)), leastDeviation*math.Sqrt(s.Square))
}

func (s *Space) describeRows(w *mem.Workspace) {
	s.Rows = RowStatistics{Distinct: 1}
	if s.Square == 0 {
		return
	}
	deviation := math.Sqrt(s.Square)
	for i, mean := range s.RowMeans {
		z := mean / deviation
		s.Rows.Variance += s.Weights[i] * z * z
	}
	defer w.Release(w.Mark())
	t, keys := &w.Team, mem.Take[float64](w, s.Len())
	copy(keys, s.RowMeans)
	// Integer entries tie in their means by accident, so the mean of the neighbours' means counts
	// too, by a factor that no tidy numbers can cancel.
	if !s.Full.HasBasis() {
		weighted := mem.Take[float64](w, s.Len())
		kernels.Mul(t, weighted, s.RowMeans, s.Weights)
		kernels.MatVec(t, keys, s.Full.Sym, weighted)
		kernels.Axpby(t, keys, math.E/deviation, keys, 1, s.RowMeans)
	}
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i]-keys[i-1] > tieGap*deviation {
			s.Rows.Distinct++
		}
	}
}

// weightedSquare returns Σ weights·x².
func weightedSquare(w *mem.Workspace, x, weights []float64) float64 {
	defer w.Release(w.Mark())
	terms := mem.Take[float64](w, len(x))
	kernels.Mul(&w.Team, terms, x, weights)
	return kernels.Dot(&w.Team, terms, x)
}
