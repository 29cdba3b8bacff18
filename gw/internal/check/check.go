// Package check validates the sizes and the entries of callers' row-major matrices.
// In every function, name is what the caller's documentation calls the argument.
package check

import (
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/kernels"
)

// DefaultLimit is the Limit unless the caller sets another.
const DefaultLimit Limit = 1 << 28

// Unlimited allows any shape, for a call that forms no matrix.
const Unlimited Limit = -1

// A Limit is the most entries that one matrix may have.
type Limit int

// Allows reports whether a rows×cols matrix is within the limit, without overflow.
func (l Limit) Allows(rows, cols int) bool { return rows < 1 || l == Unlimited || cols <= int(l)/rows }

// Refuse returns the error for a matrix that a caller's own limit does not allow.
// what is a string, a fault.Place or a fault.Phrase.
func (l Limit) Refuse(what any, rows, cols int) error {
	return l.refuse(what, rows, cols, fault.Say("use fewer points or raise %v", fault.Name("MaxEntries")))
}

// Check is Refuse, if the limit does not allow the matrix.
func (l Limit) Check(what string, rows, cols int) error {
	if l.Allows(rows, cols) {
		return nil
	}
	return l.Refuse(what, rows, cols)
}

func (l Limit) refuse(what any, rows, cols int, cure fault.Phrase) error {
	return fault.TooLarge("%v would be %d×%d, above the limit of %d entries; %v", what, rows, cols, l, cure)
}

// Size refuses a result above the default limit, for functions that take no other.
func Size(rows, cols int) error {
	if DefaultLimit.Allows(rows, cols) {
		return nil
	}
	return DefaultLimit.refuse("the result", rows, cols, fault.Say("use fewer points, such as %v", fault.Name("build.FarthestPoints")))
}

// Count requires n ≥ 1.
func Count(name string, n int) error {
	if n < 1 {
		return fault.Invalid("%v is %d; it must be at least 1", fault.Name(name), n)
	}
	return nil
}

// Matrix requires values to be rows equal, non-empty rows with entries in r, and returns their length.
func Matrix(name string, values []float64, rows int, r Range) (cols int, err error) {
	if err := Count("the number of rows of "+name, rows); err != nil {
		return 0, err
	}
	place := fault.Name(name)
	if len(values) == 0 || len(values)%rows != 0 {
		return 0, fault.Invalid("%v has %d entries; its %d rows need a positive multiple of %[3]d", place, len(values), rows)
	}
	cols = len(values) / rows
	return cols, r.entries(kernels.Dense(rows, cols, values), place.At)
}

// Distances requires dist to be an n×n matrix of finite, non-negative numbers.
func Distances(dist []float64, n int) error {
	cols, err := Matrix("dist", dist, n, Distance)
	if err == nil && cols != n {
		return fault.Invalid("dist is %d×%d; it must be square (build.Distances makes one from points)", n, cols)
	}
	return err
}
