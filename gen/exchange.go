package main

import . "github.com/mmcloughlin/avo/operand"

var exchangeKernels = []kernel{
	{
		name:    "LaneDots",
		formula: "dst[i*ldd+k*16] = Σ_j x[i*ldx+j*16]·y[k*ldy+j*16] // in each lane",
		params:  "rows int, cols int, depth int, dst ptr, ldd int, x ptr, ldx int, y ptr, ldy int",
		body:    laneDots,
	},
	{
		name: "LanePrice",
		formula: "for k < i < n, in each lane, with G = gains and M = loads:\n" +
			"price = G[i,k] + G[k,i] − G[i,i] − G[k,k] + gaps[i*ldg+k]·(M[i,i] + M[k,k] − 2·M[i,k])\n" +
			"if price > best: best, pairs = price, i·base + k // n must be at least 2",
		params: "n int, best ptr, pairs ptr, gains ptr, loads ptr, ld int, gaps ptr, ldg int, base float64",
		body:   lanePrice,
	},
	{
		name: "LaneExchange",
		formula: "in each lane, with P = I − d·dᵀ:\n" +
			"gains = gains·(I − (1 + sign)/2·d·dᵀ) − sign·weight·(own·d)·(P·loads·d)ᵀ\n" +
			"loads = P·loads·P // whose transpose must be sign·loads; work has room for 3·n blocks",
		params: "n int, gains ptr, loads ptr, ld int, own ptr, ldo int, d ptr, work ptr, weight float64, sign float64",
		body:   laneExchange,
	},
}

// eachPart runs body for each vector of a block. Its argument loads a pointer to that vector in a first block.
func (e *emitter) eachPart(body func(part func(pointer string) gp)) {
	if e.perBlock() == 1 {
		body(e.word)
		return
	}
	offset, top := e.copyOf(U32(0)), e.label("part")
	e.place(top)
	body(func(pointer string) gp {
		at := e.word(pointer)
		e.ADDQ(offset, at)
		return at
	})
	e.ADDQ(U32(e.bytes), offset)
	e.CMPQ(offset, e.block())
	e.JL(top)
}

// alongRow runs body count times, with the offset of each block in turn.
func (e *emitter) alongRow(count Op, body func(at func(base gp) Mem)) {
	offset := e.copyOf(U32(0))
	e.repeat(e.copyOf(count), func() {
		body(func(base gp) Mem { return Mem{Base: base, Index: offset, Scale: 1} })
		e.ADDQ(e.block(), offset)
	})
}

// laneDots takes four rows of y at a time, which share the loads of x.
func laneDots(e *emitter) {
	e.eachPart(func(part func(string) gp) {
		dst, x, ldy := cursor{part("dst"), e.stride("ldd")}, cursor{part("x"), e.stride("ldx")}, e.stride("ldy")
		e.eachRow(func() {
			to, y, left := e.copyOf(dst.at), part("y"), e.word("cols")
			for _, count := range []int{4, 1} {
				e.while(left, count, func() {
					sums, own, theirs := e.zeros(count), e.copyOf(x.at), e.copyOf(y)
					rows, _ := e.rowsFrom(theirs, ldy, e.triple(ldy), count)
					e.repeat(e.word("depth"), func() {
						entry := e.clone(Mem{Base: own})
						for k, row := range rows {
							e.addProduct(sums[k], entry, row)
						}
						e.ADDQ(e.block(), own)
						e.ADDQ(e.block(), theirs)
					})
					for _, sum := range sums {
						e.VMOVUPS(sum, Mem{Base: to})
						e.ADDQ(e.block(), to)
					}
					e.LEAQ(Mem{Base: y, Index: ldy, Scale: uint8(count)}, y)
				})
			}
		}, dst, x)
	})
}

// lanePrice counts pairs in floating point, so that one kind of blend serves for prices and for pairs.
func lanePrice(e *emitter) {
	one, minusTwo, base := e.register(e.constant(1)), e.register(e.constant(-2)), e.scalar("base")
	ld, apart := e.stride("ld"), e.word("loads")
	e.SUBQ(e.arg("gains"), apart)
	inLoads := func(inGains gp) Mem { return Mem{Base: inGains, Index: apart, Scale: 1} }
	e.eachPart(func(part func(string) gp) {
		best, pair, first := e.clone(Mem{Base: part("best")}), e.clone(Mem{Base: part("pairs")}), e.zero()
		row, column, gaps, i, top := part("gains"), part("gains"), e.word("gaps"), e.copyOf(U32(1)), e.label("row")
		e.place(top)
		e.ADDQ(ld, row)
		e.ADDQ(e.block(), column)
		e.ADDQ(e.stride("ldg"), gaps)
		e.addTo()(base, first, first)
		along, down, diagonal, gap, this := e.copyOf(row), e.copyOf(column), e.copyOf(row), e.copyOf(gaps), e.clone(first)
		e.ADDQ(column, diagonal)
		corner := part("gains")
		e.SUBQ(corner, diagonal)
		own, self := e.clone(Mem{Base: diagonal}), e.clone(inLoads(diagonal))
		e.repeat(e.copyOf(i), func() {
			price := e.sub(e.add(e.clone(Mem{Base: along}), Mem{Base: down}), e.add(own, Mem{Base: corner}))
			spread := e.add(self, inLoads(corner))
			e.addProduct(spread, minusTwo, inLoads(along))
			e.addProduct(price, spread, e.broadcast(Mem{Base: gap}))
			better := e.compare(best, less, price)
			e.maxTo()(best, price, best) // which keeps best if the price is NaN
			e.VMOVUPS(e.blend(better, this, pair), pair)
			e.addTo()(one, this, this)
			e.ADDQ(e.block(), along)
			e.ADDQ(ld, down)
			e.LEAQ(Mem{Base: corner, Index: ld, Scale: 1, Disp: batch * e.size}, corner)
			e.ADDQ(U32(e.size), gap)
		})
		e.INCQ(i)
		e.CMPQ(i, e.arg("n"))
		e.JL(top)
		e.VMOVUPS(best, Mem{Base: part("best")})
		e.VMOVUPS(pair, Mem{Base: part("pairs")})
	})
}

// laneExchange needs no gather, although each lane moves other rows. With u = gains·d, c = loads·d, a = own·d and s = dᵀc,
// one pass finds those and a second adds products of two vectors:
//
//	gains += (s·b − u)·dᵀ − b·cᵀ for b = sign·weight·a,   loads += (s·d − c)·dᵀ − sign·d·cᵀ.
func laneExchange(e *emitter) {
	sign, half := e.scalar("sign"), e.register(e.constant(0.5))
	weight, moved := e.mul(e.scalar("weight"), sign), e.horner(e.clone(sign), half, half)
	const ofGains, ofLoads, ofOwn, stride = 0, 1, 2, 3 // a row's blocks of work
	e.eachPart(func(part func(string) gp) {
		d, s := part("d"), e.zero()
		eachRow := func(body func(gains, loads gp, ownD Mem, work func(int) Mem)) {
			gains, loads, ownD, work := part("gains"), part("loads"), part("d"), part("work")
			e.repeat(e.word("n"), func() {
				body(gains, loads, Mem{Base: ownD}, func(which int) Mem { return Mem{Base: work, Disp: which * batch * e.size} })
				ld := e.stride("ld")
				e.ADDQ(ld, gains)
				e.ADDQ(ld, loads)
				e.ADDQ(e.block(), ownD)
				e.ADDQ(stride*e.block(), work)
			})
		}
		own := e.matrix("own", "ldo")
		eachRow(func(gains, loads gp, ownD Mem, work func(int) Mem) {
			u, c, a, relation := e.zero(), e.zero(), e.zero(), e.copyOf(own.at)
			e.alongRow(e.arg("n"), func(at func(gp) Mem) {
				step := e.clone(at(d))
				e.addProduct(u, step, at(gains))
				e.addProduct(c, step, at(loads))
				e.addProduct(a, step, e.broadcast(Mem{Base: relation}))
				e.ADDQ(U32(e.size), relation)
			})
			e.VMOVUPS(e.mul(u, moved), work(ofGains))
			e.VMOVUPS(c, work(ofLoads))
			e.VMOVUPS(e.mul(a, weight), work(ofOwn))
			e.addProduct(s, c, ownD)
			e.ADDQ(own.step, own.at)
		})
		eachRow(func(gains, loads gp, ownD Mem, work func(int) Mem) {
			b, signedD, cs := e.clone(work(ofOwn)), e.mul(sign, ownD), part("work")
			forGains, forLoads := e.sub(e.mul(s, b), work(ofGains)), e.sub(e.mul(s, ownD), work(ofLoads))
			e.alongRow(e.arg("n"), func(at func(gp) Mem) {
				step, c := e.clone(at(d)), e.clone(Mem{Base: cs, Disp: ofLoads * batch * e.size})
				update := func(entry Mem, ofStep, ofC vec) {
					value := e.clone(entry)
					e.addProduct(value, ofStep, step)
					e.subProduct(value, ofC, c)
					e.VMOVUPS(value, entry)
				}
				update(at(gains), forGains, b)
				update(at(loads), forLoads, signedD)
				e.ADDQ(stride*e.block(), cs)
			})
		})
	})
}
