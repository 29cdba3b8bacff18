// Package mem reuses memory from one solve to the next. What must outlast a function belongs to one
// struct and grows by Resize. Anything else is borrowed from the worker's Workspace.
package mem

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/gromov/gromov/kernels"
)

// Matrix has the precision of inputs and results.
type Matrix = kernels.Matrix[float64]

// spareElements keep a masked tail off a neighbour that is being written.
const spareElements = 16

// LineEntries is the most entries that a cache line holds.
const LineEntries = 16

// Resize gives each slice n undefined elements, in its own memory if that is large enough.
func Resize[T any](n int, all ...*[]T) {
	for _, s := range all {
		if cap(*s) < n {
			*s = make([]T, n, n+spareElements)
		}
		*s = (*s)[:n]
	}
}

// Fill sets every element of s.
func Fill[T any](s []T, value T) {
	// Beyond a short length, copying is faster, for as long as its source stays in the first-level cache.
	const short, mostCopied = 32, 1024
	for i := range min(len(s), short) {
		s[i] = value
	}
	for done := short; done < len(s); {
		done += copy(s[done:], s[:min(done, mostCopied)])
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

// Assign resizes dst and copies src into it, in any precision.
func Assign[To, From kernels.Float](t *kernels.Team, dst *kernels.Matrix[To], src kernels.Matrix[From]) {
	dst.Resize(src.Rows, src.Cols)
	kernels.Convert(t, *dst, src)
}

// InPrecision returns src itself if F is float64, and otherwise a copy of it in own.
func InPrecision[F kernels.Float](t *kernels.Team, own *kernels.Matrix[F], src *Matrix) kernels.Matrix[F] {
	if same, ok := any(src).(*kernels.Matrix[F]); ok {
		return *same
	}
	Assign(t, own, *src)
	return *own
}

// Rescale computes dst = factor·x. dst may be x.
func Rescale[F kernels.Float](t *kernels.Team, dst []F, factor float64, x []F) {
	kernels.Affine(t, Row(dst), factor, Row(x), 0)
}

// Widened takes in the gaps between m's rows up to whole AVX2 registers, which a stride from
// [kernels.Stride] always has room for. That spares a kernel a masked tail, which is slow on AVX2.
// Without vectors it would only add work.
func Widened[F kernels.Float](t *kernels.Team, m kernels.Matrix[F]) kernels.Matrix[F] {
	if lanes := int(32 / unsafe.Sizeof(F(0))); t.Backend() != kernels.Generic {
		m.Cols = (m.Cols + lanes - 1) &^ (lanes - 1)
	}
	return m
}

// Identity fills order with 0, 1, 2 and so on, and returns it.
func Identity[T int | int32](order []T) []T {
	for i := range order {
		order[i] = T(i)
	}
	return order
}

// SortBy sorts indices by their keys, and equal ones by themselves.
func SortBy[F kernels.Float](order []int32, keys []F) {
	const short = 20 // up to which an insertion sort is faster
	before := func(a, b int32) bool { return keys[a] < keys[b] || keys[a] == keys[b] && a < b }
	// Quicksort is written out, since a call for each comparison would take three times as long.
	for tries := 2 * bits.Len(uint(len(order))); len(order) > short; tries-- {
		if tries == 0 {
			slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), int(a-b)) })
			return
		}
		pivot, low, high := order[len(order)/2], order[len(order)/4], order[len(order)-1]
		if before(high, low) {
			low, high = high, low
		}
		if before(pivot, low) {
			pivot = low
		} else if before(high, pivot) {
			pivot = high
		}
		below, key := 0, keys[pivot]
		for i, index := range order {
			order[i], order[below] = order[below], index
			var less, level, earlier int
			if keys[index] < key {
				less = 1
			}
			if keys[index] == key {
				level = 1
			}
			if index < pivot {
				earlier = 1
			}
			below += less | level&earlier
		}
		lesser, greater := order[:below], order[below:]
		if len(lesser) > len(greater) {
			lesser, greater = greater, lesser
		}
		SortBy(lesser, keys)
		order = greater
	}
	for i, index := range order {
		for ; i > 0 && before(index, order[i-1]); i-- {
			order[i] = order[i-1]
		}
		order[i] = index
	}
}
