// Package fault defines the kinds of error that gw and its subpackages share.
package fault

import (
	"errors"
	"fmt"
)

// DefaultMaxEntries bounds the entries of one matrix unless the caller sets another limit.
const DefaultMaxEntries = 1 << 28

// The sentinels that gw exports.
var (
	ErrInvalidInput = errors.New("gw: invalid input")
	ErrNotConverged = errors.New("gw: not converged")
	ErrTooLarge     = errors.New("gw: too large")
)

// Invalid returns an ErrInvalidInput with a formatted cause.
func Invalid(format string, args ...any) error { return wrap(ErrInvalidInput, format, args) }

// NotConverged returns an ErrNotConverged with a formatted cause.
func NotConverged(format string, args ...any) error { return wrap(ErrNotConverged, format, args) }

// TooLarge returns an ErrTooLarge with a formatted cause.
func TooLarge(format string, args ...any) error { return wrap(ErrTooLarge, format, args) }

// Fatal returns err unless it only says that a solve did not converge, which leaves a usable result.
func Fatal(err error) error {
	if errors.Is(err, ErrNotConverged) {
		return nil
	}
	return err
}

func wrap(kind error, format string, args []any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}
