package gw

import "errors"

// The kinds of failure, for errors.Is. The returned error's text names the place and the cause.
var (
	// ErrInvalidInput reports a space or an option that has no meaningful answer.
	ErrInvalidInput = errors.New("gw: invalid input")
	// ErrNotConverged reports that a loop hit its limit. The result holds the best feasible plan found.
	ErrNotConverged = errors.New("gw: not converged")
	// ErrTooLarge reports a matrix with more entries than Options.MaxEntries allows.
	ErrTooLarge = errors.New("gw: too large")
)
