package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var productKernels = []kernel{
	{
		name: "Gemm",
		formula: "c[i*ldc+j] = alpha·Σ_k a[i*aRow+k*aCol]·b[j/w*panel+k*ldb+j%w] + beta·c[i*ldc+j]\n" +
			"// w = Tile[variant].Cols; c is not read if beta is 0",
		params: "rows int, cols int, depth int, alpha float64, a ptr, aRow int, aCol int, b ptr, ldb int, panel int, beta float64, c ptr, ldc int",
		body:   gemm,
	},
	dotKernel,
	{
		name:    "Pack",
		formula: "dst[j/w*rows*w+i*w+j%w] = x[i*ldx+j] // w = Tile[variant].Cols",
		params:  "rows int, cols int, dst ptr, x ptr, ldx int",
		body:    pack,
	},
	{
		name:    "Transpose",
		formula: "dst[j*ldd+i] = x[i*ldx+j] // x is at least 32 bytes high and 16 wide",
		params:  "rows int, cols int, dst ptr, ldd int, x ptr, ldx int",
		body:    transpose,
	},
}

// A product holds the registers that all tiles share.
type product struct {
	*emitter
	a, b, c           Op // the tile's corner in each
	aRow, aRow3, aCol gp
	ldb               gp
}

// gemm walks strips of rows, and within a strip panels of columns. Packed and unpacked operands
// differ only in their strides, so small products use the same tiles without packing.
func gemm(e *emitter) {
	stripA, stripC, rowsLeft := e.arg("a"), e.arg("c"), e.arg("rows")
	p := product{emitter: e, a: stripA, aRow: e.stride("aRow"), aCol: e.stride("aCol"), ldb: e.stride("ldb")}
	p.aRow3 = e.triple(p.aRow)
	width := e.tileVectors * e.lanes()

	lastLanes := e.word("cols")
	e.DECQ(lastLanes)
	e.ANDQ(U32(e.lanes()-1), lastLanes)
	e.INCQ(lastLanes)
	tail := e.firstLanes(lastLanes)

	strip, advance := e.label("strip"), e.label("advance")
	e.place(strip)
	height := p.stripHeight(rowsLeft)
	for rows := e.tileRows; rows > 0; rows-- {
		e.CMPQ(height, U32(rows))
		e.unless(e.JNE, func() {
			colsLeft := e.word("cols")
			p.b, p.c = e.word("b"), e.copyOf(stripC)
			e.while(colsLeft, width, func() {
				p.tile(rows, e.tileVectors, nil)
				e.ADDQ(e.stride("panel"), p.b)
				e.ADDQ(U32(e.tileVectors*e.bytes), p.c)
			})
			if !e.evex { // AVX2's masked stores take as long as a shallow tile's products
				e.CMPQ(colsLeft, U32(e.lanes()))
				e.unless(e.JNE, func() {
					p.tile(rows, 1, nil)
					e.JMP(advance)
				})
			}
			for vectors := e.tileVectors; vectors > 0; vectors-- {
				e.CMPQ(colsLeft, U32((vectors-1)*e.lanes()))
				e.unless(e.JLE, func() {
					p.tile(rows, vectors, tail)
					e.JMP(advance)
				})
			}
			e.JMP(advance)
		})
	}

	e.place(advance)
	stepA, stepC := e.copyOf(p.aRow), e.stride("ldc")
	e.IMULQ(height, stepA)
	e.IMULQ(height, stepC)
	e.ADDQ(stepA, stripA)
	e.ADDQ(stepC, stripC)
	e.SUBQ(height, rowsLeft)
	e.JNZ(strip)
}

// stripHeight shares the last rows evenly between two strips: a strip of one or two rows has too
// few accumulators to hide the latency of an FMA.
func (p product) stripHeight(rowsLeft Mem) gp {
	height := p.copyOf(rowsLeft)
	p.CMPQ(height, U32(p.tileRows))
	p.unless(p.JLE, func() {
		full := p.copyOf(U32(p.tileRows))
		p.INCQ(height)
		p.SHRQ(U8(1), height)
		p.CMPQ(height, full)
		p.CMOVQGT(full, height)
	})
	return height
}

// tile computes rows × vectors accumulators. A non-nil tail masks the last vector.
func (p product) tile(rows, vectors int, tail reg.Register) {
	p.Commentf("%d×%d tile", rows, vectors)
	masks := make([]reg.Register, vectors)
	masks[vectors-1] = tail
	sums := make([][]vec, rows)
	for i := range sums {
		sums[i] = p.zeros(vectors)
	}
	eachOfC := func(body func(sum *vec, at Mem, mask reg.Register)) {
		c, ldc := p.copyOf(p.c), p.stride("ldc")
		for i := range rows {
			if i > 0 {
				p.ADDQ(ldc, c)
			}
			for j := range vectors {
				body(&sums[i][j], Mem{Base: c, Disp: j * p.bytes}, masks[j])
			}
		}
	}
	fullTile := rows == p.tileRows && tail == nil
	if fullTile {
		// A shallow tile would finish before the lines came.
		p.CMPQ(p.word("depth"), U8(64))
		p.unless(p.JL, func() {
			eachOfC(func(_ *vec, at Mem, _ reg.Register) { p.PREFETCHT0(at.Offset(p.bytes - 1)) })
		})
	}

	a, aBases := p.rowsFrom(p.copyOf(p.a), p.aRow, p.aRow3, rows)
	b, depth := p.copyOf(p.b), p.word("depth")
	if fullTile {
		p.align()
	}
	accumulate := func(halfTail bool) {
		p.repeat(depth, func() {
			row := several(vectors, func(j int) vec { return p.loadMasked(Mem{Base: b, Disp: j * p.bytes}, masks[j]) })
			for i := range rows {
				factor := p.broadcast(a[i])
				for j, sum := range sums[i] {
					if halfTail && j == vectors-1 {
						byPrecision(p.emitter, p.VFMADD231PS, p.VFMADD231PD)(row[j].AsY(), factor.AsY(), sum.AsY())
					} else {
						p.addProduct(sum, factor, row[j])
					}
				}
			}
			for _, base := range aBases {
				p.ADDQ(p.aCol, base)
			}
			p.ADDQ(p.ldb, b)
		})
	}
	summed := p.label("summed")
	if p.evex && tail != nil {
		// Where 512-bit FMAs take two passes, a tail that fits in 256 bits costs half.
		lanes := p.GP32()
		p.KMOVW(tail, lanes)
		p.SHRL(U8(p.lanes()/2), lanes)
		p.unless(p.JNZ, func() {
			accumulate(true)
			p.JMP(summed)
		})
	}
	accumulate(false)
	p.place(summed)

	p.CMPQ(p.copyOf(U64(math.Float64bits(1))), p.arg("alpha"))
	p.unless(p.JEQ, func() {
		alpha := p.scalar("alpha")
		for _, sum := range slices.Concat(sums...) {
			byPrecision(p.emitter, p.VMULPS, p.VMULPD)(alpha, sum, sum)
		}
	})
	p.SHLQ(U8(1), p.word("beta")) // sets the zero flag for ±0
	p.unless(p.JZ, func() {
		beta := p.scalar("beta")
		eachOfC(func(sum *vec, at Mem, mask reg.Register) {
			var old Op = at
			if mask != nil {
				old = p.loadMasked(at, mask)
			}
			p.addProduct(*sum, beta, old)
		})
	})
	eachOfC(func(sum *vec, at Mem, mask reg.Register) { p.storeMasked(*sum, at, mask) })
}

// pack reads x row by row, which the hardware prefetches, and scatters each row over the panels.
func pack(e *emitter) {
	panelRow := e.tileVectors * e.bytes
	x, dst := e.matrix("x", "ldx"), cursor{e.word("dst"), U32(panelRow)}
	panel := e.GP64()
	e.IMUL3Q(U32(panelRow), e.word("rows"), panel)
	tail := e.span("cols").tail
	e.eachRow(func() {
		from, to, left := e.copyOf(x.at), e.copyOf(dst.at), e.word("cols")
		move := func(vectors int, mask reg.Register) {
			for j := range vectors {
				e.VMOVUPS(e.loadMasked(Mem{Base: from, Disp: j * e.bytes}, mask), Mem{Base: to, Disp: j * e.bytes})
			}
			e.ADDQ(U32(vectors*e.bytes), from)
		}
		e.while(left, e.tileVectors*e.lanes(), func() {
			move(e.tileVectors, nil)
			e.ADDQ(panel, to)
		})
		e.while(left, e.lanes(), func() {
			move(1, nil)
			e.ADDQ(U32(e.bytes), to)
		})
		e.TESTQ(left, left)
		e.unless(e.JZ, func() { move(1, tail) })
	}, x, dst)
}

// transpose moves blocks of two 128-bit squares, one above the other, in 256-bit registers on
// both instruction sets. The last block in each direction overlaps the one before it.
func transpose(e *emitter) {
	side := 16 / e.size
	ldx, ldd := e.stride("ldx"), e.stride("ldd")
	ldx3, ldd3 := e.triple(ldx), e.triple(ldd)
	row, lastRow := e.copyOf(U32(0)), e.word("rows")
	e.SUBQ(U32(2*side), lastRow)
	strip := e.label("strip")
	e.place(strip)
	e.CMPQ(row, lastRow)
	e.CMOVQGT(lastRow, row)
	src, dst, left := e.copyOf(row), e.word("dst"), e.word("cols")
	e.IMULQ(ldx, src)
	e.ADDQ(e.arg("x"), src)
	e.LEAQ(Mem{Base: dst, Index: row, Scale: uint8(e.size)}, dst)
	move := func() {
		from, _ := e.rowsFrom(src, ldx, ldx3, 2*side)
		to, _ := e.rowsFrom(dst, ldd, ldd3, side)
		e.transposeBlock(to, from)
	}
	e.while(left, side, func() {
		move()
		e.ADDQ(U32(16), src)
		e.LEAQ(Mem{Base: dst, Index: ldd, Scale: uint8(side)}, dst)
	})
	e.TESTQ(left, left)
	e.unless(e.JZ, func() {
		e.SUBQ(U32(side), left)
		e.LEAQ(Mem{Base: src, Index: left, Scale: uint8(e.size)}, src)
		e.IMULQ(ldd, left)
		e.ADDQ(left, dst)
		move()
	})
	e.ADDQ(U32(2*side), row)
	e.CMPQ(row, e.arg("rows"))
	e.JL(strip)
}

func (e *emitter) transposeBlock(to, from []Mem) {
	side := len(to)
	block := several(side, func(r int) vec {
		v := e.YMM()
		e.VMOVUPS(from[r], v.AsX())
		e.VINSERTF128(U8(1), from[r+side], v, v)
		return v
	})
	// Interleaving the two halves of the list log₂(side) times transposes each square.
	interleave := [2]instruction{byPrecision(e, e.VUNPCKLPS, e.VUNPCKLPD), byPrecision(e, e.VUNPCKHPS, e.VUNPCKHPD)}
	for range side / 2 {
		block = several(side, func(r int) vec {
			v := e.YMM()
			interleave[r%2](block[r/2+side/2], block[r/2], v)
			return v
		})
	}
	for r, v := range block {
		e.VMOVUPS(v, to[r])
	}
}
