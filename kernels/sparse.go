package kernels

import (
	"math/bits"
	"unsafe"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// Sparse is a matrix in compressed rows. Row i has the entry Values[k] in column Columns[k], for k
// from Starts[i] to Starts[i+1]−1, in any order. Entries in the same place add up.
type Sparse[F Float] struct {
	Rows, Cols      int
	Starts, Columns []int32
	Values          []F
}

// valid checks every index, since the assembly follows them blindly.
func (s *Sparse[F]) valid() bool {
	if s.Rows < 0 || len(s.Starts) != s.Rows+1 || len(s.Values) != len(s.Columns) {
		return false
	}
	previous := int32(0)
	for _, start := range s.Starts {
		if start < previous {
			return false
		}
		previous = start
	}
	for _, column := range s.Columns {
		if uint(column) >= uint(s.Cols) {
			return false
		}
	}
	return int(previous) <= len(s.Columns)
}

// stripBytes is the width of the strips of x in a sparse product: eight AVX-512 registers. A thousand
// rows of a strip stay in the second-level cache.
const stripBytes = 512

// SparseMul computes dst[i,j] = alpha·(base[j] + Σ_k s[i,k]·x[k,j]) + beta·dst[i,j]. With base the
// column sums of x times c, that is the product with a matrix that is c wherever s has no entry.
// It does not read dst if beta is 0. dst must not overlap x.
func SparseMul[F Float](t *Team, dst Matrix[F], alpha float64, s Sparse[F], x Matrix[F], base []F, beta float64) {
	need(s.valid() && x.has(s.Cols, len(base)) && dst.has(s.Rows, len(base)), "SparseMul")
	if s.Rows == 0 || len(base) == 0 {
		return
	}
	width, entriesPerRow := stripBytes/sizeOf[F](), len(s.Columns)/s.Rows+1
	strips := split{team: t, items: len(base), step: width, large: s.Rows*entriesPerRow >= sharedEntries/len(base), index: -1}
	if strips.shared() {
		dst, s, x := dst, s, x
		strips.share(func(t *Team) { SparseMul(t, dst, alpha, s, x, base, beta) })
		return
	}
	for height := ceilDiv(callWork/4/width, entriesPerRow); strips.next(); {
		to, from, base := dst.Slice(0, dst.Rows, strips.lo, strips.hi), x.Slice(0, x.Rows, strips.lo, strips.hi), base[strips.lo:strips.hi]
		for lo := 0; lo < s.Rows; lo += height {
			hi := min(lo+height, s.Rows)
			if k := t.Backend(); k == Generic || x.Rows == 0 {
				generic.SparseMul(to.plain(lo, hi), F(alpha), s.Starts[lo:], s.Columns, s.Values, from.plain(0, x.Rows), base, F(beta))
			} else {
				asm.SparseMul(variant[F](k), hi-lo, len(base), to.out(lo, hi), to.Stride, alpha, unsafe.Pointer(&s.Starts[lo]),
					unsafe.Pointer(unsafe.SliceData(s.Columns)), in(s.Values), from.in(0, x.Rows), from.Stride, in(base), beta)
			}
		}
	}
}

// Locate appends the indices at which x differs from a background, which must not be NaN. It is how a row of a
// [Sparse] matrix is found in a dense one, and runs on the calling goroutine.
func Locate[F Float](t *Team, indices []int32, x []F, background F) []int32 {
	k := t.Backend()
	if k == Generic {
		return generic.Locate(indices, x, background)
	}
	const word = 64
	for first := 0; first < len(x); first += word {
		part := x[first:min(first+word, len(x))]
		for left := uint64(asm.Differences(variant[F](k), len(part), in(part), float64(background))); left != 0; left &= left - 1 {
			indices = append(indices, int32(first+bits.TrailingZeros64(left)))
		}
	}
	return indices
}
