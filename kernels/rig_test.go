package kernels_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/gromov/gromov/internal/testenv"
	"github.com/gromov/gromov/kernels"
)

// A rig makes operands that touch a guard page and have NaN between their rows, and judges results.
type rig[F kernels.Float] struct {
	*testing.T
	team    *kernels.Team
	random  *rand.Rand
	atEnd   bool // which guard page the operands touch
	regions [][]byte
	used    int
	gaps    [][]F
	results []float64 // everything judged so far
}

func newRig[F kernels.Float](t *testing.T, backend kernels.Backend, workers int, seed uint64) *rig[F] {
	return &rig[F]{T: t, team: testenv.Team(t, backend, workers), random: rand.New(rand.NewPCG(seed, 0))}
}

// try runs a check against each guard page.
func (r *rig[F]) try(check func()) {
	for _, r.atEnd = range []bool{false, true} {
		r.used, r.gaps = 0, r.gaps[:0]
		check()
		for _, gap := range r.gaps {
			for _, value := range gap {
				if value == value {
					r.Fatal("a gap between rows was overwritten")
				}
			}
		}
	}
}

func (r *rig[F]) memory(n int) []F {
	const slack = 64 // qemu faults on lanes that are masked off
	size := n * int(unsafe.Sizeof(F(0)))
	if r.used == len(r.regions) {
		r.regions = append(r.regions, nil)
	}
	if len(r.regions[r.used]) < size+slack {
		r.regions[r.used] = fenced(r, 2*size+slack)
	}
	region := r.regions[r.used]
	r.used++
	if testenv.Emulated() {
		region = region[:len(region)-slack]
	}
	if r.atEnd && n > 0 {
		region = region[len(region)-size:]
	}
	return unsafe.Slice((*F)(unsafe.Pointer(&region[0])), n)
}

func (r *rig[F]) vector(n int, low, high float64) []F {
	x := r.memory(n)
	for i := range x {
		x[i] = F(low + (high-low)*r.random.Float64())
	}
	return x
}

func (r *rig[F]) matrix(rows, cols int, low, high float64) kernels.Matrix[F] {
	stride := max(cols+r.random.IntN(4), 1)
	m := kernels.Matrix[F]{Rows: rows, Cols: cols, Stride: stride}
	if rows > 0 {
		m.Data = r.vector((rows-1)*stride+cols, low, high)
	}
	for i := 1; i < rows; i++ {
		gap := m.Data[(i-1)*stride+cols : i*stride]
		for j := range gap {
			gap[j] = F(math.NaN())
		}
		r.gaps = append(r.gaps, gap)
	}
	return m
}

func roundoff[F kernels.Float]() float64 {
	if unsafe.Sizeof(F(0)) == 4 {
		return 0x1p-23
	}
	return 0x1p-52
}

// near demands agreement to a few roundings of a number of the given size.
func (r *rig[F]) near(what string, got F, want, size float64) {
	r.results = append(r.results, float64(got))
	if !(math.Abs(float64(got)-want) <= 8*roundoff[F]()*size) {
		r.Helper()
		r.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func at[F kernels.Float](m kernels.Matrix[F], i, j int) float64 { return float64(m.Data[i*m.Stride+j]) }

func sum(n int, term func(int) float64) (total float64) {
	for i := range n {
		total += term(i)
	}
	return total
}

func eachEntry[F kernels.Float](m kernels.Matrix[F], visit func(i, j int, value float64)) {
	for i := range m.Rows {
		for j := range m.Cols {
			visit(i, j, at(m, i, j))
		}
	}
}

func snapshot[F kernels.Float](m kernels.Matrix[F]) kernels.Matrix[F] {
	m.Data = append([]F(nil), m.Data...)
	return m
}

// longSum is the size to give near for n terms below 1, whose roundings add up as a random walk.
func longSum(n int) float64 { return float64(n) * (1 + math.Sqrt(float64(n))/16) }
