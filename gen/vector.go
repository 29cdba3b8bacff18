package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An instruction takes its operands in the Go assembler's order: the destination is last, and
// only the first may be in memory.
type instruction = func(...Op)

func (e *emitter) vector() vec { return byISA(e, e.YMM, e.ZMM)() }

// apply runs an instruction into a new register.
func (e *emitter) apply(i instruction, sources ...Op) vec {
	result := e.vector()
	i(append(sources, result)...)
	return result
}

func (e *emitter) addTo() instruction { return byPrecision(e, e.VADDPS, e.VADDPD) }
func (e *emitter) maxTo() instruction { return byPrecision(e, e.VMAXPS, e.VMAXPD) }
func (e *emitter) minTo() instruction { return byPrecision(e, e.VMINPS, e.VMINPD) }

func (e *emitter) add(a vec, b Op) vec { return e.apply(e.addTo(), b, a) }
func (e *emitter) sub(a vec, b Op) vec { return e.apply(byPrecision(e, e.VSUBPS, e.VSUBPD), b, a) }
func (e *emitter) mul(a vec, b Op) vec { return e.apply(byPrecision(e, e.VMULPS, e.VMULPD), b, a) }
func (e *emitter) div(a vec, b Op) vec { return e.apply(byPrecision(e, e.VDIVPS, e.VDIVPD), b, a) }
func (e *emitter) and(a vec, b Op) vec { return e.apply(e.VANDPS, b, a) }

// atMost and atLeast clamp x and keep a NaN in it.
func (e *emitter) atMost(x vec, limit Op) vec  { return e.apply(e.minTo(), x, e.register(limit)) }
func (e *emitter) atLeast(x vec, limit Op) vec { return e.apply(e.maxTo(), x, e.register(limit)) }

// addProduct is sum += a·b.
func (e *emitter) addProduct(sum, a vec, b Op) {
	byPrecision(e, e.VFMADD231PS, e.VFMADD231PD)(b, a, sum)
}

// subProduct is sum −= a·b.
func (e *emitter) subProduct(sum, a vec, b Op) {
	byPrecision(e, e.VFNMADD231PS, e.VFNMADD231PD)(b, a, sum)
}

// horner is x = x·a + b.
func (e *emitter) horner(x, a vec, b Op) vec {
	byPrecision(e, e.VFMADD213PS, e.VFMADD213PD)(b, a, x)
	return x
}

func (e *emitter) clone(x Op) vec { return e.apply(e.VMOVUPS, x) }

func (e *emitter) register(x Op) vec {
	if v, ok := x.(vec); ok {
		return v
	}
	return e.clone(x)
}

func (e *emitter) zero() vec {
	v := e.vector()
	e.VXORPS(v, v, v)
	return v
}

func (e *emitter) broadcast(element Op) vec {
	return e.apply(byPrecision(e, e.VBROADCASTSS, e.VBROADCASTSD), element)
}

func (e *emitter) storeElement(x Op, to Mem) { byPrecision(e, e.VMOVSS, e.VMOVSD)(x, to) }

// magnitude is the mask that clears the sign bit.
func (e *emitter) magnitude() Op { return e.pattern(1<<(8*e.size-1) - 1) }

// Predicates of VCMPPD. Those that begin with "not" hold for NaN.
const (
	equal    = U8(0x00)
	notEqual = U8(0x04)
	less     = U8(0x11)
	notLess  = U8(0x15)
)

// compare returns a mask of the lanes in which a stands in the relation to b.
func (e *emitter) compare(a vec, relation U8, b Op) reg.Register {
	var mask reg.Register = e.vector()
	if e.evex {
		mask = e.K()
	}
	byPrecision(e, e.VCMPPS, e.VCMPPD)(relation, b, a, mask)
	return mask
}

// bitsOf returns a bit for each lane of a mask.
func (e *emitter) bitsOf(mask reg.Register) gp {
	bits := e.GP64()
	byISA(e, byPrecision(e, e.VMOVMSKPS, e.VMOVMSKPD), e.KMOVW)(mask, bits.As32())
	return bits
}

// blend takes the lanes in mask from a and the others from b.
func (e *emitter) blend(mask reg.Register, a Op, b vec) vec {
	if e.evex {
		result := e.clone(b)
		byPrecision(e, e.VMOVUPS, e.VMOVUPD)(a, mask, result)
		return result
	}
	result := e.vector()
	byPrecision(e, e.VBLENDVPS, e.VBLENDVPD)(mask, a, b, result)
	return result
}

// only zeroes the lanes outside mask.
func (e *emitter) only(mask reg.Register, x vec) vec {
	if !e.evex {
		return e.and(x, mask)
	}
	result := e.vector()
	byPrecision(e, e.VMOVAPS_Z, e.VMOVAPD_Z)(x, mask, result)
	return result
}

// fold reduces all lanes of the vectors with an instruction, into every lane of a 128-bit register.
func (e *emitter) fold(combine instruction, vectors ...vec) reg.Register {
	v := vectors[0]
	for _, other := range vectors[1:] {
		v = e.apply(combine, other, v)
	}
	t, x := e.vector(), e.vector()
	if e.evex {
		e.VEXTRACTF64X4(U8(1), v, t.AsY())
		combine(t.AsY(), v.AsY(), x.AsY())
		v = x
		e.VEXTRACTF32X4(U8(1), v.AsY(), t.AsX())
	} else {
		e.VEXTRACTF128(U8(1), v, t.AsX())
	}
	combine(t.AsX(), v.AsX(), x.AsX())
	const swapHalves, swapNeighbours = U8(0b01001110), U8(0b10110001)
	for _, shuffle := range byPrecision(e, []U8{swapHalves, swapNeighbours}, []U8{swapHalves}) {
		e.VPERMILPS(shuffle, x.AsX(), t.AsX())
		combine(t.AsX(), x.AsX(), x.AsX())
	}
	return x.AsX()
}

// several calls f for 0 to count−1 and collects the registers.
func several(count int, f func(i int) vec) []vec {
	vectors := make([]vec, count)
	for i := range vectors {
		vectors[i] = f(i)
	}
	return vectors
}

func (e *emitter) zeros(count int) []vec { return several(count, func(int) vec { return e.zero() }) }
