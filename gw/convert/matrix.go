// Package convert takes gonum's matrices and graphs to gw's types, and plans back.
//
// A matrix's raw data is no substitute: a view has gaps between its rows, a transpose has the data of
// its original, and a SymDense or TriDense leaves one triangle undefined.
// Errors match gw.ErrInvalidInput, or gw.ErrTooLarge for a result of more than 2²⁸ entries.
package convert

import (
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
)

// Values copies any matrix or vector row by row, as Weights, Features, Cost and Init are laid out.
func Values(m mat.Matrix) ([]float64, error) {
	if m == nil {
		return nil, fault.Invalid("%v is nil", fault.Name("m"))
	}
	rows, cols := m.Dims()
	if rows < 1 || cols < 1 {
		return nil, fault.Invalid("%v is %d×%d; it needs a row and a column", fault.Name("m"), rows, cols)
	}
	if err := check.Size(rows, cols); err != nil {
		return nil, err
	}
	return mat.DenseCopyOf(m).RawMatrix().Data, nil
}

// Relations returns the space whose C is a copy of a square matrix.
func Relations(m mat.Matrix) (gw.Space, error) {
	c, err := Values(m)
	if err != nil {
		return gw.Space{}, err
	}
	rows, cols := m.Dims()
	if rows != cols {
		return gw.Space{}, fault.Invalid("%v is %d×%d, but relations are square; for coordinates use %v", fault.Name("m"), rows, cols, fault.Name("convert.Points"))
	}
	return gw.Space{N: rows, C: c}, nil
}

// Points returns the space whose Points are a copy of a matrix, one in each row.
func Points(m mat.Matrix) (gw.Space, error) {
	points, err := Values(m)
	if err != nil {
		return gw.Space{}, err
	}
	rows, _ := m.Dims()
	return gw.Space{N: rows, Points: points}, nil
}

// Dense views values, such as a plan or a barycenter's C, as a matrix of so many rows. It shares their memory.
func Dense(values []float64, rows int) (*mat.Dense, error) {
	if err := check.Count("rows", rows); err != nil {
		return nil, err
	}
	if len(values) == 0 || len(values)%rows != 0 {
		return nil, fault.Invalid("%v has %d entries; %d rows need a positive multiple of %[3]d", fault.Name("values"), len(values), rows)
	}
	return mat.NewDense(rows, len(values)/rows, values), nil
}
