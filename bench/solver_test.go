package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/kernels"
)

// cloud is a lopsided planar sample.
func cloud(n int, seed uint64) gw.Space {
	random, s := rand.New(rand.NewPCG(seed, uint64(n))), gw.Space{N: n}
	for range n {
		x := math.Pow(random.Float64(), 1.5)
		s.Points = append(s.Points, 2*x, random.Float64()*(1+x)*(0.4+0.1*float64(seed%4)))
	}
	return s
}

func distances(n int, seed uint64) gw.Space {
	c, _ := build.Distances(cloud(n, seed).Points, n, build.Euclidean)
	return gw.Space{N: n, C: c}
}

// A kind is a family of problems.
type kind struct {
	name  string
	space func(n int, seed uint64) gw.Space
	opt   gw.Options
}

func varied(change func(*gw.Space, *rand.Rand)) func(int, uint64) gw.Space {
	return func(n int, seed uint64) gw.Space {
		s := distances(n, seed)
		change(&s, rand.New(rand.NewPCG(seed, 0)))
		return s
	}
}

var (
	entropic = kind{"entropic", distances, gw.Options{RelativeEpsilon: 0.1}}
	exact    = kind{"exact", distances, gw.Options{}}
	kinds    = []kind{
		entropic, exact,
		{"tiny", distances, gw.Options{RelativeEpsilon: 1e-4}},
		{"huge", distances, gw.Options{RelativeEpsilon: 1e4}},
		{"points", cloud, entropic.opt},
		{"kl", varied(func(s *gw.Space, _ *rand.Rand) { s.C, _ = build.Gaussian(s.C, 1) }), gw.Options{Loss: gw.KL, RelativeEpsilon: 0.1}},
		{"asymmetric", varied(func(s *gw.Space, random *rand.Rand) {
			for i := range s.C {
				s.C[i] += random.Float64()
			}
		}), entropic.opt},
		{"weighted", varied(func(s *gw.Space, random *rand.Rand) {
			for range s.N {
				s.Weights = append(s.Weights, random.ExpFloat64())
			}
		}), exact.opt},
		{"fused", varied(func(s *gw.Space, random *rand.Rand) {
			for range 3 * s.N {
				s.Features = append(s.Features, random.Float64())
			}
		}), gw.Options{FeatureWeight: 0.5}},
		{"partial", distances, gw.Options{MarginalA: gw.Partial(0.7), MarginalB: gw.Partial(0.7)}},
		{"free", distances, gw.Options{MarginalB: gw.Free()}},
		{"unbalanced", distances, gw.Options{MarginalA: gw.RelativeUnbalanced(1), MarginalB: gw.RelativeUnbalanced(1)}},
		{"unbalanced-entropic", distances, gw.Options{MarginalA: gw.RelativeUnbalanced(1), MarginalB: gw.RelativeUnbalanced(1), RelativeEpsilon: 0.1}},
	}
)

func (k kind) time(b *testing.B, n, m int, backend kernels.Backend, workers int) {
	var solver gw.Solver
	x, y, opt := k.space(n, 1), k.space(m, 2), k.opt
	opt.Backend, opt.Workers, opt.Plan = backend, workers, make([]float64, n*m)
	var iterations int
	for b.Loop() {
		r, err := solver.Distance(b.Context(), x, y, opt)
		if iterations = r.Iterations; err != nil {
			b.Fatal(err)
		}
	}
	reportEntries(b, n*m)
	b.ReportMetric(float64(iterations), "steps")
}

// BenchmarkDistance looks for cliffs: the time for an entry of the plan should change smoothly.
func BenchmarkDistance(b *testing.B) {
	shapes := [][2]int{{10, 3000}}
	for _, n := range []int{2, 5, 16, 17, 32, 63, 64, 128, 255, 256, 512, 1000, 1024, 2048, 4000} {
		shapes = append(shapes, [2]int{n, n})
	}
	for _, k := range kinds {
		for _, shape := range shapes {
			eachBackend(b, fmt.Sprintf("kind=%s/n=%dx%d", k.name, shape[0], shape[1]), func(b *testing.B, backend kernels.Backend) {
				k.time(b, shape[0], shape[1], backend, 1)
			})
		}
	}
}

func BenchmarkWorkers(b *testing.B) {
	inputs := make([]gw.Space, 24)
	for i := range inputs {
		inputs[i] = distances(80+i, uint64(i))
	}
	each := func(name string, run func(b *testing.B, workers int)) {
		for _, workers := range slices.Compact([]int{1, runtime.GOMAXPROCS(0)}) {
			b.Run(fmt.Sprintf("%s/workers=%d", name, workers), func(b *testing.B) { run(b, workers) })
		}
	}
	for _, k := range []kind{entropic, exact} {
		for _, n := range []int{20, 100, 200, 300, 500, 1000, 2000} {
			each(fmt.Sprintf("kind=%s/n=%d", k.name, n), func(b *testing.B, workers int) { k.time(b, n, n, kernels.Auto, workers) })
		}
		each("kind="+k.name+"-barycenter/n=90", func(b *testing.B, workers int) {
			opt := gw.BarycenterOptions{Options: k.opt}
			for opt.Workers = workers; b.Loop(); {
				if _, err := gw.Barycenter(b.Context(), inputs, 90, opt); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func percentile(waits []time.Duration, share float64) float64 {
	slices.Sort(waits)
	return waits[int(share*float64(len(waits)-1))].Seconds() * 1e3
}

// BenchmarkStopTheWorld times ReadMemStats, which stops the world, beside a running solve.
func BenchmarkStopTheWorld(b *testing.B) {
	for _, k := range []kind{entropic, exact} {
		x, y := k.space(2000, 1), k.space(2000, 2)
		eachBackend(b, "kind="+k.name+"/n=2000", func(b *testing.B, backend kernels.Backend) {
			ctx, cancel := context.WithCancel(b.Context())
			done, opt := make(chan struct{}), k.opt
			go func() {
				defer close(done)
				for opt.Backend, opt.Workers = backend, 1; ctx.Err() == nil; {
					gw.Distance(ctx, x, y, opt)
				}
			}()
			var waits []time.Duration
			var stats runtime.MemStats
			for b.Loop() {
				time.Sleep(3 * time.Millisecond)
				start := time.Now()
				runtime.ReadMemStats(&stats)
				waits = append(waits, time.Since(start))
			}
			cancel()
			<-done
			b.ReportMetric(percentile(waits, 0.95), "p95-ms")
		})
	}
}

// BenchmarkDeadline reports how late a solve returns, for deadlines spread over its whole length.
func BenchmarkDeadline(b *testing.B) {
	for _, k := range []kind{entropic, exact} {
		for _, n := range []int{100, 2000} {
			for _, reuse := range []bool{true, false} {
				b.Run(fmt.Sprintf("kind=%s/n=%d/reuse=%t", k.name, n, reuse), func(b *testing.B) { k.timeDeadlines(b, n, reuse) })
			}
		}
	}
}

func (k kind) timeDeadlines(b *testing.B, n int, reuse bool) {
	x, y, opt, solver := k.space(n, 1), k.space(n, 2), k.opt, new(gw.Solver)
	opt.Workers = 1
	start := time.Now()
	whole, _ := solver.Distance(b.Context(), x, y, opt)
	length, late := time.Since(start), []time.Duration{0}
	for i := 0; b.Loop(); i++ {
		if opt.Plan = whole.Plan; !reuse {
			solver, opt.Plan = new(gw.Solver), nil
		}
		_, share := math.Modf(float64(i) * math.Phi)
		deadline := time.Now().Add(time.Duration(share * share * float64(length)))
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		if _, err := solver.Distance(ctx, x, y, opt); errors.Is(err, context.DeadlineExceeded) {
			late = append(late, time.Since(deadline))
		}
		cancel()
	}
	b.ReportMetric(percentile(late, 0.5), "median-ms")
	b.ReportMetric(percentile(late, 1), "worst-ms")
}
