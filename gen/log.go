package main

import (
	"math"

	. "github.com/mmcloughlin/avo/operand"
)

var logKernels = []kernel{
	{
		name:    "Log",
		formula: "dst[i] = log(x[i])",
		params:  "n int, dst ptr, x ptr",
		body:    logarithms,
	},
	{
		name: "Divergence",
		formula: "t, r = x[i*ldx+j], p[i]·q[j]\n" +
			"return Σ_ij t·log(t/r) − t + r // t ≥ 0; r and t/r are raised to the least normal number",
		params: "rows int, cols int, x ptr, ldx int, p ptr, q ptr",
		result: "float64",
		body:   divergence,
	},
}

func (e *emitter) leastNormal() Op { return e.pattern(1 << e.mantissa) }

func logarithms(e *emitter) {
	dst, src := e.word("dst"), e.word("x")
	f, leastNormal, zero := e.logarithm(), e.leastNormal(), e.zero()
	boost, boostExponent := e.constant(math.Ldexp(1, e.mantissa)), e.constant(float64(e.mantissa))
	infinity, minusInfinity, nan := e.stored(e.encode(math.Inf(1))), e.stored(e.encode(math.Inf(-1))), e.stored(1<<(8*e.size-1)-1)
	e.span("n").each(1, func(c chunk) {
		x := c.load(src)
		subnormal := e.compare(x, less, leastNormal)
		fraction, exponent := f.split(e.blend(subnormal, e.mul(x, boost), x))
		y := f.of(fraction, e.blend(subnormal, e.sub(exponent, boostExponent), exponent))
		y = e.blend(e.compare(x, notLess, infinity), x, y)
		y = e.blend(e.compare(x, equal, zero), minusInfinity, y)
		c.store(e.blend(e.compare(x, less, zero), nan, y), dst)
	})
}

func divergence(e *emitter) {
	x, p, q := e.matrix("x", "ldx"), e.perRow("p"), e.word("q")
	cols, f, leastNormal, total := e.span("cols"), e.logarithm(), e.leastNormal(), e.zero()
	e.eachRow(func() {
		mass := e.broadcast(p.element())
		cols.each(1, func(c chunk) {
			t, r := c.load(x.at), e.atLeast(e.mul(mass, c.source(q)), leastNormal)
			ratio := e.atLeast(e.div(t, r), leastNormal)
			// r·(ρ·log ρ − (ρ−1)) keeps its relative accuracy longest as ρ nears 1.
			term := e.horner(f.of(f.split(ratio)), ratio, e.sub(e.register(f.one), ratio))
			e.addProduct(total, r, c.orZero(term))
		})
	}, x, p)
	e.returnFloat(e.fold(e.addTo(), total))
}

// A logarithm evaluates log(2^k·(1+f)) = k·ln 2 + 2·atanh(s), with s = f/(2+f) and 1+f in [√½, √2).
type logarithm struct {
	*emitter
	one, two, half     Op
	rootHalf, recentre Op
	fractionBits       Op
	integer, unbias    Op
	ln2High, ln2Low    Op
	series             []Op // 2/(2n+1), from the last n down to 1
}

func (e *emitter) logarithm() logarithm {
	high, low := e.splitLn2()
	integer := math.Ldexp(1, e.mantissa)
	f := logarithm{
		emitter: e, one: e.constant(1), two: e.constant(2), half: e.constant(0.5),
		rootHalf:     e.constant(math.Sqrt2 / 2),
		recentre:     e.pattern(e.encode(1) - e.encode(math.Sqrt2/2)),
		fractionBits: e.pattern(1<<e.mantissa - 1),
		integer:      e.constant(integer),
		unbias:       e.constant(integer + float64(e.bias)),
		ln2High:      e.constant(high), ln2Low: e.constant(low),
	}
	for n := byPrecision(e, 4, 9); n > 0; n-- { // s² < 0.03, so the next term is below ¼ ulp
		f.series = append(f.series, e.constant(2/float64(2*n+1)))
	}
	return f
}

// split returns f and k for a positive normal x.
func (l logarithm) split(x vec) (f, k vec) {
	addBits := byPrecision(l.emitter, l.VPADDD, l.VPADDQ)
	shifted := l.apply(addBits, l.recentre, x)
	f = l.sub(l.apply(addBits, l.rootHalf, l.and(shifted, l.fractionBits)), l.one)
	field := l.apply(byPrecision(l.emitter, l.VPSRLD, l.VPSRLQ), U8(l.mantissa), shifted)
	return f, l.sub(l.apply(l.VORPS, l.integer, field), l.unbias)
}

// of uses 2·atanh(s) = f − f²/2 + s·(f²/2 + R), with R = Σ 2·s²ⁿ/(2n+1), so that rounding in s
// only reaches a small correction.
func (l logarithm) of(f, k vec) vec {
	s := l.div(f, l.add(f, l.two))
	square, halfSquare := l.mul(s, s), l.mul(l.mul(f, l.half), f)
	sum := l.clone(l.series[0])
	for _, coefficient := range l.series[1:] {
		l.horner(sum, square, coefficient)
	}
	correction := l.horner(l.horner(sum, square, halfSquare), s, l.mul(k, l.ln2Low))
	y := l.sub(f, l.sub(halfSquare, correction))
	l.addProduct(y, k, l.ln2High)
	return y
}
