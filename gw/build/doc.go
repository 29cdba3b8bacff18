// Package build makes the matrices that package gw compares, from points, graphs or other matrices.
//
// Matrices are row-major. An argument named points holds n rows of len(points)/n coordinates, and one
// named dist holds n×n finite, non-negative distances.
//
// Every function returns new memory, leaves its arguments as they were, and runs on the calling
// goroutine. Errors match gw.ErrInvalidInput, or gw.ErrTooLarge for a result of more than 2²⁸ entries.
package build
