package kernels

import (
	"context"
	"sync"
)

// Gemm computes c = alpha·op(a)·op(b) + beta·c, where op transposes if told to. It does not read
// c if beta is 0, nor a and b if alpha is 0. c must not overlap a or b.
func Gemm[F Float](t *Team, transA, transB bool, alpha float64, a, b Matrix[F], beta float64, c Matrix[F]) {
	p := product[F]{t.Backend(), transA, transB, alpha, beta, a, b, c}
	if p.finishedDirectly() {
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
	p := product[float64]{k.mustResolve(), transA, transB, alpha, beta,
		operand(transA, m, depth, a, lda), operand(transB, depth, n, b, ldb), operand(false, m, n, c, ldc)}
	if p.finishedDirectly() {
		return
	}
	t := teams.Get().(*Team)
	p.blocked(p.blocking(), t)
	teams.Put(t)
}

// ParallelGemm is [Backend.Gemm] on up to workers goroutines, with the same bits; 0 means GOMAXPROCS.
func (k Backend) ParallelGemm(workers int, transA, transB bool, m, n, depth int, alpha float64, a []float64, lda int,
	b []float64, ldb int, beta float64, c []float64, ldc int) {
	t := teams.Get().(*Team)
	t.Start(context.Background(), k, workers)
	Gemm(t, transA, transB, alpha, operand(transA, m, depth, a, lda), operand(transB, depth, n, b, ldb), beta, operand(false, m, n, c, ldc))
	t.Stop()
	teams.Put(t)
}

// operand views a BLAS argument that is rows×cols after op.
func operand(transposed bool, rows, cols int, data []float64, stride int) Matrix[float64] {
	need(stride >= 1, "Gemm")
	if transposed {
		rows, cols = cols, rows
	}
	return Matrix[float64]{rows, cols, stride, data}
}
