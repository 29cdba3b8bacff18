package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/internal/testenv"
	. "github.com/gromov/gromov/kernels"
)

func uniform[F Float](n int) []F {
	x, random := make([]F, n), rand.New(rand.NewPCG(1, uint64(n)))
	for i := range x {
		x[i] = F(0.5 + random.Float64())
	}
	return x
}

func reportFlops(b *testing.B, flops float64) {
	b.ReportMetric(flops*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
}

func reportEntries(b *testing.B, entries int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(entries), "ns/entry")
}

func eachBackend(b *testing.B, name string, run func(*testing.B, Backend)) {
	for _, backend := range Available() {
		b.Run(fmt.Sprintf("%s/backend=%v", name, backend), func(b *testing.B) { run(b, backend) })
	}
}

// BenchmarkPeak measures float64 FMAs with no loads: the ceiling for BenchmarkGemm.
func BenchmarkPeak(b *testing.B) {
	const rounds = 10000
	for _, backend := range Available()[1:] {
		variant := map[Backend]asm.Variant{AVX2: asm.AVX2F64, AVX512: asm.AVX512F64}[backend]
		b.Run(fmt.Sprint("backend=", backend), func(b *testing.B) {
			for b.Loop() {
				asm.Peak(variant, rounds)
			}
			reportFlops(b, float64(2*rounds*asm.Tile[variant].Rows*asm.Tile[variant].Cols))
		})
	}
}

func BenchmarkGemm(b *testing.B) {
	for _, n := range []int{16, 17, 24, 50, 104, 256, 504, 1000, 2000} {
		x, y, c := uniform[float64](n*n), uniform[float64](n*n), make([]float64, n*n)
		flops := 2 * math.Pow(float64(n), 3)
		for mode, op := range []string{"NN", "TN", "NT", "TT"} {
			name := fmt.Sprintf("n=%d/op=%s", n, op)
			eachBackend(b, name, func(b *testing.B, backend Backend) {
				for b.Loop() {
					backend.Gemm(mode&1 != 0, mode&2 != 0, n, n, n, 1, x, n, y, n, 0, c, n)
				}
				reportFlops(b, flops)
			})
			b.Run(name+"/backend=gonum", func(b *testing.B) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
				trans := []blas.Transpose{blas.NoTrans, blas.Trans}
				for b.Loop() {
					gonum.Implementation{}.Dgemm(trans[mode&1], trans[mode>>1], n, n, n, 1, x, n, y, n, 0, c, n)
				}
				reportFlops(b, flops)
			})
		}
	}
}

func BenchmarkParallelGemm(b *testing.B) {
	for _, n := range []int{104, 256, 504, 2000} {
		x, y, c := uniform[float64](n*n), uniform[float64](n*n), make([]float64, n*n)
		eachBackend(b, fmt.Sprint("n=", n), func(b *testing.B, backend Backend) {
			for b.Loop() {
				backend.ParallelGemm(0, false, false, n, n, n, 1, x, n, y, n, 0, c, n)
			}
			reportFlops(b, 2*math.Pow(float64(n), 3))
		})
	}
}

func BenchmarkFloat64(b *testing.B) { benchmarkPasses[float64](b) }
func BenchmarkFloat32(b *testing.B) { benchmarkPasses[float32](b) }

var passSizes = []int{17, 100, 300, 1000}

func benchmarkPasses[F Float](b *testing.B) {
	for _, n := range passSizes {
		var x, dst Matrix[F]
		var wide Matrix[float64]
		x.Resize(n, n)
		dst.Resize(n, n)
		wide.Resize(n, n)
		flat, out := uniform[F](n*n), make([]F, n*n)
		Convert(new(Team), x, Dense(n, n, flat))
		u, v, w := make([]F, n), uniform[F](n), make([]F, n)
		for _, pass := range []struct {
			name string
			run  func(*Team)
		}{
			{"Gemm", func(t *Team) { Gemm(t, false, false, 1, x, x, 0, dst) }},
			{"Exp", func(t *Team) { Exp(t, out, flat) }},
			{"Log", func(t *Team) { Log(t, out, flat) }},
			{"RowLogSumExp", func(t *Team) { RowLogSumExp(t, u, 1, x, v) }},
			{"ColLogSumExp", func(t *Team) { ColLogSumExp(t, u, 1, x, v) }},
			{"Gibbs", func(t *Team) { Gibbs(t, dst, u, 1, x, v, -30) }},
			{"Plan", func(t *Team) { Plan(t, dst, x, v, v, 1) }},
			{"Sweep", func(t *Team) { Sweep(t, u, w, x, v, v); Balance(t, w, v, w, v) }},
			{"Scale", func(t *Team) { Scale(t, dst, v, x, v) }},
			{"Affine", func(t *Team) { Affine(t, dst, 2, x, 1) }},
			{"Axpby", func(t *Team) { Axpby(t, out, 2, flat, 3, flat) }},
			{"Mul", func(t *Team) { Mul(t, out, flat, flat) }},
			{"Convert", func(t *Team) { Convert(t, wide, x) }},
			{"Transpose", func(t *Team) { Transpose(t, dst, x) }},
			{"Dot", func(t *Team) { Dot(t, flat, flat) }},
			{"ArgMax", func(t *Team) { ArgMax(t, flat, flat, 0) }},
			{"MatVec", func(t *Team) { MatVec(t, u, x, v) }},
			{"RowSquares", func(t *Team) { RowSquares(t, u, x, v) }},
			{"VecMat", func(t *Team) { VecMat(t, w, v, x) }},
			{"RowMax", func(t *Team) { RowMax(t, u, 1, x, v) }},
			{"ColMax", func(t *Team) { ColMax(t, w, 1, x, v) }},
			{"Range", func(t *Team) { Range(t, x) }},
			{"Divergence", func(t *Team) { Divergence(t, x, v, v) }},
		} {
			eachBackend(b, fmt.Sprintf("kernel=%s/n=%d", pass.name, n), func(b *testing.B, backend Backend) {
				team := testenv.Team(b, backend, 1)
				for b.Loop() {
					pass.run(team)
				}
				reportEntries(b, n*n)
			})
		}
		if rows, ok := any(x).(Matrix[float64]); ok {
			b.Run(fmt.Sprintf("kernel=RowLogSumExp/n=%d/backend=gonum", n), func(b *testing.B) {
				for b.Loop() {
					for i := range n {
						floats.LogSumExp(rows.Row(i))
					}
				}
				reportEntries(b, n*n)
			})
		}
	}
}

// A pass is one call of a kernel, over so many entries.
type pass struct {
	name    string
	entries int
	run     func(*Team)
}

func benchmarkEach(b *testing.B, n int, passes []pass) {
	for _, pass := range passes {
		eachBackend(b, fmt.Sprintf("kernel=%s/n=%d", pass.name, n), func(b *testing.B, backend Backend) {
			team := testenv.Team(b, backend, 1)
			for b.Loop() {
				pass.run(team)
			}
			reportEntries(b, pass.entries)
		})
	}
}

func uniformMatrix[F Float](rows, cols int) (x Matrix[F]) {
	x.Resize(rows, cols)
	Convert(new(Team), x, Dense(rows, cols, uniform[F](rows*cols)))
	return x
}

// BenchmarkLanes has the precision and the sizes at which the search runs its starts.
func BenchmarkLanes(b *testing.B) {
	for _, n := range []int{8, 17, 32, 64} {
		x, dst, square := uniformMatrix[float32](n, n*Lanes), uniformMatrix[float32](n, n*Lanes), uniformMatrix[float32](n, n)
		u, sums, p, v := make([]float32, n*Lanes), make([]float32, n*Lanes), uniform[float32](n*Lanes), uniform[float32](n*Lanes)
		// The kernels that work in place get factors of 1, so that no entry becomes subnormal.
		ones, scaling, entries := slices.Repeat([]float32{1}, n*Lanes), uniform[float32](n*Lanes), n*n*Lanes
		loads, exchanges := uniformMatrix[float32](n, n*Lanes), [Lanes]Exchange{}
		Affine(new(Team), loads, 0, loads, 0) // symmetric, so that exchanges keep them finite
		for lane := range exchanges {
			exchanges[lane].First = lane % n
		}
		benchmarkEach(b, n, []pass{
			{"LaneGibbs", entries, func(t *Team) { LaneGibbs(t, dst, u, 1, x, v, -25) }},
			{"LaneSweep", entries, func(t *Team) { LaneSweep(t, u, sums, x, p, v) }},
			{"LaneSaturate", n * Lanes, func(t *Team) { LaneSaturate(t, u, sums[:Lanes], dst.Data[:Lanes], p, 1, v, p[:Lanes], -25) }},
			{"LaneScale", entries, func(t *Team) { LaneScale(t, x, ones, ones) }},
			{"LanePour", n * Lanes, func(t *Team) { copy(sums, ones); LanePour(t, u, sums, p, v, 1.5, 0) }},
			{"LaneMul", entries, func(t *Team) { LaneMul(t, dst, x, square) }},
			{"LaneDots", entries, func(t *Team) { LaneDots(t, dst, x, x) }},
			{"LanePrice", entries, func(t *Team) { LanePrice(t, new([Lanes]Exchange), x, x, square, 0) }},
			{"LaneExchange", entries, func(t *Team) { LaneExchange(t, dst, loads, 1, square, false, &exchanges) }},
			{"Overrelax", n * Lanes, func(t *Team) { Overrelax(t, scaling, v, v, 0.5, 2) }},
		})
	}
}

func BenchmarkSwapPrices(b *testing.B) {
	for _, n := range []int{8, 24, 64, 128} {
		prices, gains, x := uniformMatrix[float32](n, n), uniformMatrix[float32](n, n), uniformMatrix[float32](n, n)
		v, best := uniform[float32](n), make([]float32, n)
		benchmarkEach(b, n, []pass{
			{"Price", n * n, func(t *Team) { Price(t, &prices, &gains, &x, &x, v, v, best) }},
			{"Reprice", n * n, func(t *Team) { Reprice(t, &prices, &gains, v, v, v, best) }},
		})
	}
}

func BenchmarkSparseFloat64(b *testing.B) { benchmarkSparse[float64](b) }
func BenchmarkSparseFloat32(b *testing.B) { benchmarkSparse[float32](b) }

// benchmarkSparse counts the entries of the product, as the passes do for Gemm.
func benchmarkSparse[F Float](b *testing.B) {
	const degree = 8
	for _, n := range passSizes {
		s, random := Sparse[F]{Rows: n, Cols: n, Starts: []int32{0}, Values: uniform[F](degree * n)}, rand.New(rand.NewPCG(2, 0))
		for range n {
			for range degree {
				s.Columns = append(s.Columns, random.Int32N(int32(n)))
			}
			s.Starts = append(s.Starts, int32(len(s.Columns)))
		}
		x, dst, base := uniformMatrix[F](n, n), uniformMatrix[F](n, n), uniform[F](n)
		row, indices := make([]F, n), make([]int32, 0, n)
		row[n/2] = 1
		benchmarkEach(b, n, []pass{
			{"SparseMul", n * n, func(t *Team) { SparseMul(t, dst, 1, s, x, base, 0) }},
			{"Locate", n, func(t *Team) { Locate(t, indices, row, 0) }},
		})
	}
}
