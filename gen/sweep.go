package main

import . "github.com/mmcloughlin/avo/operand"

var sweepKernels = []kernel{
	{
		name:    "MatVec",
		formula: "u[i] = Σ_j x[i*ldx+j]·v[j]",
		params:  "rows int, cols int, u ptr, x ptr, ldx int, v ptr",
		body:    sweep{gather: true}.emit,
	},
	{
		name:    "RowSquares",
		formula: "u[i] = Σ_j x[i*ldx+j]²·v[j]",
		params:  "rows int, cols int, u ptr, x ptr, ldx int, v ptr",
		body:    sweep{gather: true, square: true}.emit,
	},
	{
		name:    "VecMat",
		formula: "sums[j] += Σ_i u[i]·x[i*ldx+j]",
		params:  "rows int, cols int, sums ptr, u ptr, x ptr, ldx int",
		body:    sweep{scatter: true}.emit,
	},
	{
		name:    "Sweep",
		formula: "u[i] = p[i] / Σ_j x[i*ldx+j]·v[j]\nsums[j] += Σ_i u[i]·x[i*ldx+j]",
		params:  "rows int, cols int, u ptr, sums ptr, x ptr, ldx int, p ptr, v ptr",
		body:    sweep{gather: true, scatter: true}.emit,
	},
	{
		name:    "Balance",
		formula: "next[j] = q[j] / sums[j]\nreturn Σ_j |v[j]·sums[j] − q[j]|",
		params:  "n int, next ptr, q ptr, sums ptr, v ptr",
		result:  "float64",
		body:    balance,
	},
}

// A sweep takes a few rows at a time. It gathers each row's product with v, scatters the weighted
// rows onto the column sums, or does both while the rows are still in cache.
type sweep struct{ gather, square, scatter bool }

func (s sweep) emit(e *emitter) {
	const group = 4
	cols, x, u := e.span("cols"), e.matrix("x", "ldx"), e.word("u")
	perRow := []gp{u}
	var p, v, sums gp
	if s.gather {
		v = e.word("v")
	}
	if s.scatter {
		sums = e.word("sums")
	}
	if s.gather && s.scatter {
		p = e.word("p")
		perRow = append(perRow, p)
	}
	left := e.word("rows")
	for _, count := range []int{group, 1} {
		e.while(left, count, func() {
			rows := make([]gp, count)
			for i := range rows {
				rows[i] = e.copyOf(x.at)
				e.ADDQ(x.step, x.at)
			}
			weights := make([]Op, count)
			for i := range weights {
				weights[i] = Mem{Base: u, Disp: i * e.size}
			}
			if s.gather {
				for i, dot := range s.dots(cols, rows, v) {
					weight := e.fold(e.addTo(), dot...)
					if s.scatter {
						mass := e.XMM()
						byPrecision(e, e.VMOVSS, e.VMOVSD)(Mem{Base: p, Disp: i * e.size}, mass)
						byPrecision(e, e.VDIVSS, e.VDIVSD)(weight, mass, weight)
					}
					e.storeElement(weight, weights[i].(Mem))
					weights[i] = weight
				}
			}
			if s.scatter {
				factors := several(count, func(i int) vec { return e.broadcast(weights[i]) })
				cols.each(2, func(c chunk) {
					sum := c.load(sums)
					for i, row := range rows {
						e.addProduct(sum, factors[i], c.source(row))
					}
					c.store(sum, sums)
				})
			}
			for _, pointer := range perRow {
				e.ADDQ(U32(count*e.size), pointer)
			}
		})
	}
}

// dots returns each row's accumulators: enough in all to hide the latency of an FMA.
func (s sweep) dots(cols span, rows []gp, v gp) [][]vec {
	unroll := max(1, byISA(cols.emitter, 8, 4)/len(rows))
	dots := make([][]vec, len(rows))
	for i := range dots {
		dots[i] = cols.zeros(unroll)
	}
	cols.each(unroll, func(c chunk) {
		weights := c.load(v)
		for i, row := range rows {
			entries, factor := c.source(row), weights
			if s.square {
				factor = c.mul(weights, entries)
			}
			c.addProduct(dots[i][c.slot], factor, entries)
		}
	})
	return dots
}

func balance(e *emitter) {
	next, q, sums, v := e.word("next"), e.word("q"), e.word("sums"), e.word("v")
	total, magnitude := e.zero(), e.magnitude()
	e.span("n").each(1, func(c chunk) {
		mass, sum := c.load(q), c.load(sums)
		excess := e.clone(mass)
		e.subProduct(excess, sum, c.source(v))
		e.addTo()(e.and(excess, magnitude), total, total)
		c.store(e.div(mass, sum), next)
	})
	e.returnFloat(e.fold(e.addTo(), total))
}
