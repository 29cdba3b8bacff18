package gonumblas

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/blas/testblas"

	"github.com/gromov/gromov/internal/testenv"
	"github.com/gromov/gromov/kernels"
)

// eager sends the smallest matrices to the kernels, and through the recursions.
var eager = tuning{triangle: 2, square: 2}

func TestGonumsOwnTests(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, backend kernels.Backend) {
		for _, tuning := range []*tuning{nil, &eager} {
			impl := Implementation{Backend: backend, tuning: tuning}
			testblas.TestDgemm(t, impl)
			testblas.DsymmTest(t, impl)
			testblas.DsyrkTest(t, impl)
			testblas.Dsyr2kTest(t, impl)
			testblas.DtrmmTest(t, impl)
			testblas.DtrsmTest(t, impl)
			testblas.DgemvTest(t, impl)
			testblas.DsymvTest(t, impl)
		}
	})
}

// A draw makes random arguments. NaN stands wherever a routine must neither read nor write.
type draw[F kernels.Float] struct {
	*rand.Rand
	least, most int // of a dimension
}

func choose[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func (d draw[F]) size() int { return d.least + d.IntN(d.most-d.least+1) }

func (d draw[F]) fill(rows, cols, stride int, entry func(i, j int) float64) []F {
	data := slices.Repeat([]F{F(math.NaN())}, max((rows-1)*stride+cols, 0))
	for at := range rows * cols {
		data[at/cols*stride+at%cols] = F(entry(at/cols, at%cols))
	}
	return data
}

// matrix returns the data and the stride of one that is rows×cols after trans. Its uplo may be blas.All.
func (d draw[F]) matrix(trans blas.Transpose, uplo blas.Uplo, rows, cols int, size, diagonal float64) []any {
	if trans != blas.NoTrans {
		rows, cols = cols, rows
	}
	stride := max(cols, 1) + d.IntN(3)
	return []any{d.fill(rows, cols, stride, func(i, j int) float64 {
		switch {
		case uplo == blas.Lower && j > i || uplo == blas.Upper && j < i:
			return math.NaN()
		case i == j:
			return diagonal + size*d.Float64()
		}
		return size * (2*d.Float64() - 1)
	}), stride}
}

func (d draw[F]) vector(n int, size float64) []any {
	inc := choose(d.Rand, 1, 1, 3, -1, -2)
	return []any{d.fill(n, 1, max(inc, -inc), func(int, int) float64 { return size * d.NormFloat64() }), inc}
}

var routines = []string{"gemm", "symm", "syrk", "syr2k", "trmm", "trsm", "gemv", "symv"}

func (d draw[F]) arguments(routine string) []any {
	m, n, k := d.size(), d.size(), d.size()
	tA, tB := choose(d.Rand, blas.NoTrans, blas.NoTrans, blas.Trans, blas.ConjTrans), choose(d.Rand, blas.NoTrans, blas.Trans)
	side, uplo, diag := choose(d.Rand, blas.Left, blas.Right), choose(d.Rand, blas.Lower, blas.Upper), choose(d.Rand, blas.Unit, blas.NonUnit)
	alpha, beta, old := choose[F](d.Rand, 1, 1, -0.75, -0.75, 0), choose[F](d.Rand, 0, 1, 0.5), 1.0
	if beta == 0 {
		old = math.NaN()
	}
	order := map[blas.Side]int{blas.Left: m, blas.Right: n}[side]
	general := func(trans blas.Transpose, rows, cols int) []any { return d.matrix(trans, blas.All, rows, cols, 1, 0) }
	result := func(uplo blas.Uplo, rows, cols int) []any {
		return append([]any{beta}, d.matrix(blas.NoTrans, uplo, rows, cols, old, 0)...)
	}
	switch routine {
	case "gemm":
		return slices.Concat([]any{tA, tB, m, n, k, alpha}, general(tA, m, k), general(tB, k, n), result(blas.All, m, n))
	case "symm":
		return slices.Concat([]any{side, uplo, m, n, alpha}, d.matrix(blas.NoTrans, uplo, order, order, 1, 0), general(blas.NoTrans, m, n), result(blas.All, m, n))
	case "syrk":
		if uplo == blas.Lower && tA != blas.NoTrans {
			old = 1 // here gonum reads C even if beta is 0
		}
		return slices.Concat([]any{uplo, tA, n, k, alpha}, general(tA, n, k), result(uplo, n, n))
	case "syr2k":
		return slices.Concat([]any{uplo, tA, n, k, alpha}, general(tA, n, k), general(tA, n, k), result(uplo, n, n))
	case "gemv":
		from, to := n, m
		if tA != blas.NoTrans {
			from, to = m, n
		}
		return slices.Concat([]any{tA, m, n, alpha}, general(blas.NoTrans, m, n), d.vector(from, 1), []any{beta}, d.vector(to, old))
	case "symv":
		return slices.Concat([]any{uplo, n, alpha}, d.matrix(blas.NoTrans, uplo, n, n, 1, 0), d.vector(n, 1), []any{beta}, d.vector(n, old))
	}
	// A dominant diagonal keeps a solve well conditioned.
	diagonal := map[blas.Diag]float64{blas.Unit: math.NaN(), blas.NonUnit: 1.5}[diag]
	return slices.Concat([]any{side, uplo, tA, diag, m, n, alpha}, d.matrix(blas.NoTrans, uplo, order, order, 1/float64(order), diagonal), general(blas.NoTrans, m, n))
}

// call runs a routine on copies of its arguments, and returns all their data afterwards, and any panic.
func call[F kernels.Float](impl any, routine string, arguments []any) (data []F, failure any) {
	values, copies := make([]reflect.Value, len(arguments)), [][]F(nil)
	for i, argument := range arguments {
		if given, ok := argument.([]F); ok {
			copies = append(copies, slices.Clone(given))
			argument = copies[len(copies)-1]
		}
		values[i] = reflect.ValueOf(argument)
	}
	defer func() { data, failure = slices.Concat(copies...), recover() }()
	reflect.ValueOf(impl).MethodByName(map[bool]string{true: "S", false: "D"}[isSingle[F]()] + routine).Call(values)
	return nil, nil
}

func describe[F kernels.Float](routine string, arguments []any) string {
	return fmt.Sprintf("%s in %T of %v", routine, F(0), slices.DeleteFunc(slices.Clone(arguments), func(a any) bool { _, ok := a.([]F); return ok }))
}

// compare requires the results or the panic of want, within some roundings.
func compare[F kernels.Float](t *testing.T, impl Implementation, want any, routine string, arguments []any, roundings float64) {
	t.Helper()
	got, failure := call[F](impl, routine, arguments)
	wanted, wantedFailure := call[F](want, routine, arguments)
	if failure != wantedFailure {
		t.Errorf("%s: the panic is %v, want %v", describe[F](routine, arguments), failure, wantedFailure)
		return
	}
	tolerance := roundings * map[bool]float64{true: 0x1p-23, false: 0x1p-52}[isSingle[F]()]
	for i, x := range got {
		if y := wanted[i]; !(math.Abs(float64(x-y)) <= tolerance) && (x == x || y == y) {
			t.Errorf("%s: value %d is %v, want %v", describe[F](routine, arguments), i, x, y)
			return
		}
	}
}

func TestAgreesWithGonum(t *testing.T) {
	testenv.EachBackend(t, func(t *testing.T, backend kernels.Backend) {
		agrees[float32](t, backend)
		agrees[float64](t, backend)
	})
}

func agrees[F kernels.Float](t *testing.T, backend kernels.Backend) {
	for _, c := range []struct {
		tuning             *tuning
		least, most, calls int
	}{{&eager, 0, 9, 300}, {&withAssembly, 1, 70, testenv.Pick(10, 100)}, {&withAssembly, 150, 230, testenv.Pick(0, 4)}} {
		d := draw[F]{rand.New(rand.NewPCG(1, 1)), c.least, c.most}
		for _, routine := range routines {
			for range c.calls {
				compare[F](t, Implementation{Backend: backend, tuning: c.tuning}, gonum.Implementation{}, routine, d.arguments(routine), 4*float64(c.most))
			}
		}
	}
}

func TestInvalidArgumentsPanicAsInGonum(t *testing.T) {
	d := draw[float64]{rand.New(rand.NewPCG(2, 2)), 5, 9}
	for _, routine := range slices.Repeat(routines, 5) {
		valid := d.arguments(routine)
		for i, argument := range valid {
			spoilt := slices.Clone(valid)
			switch argument := argument.(type) {
			case float64:
				continue
			case []float64:
				spoilt[i] = argument[:len(argument)-1]
			case int:
				spoilt[i] = choose(d.Rand, 0, -100)
			default:
				spoilt[i] = reflect.Zero(reflect.TypeOf(argument)).Interface()
			}
			compare[float64](t, Implementation{tuning: &eager}, gonum.Implementation{}, routine, spoilt, 0)
		}
	}
}

// A backend that does not exist shows which calls reach the kernels.
func TestOnlySmallCallsAreLeftToGonum(t *testing.T) {
	for _, routine := range routines {
		for size, reaches := range map[int]bool{2: false, 200: true} {
			random, impl := rand.New(rand.NewPCG(3, 3)), Implementation{Backend: -1}
			_, single := call[float32](impl, routine, draw[float32]{random, size, size}.arguments(routine))
			_, double := call[float64](impl, routine, draw[float64]{random, size, size}.arguments(routine))
			if (single != nil) != reaches || (double != nil) != reaches {
				t.Errorf("%s of size %d: the panics are %v and %v", routine, size, single, double)
			}
		}
	}
}

func TestGenericBackendTakesOnlyGeneralProducts(t *testing.T) {
	for of := range families {
		if took := run(Implementation{Backend: kernels.Generic}, of, 200, 200, 200, func(*engine[float64]) {}); took != (of == generalMatrix) {
			t.Errorf("family %d: took is %v", of, took)
		}
	}
}

func TestConcurrentCallsGiveTheSameBitsOnAnyWorkers(t *testing.T) {
	var all sync.WaitGroup
	for seed, routine := range routines {
		all.Go(func() {
			d := draw[float64]{rand.New(rand.NewPCG(4, uint64(seed))), testenv.Pick(60, 330), testenv.Pick(70, 400)}
			for range 3 {
				compare[float64](t, Implementation{Workers: 3}, Implementation{Workers: 1}, routine, d.arguments(routine), 0)
			}
		})
	}
	all.Wait()
}

func TestCallsAllocateNothing(t *testing.T) {
	if testenv.Racing() {
		t.Skip("the race detector empties pools")
	}
	const n = 60
	a, b, impl := slices.Repeat([]float64{1}, n*n), make([]float64, n*n), Implementation{}
	if count := testing.AllocsPerRun(10, func() {
		impl.Dgemm(blas.NoTrans, blas.Trans, n, n, n, 0, a, n, a, n, 0, b, n)
		impl.Dtrsm(blas.Right, blas.Lower, blas.NoTrans, blas.Unit, n, n, 1, a, n, b, n)
		impl.Dsyrk(blas.Upper, blas.Trans, n, n, 1, a, n, 0, b, n)
		impl.Dgemv(blas.Trans, n, n, 1, a, n, a, n, 0, b, n)
	}); count > 0 {
		t.Errorf("%v allocations", count)
	}
}
