// Package mem reuses memory from one solve to the next.
package mem

import (
	"unsafe"

	"github.com/gromov/gromov/kernels"
)

// Resize gives each slice n undefined elements, in its own memory if that is large enough.
func Resize[T any](n int, slices ...*[]T) {
	for _, s := range slices {
		if cap(*s) < n {
			// The spare elements keep a masked tail off a neighbour that is being written.
			*s = make([]T, n, n+16)
		}
		*s = (*s)[:n]
	}
}

// Fill sets every element of s.
func Fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}

// Row views a vector as a matrix of one row.
func Row[F kernels.Float](x []F) kernels.Matrix[F] { return kernels.Dense(1, len(x), x) }

// Column views a vector as a matrix of one column.
func Column[F kernels.Float](x []F) kernels.Matrix[F] { return kernels.Dense(len(x), 1, x) }

// Single reports whether F is float32.
func Single[F kernels.Float]() bool { return unsafe.Sizeof(F(0)) == 4 }

// ByPrecision chooses between a float32 and a float64 setting.
func ByPrecision[F kernels.Float](single, double float64) float64 {
	if Single[F]() {
		return single
	}
	return double
}

// An Arena is memory that the two precisions use in turn.
type Arena struct{ words []float64 }

// Take returns n undefined elements, and ends the use of those taken before.
func Take[F kernels.Float](a *Arena, n int) []F {
	Resize((n*int(unsafe.Sizeof(F(0)))+7)/8, &a.words)
	return unsafe.Slice((*F)(unsafe.Pointer(unsafe.SliceData(a.words))), n)
}
