package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/kernels"
	"github.com/gromov/gromov/kernels/gonumblas"
)

// A task is a named call into gonum.
type task struct {
	name string
	run  func()
}

// onEachBLAS runs tasks on gonum's own BLAS, and on ours with each backend.
func onEachBLAS(b *testing.B, n int, tasks []task) {
	defer blas64.Use(blas64.Implementation())
	for _, task := range tasks {
		name := fmt.Sprintf("op=%s/n=%d", task.name, n)
		loop := func(b *testing.B, impl blas.Float64) {
			for blas64.Use(impl); b.Loop(); {
				task.run()
			}
		}
		b.Run(name+"/backend=gonum", func(b *testing.B) { loop(b, gonum.Implementation{}) })
		eachBackend(b, name, func(b *testing.B, backend kernels.Backend) { loop(b, gonumblas.Implementation{Backend: backend}) })
	}
}

// wellConditioned returns a matrix that is near the identity, and its Gram matrix.
func wellConditioned(n int) (*mat.Dense, *mat.SymDense) {
	a, gram, random := mat.NewDense(n, n, nil), new(mat.SymDense), rand.New(rand.NewPCG(1, 1))
	a.Apply(func(i, j int, _ float64) float64 {
		if i == j {
			return 1
		}
		return (random.Float64() - 0.5) / float64(n)
	}, a)
	gram.SymOuterK(1, a)
	return a, gram
}

func BenchmarkMat(b *testing.B) {
	for _, n := range []int{8, 32, 128, 512, 1000} {
		a, gram := wellConditioned(n)
		var (
			product  mat.Dense
			lu       mat.LU
			qr       mat.QR
			cholesky mat.Cholesky
			eigen    mat.EigenSym
		)
		onEachBLAS(b, n, []task{
			{"Mul", func() { product.Mul(a, a) }},
			{"LU", func() { lu.Factorize(a) }},
			{"QR", func() { qr.Factorize(a) }},
			{"Cholesky", func() { cholesky.Factorize(gram) }},
			{"EigenSym", func() { eigen.Factorize(gram, false) }},
		})
	}
}

// BenchmarkBLAS shows from which size each routine pays.
func BenchmarkBLAS(b *testing.B) {
	for _, n := range []int{6, 12, 32, 100, 500} {
		dense, gram := wellConditioned(n)
		a, s, c := dense.RawMatrix(), gram.RawSymmetric(), mat.NewDense(n, n, nil).RawMatrix()
		sums := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: c.Data}
		lower := blas64.Triangular{Uplo: blas.Lower, Diag: blas.NonUnit, N: n, Stride: n, Data: a.Data}
		x, y := mat.NewVecDense(n, uniform[float64](n)).RawVector(), mat.NewVecDense(n, nil).RawVector()
		column := blas64.General{Rows: n, Cols: 1, Stride: 1, Data: y.Data}
		onEachBLAS(b, n, []task{
			{"gemm", func() { blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a, a, 0, c) }},
			{"symm", func() { blas64.Symm(blas.Left, 1, s, a, 0, c) }},
			{"syrk", func() { blas64.Syrk(blas.NoTrans, 1, a, 0, sums) }},
			{"syr2k", func() { blas64.Syr2k(blas.NoTrans, 1, a, a, 0, sums) }},
			{"trmm", func() { copy(c.Data, a.Data); blas64.Trmm(blas.Right, blas.Trans, 1, lower, c) }},
			{"trsm", func() { copy(c.Data, s.Data); blas64.Trsm(blas.Left, blas.NoTrans, 1, lower, c) }},
			{"trsm-column", func() { copy(y.Data, x.Data); blas64.Trsm(blas.Left, blas.NoTrans, 1, lower, column) }},
			{"gemv", func() { blas64.Gemv(blas.NoTrans, 1, a, x, 0, y) }},
			{"gemv-transposed", func() { blas64.Gemv(blas.Trans, 1, a, x, 0, y) }},
			{"symv", func() { blas64.Symv(1, s, x, 0, y) }},
		})
	}
}

func BenchmarkSoftmaxFloat64(b *testing.B) { benchmarkSoftmax[float64](b) }
func BenchmarkSoftmaxFloat32(b *testing.B) { benchmarkSoftmax[float32](b) }

// benchmarkSoftmax also times Gibbs, which is the same but for the division, and gonum's way.
func benchmarkSoftmax[F kernels.Float](b *testing.B) {
	for _, n := range passSizes {
		x, dst, shifts, zeros := uniformMatrix[F](n, n), uniformMatrix[F](n, n), make([]F, n), make([]F, n)
		benchmarkEach(b, n, []pass{
			{"Softmax", n * n, func(t *kernels.Team) { kernels.Softmax(t, dst, 1, x) }},
			{"Gibbs", n * n, func(t *kernels.Team) { kernels.Gibbs(t, dst, shifts, 1, x, zeros, -30) }},
		})
		if x, ok := any(x).(kernels.Matrix[float64]); ok {
			b.Run(fmt.Sprintf("kernel=Softmax/n=%d/backend=gonum", n), func(b *testing.B) {
				for row := make([]float64, n); b.Loop(); {
					for i := range n {
						peak := floats.Max(x.Row(i))
						for j, value := range x.Row(i) {
							row[j] = math.Exp(value - peak)
						}
						floats.Scale(1/floats.Sum(row), row)
					}
				}
				reportEntries(b, n*n)
			})
		}
	}
}
