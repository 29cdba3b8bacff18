package main

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An emitter writes one function for one target. This file has its arguments, constants and
// control flow; vector.go has its arithmetic and span.go its loops over a row.
type emitter struct {
	*build.Context
	target
	tables map[string]bool // already in this file
	labels int
}

type (
	gp  = reg.GPVirtual
	vec = reg.VecVirtual
)

func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// arg is the stack slot of an argument.
func (e *emitter) arg(name string) Mem { return address(e.Param(name)) }

// copyOf puts an integer or a pointer in a new register.
func (e *emitter) copyOf(value Op) gp {
	r := e.GP64()
	e.MOVQ(value, r)
	return r
}

// word loads an integer or pointer argument.
func (e *emitter) word(name string) gp { return e.copyOf(e.arg(name)) }

// stride loads a stride argument, in bytes.
func (e *emitter) stride(name string) gp {
	r := e.word(name)
	e.SHLQ(U8(bits.TrailingZeros(uint(e.size))), r)
	return r
}

// scalar broadcasts a float64 argument.
func (e *emitter) scalar(name string) vec {
	x := e.XMM()
	e.VMOVSD(e.arg(name), x)
	if e.precision == single {
		e.VCVTSD2SS(x, x, x)
	}
	return e.broadcast(x)
}

// returnFloat makes the low element of x the function's float64 result.
func (e *emitter) returnFloat(x reg.Register) {
	if e.precision == single {
		e.VCVTSS2SD(x, x, x)
	}
	e.VMOVSD(x, address(e.ReturnIndex(0)))
}

// table defines file-local data of the target's element size, once.
func (e *emitter) table(name string, elements []uint64) Mem {
	name = fmt.Sprintf("%s_%s", name, e.name())
	if !e.tables[name] {
		e.tables[name] = true
		e.StaticGlobal(name)
		e.DataAttributes(attr.RODATA | attr.NOPTR)
		for i := 0; i < len(elements); i += 8 / e.size {
			word := elements[i]
			if e.precision == single {
				word |= elements[i+1] << 32
			}
			e.AppendDatum(U64(word))
		}
	}
	return NewDataAddr(NewStaticSymbol(name), 0)
}

// encode rounds x to the target's precision and returns its bits.
func (e *emitter) encode(x float64) uint64 {
	return byPrecision(e, uint64(math.Float32bits(float32(x))), math.Float64bits(x))
}

// stored is a vector in memory with the given bits in every lane.
func (e *emitter) stored(element uint64) Mem {
	return e.table(fmt.Sprintf("splat%x", element), slices.Repeat([]uint64{element}, e.lanes()))
}

// pattern is stored, but in a register where there are enough of them. Call it outside loops.
func (e *emitter) pattern(element uint64) Op {
	if e.evex {
		return e.broadcast(e.table(fmt.Sprintf("element%x", element), []uint64{element, element}))
	}
	return e.stored(element)
}

func (e *emitter) constant(x float64) Op { return e.pattern(e.encode(x)) }

// label returns a name that is new in this function.
func (e *emitter) label(name string) LabelRef {
	e.labels++
	return LabelRef(fmt.Sprintf("%s%d", name, e.labels))
}

func (e *emitter) place(l LabelRef) { e.Label(string(l)) }

// unless emits body, to be skipped when the conditional jump is taken.
func (e *emitter) unless(jump func(Op), body func()) {
	skip := e.label("skip")
	jump(skip)
	body()
	e.place(skip)
}

// repeat runs body count times, at least once, and uses up count.
func (e *emitter) repeat(count Op, body func()) {
	top := e.label("repeat")
	e.place(top)
	body()
	e.DECQ(count)
	e.JNZ(top)
}

// while runs body and takes step from left, for as long as left holds that much.
func (e *emitter) while(left gp, step int, body func()) {
	e.CMPQ(left, U32(step))
	e.unless(e.JL, func() {
		top := e.label("while")
		e.place(top)
		body()
		e.SUBQ(U32(step), left)
		e.CMPQ(left, U32(step))
		e.JGE(top)
	})
}

// align starts the next instruction on a fetch boundary. Avo has no constructor for PCALIGN.
func (e *emitter) align() {
	e.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []Op{U8(32)}})
}

// A cursor is a pointer that moves down a matrix, or along a vector with an element for each row.
type cursor struct {
	at   gp
	step Op
}

func (e *emitter) matrix(pointer, stride string) cursor {
	return cursor{e.word(pointer), e.stride(stride)}
}

func (e *emitter) perRow(pointer string) cursor { return cursor{e.word(pointer), U32(e.size)} }

func (c cursor) element() Mem { return Mem{Base: c.at} }

// eachRow runs body "rows" times, and moves the cursors on after each.
func (e *emitter) eachRow(body func(), cursors ...cursor) {
	e.repeat(e.word("rows"), func() {
		body()
		for _, c := range cursors {
			e.ADDQ(c.step, c.at)
		}
	})
}

// rowsFrom returns the addresses of count rows, at most eight, and the registers that they are
// based on. Three times the stride must be in stride3.
func (e *emitter) rowsFrom(first, stride, stride3 gp, count int) (rows []Mem, bases []gp) {
	bases = []gp{first}
	if count > 4 {
		bases = append(bases, e.GP64())
		e.LEAQ(Mem{Base: first, Index: stride, Scale: 4}, bases[1])
	}
	for _, base := range bases {
		rows = append(rows, Mem{Base: base}, Mem{Base: base, Index: stride, Scale: 1},
			Mem{Base: base, Index: stride, Scale: 2}, Mem{Base: base, Index: stride3, Scale: 1})
	}
	return rows[:count], bases
}

func (e *emitter) triple(x gp) gp {
	r := e.GP64()
	e.LEAQ(Mem{Base: x, Index: x, Scale: 2}, r)
	return r
}
