package kernels_test

import (
	"math"
	"slices"

	. "github.com/gromov/gromov/kernels"
)

// checks compares every kernel on an n×m matrix with its defining formula in float64.
func checks[F Float]() map[string]func(r *rig[F], n, m int) {
	return map[string]func(*rig[F], int, int){
		"Gemm":        func(r *rig[F], n, m int) { checkGemm(r, n, m, 1+r.random.IntN(40)) },
		"vectors":     checkVectors[F],
		"ArgMax":      checkArgMax[F],
		"elementwise": checkElementwise[F],
		"Convert":     checkConvert[F],
		"reductions":  checkReductions[F],
		"extremes":    checkExtremes[F],
		"LogSumExp":   checkLogSumExp[F],
		"Gibbs":       checkGibbs[F],
		"Softmax":     checkSoftmax[F],
		"Sweep":       checkSweep[F],
		"LanePour":    checkLanePour[F],
		"lanes":       checkLanes[F],
		"LaneDots":    checkLaneDots[F],
		"exchanges":   checkLaneExchanges[F],
		"Overrelax":   checkOverrelax[F],
		"Locate":      checkLocate[F],
		"SparseMul":   checkSparseMul[F],
		"Price":       checkPrice[F],
		"Reprice":     checkReprice[F],
	}
}

func checkGemm[F Float](r *rig[F], m, n, depth int) {
	operand := func(transposed bool, rows, cols int) (Matrix[F], func(i, j int) float64) {
		if transposed {
			x := r.matrix(cols, rows, -1, 1)
			return x, func(i, j int) float64 { return at(x, j, i) }
		}
		x := r.matrix(rows, cols, -1, 1)
		return x, func(i, j int) float64 { return at(x, i, j) }
	}
	for mode := range 4 {
		transA, transB := mode&1 != 0, mode&2 != 0
		alpha, beta := []float64{1, -0.75}[r.random.IntN(2)], []float64{0, 1, 0.5}[r.random.IntN(3)]
		a, entryA := operand(transA, m, depth)
		b, entryB := operand(transB, depth, n)
		c := r.matrix(m, n, -1, 1)
		before := snapshot(c)
		if beta == 0 && m*n > 0 {
			c.Row(m - 1)[n-1] = F(math.NaN())
		}
		Gemm(r.team, transA, transB, alpha, a, b, beta, c)
		eachEntry(c, func(i, j int, got float64) {
			want := alpha*sum(depth, func(k int) float64 { return entryA(i, k) * entryB(k, j) }) + beta*at(before, i, j)
			r.near("Gemm", F(got), want, 1+float64(depth)/4)
		})
	}
}

func checkVectors[F Float](r *rig[F], n, m int) {
	size := (n-1)*m/2 + m
	x, y, dst := r.vector(size, 0.1, 2), r.vector(size, -1, 1), r.vector(size, 0, 0)
	for _, c := range []struct {
		name string
		run  func()
		want func(x, y float64) float64
	}{
		{"Exp", func() { Exp(r.team, dst, y) }, func(_, y float64) float64 { return math.Exp(y) }},
		{"Log", func() { Log(r.team, dst, x) }, func(x, _ float64) float64 { return math.Log(x) }},
		{"Axpby", func() { Axpby(r.team, dst, 0.5, x, -2, y) }, func(x, y float64) float64 { return x/2 - 2*y }},
		{"Mul", func() { Mul(r.team, dst, x, y) }, func(x, y float64) float64 { return x * y }},
		{"Copy", func() { Copy(r.team, dst, x) }, func(x, _ float64) float64 { return x }},
		{"Copy nil", func() { Copy(r.team, dst, nil) }, func(_, _ float64) float64 { return 0 }},
	} {
		c.run()
		for i, got := range dst {
			r.near(c.name, got, c.want(float64(x[i]), float64(y[i])), 1)
		}
	}
	r.near("Dot", F(Dot(r.team, x, y)), sum(size, func(i int) float64 { return float64(x[i]) * float64(y[i]) }), longSum(size))
}

func checkArgMax[F Float](r *rig[F], _, m int) {
	x, g, totals := r.vector(m, -3, -1), r.vector(m, -1, 1), make([]F, m)
	for j := range x {
		x[j], g[j] = F(int(4*x[j])), F(int(4*g[j])) // ties, and maxima of 0 like masked lanes
		totals[j] = x[j] + g[j]
	}
	best := slices.Max(totals)
	r.near("ArgMax", F(ArgMax(r.team, x, g, math.Inf(-1))), float64(slices.Index(totals, best)), 0)
	r.near("ArgMax at the threshold", F(ArgMax(r.team, x, g, float64(best))), -1, 0)
}

func checkElementwise[F Float](r *rig[F], n, m int) {
	x, dst, flipped, u, v := r.matrix(n, m, -1, 1), r.matrix(n, m, 0, 0), r.matrix(m, n, 0, 0), r.vector(n, 0, 1), r.vector(m, 0, 1)
	Affine(r.team, dst, 0.5, x, 3)
	eachEntry(dst, func(i, j int, got float64) { r.near("Affine", F(got), (at(x, i, j)+3)/2, 1) })
	change, want := Scale(r.team, dst, u, x, v), 0.0
	eachEntry(dst, func(i, j int, got float64) {
		r.near("Scale", F(got), float64(u[i])*at(x, i, j)*float64(v[j]), 1)
		want += math.Abs(got - (at(x, i, j)+3)/2)
	})
	r.near("Scale's change", F(change), want, want*math.Sqrt(float64(n*m)))
	Transpose(r.team, flipped, x)
	eachEntry(flipped, func(i, j int, got float64) { r.near("Transpose", F(got), at(x, j, i), 0) })
}

func checkConvert[F Float](r *rig[F], n, m int) {
	x, back := r.matrix(n, m, -1, 1), r.matrix(n, m, 0, 0)
	narrow, wide := Dense(n, m, make([]float32, n*m)), Dense(n, m, make([]float64, n*m))
	Convert(r.team, narrow, x)
	Convert(r.team, back, narrow)
	eachEntry(back, func(i, j int, got float64) { r.near("through float32", F(got), float64(float32(at(x, i, j))), 0) })
	Convert(r.team, wide, x)
	Convert(r.team, back, wide)
	eachEntry(back, func(i, j int, got float64) { r.near("through float64", F(got), at(x, i, j), 0) })
}

func checkReductions[F Float](r *rig[F], n, m int) {
	x, u, v, rows, cols := r.matrix(n, m, 0, 1), r.vector(n, 0.1, 1), r.vector(m, 0.1, 1), r.vector(n, 0, 0), r.vector(m, 1, 1)
	MatVec(r.team, rows, x, v)
	for i, got := range rows {
		r.near("MatVec", got, sum(m, func(j int) float64 { return at(x, i, j) * float64(v[j]) }), longSum(m))
	}
	RowSquares(r.team, rows, x, v)
	for i, got := range rows {
		r.near("RowSquares", got, sum(m, func(j int) float64 { return at(x, i, j) * at(x, i, j) * float64(v[j]) }), longSum(m))
	}
	VecMat(r.team, cols, u, x)
	for j, got := range cols {
		r.near("VecMat", got, 1+sum(n, func(i int) float64 { return float64(u[i]) * at(x, i, j) }), longSum(n))
	}
	x.Row(0)[0] = 0
	want := 0.0
	eachEntry(x, func(i, j int, t float64) {
		product := float64(u[i]) * float64(v[j])
		if want += product - t; t > 0 {
			want += t * math.Log(t/product)
		}
	})
	r.near("Divergence", F(Divergence(r.team, x, u, v)), want, 8*longSum(n*m))
}

func checkExtremes[F Float](r *rig[F], n, m int) {
	offset := []float64{-3, 1}[r.random.IntN(2)] // a masked lane's 0 must not count
	x, f, cols := r.matrix(n, m, offset, offset+2), r.vector(n, -1, 0), r.vector(m, 9, 9)
	low, high, tops := math.Inf(1), math.Inf(-1), slices.Repeat([]float64{math.Inf(-1)}, m)
	eachEntry(x, func(i, j int, value float64) {
		low, high, tops[j] = min(low, value), max(high, value), max(tops[j], 2*value+float64(f[i]))
	})
	ColMax(r.team, cols, 2, x, f)
	for j, got := range cols {
		r.near("ColMax", got, tops[j], 4)
	}
	RowMax(r.team, f, -1, x, make([]F, m))
	for i, got := range f {
		r.near("RowMax", got, -float64(slices.Min(x.Row(i))), 0)
	}
	gotLow, gotHigh, finite := Range(r.team, x)
	r.near("Range's low", F(gotLow), low, 0)
	r.near("Range's high", F(gotHigh), high, 0)
	x.Row(r.random.IntN(n))[r.random.IntN(m)] = F([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[r.random.IntN(3)])
	if _, _, stillFinite := Range(r.team, x); !finite || stillFinite {
		r.Fatalf("Range: finite is %v before and %v after spoiling an entry", finite, stillFinite)
	}
}

func checkLogSumExp[F Float](r *rig[F], n, m int) {
	const offset = 1024 // exp overflows without the shift
	x, f, g, rows, cols := r.matrix(n, m, offset-4, offset+4), r.vector(n, -1, 1), r.vector(m, -1, 1), r.vector(n, 0, 0), r.vector(m, 0, 0)
	for _, weight := range []float64{1, 0} {
		givenF, givenG := f, g
		if weight == 0 {
			givenF, givenG = nil, nil
		}
		RowLogSumExp(r.team, rows, 2, x, givenG)
		for i, got := range rows {
			total := sum(m, func(j int) float64 { return math.Exp(2*(at(x, i, j)-offset) + weight*float64(g[j])) })
			r.near("RowLogSumExp", got, 2*offset+math.Log(total), offset)
		}
		ColLogSumExp(r.team, cols, 2, x, givenF)
		for j, got := range cols {
			total := sum(n, func(i int) float64 { return math.Exp(2*(at(x, i, j)-offset) + weight*float64(f[i])) })
			r.near("ColLogSumExp", got, 2*offset+math.Log(total), offset)
		}
	}
}

func checkGibbs[F Float](r *rig[F], n, m int) {
	const floor = -5
	x, dst, f, g := r.matrix(n, m, -8, -4), r.matrix(n, m, 7, 7), r.vector(n, 0, 0), r.vector(m, -1, 1)
	Gibbs(r.team, dst, f, 2, x, g, floor)
	eachEntry(dst, func(i, j int, got float64) {
		if t := 2*at(x, i, j) + float64(f[i]) + float64(g[j]); t > floor+1e-4 {
			r.near("Gibbs", F(got), math.Exp(t), 8*math.Exp(t))
		} else if t < floor-1e-4 {
			r.near("Gibbs below the floor", F(got), 0, 0)
		}
	})
	for i := range n {
		r.near("Gibbs's greatest entry", slices.Max(dst.Row(i)), 1, 0)
	}
	Plan(r.team, dst, x, f, g, -0.5)
	eachEntry(dst, func(i, j int, got float64) {
		want := math.Exp(2*at(x, i, j) + float64(f[i]) + float64(g[j]))
		r.near("Plan", F(got), want, 8*want)
	})
}

func checkSweep[F Float](r *rig[F], n, m int) {
	x, p, q, v := r.matrix(n, m, 0.1, 1), r.vector(n, 0.1, 1), r.vector(m, 0.1, 1), r.vector(m, 0.5, 2)
	u, sums, next := r.vector(n, 0, 0), r.vector(m, 7, 7), r.vector(m, 0, 0)
	Sweep(r.team, u, sums, x, p, v)
	for i, got := range u {
		want := float64(p[i]) / sum(m, func(j int) float64 { return at(x, i, j) * float64(v[j]) })
		r.near("Sweep's u", got, want, want*math.Sqrt(float64(m)))
	}
	missed := Balance(r.team, next, q, sums, v)
	for j, got := range sums {
		want := sum(n, func(i int) float64 { return float64(u[i]) * at(x, i, j) })
		r.near("Sweep's sums", got, want, want*math.Sqrt(float64(n)))
		r.near("Balance", next[j], float64(q[j]/got), float64(next[j]))
	}
	want := sum(m, func(j int) float64 { return math.Abs(float64(v[j])*float64(sums[j]) - float64(q[j])) })
	r.near("Balance's error", F(missed), want, float64(n+m)*math.Sqrt(float64(m)))
}
