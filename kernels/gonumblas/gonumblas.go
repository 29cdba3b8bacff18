// Package gonumblas is a BLAS for gonum that runs its products on package kernels:
//
//	blas64.Use(gonumblas.Implementation{})
//	blas32.Use(gonumblas.Implementation{})
//
// It replaces gemm, symm, syrk, syr2k, trmm, trsm, gemv and symv in both real precisions, and on the generic
// backend only gemm. The other routines are gonum's, as are small calls and the panics for invalid arguments.
package gonumblas

import (
	"context"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/gromov/gromov/kernels"
)

// Implementation is a [blas.Float64] and a [blas.Float32]. The zero value is ready, and it is safe for
// concurrent use.
type Implementation struct {
	gonum.Implementation

	// Backend chooses the kernels. One that this CPU or build lacks panics.
	Backend kernels.Backend
	// Workers limits the goroutines of one call; 0 means GOMAXPROCS. Results do not depend on it.
	Workers int

	tuning *tuning // nil but in tests, whose matrices are too small for the usual one
}

var (
	_ blas.Float64 = Implementation{}
	_ blas.Float32 = Implementation{}
)

// An engine is the memory of one call.
type engine[F kernels.Float] struct {
	*tuning
	team          kernels.Team
	block         []F // a diagonal block, or a transposed panel
	x, y, product []F // vectors without gaps
}

var engines32, engines64 sync.Pool

func isSingle[F kernels.Float]() bool { return unsafe.Sizeof(F(0)) == 4 }

func engines[F kernels.Float]() *sync.Pool {
	if isSingle[F]() {
		return &engines32
	}
	return &engines64
}

// run does a call that is about an m×n×k product, and reports whether that was large enough.
func run[F kernels.Float](impl Implementation, of family, m, n, k int, call func(*engine[F])) bool {
	t, work, workers := impl.tuned(), float64(m)*float64(n)*float64(k), impl.Workers
	if work < t.least[of] {
		return false
	}
	if work < leastShared {
		workers = 1
	}
	e, _ := engines[F]().Get().(*engine[F])
	if e == nil {
		e = new(engine[F])
	}
	e.tuning = t
	e.team.Start(context.Background(), impl.Backend, workers)
	call(e)
	e.team.Stop()
	engines[F]().Put(e)
	return true
}

// resize returns n undefined elements of a buffer.
func resize[F kernels.Float](buffer *[]F, n int) []F {
	if cap(*buffer) < n {
		*buffer = make([]F, n)
	}
	return (*buffer)[:n]
}
