// Package generic holds the kernels in pure Go: the fallback on every platform, and the readable
// specification of package asm. It checks no shapes: use package kernels.
package generic

// Float is a precision that the kernels work in.
type Float interface{ float32 | float64 }

// Matrix is a row-major matrix whose entry (i, j) is Data[i*Stride+j].
type Matrix[F Float] struct {
	Rows, Cols, Stride int
	Data               []F
}

func (m *Matrix[F]) row(i int) []F { return m.Data[i*m.Stride:][:m.Cols] }
