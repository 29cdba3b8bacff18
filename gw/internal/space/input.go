// Package space validates a caller's space and prepares it for the solver: weightless points are
// dropped, the entries are mapped through the loss, centred and scaled, and low rank is found.
package space

import (
	"fmt"
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// Matrix is the precision that decides.
type Matrix = kernels.Matrix[float64]

// Input has the fields of gw.Space.
type Input struct {
	N        int
	C        []float64
	Points   []float64
	Weights  []float64
	Features []float64
}

// A Name identifies a space in errors, such as "a" or "inputs[3]", without being formatted before one.
type Name struct {
	Label string
	Index int // −1 if the space is not in a list
}

// Named returns the name of a space that is not in a list.
func Named(label string) Name { return Name{label, -1} }

func (n Name) String() string {
	if n.Index < 0 {
		return n.Label
	}
	return fmt.Sprintf("%s[%d]", n.Label, n.Index)
}

// CheckSize refuses a rows×cols matrix with more than limit entries. rows must be positive.
func CheckSize(what string, rows, cols, limit int) error {
	if cols > limit/rows {
		return fault.TooLarge("%s would be %d×%d, above the limit of %d entries; use fewer points or raise Options.MaxEntries",
			what, rows, cols, limit)
	}
	return nil
}

// CheckShape validates the lengths of a space, and allocates nothing.
func (in *Input) CheckShape(name Name, limit int) error {
	switch n := in.N; {
	case n < 1:
		return fault.Invalid("%v.N is %d; a space needs at least one point", name, n)
	case len(in.C) > 0 && len(in.Points) > 0:
		return fault.Invalid("%v has both C and Points; set only one", name)
	case len(in.Points)%n != 0:
		return fault.Invalid("%v.Points has %d values; %d points need a multiple of %[3]d", name, len(in.Points), n)
	case len(in.Points) == 0 && n > limit/n:
		return CheckSize(name.String()+".C", n, n, limit)
	case len(in.Points) == 0 && len(in.C) != n*n:
		return fault.Invalid("%v.C has %d values; %d points need %d (coordinates go in Points)", name, len(in.C), n, n*n)
	case len(in.Features)%n != 0:
		return fault.Invalid("%v.Features has %d values; %d points need a multiple of %[3]d", name, len(in.Features), n)
	}
	return nil
}

// A Measure is a histogram without its zeros.
type Measure struct {
	Full    int       // points that the caller gave
	Kept    []int     // the caller's index of each point that has weight
	Weights []float64 // positive, summing to 1
	Total   float64   // of the caller's weights; 1 if there are none
}

// Len returns the number of points that have weight.
func (m *Measure) Len() int { return len(m.Kept) }

// Set validates n weights, nil for equal ones, that errors call name followed by field.
func (m *Measure) Set(name Name, field string, weights []float64, n int) error {
	if len(weights) != 0 && len(weights) != n {
		return fault.Invalid("%v%s has %d values; give %d, or nil for equal ones", name, field, len(weights), n)
	}
	heaviest := 0.0
	for i, w := range weights {
		if !(w >= 0 && w <= math.MaxFloat64) {
			return fault.Invalid("%v%s[%d] is %g; it must be finite and not negative", name, field, i, w)
		}
		heaviest = max(heaviest, w)
	}
	if len(weights) != 0 && heaviest == 0 {
		return fault.Invalid("%v%s is all zero; give a positive value, or nil for equal ones", name, field)
	}
	mem.Resize(n, &m.Kept)
	mem.Resize(n, &m.Weights)
	m.Full, m.Kept, m.Weights, m.Total = n, m.Kept[:0], m.Weights[:0], 0
	for i := range n {
		w := 1.0
		if len(weights) != 0 {
			w = weights[i] / heaviest // so that the sum cannot overflow
		}
		if w >= 0x1p-1000 {
			m.Kept, m.Weights, m.Total = append(m.Kept, i), append(m.Weights, w), m.Total+w
		}
	}
	for i := range m.Weights {
		m.Weights[i] /= m.Total
	}
	if m.Total *= heaviest; len(weights) == 0 {
		m.Total = 1
	}
	return nil
}

// Expand writes the values of the kept points into dst, which has an element for every point.
func (m *Measure) Expand(dst, values []float64) {
	clear(dst)
	for i, at := range m.Kept {
		dst[at] = values[i]
	}
}

// Gather copies the entries of src that belong to kept rows and columns.
func Gather(t *kernels.Team, dst, src Matrix, rows, cols *Measure) {
	if rows.Len() == rows.Full && cols.Len() == cols.Full {
		kernels.Convert(t, dst, src)
		return
	}
	for i, at := range rows.Kept {
		to, from := dst.Row(i), src.Row(at)
		for j, at := range cols.Kept {
			to[j] = from[at]
		}
	}
}

// Scatter is the inverse of Gather, with zeros for the other entries.
func Scatter(t *kernels.Team, dst, src Matrix, rows, cols *Measure) {
	if rows.Len() == rows.Full && cols.Len() == cols.Full {
		kernels.Convert(t, dst, src)
		return
	}
	kernels.Copy(t, dst.Data[:dst.Rows*dst.Stride], nil)
	for i, at := range rows.Kept {
		cols.Expand(dst.Row(at), src.Row(i))
	}
}

// largest bounds entries so that products of two, and sums of those, stay finite.
const largest = 1e150

// Find returns the position and value of the first entry of m that is not acceptable.
func Find(m Matrix, acceptable func(float64) bool) (i, j int, value float64) {
	for i := range m.Rows {
		for j, value := range m.Row(i) {
			if !acceptable(value) {
				return i, j, value
			}
		}
	}
	return 0, 0, m.Data[0]
}

// checkValues returns the range of m, or names its first entry that is not finite or is above limit.
// rows and cols give the caller's indices; a nil cols keeps them.
func checkValues(t *kernels.Team, name Name, field string, m Matrix, rows, cols []int, limit float64) (low, high float64, err error) {
	low, high, finite := kernels.Range(t, m)
	if finite && max(-low, high) <= limit {
		return low, high, nil
	}
	i, j, value := Find(m, func(x float64) bool { return math.Abs(x) <= limit })
	if cols != nil {
		j = cols[j]
	}
	cure := fmt.Sprintf("beyond ±%g the discrepancy could overflow, so use larger units", limit)
	switch {
	case math.IsNaN(value):
		cure = "fill it in, or give the point weight 0"
	case math.IsInf(value, 0) && cols != nil:
		cure = "if the graph is disconnected, cap its distances, as build.CapInfinite does"
	case math.IsInf(value, 0):
		cure = "it must be finite"
	}
	return 0, 0, fault.Invalid("%v.%s[%d,%d] is %g; %s", name, field, rows[i], j, value, cure)
}
