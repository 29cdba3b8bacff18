package kernels

import (
	"unsafe"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

const (
	smallestLevel2, largestLevel2 = 256 << 10, 1 << 20 // bytes; a block of B fills half

	blockDepth  = 256     // of a packed block
	bandRows    = 128     // of A, transposed at once: enough for the hardware to prefetch
	streamDepth = 16      // rows of B read side by side when it is too briefly used to pack
	inPlace     = 1 << 17 // bytes of an operand up to which the tiles read it where it lies
	callWork    = 1 << 21 // multiply-adds in one assembly call: under 0.2 ms
	sharedWork  = 1 << 22 // multiply-adds from which more workers gain
)

// A product is c = alpha·op(a)·op(b) + beta·c.
type product[F Float] struct {
	backend        Backend
	transA, transB bool
	alpha, beta    float64
	a, b, c        Matrix[F]
}

func (p *product[F]) depth() int {
	if p.transA {
		return p.a.Rows
	}
	return p.a.Cols
}

func (p *product[F]) work() int64 { return int64(p.c.Rows) * int64(p.c.Cols) * int64(p.depth()) }

func (m *Matrix[F]) hasAfter(transposed bool, rows, cols int) bool {
	if transposed {
		return m.has(cols, rows)
	}
	return m.has(rows, cols)
}

// sliceAfter slices op(m) and returns it as stored.
func (m *Matrix[F]) sliceAfter(transposed bool, i0, i1, j0, j1 int) Matrix[F] {
	if transposed {
		return m.Slice(j0, j1, i0, i1)
	}
	return m.Slice(i0, i1, j0, j1)
}

// finishedDirectly checks the shapes, and computes the products that need no blocking.
func (p *product[F]) finishedDirectly() bool {
	m, n, depth := p.c.Rows, p.c.Cols, p.depth()
	need(p.c.valid() && p.a.hasAfter(p.transA, m, depth) && p.b.hasAfter(p.transB, depth, n), "Gemm")
	switch {
	case m == 0 || n == 0:
	case depth == 0 || p.alpha == 0:
		for i := range m {
			if row := p.c.Row(i); p.beta == 0 {
				clear(row)
			} else {
				for j := range row {
					row[j] *= F(p.beta)
				}
			}
		}
	case !p.transB && p.small():
		p.multiply(&p.a, p.transA, &p.b, false, p.beta, &p.c)
	default:
		return false
	}
	return true
}

// small reports whether one kernel call can do the product, with its operands in cache.
func (p *product[F]) small() bool {
	return p.backend != Generic && p.work() <= callWork && p.b.cached() && (!p.transA || p.a.cached())
}

// cached reports whether tiles can walk down m where it lies: its rows share lines or pages.
func (m *Matrix[F]) cached() bool {
	return m.Stride*sizeOf[F]() <= 4*cacheLine || m.Rows*m.Stride*sizeOf[F]() <= inPlace
}

func (p *product[F]) tile() (rows, cols int) {
	if p.backend == Generic {
		return generic.TileRows, generic.TileCols
	}
	tile := asm.Tile[variant[F](p.backend)]
	return tile.Rows, tile.Cols
}

// multiply makes one kernel call. A packed b has its shape in Rows and Cols, and panels in Data.
func (p *product[F]) multiply(a *Matrix[F], transA bool, b *Matrix[F], packed bool, beta float64, c *Matrix[F]) {
	if p.backend == Generic {
		generic.Gemm(F(p.alpha), a.plain(0, a.Rows), panels(b.Data), F(beta), c.plain(0, c.Rows))
		return
	}
	v := variant[F](p.backend)
	aRow, aCol := a.Stride, 1
	if transA {
		aRow, aCol = 1, a.Stride
	}
	ldb, panel := b.Stride, asm.Tile[v].Cols
	if packed {
		ldb, panel = panel, panel*b.Rows
	}
	asm.Gemm(v, c.Rows, c.Cols, b.Rows, p.alpha, a.in(0, a.Rows), aRow, aCol, b.in(0, b.Rows), ldb, panel, beta, c.out(0, c.Rows), c.Stride)
}

func panels[F Float](data []F) [][generic.TileCols]F {
	return unsafe.Slice((*[generic.TileCols]F)(unsafe.Pointer(&data[0])), len(data)/generic.TileCols)
}

// A blocking gives the size of the block of B that stays in the second-level cache while all rows
// of A pass it. Only depth affects rounding, and it depends on the whole product's shape alone.
type blocking struct {
	depth, cols int
	packB, dots bool
}

func (p *product[F]) blocking() blocking {
	tileRows, tileCols := p.tile()
	b := blocking{depth: blockDepth, packB: p.backend == Generic || p.transB || p.c.Rows > 2*tileRows}
	if !b.packB && !p.b.cached() {
		b.depth = streamDepth
	}
	if p.transB && p.c.Rows <= 4*tileRows {
		b.depth /= 2 // few rows use the block, so it had better stay in the first-level cache
	}
	if b.dots = p.suitsDots(); b.dots {
		b.depth, b.packB = dotBytes/sizeOf[F](), false
	}
	b.depth = evenly(p.depth(), b.depth, 1)
	b.cols = max(min(level2/2/sizeOf[F]()/b.depth, callWork/tileRows/b.depth)/tileCols, 1) * tileCols
	return b
}

// evenly returns the step, a multiple of unit, that covers length in equal steps of at most about limit.
func evenly(length, limit, unit int) int {
	return roundUp(ceilDiv(length, ceilDiv(length, limit)), unit)
}

// blocked runs the product on one goroutine, with t's scratch memory.
func (p *product[F]) blocked(blocks blocking, t *Team) {
	tileRows, tileCols := p.tile()
	m, n, depth := p.c.Rows, p.c.Cols, p.depth()
	width := evenly(n, blocks.cols, tileCols)
	height := min(max(callWork/(width*blocks.depth)/tileRows, 1), 16) * tileRows
	packA := p.transA && (p.backend == Generic || blocks.dots || !p.a.cached())
	band := roundUp(bandRows, height)
	sizeB := 0
	if blocks.packB {
		sizeB = blocks.depth * width
	}
	buffer := scratch[F](&t.private, sizeB+blocks.depth*min(band, m))
	spaceB, spaceA := buffer[:sizeB], buffer[sizeB:]

	for j := 0; j < n; j += width {
		j1, beta := min(j+width, n), p.beta
		for k := 0; k < depth; k += blocks.depth {
			k1 := min(k+blocks.depth, depth)
			b := p.b.sliceAfter(p.transB, k, k1, j, j1)
			if blocks.packB {
				b = p.pack(spaceB, b)
			}
			for i := 0; i < m; i += band {
				if t.Err() != nil {
					return
				}
				i1 := min(i+band, m)
				a, transA := p.a.sliceAfter(p.transA, i, i1, k, k1), p.transA
				if packA {
					stored := a
					a, transA = Dense(i1-i, k1-k, spaceA), false
					transpose(p.backend, &a, &stored)
				}
				for r := i; r < i1; r += height {
					end := min(r+height, i1)
					strip, c := a.sliceAfter(transA, r-i, end-i, 0, k1-k), p.c.Slice(r, end, j, j1)
					if blocks.dots {
						p.dots(&strip, &b, F(beta), &c)
					} else {
						p.multiply(&strip, transA, &b, blocks.packB, beta, &c)
					}
				}
			}
			beta = 1
		}
	}
}

// pack copies op(b) into panels as wide as the register tile.
func (p *product[F]) pack(space []F, b Matrix[F]) Matrix[F] {
	_, width := p.tile()
	if p.transB {
		for j := 0; j < b.Rows; j += width {
			strip := b.Slice(j, min(j+width, b.Rows), 0, b.Cols)
			transpose(p.backend, &Matrix[F]{b.Cols, strip.Rows, width, space[j*b.Cols:]}, &strip)
		}
		return Dense(b.Cols, b.Rows, space)
	}
	if p.backend == Generic {
		generic.Pack(panels(space), b.plain(0, b.Rows))
	} else {
		asm.Pack(variant[F](p.backend), b.Rows, b.Cols, out(space), b.in(0, b.Rows), b.Stride)
	}
	return Dense(b.Rows, b.Cols, space)
}

// A tiling cuts C into one grid of parts for the workers. Each packs its own blocks of B, so
// nothing that is written is shared.
type tiling struct{ height, width, down, across int }

func (g tiling) count() int { return g.down * g.across }

func (p *product[F]) tiling(blocks blocking, t *Team) tiling {
	m, n := p.c.Rows, p.c.Cols
	if p.work() < sharedWork || t.size() == 1 {
		return tiling{m, n, 1, 1}
	}
	tileRows, tileCols := p.tile()
	workers := int(min(int64(t.size()), 2*p.work()/sharedWork))
	// Cutting rows makes workers pack the same B, so thin products are cut across first.
	const leastRows = 96
	down := min(max(m/leastRows, 1), workers)
	across := max(ceilDiv(n, blocks.cols), ceilDiv(workers, down))
	g := tiling{height: roundUp(ceilDiv(m, down), tileRows), width: roundUp(ceilDiv(n, across), tileCols)}
	g.down, g.across = ceilDiv(m, g.height), ceilDiv(n, g.width)
	return g
}

// part narrows p to one cell of the grid.
func (p *product[F]) part(g tiling, index int) product[F] {
	i, j := index/g.across*g.height, index%g.across*g.width
	i1, j1 := min(i+g.height, p.c.Rows), min(j+g.width, p.c.Cols)
	part := *p
	part.a = p.a.sliceAfter(p.transA, i, i1, 0, p.depth())
	part.b = p.b.sliceAfter(p.transB, 0, p.depth(), j, j1)
	part.c = p.c.Slice(i, i1, j, j1)
	return part
}
