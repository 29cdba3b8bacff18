package main

import . "github.com/mmcloughlin/avo/operand"

var sparseKernels = []kernel{
	{
		name: "SparseMul",
		formula: "dst[i*ldd+j] = alpha·(base[j] + Σ_k values[k]·x[columns[k]*ldx+j]) + beta·dst[i*ldd+j]\n" +
			"// k runs from starts[i] to starts[i+1]−1; starts and columns are int32; dst is not read if beta is 0",
		params: "rows int, cols int, dst ptr, ldd int, alpha float64, starts ptr, columns ptr, values ptr, x ptr, ldx int, base ptr, beta float64",
		body:   sparseMul,
	},
}

// sparseMul keeps a stretch of one row of dst in registers while the rows of x pass. Each stretch walks
// the row's entries again, so they are as few as can be.
func sparseMul(e *emitter) {
	const indexSize = 4
	dst, starts := e.matrix("dst", "ldd"), cursor{e.word("starts"), U32(indexSize)}
	columns, values, ldx := e.word("columns"), e.word("values"), e.stride("ldx")
	cols, alpha, beta := e.span("cols"), e.scalar("alpha"), e.scalar("beta")
	index := func(at Mem) gp {
		r := e.GP64()
		e.MOVLQSX(at, r)
		return r
	}
	e.eachRow(func() {
		cols.groupsOf([]int{8, 4, 2, 1}, func(chunks []chunk) {
			base := e.word("base")
			sums := several(len(chunks), func(i int) vec { return chunks[i].load(base) })
			k, left := index(starts.element()), index(starts.element().Offset(indexSize))
			e.SUBQ(k, left)
			e.unless(e.JLE, func() {
				e.repeat(left, func() {
					row, value := index(Mem{Base: columns, Index: k, Scale: indexSize}), e.broadcast(Mem{Base: values, Index: k, Scale: uint8(e.size)})
					e.IMULQ(ldx, row)
					e.ADDQ(e.arg("x"), row)
					for i, c := range chunks {
						e.addProduct(sums[i], value, c.source(row))
					}
					e.INCQ(k)
				})
			})
			for i := range sums {
				sums[i] = e.mul(sums[i], alpha)
			}
			magnitude := e.word("beta")
			e.SHLQ(U8(1), magnitude)
			e.unless(e.JZ, func() {
				for i, c := range chunks {
					e.addProduct(sums[i], beta, c.source(dst.at))
				}
			})
			for i, c := range chunks {
				c.store(sums[i], dst.at)
			}
		})
	}, dst, starts)
}
