package gw

import "github.com/gromov/gromov/gw/internal/fault"

// The kinds of failure, for errors.Is. The returned error's text names the place and the cause.
var (
	// ErrInvalidInput reports a space or an option that has no meaningful answer.
	ErrInvalidInput = fault.ErrInvalidInput
	// ErrNotConverged reports that a loop hit its limit. The result holds the best feasible plan found.
	ErrNotConverged = fault.ErrNotConverged
	// ErrTooLarge reports a matrix with more entries than Options.MaxEntries allows.
	ErrTooLarge = fault.ErrTooLarge
)
