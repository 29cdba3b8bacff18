// Package check validates the row-major matrices that gw's subpackages take.
// In every function, name is what the caller's documentation calls the argument.
package check

import (
	"fmt"
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
)

// A Range is a closed interval of acceptable entries. NaN is in no Range.
type Range struct {
	Min, Max float64
	Cure     string // what to tell the caller about an entry outside it
}

// The ranges that several packages ask for.
var (
	Finite      = Range{-math.MaxFloat64, math.MaxFloat64, "replace it with a finite number"}
	NonNegative = Range{0, math.MaxFloat64, "entries must be finite and not negative"}
	Distance    = Range{0, math.MaxFloat64, "distances must be finite and not negative (build.CapInfinite removes +Inf)"}
)

// Size refuses a rows×cols result with too many entries. rows must be positive.
func Size(rows, cols int) error {
	if cols > fault.DefaultMaxEntries/rows {
		return fault.TooLarge("a %d×%d result has more than %d entries; use fewer points (see build.FarthestPoints)",
			rows, cols, fault.DefaultMaxEntries)
	}
	return nil
}

// Count requires n ≥ 1.
func Count(name string, n int) error {
	if n < 1 {
		return fault.Invalid("%s is %d; it must be at least 1", name, n)
	}
	return nil
}

// Entries requires every value to be in r, whatever the shape.
func Entries(name string, values []float64, r Range) error {
	if i := r.firstOutside(values); i >= 0 {
		return r.refuse(fmt.Sprintf("%s[%d]", name, i), values[i])
	}
	return nil
}

// Matrix requires values to be rows equal, non-empty rows with entries in r, and returns their length.
func Matrix(name string, values []float64, rows int, r Range) (cols int, err error) {
	if err := Count("the number of rows of "+name, rows); err != nil {
		return 0, err
	}
	if len(values) == 0 || len(values)%rows != 0 {
		return 0, fault.Invalid("%s has %d entries; its %d rows need a positive multiple of %[3]d", name, len(values), rows)
	}
	cols = len(values) / rows
	if i := r.firstOutside(values); i >= 0 {
		return 0, r.refuse(fmt.Sprintf("%s at row %d, column %d", name, i/cols, i%cols), values[i])
	}
	return cols, nil
}

// Distances requires dist to be an n×n matrix of finite, non-negative numbers.
func Distances(dist []float64, n int) error {
	cols, err := Matrix("dist", dist, n, Distance)
	if err == nil && cols != n {
		return fault.Invalid("dist is %d×%d; it must be square (build.Distances makes one from points)", n, cols)
	}
	return err
}

func (r Range) firstOutside(values []float64) int {
	for i, v := range values {
		if !(v >= r.Min && v <= r.Max) {
			return i
		}
	}
	return -1
}

func (r Range) refuse(place string, value float64) error {
	return fault.Invalid("%s is %g; %s", place, value, r.Cure)
}
