package main

import (
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/operand"
)

// batch is kernels.Lanes: the number of problems whose entries lie side by side in one block.
const batch = 16

var laneKernels = []kernel{
	{
		name: "LaneGibbs",
		formula: "t = scale·x[i*ldx+j*16+l] + h[j*16+l]\n" +
			"peaks[i*16+l] = max_j t\n" +
			"dst[i*ldd+j*16+l] = exp(max(t − peaks[i*16+l], floor)) // exp(floor) must be normal",
		params: "rows int, cols int, dst ptr, ldd int, peaks ptr, scale float64, x ptr, ldx int, h ptr, floor float64",
		body:   laneGibbs,
	},
	{
		name:    "LaneSweep",
		formula: "u[i*16+l] = p[i*16+l] / Σ_j x[i*ldx+j*16+l]·v[j*16+l]\nsums[j*16+l] += Σ_i u[i*16+l]·x[i*ldx+j*16+l]",
		params:  "rows int, cols int, u ptr, sums ptr, x ptr, ldx int, p ptr, v ptr",
		body:    laneSweep,
	},
	{
		name:    "LaneScale",
		formula: "x[i*ldx+j*16+l] *= u[i*16+l]·v[j*16+l]",
		params:  "rows int, cols int, x ptr, ldx int, u ptr, v ptr",
		body:    laneScale,
	},
	{
		name: "LaneSaturate",
		formula: "t = scale·(x[j*16+l] − thresholds[l])\n" +
			"dst[j*16+l] = caps[j*16+l]·exp(min(max(t, floor), 0)) // exp(floor) must be normal\n" +
			"open[l] += Σ_j dst[j*16+l] where t < 0, and capped[l] += the rest",
		params: "cols int, dst ptr, open ptr, capped ptr, caps ptr, scale float64, x ptr, thresholds ptr, floor float64",
		body:   laneSaturate,
	},
	{
		name: "LanePour",
		formula: "left[l] = mass\n" +
			"while left[l] > dust, at most cols times: move min(left[l], room[j*16+l]) from both to dst[j*16+l],\n" +
			"for the j with room whose x[j*16+l] + h[j*16+l] is greatest",
		params: "cols int, dst ptr, room ptr, x ptr, h ptr, mass float64, dust float64",
		body:   lanePour,
	},
	{
		name:    "Overrelax",
		formula: "next = q[j] / sums[j]\nv[j] = next·min(1 + excess·(next/v[j] − 1), most)",
		params:  "n int, v ptr, q ptr, sums ptr, excess float64, most float64",
		body:    overrelax,
	},
}

// perBlock is the number of vectors in a block.
func (e *emitter) perBlock() int { return batch / e.lanes() }

// block returns the bytes from one block to the next.
func (e *emitter) block() U32 { return U32(batch * e.size) }

// part is which vector of its block a chunk is.
func (c chunk) part() int { return c.slot % c.perBlock() }

// blocks walks the "cols" blocks of a row: as many as fill a number of vectors at a time, and then
// one by one. Blocks are whole vectors, so there is no tail.
func (e *emitter) blocks(vectors int, body func([]chunk)) {
	index, left := e.GP64(), e.word("cols")
	e.XORQ(index, index)
	for _, count := range []int{max(vectors/e.perBlock(), 1), 1} {
		e.while(left, count, func() {
			chunks := make([]chunk, count*e.perBlock())
			for i := range chunks {
				chunks[i] = chunk{e, index, i, nil}
			}
			body(chunks)
			e.ADDQ(U32(count*batch), index)
		})
		if count == 1 {
			break
		}
	}
}

// foldBlocks combines accumulators by slot into the vectors of one block.
func (e *emitter) foldBlocks(combine instruction, bySlot []vec) []vec {
	for slot := e.perBlock(); slot < len(bySlot); slot++ {
		total := bySlot[slot%e.perBlock()]
		combine(bySlot[slot], total, total)
	}
	return bySlot[:e.perBlock()]
}

// perLaneRow is a cursor along a vector with a block for each row.
func (e *emitter) perLaneRow(pointer string) cursor {
	return cursor{e.word(pointer), e.block()}
}

func (e *emitter) inBlock(base gp, part int) Mem { return Mem{Base: base, Disp: part * e.bytes} }

// laneAccumulators hides the latency of an addition or a maximum, and is a multiple of any perBlock.
const laneAccumulators = 4

func laneGibbs(e *emitter) {
	dst, x, peaks, h := e.matrix("dst", "ldd"), e.matrix("x", "ldx"), e.perLaneRow("peaks"), e.word("h")
	scale, floor, lowest, function := e.scalar("scale"), e.scalar("floor"), e.stored(e.encode(math.Inf(-1))), e.exponential(false)
	exponent := func(c chunk) vec { return e.horner(c.load(x.at), scale, c.source(h)) }
	e.eachRow(func() {
		greatest := e.copies(laneAccumulators, lowest)
		e.blocks(laneAccumulators, func(chunks []chunk) {
			for _, c := range chunks {
				e.maxTo()(exponent(c), greatest[c.slot], greatest[c.slot])
			}
		})
		for part, peak := range e.foldBlocks(e.maxTo(), greatest) {
			e.VMOVUPS(peak, e.inBlock(peaks.at, part))
		}
		e.blocks(function.unroll, func(chunks []chunk) {
			for group := range slices.Chunk(chunks, function.unroll) {
				values := function.of(several(len(group), func(i int) vec {
					return e.atLeast(e.sub(exponent(group[i]), e.inBlock(peaks.at, group[i].part())), floor)
				}))
				for i, c := range group {
					c.store(values[i], dst.at)
				}
			}
		})
	}, dst, x, peaks)
}

// laneSweep takes two rows at a time, which share the loads of v and the updates of the sums.
func laneSweep(e *emitter) {
	x, u, sums, p, v, left := e.matrix("x", "ldx"), e.word("u"), e.word("sums"), e.word("p"), e.word("v"), e.word("rows")
	for _, count := range []int{2, 1} {
		e.while(left, count, func() {
			rows, dots := make([]gp, count), make([][]vec, count)
			for i := range rows {
				rows[i], dots[i] = e.copyOf(x.at), e.zeros(laneAccumulators)
				e.ADDQ(x.step, x.at)
			}
			e.blocks(laneAccumulators, func(chunks []chunk) {
				for _, c := range chunks {
					weights := c.load(v)
					for i, row := range rows {
						e.addProduct(dots[i][c.slot], weights, c.source(row))
					}
				}
			})
			factors := make([][]vec, count)
			for i := range rows {
				for part, dot := range e.foldBlocks(e.addTo(), dots[i]) {
					factors[i] = append(factors[i], e.div(e.clone(e.inBlock(p, i*e.perBlock()+part)), dot))
					e.VMOVUPS(factors[i][part], e.inBlock(u, i*e.perBlock()+part))
				}
			}
			e.blocks(laneAccumulators, func(chunks []chunk) {
				for _, c := range chunks {
					sum := c.load(sums)
					for i, row := range rows {
						e.addProduct(sum, factors[i][c.part()], c.source(row))
					}
					c.store(sum, sums)
				}
			})
			e.ADDQ(U32(count*batch*e.size), p)
			e.ADDQ(U32(count*batch*e.size), u)
		})
	}
}

func laneScale(e *emitter) {
	x, u, v := e.matrix("x", "ldx"), e.perLaneRow("u"), e.word("v")
	e.eachRow(func() {
		factors := several(e.perBlock(), func(part int) vec { return e.clone(e.inBlock(u.at, part)) })
		e.blocks(laneAccumulators, func(chunks []chunk) {
			for _, c := range chunks {
				c.store(e.mul(e.mul(factors[c.part()], c.source(x.at)), c.source(v)), x.at)
			}
		})
	}, x, u)
}

// laneSaturate keeps its sums in memory, which leaves the registers to the exponential.
func laneSaturate(e *emitter) {
	dst, open, capped, caps, x, thresholds := e.word("dst"), e.word("open"), e.word("capped"), e.word("caps"), e.word("x"), e.word("thresholds")
	scale, floor, zero, function := e.scalar("scale"), e.scalar("floor"), e.zero(), e.exponential(false)
	e.blocks(function.unroll, func(chunks []chunk) {
		for group := range slices.Chunk(chunks, function.unroll) {
			values := function.of(several(len(group), func(i int) vec {
				excess := e.sub(group[i].load(x), e.inBlock(thresholds, group[i].part()))
				return e.atMost(e.atLeast(e.mul(excess, scale), floor), zero)
			}))
			for i, c := range group {
				mass := e.mul(values[i], c.source(caps))
				c.store(mass, dst)
				below := e.only(e.compare(c.load(x), less, e.inBlock(thresholds, c.part())), mass)
				e.VMOVUPS(e.add(below, e.inBlock(open, c.part())), e.inBlock(open, c.part()))
				e.VMOVUPS(e.add(e.sub(mass, below), e.inBlock(capped, c.part())), e.inBlock(capped, c.part()))
			}
		}
	})
}

// lanePour finds each lane's best score in one pass, and pours where a score equals it in a second.
func lanePour(e *emitter) {
	dst, room, x, h, turns := e.word("dst"), e.word("room"), e.word("x"), e.word("h"), e.word("cols")
	left, dust, zero, lowest := e.copies(e.perBlock(), e.scalar("mass")), e.scalar("dust"), e.zero(), e.register(e.constant(math.Inf(-1)))
	score := func(c chunk) vec { return e.add(c.load(x), c.source(h)) }
	done := e.label("done")
	e.repeat(turns, func() {
		greatest := e.copies(laneAccumulators, lowest)
		e.blocks(laneAccumulators, func(chunks []chunk) {
			for _, c := range chunks {
				e.maxTo()(greatest[c.slot], e.blend(e.compare(zero, less, c.source(room)), score(c), lowest), greatest[c.slot])
			}
		})
		best := e.foldBlocks(e.maxTo(), greatest)
		e.blocks(1, func(chunks []chunk) {
			for _, c := range chunks {
				space, rest := c.load(room), left[c.part()]
				moved := e.atMost(e.only(e.compare(score(c), equal, best[c.part()]), space), rest)
				c.store(e.sub(space, moved), room)
				c.store(e.add(moved, c.source(dst)), dst)
				e.VMOVUPS(e.sub(rest, moved), rest)
			}
		})
		unfinished := e.copyOf(U32(0))
		for _, rest := range left {
			more := e.compare(dust, less, rest)
			e.VMOVUPS(e.only(more, rest), rest)
			e.ORQ(e.bitsOf(more), unfinished)
		}
		e.JZ(done)
	})
	e.place(done)
}

func overrelax(e *emitter) {
	v, q, sums, excess := e.word("v"), e.word("q"), e.word("sums"), e.scalar("excess")
	rest, most := e.sub(e.register(e.constant(1)), excess), e.scalar("most")
	e.span("n").each(2, func(c chunk) {
		next := e.div(c.load(q), c.source(sums))
		c.store(e.mul(next, e.atMost(e.horner(e.div(next, c.source(v)), excess, rest), most)), v)
	})
}
