package main

import . "github.com/mmcloughlin/avo/operand"

var elementwiseKernels = []kernel{
	{
		name:    "Axpby",
		formula: "dst[i] = a·x[i] + b·y[i]",
		params:  "n int, dst ptr, a float64, x ptr, b float64, y ptr",
		body:    axpby,
	},
	{
		name:    "Mul",
		formula: "dst[i] = x[i]·y[i]",
		params:  "n int, dst ptr, x ptr, y ptr",
		body:    multiply,
	},
	{
		name:    "Affine",
		formula: "dst[i*ldd+j] = scale·(x[i*ldx+j] + shift)",
		params:  "rows int, cols int, dst ptr, ldd int, scale float64, x ptr, ldx int, shift float64",
		body:    affine,
	},
	{
		name:    "Scale",
		formula: "dst[i*ldd+j] = u[i]·x[i*ldx+j]·v[j]\nreturn Σ_ij |the change in dst[i*ldd+j]|",
		params:  "rows int, cols int, dst ptr, ldd int, u ptr, x ptr, ldx int, v ptr",
		result:  "float64",
		body:    scale,
	},
	{
		name:    "Convert",
		formula: "dst[i*ldd+j] = x[i*ldx+j] // x has the other precision",
		params:  "rows int, cols int, dst ptr, ldd int, x ptr, ldx int",
		body:    convert,
	},
}

func axpby(e *emitter) {
	dst, x, y, a, b := e.word("dst"), e.word("x"), e.word("y"), e.scalar("a"), e.scalar("b")
	e.span("n").each(2, func(c chunk) { c.store(e.horner(c.load(x), a, e.mul(b, c.source(y))), dst) })
}

func multiply(e *emitter) {
	dst, x, y := e.word("dst"), e.word("x"), e.word("y")
	e.span("n").each(2, func(c chunk) { c.store(e.mul(c.load(x), c.source(y)), dst) })
}

func affine(e *emitter) {
	dst, x := e.matrix("dst", "ldd"), e.matrix("x", "ldx")
	cols, scale, shift := e.span("cols"), e.scalar("scale"), e.scalar("shift")
	e.eachRow(func() {
		cols.each(2, func(c chunk) { c.store(e.mul(e.add(shift, c.source(x.at)), scale), dst.at) })
	}, dst, x)
}

func scale(e *emitter) {
	dst, x, u, v := e.matrix("dst", "ldd"), e.matrix("x", "ldx"), e.perRow("u"), e.word("v")
	cols, change, magnitude := e.span("cols"), e.zeros(2), e.magnitude()
	e.eachRow(func() {
		factor := e.broadcast(u.element())
		cols.each(len(change), func(c chunk) {
			value := e.mul(e.mul(factor, c.source(x.at)), c.source(v))
			e.addTo()(c.orZero(e.and(e.sub(value, c.source(dst.at)), magnitude)), change[c.slot], change[c.slot])
			c.store(value, dst.at)
		})
	}, dst, x, u)
	e.returnFloat(e.fold(e.addTo(), change...))
}

// convert walks a vector of float64s and half a vector of float32s at a time.
func convert(e *emitter) {
	narrowing := e.precision == single
	wideName, wideStride, narrowName, narrowStride := "dst", "ldd", "x", "ldx"
	if narrowing {
		wideName, wideStride, narrowName, narrowStride = narrowName, narrowStride, wideName, wideStride
	}
	e.precision = single
	narrow, narrowTail := e.matrix(narrowName, narrowStride), e.word("cols")
	e.ANDQ(U32(e.lanes()/2-1), narrowTail)
	narrowMask := e.firstLanes(narrowTail)
	narrowSide := *e
	e.precision = double
	wide, cols := e.matrix(wideName, wideStride), e.span("cols")
	half := func(v vec) Op { return byISA(e, v.AsX, v.AsY)() }

	e.eachRow(func() {
		cols.each(2, func(c chunk) {
			at, v := c.in(narrow.at, single.size), e.vector()
			switch {
			case narrowing:
				byISA(e, e.VCVTPD2PSY, e.VCVTPD2PS)(c.load(wide.at), half(v))
				if c.mask == nil {
					e.VMOVUPS(half(v), at)
				} else {
					narrowSide.storeMasked(v, at, narrowMask)
				}
			case c.mask == nil:
				c.store(e.apply(e.VCVTPS2PD, at), wide.at)
			default:
				c.store(e.apply(e.VCVTPS2PD, half(narrowSide.loadMasked(at, narrowMask))), wide.at)
			}
		})
	}, wide, narrow)
}
