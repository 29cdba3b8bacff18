// Compare times this module against OpenBLAS and POT on generated inputs, with one thread on
// each side.
//
//	go run ./bench/compare [-python PYTHON] [-out DIR] [gemm] [solve]
//
// PYTHON needs POT (0.9.6 is tested) and threadpoolctl. Compare prints Markdown tables, and writes a
// chart for each backend as performance-BACKEND.png. Keep the machine idle while it runs.
//
// The sides take turns, and each keeps its best time. Entropic plans of both must reach the same
// accuracy, judged from their entries, and POT runs at tolerances that only just reach it. Up to
// n = 200 a time covers three pairs of shapes or a barycenter of four, and above that one pair.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/klauspost/cpuid/v2"

	"github.com/gromov/gromov/bench/internal/choose"
	"github.com/gromov/gromov/kernels"
)

// results holds the measurements. Whatever is per backend is in the order of backends.
type results struct {
	backends []kernels.Backend
	blas     string // the library behind NumPy
	products []productResult
	solves   []solveResult
}

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "a Python `program` with POT and threadpoolctl")
	charts := flag.String("out", ".", "the `folder` for charts")
	flag.Parse()
	runtime.GOMAXPROCS(1) // the garbage collector gets no second core either
	if err := run(context.Background(), *python, *charts, flag.Args()); err != nil {
		log.Fatal("compare: ", err)
	}
}

func run(ctx context.Context, python, charts string, asked []string) (err error) {
	parts, err := choose.Parts(asked, []string{"gemm", "solve"})
	if err != nil {
		return err
	}
	p, err := startPeer(python)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, p.stop()) }()
	var peer struct{ Versions, BLAS string }
	if err := p.call("versions", arguments{}, &peer); err != nil {
		return err
	}
	fmt.Printf("%s (family %d, model %d), %s/%s, one thread. %s; %s, %s.\n", cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model,
		runtime.GOOS, runtime.GOARCH, runtime.Version(), peer.Versions, peer.BLAS)

	r := results{backends: kernels.Available(), blas: peer.BLAS}
	slices.Reverse(r.backends)
	if slices.Contains(parts, "gemm") {
		if r.products, err = raceProducts(p, r.backends); err != nil {
			return err
		}
		r.printProducts(os.Stdout)
	}
	if slices.Contains(parts, "solve") {
		if r.solves, err = raceSolves(ctx, p, r.backends); err != nil {
			return err
		}
		r.printSolves(os.Stdout)
	}
	for i, backend := range r.backends {
		if err := r.saveChart(filepath.Join(charts, fmt.Sprintf("performance-%v.png", backend)), i); err != nil {
			return err
		}
	}
	return nil
}
