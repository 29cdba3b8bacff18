package gw_test

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

var background = context.Background()

func solve(t failer, a, b gw.Space, opt gw.Options) gw.Result {
	t.Helper()
	r, err := gw.Distance(background, a, b, opt)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return r
}

func average(t failer, inputs []gw.Space, n int, opt gw.BarycenterOptions) gw.BarycenterResult {
	t.Helper()
	r, err := gw.Barycenter(background, inputs, n, opt)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return r
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func uniform(random *rand.Rand, rows, cols int) []float64 {
	return table(rows, cols, func(int, int) float64 { return random.Float64() })
}

// cloud is a lopsided sample in d dimensions, so that it has no near symmetry.
func cloud(random *rand.Rand, n, d int) gw.Space {
	return gw.Space{N: n, Points: table(n, d, func(_, k int) float64 { return math.Pow(random.Float64(), 2) * 2 / float64(k+1) })}
}

func mapped(s gw.Space, f func(float64) float64) gw.Space {
	c := matrixOf(s)
	s.C, s.Points = table(s.N, s.N, func(i, k int) float64 { return f(c[i*s.N+k]) }), nil
	return s
}

func planar(random *rand.Rand, n int) gw.Space { return mapped(cloud(random, n, 2), math.Sqrt) }

func gaussian(random *rand.Rand, n int) gw.Space {
	return mapped(cloud(random, n, 2), func(d float64) float64 { return math.Exp(-d) })
}

func asymmetric(random *rand.Rand, n int) gw.Space {
	return gw.Space{N: n, C: table(n, n, func(int, int) float64 { return 0.2 + random.Float64() })}
}

func symmetricTable(n int, entry func(i, k int) float64) gw.Space {
	c := make([]float64, n*n)
	for i := range n {
		for k := range i + 1 {
			c[i*n+k] = entry(i, k)
			c[k*n+i] = c[i*n+k]
		}
	}
	return gw.Space{N: n, C: c}
}

func graph(n int, joined func(i, k int) bool) gw.Space {
	return symmetricTable(n, func(i, k int) float64 {
		if i != k && joined(i, k) {
			return 1
		}
		return 0
	})
}

func randomGraph(random *rand.Rand, n int) gw.Space {
	return graph(n, func(int, int) bool { return random.Float64() < 0.3 })
}

// clustered has many points with equal rows.
func clustered(random *rand.Rand, n int) gw.Space {
	places := uniform(random, 1, n)
	return symmetricTable(n, func(i, k int) float64 { return math.Abs(math.Floor(3*places[i]) - math.Floor(3*places[k])) })
}

func heavyTailed(random *rand.Rand, n int) gw.Space {
	return symmetricTable(n, func(int, int) float64 { return math.Exp(3 * random.NormFloat64()) })
}

func spatial(random *rand.Rand, n int) gw.Space { return cloud(random, n, 3) }

type family func(*rand.Rand, int) gw.Space

var (
	untied      = []family{planar, gaussian, asymmetric, spatial}
	allFamilies = append([]family{randomGraph, clustered, heavyTailed, cycle}, untied...)
)

func cycle(_ *rand.Rand, n int) gw.Space {
	return symmetricTable(n, func(i, k int) float64 { return float64(min(i-k, n-i+k)) })
}

func polygon(_ *rand.Rand, n int) gw.Space {
	return gw.Space{N: n, Points: table(n, 2, func(i, k int) float64 { return math.Sin(math.Pi * (2*float64(i)/float64(n) + float64(k)/2)) })}
}

func cube(_ *rand.Rand, n int) gw.Space {
	return graph(1<<(bits.Len(uint(n))-1), func(i, k int) bool { return bits.OnesCount(uint(i^k)) == 1 })
}

func tree(random *rand.Rand, n int) gw.Space {
	parents := table(1, n, func(_, i int) float64 { return float64(random.IntN(max(i, 1))) })
	return graph(n, func(i, k int) bool { return int(parents[i]) == k })
}

func binaryTree(_ *rand.Rand, n int) gw.Space {
	return graph(n, func(i, k int) bool { return (i-1)/2 == k })
}

// regular joins a cycle to a relabelled one, which gives degree 4 unless an edge repeats.
func regular(random *rand.Rand, n int) gw.Space {
	order := random.Perm(n)
	neighbours := func(i, k int) float64 {
		if (i-k+n)%n == 1 || (k-i+n)%n == 1 {
			return 1
		}
		return 0
	}
	return symmetricTable(n, func(i, k int) float64 { return neighbours(i, k) + neighbours(order[i], order[k]) })
}

func petersen(*rand.Rand, int) gw.Space {
	sets := []int{3, 5, 6, 9, 10, 12, 17, 18, 20, 24}
	return graph(10, func(i, k int) bool { return sets[i]&sets[k] == 0 })
}

// shrikhande is strongly regular, so its points look alike even after one is singled out.
func shrikhande(*rand.Rand, int) gw.Space {
	return graph(16, func(i, k int) bool {
		x, y := (i/4-k/4+4)%4, (i%4-k%4+4)%4
		return x == 0 && y%2 == 1 || y == 0 && x%2 == 1 || x == y && x%2 == 1
	})
}

var symmetricFamilies = []family{cycle, polygon, cube, tree, binaryTree, regular, petersen, shrikhande}

func hops(adjacency gw.Space) gw.Space {
	g := build.Graph{N: adjacency.N}
	for at, joined := range adjacency.C {
		if joined > 0 {
			g.Edges = append(g.Edges, build.Edge{From: at / g.N, To: at % g.N})
		}
	}
	return gw.Space{N: g.N, C: must(build.ShortestPaths(g))}
}

func weighted(random *rand.Rand, s gw.Space) gw.Space {
	s.Weights = table(1, s.N, func(int, int) float64 { return 0.1 + random.Float64() })
	return s
}

func featured(random *rand.Rand, s gw.Space) gw.Space {
	s.Features = uniform(random, s.N, 2)
	return s
}

// subspace lists points of s, in any order and any number of times.
func subspace(s gw.Space, points []int) gw.Space {
	rows := func(values []float64) []float64 {
		if values == nil {
			return nil
		}
		d := len(values) / s.N
		return table(len(points), d, func(i, k int) float64 { return values[points[i]*d+k] })
	}
	picked := gw.Space{N: len(points), Points: rows(s.Points), Weights: rows(s.Weights), Features: rows(s.Features)}
	if s.C != nil {
		picked.C = table(len(points), len(points), func(i, k int) float64 { return s.C[points[i]*s.N+points[k]] })
	}
	return picked
}

func relabelled(random *rand.Rand, s gw.Space) gw.Space { return subspace(s, random.Perm(s.N)) }

// anySpace draws a family, a size, and weights that may be absent, mild, zero or wildly uneven.
func anySpace(random *rand.Rand, families []family, largest int) gw.Space {
	s := families[random.IntN(len(families))](random, 1+random.IntN(largest))
	switch random.IntN(6) {
	case 0:
		s = weighted(random, s)
	case 1:
		s.Weights = table(1, s.N, func(int, int) float64 { return math.Exp(6 * random.NormFloat64()) })
	case 2:
		s.Weights = table(1, s.N, func(_, i int) float64 { return float64(random.IntN(3) + max(1-i, 0)) })
	}
	return s
}
