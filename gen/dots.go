package main

import . "github.com/mmcloughlin/avo/operand"

// dotSide is the number of rows of each operand that one call of Dots takes.
const dotSide = 4

var dotKernel = kernel{
	name:    "Dots",
	formula: "dst[i*4+j] = Σ_k a[min(i, rows−1)*lda+k]·b[min(j, cols−1)*ldb+k] // for i and j below 4",
	params:  "rows int, cols int, depth int, dst ptr, a ptr, lda int, b ptr, ldb int",
	body:    dots,
}

// dots runs its vectors along the depth, so it needs no packing and wastes no lanes on a thin result.
// AVX2 has registers for only half of the sums at a time.
func dots(e *emitter) {
	depth := e.span("depth")
	for first, count := 0, byISA(e, dotSide/2, dotSide); first < dotSide; first += count {
		rowsA, rowsB := e.clampedRows("a", "lda", "rows", first, count), e.clampedRows("b", "ldb", "cols", 0, dotSide)
		sums := e.zeros(count * dotSide)
		depth.each(1, func(c chunk) {
			lefts := several(count, func(i int) vec { return c.load(rowsA[i]) })
			for j, row := range rowsB {
				right := c.load(row)
				for i, left := range lefts {
					e.addProduct(sums[i*dotSide+j], left, right)
				}
			}
		})
		dst := e.word("dst")
		for at, sum := range sums {
			e.storeElement(e.fold(e.addTo(), sum), Mem{Base: dst, Disp: (first*dotSide + at) * e.size})
		}
	}
}

// clampedRows returns the addresses of some rows of a matrix. Its last row stands in for those that it lacks.
func (e *emitter) clampedRows(pointer, stride, rows string, first, count int) []gp {
	addresses, last := make([]gp, count), e.word(rows)
	e.DECQ(last)
	for i := range addresses {
		row := e.copyOf(U32(first + i))
		e.CMPQ(row, last)
		e.CMOVQGT(last, row)
		e.IMULQ(e.stride(stride), row)
		e.ADDQ(e.arg(pointer), row)
		addresses[i] = row
	}
	return addresses
}
