package main

import (
	"math"
	"math/big"
	"math/bits"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const gibbsParams = "rows int, cols int, dst ptr, ldd int, sums ptr, scale float64, x ptr, ldx int, f ptr, h ptr, floor float64"

var expKernels = []kernel{
	{
		name:    "Exp",
		formula: "dst[i] = exp(x[i])",
		params:  "n int, dst ptr, x ptr",
		body:    exp,
	},
	{
		name: "Gibbs",
		formula: "t = scale·x[i*ldx+j] + h[j] + f[i]\n" +
			"dst[i*ldd+j] = exp(t), or 0 if t < floor // exp(floor) must be normal\n" +
			"sums[i] = Σ_j dst[i*ldd+j]",
		params: gibbsParams,
		body:   func(e *emitter) { gibbs(e, false) },
	},
	{
		name:    "ColGibbs",
		formula: "Gibbs with t = scale·x[i*ldx+j] + f[i] + h[j], which rounds as ColMax does",
		params:  gibbsParams,
		body:    func(e *emitter) { gibbs(e, true) },
	},
}

func exp(e *emitter) {
	dst, x := e.word("dst"), e.word("x")
	f := e.exponential(true)
	lowest := e.constant(-float64(e.bias+e.mantissa+3) * math.Ln2)
	e.span("n").groups(f.unroll, func(chunks []chunk) {
		values := f.of(several(len(chunks), func(i int) vec { return e.atLeast(chunks[i].load(x), lowest) }))
		for i, c := range chunks {
			c.store(values[i], dst)
		}
	})
}

// gibbs adds the shift that cancels a maximum last, so that it cancels exactly however large.
func gibbs(e *emitter, byColumn bool) {
	dst, x, sums, f, h := e.matrix("dst", "ldd"), e.matrix("x", "ldx"), e.perRow("sums"), e.perRow("f"), e.word("h")
	cols, scale, floor := e.span("cols"), e.scalar("scale"), e.scalar("floor")
	function := e.exponential(false)
	e.eachRow(func() {
		shift, sum := e.broadcast(f.element()), e.zero()
		cols.groups(function.unroll, func(chunks []chunk) {
			kept := make([]reg.Register, len(chunks))
			t := several(len(chunks), func(i int) vec {
				first, last := chunks[i].source(h), Op(shift)
				if byColumn {
					first, last = last, first
				}
				t := e.add(e.horner(chunks[i].load(x.at), scale, first), last)
				kept[i] = e.compare(t, notLess, floor)
				return t
			})
			for i, value := range function.of(t) {
				value = e.only(kept[i], value)
				chunks[i].store(value, dst.at)
				e.addTo()(chunks[i].orZero(value), sum, sum)
			}
		})
		e.storeElement(e.fold(e.addTo(), sum), sums.element())
	}, dst, x, sums, f)
}

// An exponential evaluates exp(x) = 2^⌊k⌋ · 2^(k−⌊k⌋) · exp(r), where x = k·ln 2 + r and k is a
// multiple of 1/tableSize. The middle factor is looked up with one permutation; exp(r) is a Taylor sum.
type exponential struct {
	*emitter
	strict bool // within 2 ulp, down to subnormals; else as exact as x itself, for normal results
	unroll int

	highest, log2e, rounder Op
	ln2                     []Op // parts that sum to ln 2
	powers                  []Op // the table, a vector at a time
	taylor                  []Op // from the highest power down to the first
}

func (e *emitter) tableSize() int { return byISA(e, e.lanes(), 16) }

func (e *emitter) exponential(strict bool) exponential {
	f := exponential{
		emitter: e, strict: strict, unroll: byISA(e, 2, 4),
		highest: e.constant((float64(e.bias) + 1.5) * math.Ln2),
		log2e:   e.constant(math.Log2E),
		// Adding this leaves k·tableSize in the low bits, and the exponent field of 2^⌊k⌋ just above.
		rounder: e.constant(math.Ldexp(1.5, e.mantissa)/float64(e.tableSize()) + float64(e.bias)),
	}
	if strict {
		high, low := e.splitLn2()
		f.ln2 = []Op{e.constant(high), e.constant(low)}
	} else {
		f.ln2 = []Op{e.constant(math.Ln2)}
	}
	for table, at := e.table("powers", e.fractionalPowers()), 0; at < e.tableSize()*e.size; at += e.bytes {
		var part Op = table.Offset(at)
		if e.evex {
			part = e.clone(part)
		}
		f.powers = append(f.powers, part)
	}
	// Terms are added until the next is below a quarter of an ulp, or two ulp if not strict.
	radius, negligible := math.Ln2/float64(2*e.tableSize()), math.Ldexp(2, -e.mantissa)
	if strict {
		negligible /= 8
	}
	for n, coefficient, power := 1.0, 1.0, radius; coefficient*power > negligible; power *= radius {
		f.taylor = append([]Op{e.constant(coefficient)}, f.taylor...)
		n++
		coefficient /= n
	}
	return f
}

// of evaluates several vectors step by step, so that their dependency chains overlap.
func (f exponential) of(x []vec) []vec {
	n := len(x)
	r := several(n, func(i int) vec { return f.atMost(x[i], f.highest) })
	rounded := several(n, func(i int) vec { return f.horner(f.clone(f.log2e), r[i], f.rounder) })
	k := several(n, func(i int) vec { return f.sub(rounded[i], f.rounder) })
	for _, part := range f.ln2 {
		for i := range n {
			f.subProduct(r[i], k[i], part)
		}
	}
	series := several(n, func(int) vec { return f.clone(f.taylor[0]) })
	for _, coefficient := range f.taylor[1:] {
		for i := range n {
			f.horner(series[i], r[i], coefficient)
		}
	}
	return several(n, func(i int) vec {
		power := f.lookUp(rounded[i])
		y := f.horner(series[i], f.mul(r[i], power), power)
		switch {
		case f.evex:
			return f.apply(byPrecision(f.emitter, f.VSCALEFPS, f.VSCALEFPD), k[i], y)
		case f.strict:
			// 2^⌊k⌋ may be out of range where its halves are not.
			whole := f.floor(k[i])
			half := f.floor(f.mul(whole, f.constant(0.5)))
			y = f.mul(y, f.powerOfTwo(f.add(half, f.rounder)))
			return f.mul(y, f.powerOfTwo(f.add(f.sub(whole, half), f.rounder)))
		default:
			return f.mul(y, f.powerOfTwo(rounded[i]))
		}
	})
}

func (f exponential) floor(x vec) vec {
	v := f.vector()
	byPrecision(f.emitter, f.VROUNDPS, f.VROUNDPD)(U8(0b1001), x, v)
	return v
}

// powerOfTwo turns k + rounder into 2^⌊k⌋.
func (f exponential) powerOfTwo(rounded vec) vec {
	shift := U8(f.mantissa - bits.TrailingZeros(uint(f.tableSize())))
	return f.and(f.apply(byPrecision(f.emitter, f.VPSLLD, f.VPSLLQ), shift, rounded), f.constant(math.Inf(1)))
}

// lookUp turns k + rounder into 2^(k−⌊k⌋).
func (f exponential) lookUp(rounded vec) vec {
	if f.precision == single {
		return f.apply(f.VPERMPS, f.powers[0], rounded)
	}
	if f.evex {
		f.VPERMI2PD(f.powers[1], f.powers[0], rounded)
		return rounded
	}
	// AVX2 permutes across the register only in 32-bit words: entry j is words 2j and 2j+1.
	index := f.apply(f.VPSHUFD, U8(0b10100000), f.apply(f.VPADDD, rounded, rounded))
	return f.apply(f.VPERMPS, f.powers[0], f.apply(f.VORPS, f.pattern(1<<32), index))
}

// fractionalPowers returns 2^(j/tableSize), from square roots so that every machine gets the same bits.
func (e *emitter) fractionalPowers() []uint64 {
	const exact = 200
	root, power := big.NewFloat(2).SetPrec(exact), big.NewFloat(1).SetPrec(exact)
	for n := e.tableSize(); n > 1; n /= 2 {
		root.Sqrt(root)
	}
	powers := make([]uint64, e.tableSize())
	for j := range powers {
		value, _ := power.Float64()
		powers[j] = e.encode(value)
		power.Mul(power, root)
	}
	return powers
}

// splitLn2 returns ln 2 as a short part, whose products with exponents are exact, and the rest.
func (e *emitter) splitLn2() (high, low float64) {
	const short32, short64 = 0x0.b17p0, 0x0.b17217f7p0
	return byPrecision(e, short32, short64), byPrecision(e, math.Ln2-short32, math.Ln2-short64)
}
