// Package match reads correspondences off a transport plan, such as gw.Result.Plan.
//
// An argument named plan is row-major with n rows of m = len(plan)/n finite, non-negative entries.
// One named arcs lists the entries of an n×m plan in any order, and arcs between the same points add up.
// The functions that take it need time and memory linear in len(arcs) + n + m.
//
// A plan need not sum to 1. Every function returns new memory and leaves its arguments as they were.
// Errors match gw.ErrInvalidInput, or gw.ErrTooLarge for a result of more than 2²⁸ entries.
package match

import (
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/check"
)

// None is the match of a row without mass.
const None = -1

// Heaviest returns argmax_j plan[i,j] for each row i, or [None] if the row is zero.
// Ties go to the lower column, and several rows may share a column.
func Heaviest(plan []float64, n int) ([]int, error) {
	m, err := check.Matrix("plan", plan, n, check.NonNegative)
	if err != nil {
		return nil, err
	}
	if err := check.Size(n, 1); err != nil {
		return nil, err
	}
	matches := make([]int, n)
	for i := range matches {
		column, heaviest := None, 0.0
		for j, mass := range plan[i*m : (i+1)*m] {
			if mass > heaviest {
				column, heaviest = j, mass
			}
		}
		matches[i] = column
	}
	return matches, nil
}

// SparseHeaviest is [Heaviest] for the arcs of an n×m plan.
func SparseHeaviest(arcs []gw.Arc, n, m int) ([]int, error) {
	rows, err := sparseRows(arcs, n, m)
	if err != nil {
		return nil, err
	}
	matches := make([]int, n)
	ownClass := func(column int) int { return column }
	if err := rows.vote(ownClass, func(row, column int, _ float64) { matches[row] = column }); err != nil {
		return nil, err
	}
	return matches, nil
}

// Arcs returns the positive entries of a plan, row by row.
func Arcs(plan []float64, n int) ([]gw.Arc, error) {
	rows, err := denseRows(plan, n)
	if err != nil {
		return nil, err
	}
	var arcs []gw.Arc
	for i := range n {
		for _, p := range rows.partners(i) {
			arcs = append(arcs, gw.Arc{Row: i, Col: p.index, Mass: p.mass})
		}
	}
	return arcs, nil
}
