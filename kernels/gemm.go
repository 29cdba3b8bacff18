package kernels

import (
	"context"
	"sync"
)

// Gemm computes c = alpha·op(a)·op(b) + beta·c, where op transposes if told to. It does not read
// c if beta is 0, nor a and b if alpha is 0. c must not overlap a or b.
func Gemm[F Float](t *Team, transA, transB bool, alpha float64, a, b Matrix[F], beta float64, c Matrix[F]) {
	var p product[F]
	p.backend, p.transA, p.transB, p.alpha, p.beta, p.a, p.b, p.c = t.Backend(), transA, transB, alpha, beta, a, b, c
	if p.finishedDirectly() {
		return
	}
	if p.small() {
		p.flipped(t)
		return
	}
	blocks := p.blocking()
	tiles := p.tiling(blocks, t)
	s := split{team: t, items: tiles.count(), step: 1, large: p.work() >= sharedWork, index: -1}
	if s.shared() {
		s.share(func(t *Team) { Gemm(t, transA, transB, alpha, a, b, beta, c) })
		return
	}
	for s.next() {
		part := p.part(tiles, s.lo)
		part.blocked(blocks, t)
	}
}

// teams lends scratch memory to calls that have no Team of their own.
var teams = sync.Pool{New: func() any { return new(Team) }}

// Gemm computes C = alpha·op(A)·op(B) + beta·C on the calling goroutine, with the semantics of
// BLAS dgemm on row-major data: op(A) is m×depth, op(B) is depth×n and C is m×n.
func (k Backend) Gemm(transA, transB bool, m, n, depth int, alpha float64, a []float64, lda int,
	b []float64, ldb int, beta float64, c []float64, ldc int) {
	var p product[float64]
	p.backend, p.alpha, p.beta = k.mustResolve(), alpha, beta
	p.view(transA, transB, m, n, depth, a, lda, b, ldb, c, ldc)
	if p.finishedDirectly() {
		return
	}
	t := teams.Get().(*Team)
	if p.small() {
		p.flipped(t)
	} else {
		p.blocked(p.blocking(), t)
	}
	teams.Put(t)
}

// ParallelGemm is [Backend.Gemm] on up to workers goroutines, with the same bits; 0 means GOMAXPROCS.
func (k Backend) ParallelGemm(workers int, transA, transB bool, m, n, depth int, alpha float64, a []float64, lda int,
	b []float64, ldb int, beta float64, c []float64, ldc int) {
	t := teams.Get().(*Team)
	t.Start(context.Background(), k, workers)
	var p product[float64]
	p.view(transA, transB, m, n, depth, a, lda, b, ldb, c, ldc)
	Gemm(t, transA, transB, alpha, p.a, p.b, beta, p.c)
	t.Stop()
	teams.Put(t)
}

// view sets the operands from the arguments of BLAS.
func (p *product[F]) view(transA, transB bool, m, n, depth int, a []F, lda int, b []F, ldb int, c []F, ldc int) {
	need(min(lda, ldb, ldc) >= 1, "Gemm")
	p.transA, p.transB = transA, transB
	p.a.view(transA, m, depth, lda, a)
	p.b.view(transB, depth, n, ldb, b)
	p.c.view(false, m, n, ldc, c)
}

func (m *Matrix[F]) view(transposed bool, rows, cols, stride int, data []F) {
	if transposed {
		rows, cols = cols, rows
	}
	m.Rows, m.Cols, m.Stride, m.Data = rows, cols, stride, data
}
