package kernels_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/testblas"

	"github.com/gromov/gromov/internal/testenv"
	. "github.com/gromov/gromov/kernels"
)

func inBothPrecisions(t *testing.T, single, double func(*testing.T, Backend)) {
	testenv.EachBackend(t, func(t *testing.T, backend Backend) {
		t.Run("float32", func(t *testing.T) { single(t, backend) })
		t.Run("float64", func(t *testing.T) { double(t, backend) })
	})
}

// CI names the backends that the CPU has, so that one cannot be skipped unnoticed.
func TestBackendsOfThisCPU(t *testing.T) {
	got := fmt.Sprint(Available())
	t.Log("backends:", got)
	if want := os.Getenv("GW_TEST_BACKENDS"); want != "" && got != "["+want+"]" {
		t.Fatalf("the backends are %s, want [%s]", got, want)
	}
	if Available()[0] != Generic {
		t.Fatal("the portable backend is missing")
	}
}

func TestEveryTail(t *testing.T) { inBothPrecisions(t, everyTail[float32], everyTail[float64]) }

func everyTail[F Float](t *testing.T, backend Backend) {
	for name, check := range checks[F]() {
		t.Run(name, func(t *testing.T) {
			r := newRig[F](t, backend, 1, 1)
			for m := 1; m <= testenv.Pick(50, 145); m++ {
				for _, n := range testenv.Pick([]int{1 + m%9}, []int{1 + m%4, 5 + m%13}) {
					r.try(func() { check(r, n, m) })
				}
			}
		})
	}
}

func TestEveryTile(t *testing.T) { inBothPrecisions(t, everyTile[float32], everyTile[float64]) }

func everyTile[F Float](t *testing.T, backend Backend) {
	r := newRig[F](t, backend, 1, 2)
	for m := range testenv.Pick(9, 18) {
		for n := 0; n <= 50; n += testenv.Pick(7, 1) {
			r.try(func() { checkGemm(r, m, n, (m+n)%5) })
		}
		// With B transposed, this is taken as dot products.
		r.try(func() { checkGemm(r, m, 1+5*m%11, 256+m) })
	}
}

func TestLargeOperandsGiveTheSameBitsOnAnyWorkers(t *testing.T) {
	inBothPrecisions(t, largeOperands[float32], largeOperands[float64])
}

func largeOperands[F Float](t *testing.T, backend Backend) {
	results := func(workers int, check func(*rig[F])) []float64 {
		r := newRig[F](t, backend, workers, 3)
		check(r)
		return r.results
	}
	compare := func(name string, check func(*rig[F])) {
		if !slices.Equal(results(1, check), results(5, check)) {
			t.Errorf("%s: the bits depend on the number of workers", name)
		}
	}
	for name, check := range checks[F]() {
		for _, shape := range testenv.Pick([][2]int{{67, 1030}}, [][2]int{{131, 1100}, {3, 33001}, {9001, 9}}) {
			if name != "Gemm" {
				compare(name, func(r *rig[F]) { check(r, shape[0], shape[1]) })
			}
		}
	}
	for _, shape := range testenv.Pick([][3]int{{25, 27, 300}, {6, 45, 1100}}, [][3]int{{201, 83, 270}, {9, 1700, 300}, {15, 310, 1100}, {33, 530, 257}}) {
		compare("Gemm", func(r *rig[F]) { checkGemm(r, shape[0], shape[1], shape[2]) })
	}
}

// FuzzKernels holds every backend, generic included, to the same formulas on any shape.
func FuzzKernels(f *testing.F) {
	f.Add(uint16(17), uint16(33), uint16(5), uint64(1))
	f.Add(uint16(2), uint16(100), uint16(300), uint64(2))
	f.Fuzz(func(t *testing.T, n, m, depth uint16, seed uint64) {
		for _, backend := range Available() {
			fuzzKernels(newRig[float32](t, backend, 1+int(seed%3), seed), 1+int(n%90), 1+int(m%400), int(depth%600))
			fuzzKernels(newRig[float64](t, backend, 1+int(seed%3), seed), 1+int(n%90), 1+int(m%400), int(depth%600))
		}
	})
}

func fuzzKernels[F Float](r *rig[F], n, m, depth int) {
	for _, check := range checks[F]() {
		r.try(func() { check(r, n, m) })
	}
	r.try(func() { checkGemm(r, n%40, m%70, depth) })
}

type dgemmer struct {
	Backend
	workers int
}

func (d dgemmer) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if d.workers == 1 {
		d.Gemm(tA != blas.NoTrans, tB != blas.NoTrans, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	} else {
		d.ParallelGemm(d.workers, tA != blas.NoTrans, tB != blas.NoTrans, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

func TestGonumDgemm(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, backend Backend) {
		testblas.TestDgemm(t, dgemmer{backend, 1})
		testblas.TestDgemm(t, dgemmer{backend, 0})
	})
}

func TestZeroAlphaIgnoresTheFactors(t *testing.T) {
	nan, c := []float64{math.NaN()}, []float64{3}
	Auto.Gemm(false, false, 1, 1, 1, 0, nan, 1, nan, 1, 2, c, 1)
	if c[0] != 6 {
		t.Fatalf("got %v, want 6", c[0])
	}
}

func TestImpossibleCallsPanic(t *testing.T) {
	x, team := make([]float64, 6), new(Team)
	for name, call := range map[string]func(){
		"negative size":   func() { Auto.Gemm(false, false, -1, 2, 2, 1, x, 2, x, 2, 0, x, 2) },
		"short stride":    func() { Auto.Gemm(false, false, 2, 2, 3, 1, x, 2, x, 2, 0, x, 2) },
		"short data":      func() { Auto.Gemm(true, false, 2, 4, 1, 1, x, 2, x, 4, 0, x, 4) },
		"wrapping stride": func() { Auto.Gemm(false, false, 5, 1, 1, 1, x, math.MaxInt/2+1, x, 1, 0, x, 1) },
		"missing backend": func() { Backend(len(Available())+1).Gemm(false, false, 1, 1, 1, 1, x, 1, x, 1, 0, x, 1) },
		"unequal vectors": func() { Exp(team, x, x[1:]) },
		"short potential": func() { RowLogSumExp(team, x[:2], 1, Dense(2, 3, x), x[:2]) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if _, ours := recover().(string); !ours {
					t.Error("no panic from a check")
				}
			}()
			call()
		})
	}
}

func TestSinkhornUpdatesMeetTheMarginals(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, backend Backend) {
		r := newRig[float64](t, backend, 1, 4)
		cost, plan, f, g := r.matrix(2, 3, 500, 501), r.matrix(2, 3, 0, 0), r.vector(2, 0, 0), r.vector(3, 0, 0)
		p, q := []float64{0.25, 0.75}, []float64{0.5, 0.5, 0}
		for range 200 {
			UpdateRows(r.team, f, cost, g, p, 0.5)
			UpdateCols(r.team, g, cost, f, q, 0.5)
		}
		Plan(r.team, plan, cost, f, g, 0.5)
		for i, mass := range p {
			r.near("row", sum(3, func(j int) float64 { return at(plan, i, j) }), mass, 1000)
		}
		for j, mass := range q {
			r.near("column", sum(2, func(i int) float64 { return at(plan, i, j) }), mass, 1000)
		}
	})
}

func TestTeamStopsItsWorkersAndHeedsItsContext(t *testing.T) {
	const n = 200
	before := runtime.NumGoroutine()
	ctx, cancel := context.WithCancel(t.Context())
	var team Team
	team.Start(ctx, Auto, 4)
	a, c := Dense(n, n, slices.Repeat([]float64{1}, n*n)), Dense(n, n, make([]float64, n*n))
	Gemm(&team, false, false, 1, a, a, 0, c)
	cancel()
	Gemm(&team, false, false, 2, a, a, 0, c)
	if c.Data[0] != n || team.Err() != context.Canceled {
		t.Errorf("got %v and %v, want the first product and the context's error", c.Data[0], team.Err())
	}
	team.Stop()
	testenv.AwaitGoroutines(t, before)
}
