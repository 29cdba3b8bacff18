package table

import (
	"errors"
	"fmt"
	"io/fs"
)

// ErrTooLarge is the cause of an [InputError] for a table over [Options.MaxEntries].
var ErrTooLarge = errors.New("too large")

var (
	errNoData    = errors.New("the file holds no numbers")
	errNotSquare = errors.New("not a square matrix")
)

// InputError is the type of every error that the readers return.
type InputError struct {
	Path         string
	Line, Column int // from 1, or 0 where the cause has no such place; a column is a cell
	Err          error
}

// Error returns the file, the place and the cause.
func (e *InputError) Error() string {
	switch {
	case e.Column > 0:
		return fmt.Sprintf("%s: line %d, column %d: %v", e.Path, e.Line, e.Column, e.Err)
	case e.Line > 0:
		return fmt.Sprintf("%s: line %d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

// Unwrap returns the cause.
func (e *InputError) Unwrap() error { return e.Err }

// place is a cell of a text file. The zero value is the file as a whole.
type place struct{ line, column int }

func (p place) errorf(format string, args ...any) error {
	return &InputError{Line: p.line, Column: p.column, Err: fmt.Errorf(format, args...)}
}

// inFile returns err as an InputError of path.
func inFile(path string, err error) error {
	switch e := err.(type) {
	case *InputError:
		e.Path = path
		return e
	case *fs.PathError:
		err = e.Err // its text would repeat the path
	}
	return &InputError{Path: path, Err: err}
}
