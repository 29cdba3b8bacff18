package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/gromov/gromov/kernels"
)

// flopsPerTurn makes a turn a millisecond or more: a thousand times the cost of a call from Python.
const flopsPerTurn = 1e8

// A product is C = op(A)·op(B), where C is m×n and op transposes if told to.
type product struct {
	m, n, depth    int
	transA, transB bool
}

// A productResult holds speeds in GFLOP/s.
type productResult struct {
	product
	theirs float64
	ours   []float64
}

func products() []product {
	var all []product
	for _, n := range []int{16, 17, 24, 31, 32, 50, 64, 101, 128, 177, 256, 333, 500, 777, 1024, 1501, 2000} {
		all = append(all, product{m: n, n: n, depth: n})
	}
	for _, n := range []int{17, 101, 500} {
		all = append(all, product{n, n, n, true, false}, product{n, n, n, false, true}, product{n, n, n, true, true})
	}
	const long = 1000
	for _, thin := range []int{16, 4} {
		for _, s := range [][3]int{
			{thin, long, long}, {long, thin, long}, {long, long, thin},
			{thin, thin, long}, {thin, long, thin}, {long, thin, thin},
		} {
			for transposes := range 4 {
				all = append(all, product{s[0], s[1], s[2], transposes&1 != 0, transposes&2 != 0})
			}
		}
	}
	return all
}

// String gives m×n×depth, and the transposes as BLAS names them.
func (p product) String() string {
	letter := map[bool]string{false: "N", true: "T"}
	return fmt.Sprintf("%d×%d×%d %s%s", p.m, p.n, p.depth, letter[p.transA], letter[p.transB])
}

func (p product) isPlainSquare() bool { return p == product{m: p.n, n: p.n, depth: p.n} }

func raceProducts(peer *peer, backends []kernels.Backend) ([]productResult, error) {
	var all []productResult
	for _, p := range products() {
		log.Print("gemm ", p)
		flops := 2 * float64(p.m) * float64(p.n) * float64(p.depth)
		calls := max(1, int(flopsPerTurn/flops))
		seconds, err := bestTimes(append([]contestant{p.theirs(peer, calls)}, p.ours(backends, calls)...))
		if err != nil {
			return nil, err
		}
		var speeds []float64
		for _, s := range seconds {
			speeds = append(speeds, flops*float64(calls)/s/1e9)
		}
		all = append(all, productResult{p, speeds[0], speeds[1:]})
	}
	return all, nil
}

func (p product) theirs(peer *peer, calls int) contestant {
	args := arguments{"m": p.m, "n": p.n, "depth": p.depth, "trans_a": p.transA, "trans_b": p.transB, "calls": calls}
	return func() (float64, error) {
		var reply struct{ Seconds float64 }
		err := peer.call("gemm", args, &reply)
		return reply.Seconds, err
	}
}

func (p product) ours(backends []kernels.Backend, calls int) []contestant {
	a, b, c := uniform(p.m*p.depth), uniform(p.depth*p.n), uniform(p.m*p.n)
	lda, ldb := p.depth, p.n
	if p.transA {
		lda = p.m
	}
	if p.transB {
		ldb = p.depth
	}
	var contestants []contestant
	for _, backend := range backends {
		contestants = append(contestants, func() (float64, error) {
			start := time.Now()
			for range calls {
				backend.Gemm(p.transA, p.transB, p.m, p.n, p.depth, 1, a, lda, b, ldb, 0, c, p.n)
			}
			return time.Since(start).Seconds(), nil
		})
	}
	return contestants
}

func uniform(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rand.Float64()
	}
	return x
}
