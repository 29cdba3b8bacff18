package main

import (
	"bufio"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/gromov/gromov/kernels"
)

// benchmarkSize is the side of the matrices that info multiplies.
const benchmarkSize = 256

type infoCommand struct {
	Duration time.Duration `default:"1s" help:"How long to time each backend."`
}

// Help implements [kong.HelpProvider].
func (*infoCommand) Help() string {
	return `Each backend multiplies float64 matrices on one thread. GW_KERNELS caps the one that is chosen.

Examples:

    gw info
    GW_KERNELS=avx2 gw info --json --duration 100ms`
}

// Run describes the machine.
func (c *infoCommand) Run(s *session) error {
	chosen, err := kernels.Auto.Resolve()
	if err != nil {
		return err
	}
	r := infoReport{
		Platform: runtime.GOOS + "/" + runtime.GOARCH, Go: runtime.Version(), Workers: runtime.GOMAXPROCS(0),
		CPU: cpuid.CPU.BrandName, Features: cpuid.CPU.FeatureSet(), Backend: chosen.String(),
	}
	for _, backend := range kernels.Available() {
		r.Benchmarks = append(r.Benchmarks, benchmark{backend.String(), gigaflops(backend, c.Duration)})
	}
	return s.print(r)
}

func gigaflops(backend kernels.Backend, duration time.Duration) float64 {
	const n = benchmarkSize
	factor, product := slices.Repeat([]float64{0.5}, n*n), make([]float64, n*n)
	var operations float64
	var elapsed time.Duration
	for start := time.Now(); elapsed <= max(duration, 0); elapsed = time.Since(start) {
		backend.Gemm(false, false, n, n, n, 1, factor, n, factor, n, 0, product, n)
		operations += 2 * n * n * n
	}
	return operations / float64(elapsed.Nanoseconds())
}

type infoReport struct {
	Platform   string      `json:"platform"`
	Go         string      `json:"go"`
	CPU        string      `json:"cpu"`
	Features   []string    `json:"features"`
	Workers    int         `json:"workers"`
	Backend    string      `json:"backend"`
	Benchmarks []benchmark `json:"benchmarks"`
}

type benchmark struct {
	Backend   string  `json:"backend"`
	Gigaflops float64 `json:"gflops"`
}

func (r infoReport) writeText(w *bufio.Writer) {
	fmt.Fprintf(w, "platform  %s, %s\ncpu       %s\nfeatures  %s\nworkers   %d\nbackend   %s\n\n",
		r.Platform, r.Go, r.CPU, strings.Join(r.Features, " "), r.Workers, r.Backend)
	fmt.Fprintf(w, "%d×%[1]d float64 product on one thread:\n", benchmarkSize)
	for _, b := range r.Benchmarks {
		fmt.Fprintf(w, "%-8s  %6.1f GFLOP/s\n", b.Backend, b.Gigaflops)
	}
}
