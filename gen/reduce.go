package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
)

var reduceKernels = []kernel{
	{
		name:    "Dot",
		formula: "return Σ_i x[i]·y[i]",
		params:  "n int, x ptr, y ptr",
		result:  "float64",
		body:    dot,
	},
	{
		name:    "Range",
		formula: "out[0], out[1] = min and max of x[i*ldx+j]\nreturn NaN if an entry is NaN or infinite, else 0",
		params:  "rows int, cols int, out ptr, x ptr, ldx int",
		result:  "float64",
		body:    valueRange,
	},
	{
		name:    "RowMax",
		formula: "dst[i] = max_j scale·x[i*ldx+j] + h[j] // NaN is passed over",
		params:  "rows int, cols int, dst ptr, scale float64, x ptr, ldx int, h ptr",
		body:    rowMax,
	},
	{
		name:    "ColMax",
		formula: "dst[j] = max(dst[j], max_i scale·x[i*ldx+j] + f[i]) // NaN is passed over",
		params:  "rows int, cols int, dst ptr, scale float64, x ptr, ldx int, f ptr",
		body:    colMax,
	},
	{
		name:    "ArgMax",
		formula: "return the first j with the greatest x[j] + h[j], or −1 if that is not above threshold",
		params:  "n int, x ptr, h ptr, threshold float64",
		result:  "int",
		body:    argMax,
	},
	{
		name:    "Differences",
		formula: "return a word whose bit j says whether x[j] != background // n is at most 64",
		params:  "n int, x ptr, background float64",
		result:  "int",
		body:    differences,
	},
	{
		name:    "Peak",
		formula: "n rounds of one FMA on each accumulator of the register tile, to measure the machine's limit",
		params:  "n int",
		body:    peak,
	},
}

func dot(e *emitter) {
	x, y, sums := e.word("x"), e.word("y"), e.zeros(4)
	e.span("n").each(len(sums), func(c chunk) { e.addProduct(sums[c.slot], c.load(x), c.source(y)) })
	e.returnFloat(e.fold(e.addTo(), sums...))
}

func (e *emitter) copies(count int, x Op) []vec {
	return several(count, func(int) vec { return e.clone(x) })
}

func valueRange(e *emitter) {
	const unroll = 2
	x, out, cols, zero := e.matrix("x", "ldx"), e.word("out"), e.span("cols"), e.zero()
	low, high, poison := e.copies(unroll, e.constant(math.Inf(1))), e.copies(unroll, e.constant(math.Inf(-1))), e.zeros(unroll)
	e.eachRow(func() {
		cols.each(unroll, func(c chunk) {
			value, i := c.load(x.at), c.slot
			e.minTo()(low[i], c.or(value, low[i]), low[i])
			e.maxTo()(high[i], c.or(value, high[i]), high[i])
			e.addProduct(poison[i], value, zero)
		})
	}, x)
	e.storeElement(e.fold(e.minTo(), low...), Mem{Base: out})
	e.storeElement(e.fold(e.maxTo(), high...), Mem{Base: out, Disp: e.size})
	e.returnFloat(e.fold(e.addTo(), poison...))
}

// greatest returns the maximum of value over a row, from a start, in a 128-bit register.
func (s span) greatest(start Op, value func(chunk) vec) Op {
	best := s.copies(2, start)
	s.each(len(best), func(c chunk) { s.maxTo()(best[c.slot], c.or(value(c), best[c.slot]), best[c.slot]) })
	return s.fold(s.maxTo(), best...)
}

func rowMax(e *emitter) {
	dst, x, h := e.perRow("dst"), e.matrix("x", "ldx"), e.word("h")
	cols, scale, lowest := e.span("cols"), e.scalar("scale"), e.constant(math.Inf(-1))
	e.eachRow(func() {
		best := cols.greatest(lowest, func(c chunk) vec { return e.horner(c.load(x.at), scale, c.source(h)) })
		e.storeElement(best, dst.element())
	}, dst, x)
}

func colMax(e *emitter) {
	dst, x, f := e.word("dst"), e.matrix("x", "ldx"), e.perRow("f")
	cols, scale := e.span("cols"), e.scalar("scale")
	e.eachRow(func() {
		shift := e.broadcast(f.element())
		cols.each(2, func(c chunk) {
			c.store(e.apply(e.maxTo(), c.source(dst), e.horner(c.load(x.at), scale, shift)), dst)
		})
	}, x, f)
}

// argMax looks for the position only when there is one: most rows that the simplex prices have none.
func argMax(e *emitter) {
	x, h, row, threshold := e.word("x"), e.word("h"), e.span("n"), e.scalar("threshold")
	value := func(c chunk) vec { return e.add(c.load(x), c.source(h)) }
	best, position := e.broadcast(row.greatest(threshold, value)), e.copyOf(I32(-1))
	done := e.label("done")
	byPrecision(e, e.VUCOMISS, e.VUCOMISD)(threshold.AsX(), best.AsX())
	e.JLS(done)
	hitsOf := func(c chunk) gp { return e.bitsOf(e.compare(value(c), equal, best)) }
	// The hits of a short row fit in one word, which spares it a branch that cannot be predicted.
	e.CMPQ(e.word("n"), U8(64))
	e.unless(e.JG, func() {
		e.BSFQ(row.word64(hitsOf), position)
		e.JMP(done)
	})
	row.each(1, func(c chunk) {
		hits := hitsOf(c)
		e.BSFL(hits.As32(), hits.As32())
		e.unless(e.JZ, func() {
			e.LEAQ(Mem{Base: c.index, Index: hits, Scale: 1}, position)
			e.JMP(done)
		})
	})
	e.place(done)
	e.MOVQ(position, address(e.ReturnIndex(0)))
}

// word64 joins the bits of all chunks, of a row with at most 64 entries.
func (s span) word64(bitsOf func(chunk) gp) gp {
	all, place := s.copyOf(U32(0)), s.copyOf(U32(1))
	s.each(1, func(c chunk) {
		bits := bitsOf(c)
		s.IMULQ(place, bits)
		s.ORQ(bits, all)
		s.SHLQ(U8(s.lanes()), place)
	})
	return all
}

func differences(e *emitter) {
	x, background := e.word("x"), e.scalar("background")
	all := e.span("n").word64(func(c chunk) gp { return e.bitsOf(e.compare(background, notEqual, c.or(c.load(x), background))) })
	e.MOVQ(all, address(e.ReturnIndex(0)))
}

func peak(e *emitter) {
	sums, factor := e.zeros(e.tileRows*e.tileVectors), e.zero()
	e.repeat(e.word("n"), func() {
		for _, sum := range sums {
			e.addProduct(sum, factor, factor)
		}
	})
}
