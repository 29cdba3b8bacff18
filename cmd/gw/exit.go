package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/journal"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

const (
	exitSuccess      = 0
	exitFailure      = 1
	exitBadInput     = 2
	exitNotConverged = 3
	exitInterrupted  = 130 // what a shell reports after Ctrl-C
)

// A refusal is a fault in the command line, or in how its files fit together.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, gw.ErrNotConverged):
		return exitNotConverged
	case errors.As(err, new(refusal)), errors.As(err, new(*table.InputError)),
		errors.Is(err, gw.ErrInvalidInput), errors.Is(err, gw.ErrTooLarge),
		errors.Is(err, journal.ErrFormat), errors.Is(err, journal.ErrMismatch), errors.Is(err, journal.ErrIncomplete):
		return exitBadInput
	}
	return exitFailure
}

// isFatal reports whether err leaves no result to give.
func isFatal(err error) bool { return err != nil && !errors.Is(err, gw.ErrNotConverged) }
