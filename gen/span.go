package main

import (
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A span walks rows of one length: whole vectors, then one masked vector for the rest.
type span struct {
	*emitter
	length Mem
	tail   reg.Register
}

func (e *emitter) span(length string) span {
	rest := e.word(length)
	e.ANDQ(U32(e.lanes()-1), rest)
	return span{e, e.arg(length), e.firstLanes(rest)}
}

// firstLanes returns a mask of the first count lanes.
func (e *emitter) firstLanes(count gp) reg.Register {
	if e.evex {
		ones, mask := e.copyOf(I32(-1)), e.K()
		e.BZHIQ(count, ones, ones)
		e.KMOVW(ones.As32(), mask)
		return mask
	}
	indices := make([]uint64, e.lanes())
	for i := range indices {
		indices[i] = uint64(i)
	}
	counts := e.YMM()
	e.VMOVQ(count, counts.AsX())
	byPrecision(e, e.VPBROADCASTD, e.VPBROADCASTQ)(counts.AsX(), counts)
	byPrecision(e, e.VPCMPGTD, e.VPCMPGTQ)(e.table("indices", indices), counts, counts)
	return counts
}

// A chunk is one vector's worth of a row.
type chunk struct {
	*emitter
	index gp           // of the loop's first element
	slot  int          // vectors after index
	mask  reg.Register // nil if all lanes count
}

// groups runs body on unroll chunks at a time, and then on single ones.
func (s span) groups(unroll int, body func([]chunk)) { s.groupsOf([]int{unroll, 1}, body) }

// groupsOf is groups for falling counts, the last of which is 1.
func (s span) groupsOf(counts []int, body func([]chunk)) {
	index, left := s.GP64(), s.copyOf(s.length)
	s.XORQ(index, index)
	for _, count := range counts {
		s.while(left, count*s.lanes(), func() {
			chunks := make([]chunk, count)
			for i := range chunks {
				chunks[i] = chunk{s.emitter, index, i, nil}
			}
			body(chunks)
			s.ADDQ(U32(count*s.lanes()), index)
		})
		if count == 1 {
			break
		}
	}
	s.TESTQ(left, left)
	s.unless(s.JZ, func() { body([]chunk{{s.emitter, index, 0, s.tail}}) })
}

// each runs body on every chunk. The slot tells independent accumulators apart.
func (s span) each(unroll int, body func(chunk)) {
	s.groups(unroll, func(chunks []chunk) {
		for _, c := range chunks {
			body(c)
		}
	})
}

func (c chunk) in(row gp, size int) Mem {
	return Mem{Base: row, Index: c.index, Scale: uint8(size), Disp: c.slot * c.lanes() * size}
}

func (c chunk) load(row gp) vec     { return c.loadMasked(c.in(row, c.size), c.mask) }
func (c chunk) store(x vec, row gp) { c.storeMasked(x, c.in(row, c.size), c.mask) }

// source is the chunk as an instruction's first operand, which saves a separate load.
func (c chunk) source(row gp) Op {
	if c.mask == nil {
		return c.in(row, c.size)
	}
	return c.load(row)
}

// orZero and or replace the lanes past the row's end, so that a reduction ignores them.
func (c chunk) orZero(x vec) vec {
	if c.mask == nil {
		return x
	}
	return c.only(c.mask, x)
}

func (c chunk) or(x, neutral vec) vec {
	if c.mask == nil {
		return x
	}
	return c.blend(c.mask, x, neutral)
}

// loadMasked reads zeros for the lanes outside mask, without touching their memory.
func (e *emitter) loadMasked(from Mem, mask reg.Register) vec {
	switch {
	case mask == nil:
		return e.clone(from)
	case e.evex:
		v := e.vector()
		byPrecision(e, e.VMOVUPS_Z, e.VMOVUPD_Z)(from, mask, v)
		return v
	default:
		v := e.vector()
		byPrecision(e, e.VMASKMOVPS, e.VMASKMOVPD)(from, mask, v)
		return v
	}
}

func (e *emitter) storeMasked(x vec, to Mem, mask reg.Register) {
	switch {
	case mask == nil:
		e.VMOVUPS(x, to)
	case e.evex:
		byPrecision(e, e.VMOVUPS, e.VMOVUPD)(x, mask, to)
	default:
		byPrecision(e, e.VMASKMOVPS, e.VMASKMOVPD)(x, mask, to)
	}
}
