package kernels_test

import (
	"cmp"
	"math"
	"slices"

	. "github.com/gromov/gromov/kernels"
)

// The formulas of the kernels that serve the search for minima. reference_test.go lists them.

func checkLanes[F Float](r *rig[F], n, m int) {
	const floor, scale = -5, 2
	n, m = 1+(n-1)%70, 1+(m-1)%50
	x, kernel, product := r.matrix(n, m*Lanes, -8, -4), r.matrix(n, m*Lanes, 7, 7), r.matrix(n, m*Lanes, 7, 7)
	peaks, g, b := r.vector(n*Lanes, 0, 0), r.vector(m*Lanes, -1, 1), r.matrix(m, m, -1, 1)
	LaneGibbs(r.team, kernel, peaks, scale, x, g, floor)
	for k, got := range peaks {
		want := math.Inf(-1)
		for j := k % Lanes; j < x.Cols; j += Lanes {
			want = max(want, scale*at(x, k/Lanes, j)+float64(g[j]))
		}
		r.near("LaneGibbs's peak", got, want, 16)
	}
	eachEntry(kernel, func(i, j int, got float64) {
		want := math.Exp(max(scale*at(x, i, j)+float64(g[j])-float64(peaks[i*Lanes+j%Lanes]), floor))
		r.near("LaneGibbs", F(got), want, 8*want)
	})
	LaneMul(r.team, product, kernel, b)
	eachEntry(product, func(i, j int, got float64) {
		r.near("LaneMul", F(got), sum(m, func(k int) float64 { return at(kernel, i, k*Lanes+j%Lanes) * at(b, j/Lanes, k) }), longSum(m))
	})

	p, u, v, sums := r.vector(n*Lanes, 0.1, 1), r.vector(n*Lanes, 0, 0), r.vector(m*Lanes, 0.5, 2), r.vector(m*Lanes, 7, 7)
	LaneSweep(r.team, u, sums, kernel, p, v)
	for k, got := range u {
		want := float64(p[k]) / sum(m, func(j int) float64 { return at(kernel, k/Lanes, j*Lanes+k%Lanes) * float64(v[j*Lanes+k%Lanes]) })
		r.near("LaneSweep's u", got, want, want*math.Sqrt(float64(m)))
	}
	for j, got := range sums {
		want := sum(n, func(i int) float64 { return float64(u[i*Lanes+j%Lanes]) * at(kernel, i, j) })
		r.near("LaneSweep's sums", got, want, want*math.Sqrt(float64(n)))
	}
	filled, open, capped, thresholds := r.vector(m*Lanes, 7, 7), r.vector(Lanes, 7, 7), r.vector(Lanes, 7, 7), r.vector(Lanes, -0.5, 0.5)
	LaneSaturate(r.team, filled, open, capped, v, 2*scale, g, thresholds, floor)
	var totals [2][Lanes]float64
	for j, got := range filled {
		exponent := 2 * scale * float64(g[j]-thresholds[j%Lanes])
		r.near("LaneSaturate", got, float64(v[j])*math.Exp(min(max(exponent, floor), 0)), 8*float64(got))
		if exponent < 0 {
			totals[0][j%Lanes] += float64(got)
		} else {
			totals[1][j%Lanes] += float64(got)
		}
	}
	for lane := range Lanes {
		r.near("LaneSaturate's open mass", open[lane], totals[0][lane], longSum(m))
		r.near("LaneSaturate's capped mass", capped[lane], totals[1][lane], longSum(m))
	}
	before := snapshot(kernel)
	LaneScale(r.team, kernel, u, v)
	eachEntry(kernel, func(i, j int, got float64) {
		r.near("LaneScale", F(got), float64(u[i*Lanes+j%Lanes])*at(before, i, j)*float64(v[j]), got)
	})
}

func checkLanePour[F Float](r *rig[F], _, m int) {
	x, g, room, dst := r.vector(m*Lanes, -1, 1), r.vector(m*Lanes, -1, 1), r.vector(m*Lanes, -0.5, 1), r.vector(m*Lanes, 0, 1)
	for j := range room {
		room[j], x[j], g[j] = max(room[j], 0), F(int(4*x[j])), F(int(2*g[j])) // some are full, and many tie
	}
	const mass = 1.5
	wantRoom, wantDst := slices.Clone(room), slices.Clone(dst)
	for lane := range Lanes {
		var order []int
		for j := lane; j < len(x); j += Lanes {
			order = append(order, j)
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(x[b]+g[b], x[a]+g[a]) })
		left := F(mass)
		for _, j := range order {
			moved := min(left, wantRoom[j])
			wantRoom[j], wantDst[j], left = wantRoom[j]-moved, wantDst[j]+moved, left-moved
		}
	}
	LanePour(r.team, dst, room, x, g, mass, 0)
	for j := range dst {
		r.near("LanePour", dst[j], float64(wantDst[j]), 1)
		r.near("LanePour's room", room[j], float64(wantRoom[j]), 1)
	}
}

func checkOverrelax[F Float](r *rig[F], _, m int) {
	v, q, sums := r.vector(m, 0.1, 1), r.vector(m, 0.1, 1), r.vector(m, 0.2, 2)
	before := append([]F(nil), v...)
	Overrelax(r.team, v, q, sums, 0.25, 1.5)
	for j, got := range v {
		next := float64(q[j]) / float64(sums[j])
		r.near("Overrelax", got, next*min(0.75+0.25*next/float64(before[j]), 1.5), next)
	}
}

func checkLocate[F Float](r *rig[F], _, m int) {
	for _, background := range []F{0, 0.5} {
		x, want := r.vector(m, -1, 1), []int32{-1}
		for j, entry := range x {
			if entry < 0.3 {
				x[j] = background
				continue
			}
			x[j], want = []F{0.5 - background, F(math.NaN()), -entry}[j%3], append(want, int32(j))
		}
		got := Locate(r.team, []int32{-1}, x, background)
		r.near("Locate's order beside a plain loop's", F(slices.Compare(got, want)), 0, 0)
	}
}

func checkSparseMul[F Float](r *rig[F], n, m int) {
	const mostInRow = 5
	s := Sparse[F]{Rows: n, Cols: 1 + r.random.IntN(40), Starts: []int32{0}}
	for range n {
		for range r.random.IntN(mostInRow + 1) {
			s.Columns = append(s.Columns, int32(r.random.IntN(s.Cols)))
		}
		s.Starts = append(s.Starts, int32(len(s.Columns)))
	}
	s.Values = r.vector(len(s.Columns), -1, 1)
	x, base := r.matrix(s.Cols, m, -1, 1), r.vector(m, -1, 1)
	for _, beta := range []float64{0, 0.5} {
		dst := r.matrix(n, m, -1, 1)
		before := snapshot(dst)
		if beta == 0 {
			dst.Row(n - 1)[m-1] = F(math.NaN())
		}
		SparseMul(r.team, dst, -0.75, s, x, base, beta)
		eachEntry(dst, func(i, j int, got float64) {
			want := float64(base[j])
			for k := s.Starts[i]; k < s.Starts[i+1]; k++ {
				want += float64(s.Values[k]) * at(x, int(s.Columns[k]), j)
			}
			r.near("SparseMul", F(got), -0.75*want+beta*at(before, i, j), mostInRow)
		})
	}
}

func checkPrice[F Float](r *rig[F], n, m int) {
	n = min(n, m)
	dense := func(low, high float64) Matrix[F] { return Dense(n, m, r.vector(n*m, low, high)) }
	prices, gains, gaps, loads := dense(-19, -15), dense(-1, 1), dense(-1, 1), dense(-1, 1)
	own, self, best, before := r.vector(m, -1, 1), r.vector(m, -1, 1), r.vector(m, 7, 7), snapshot(prices)
	Price(r.team, &prices, &gains, &gaps, &loads, own, self, best)
	for k, got := range best {
		greatest := math.Inf(-1)
		for i := range n {
			second := at(gaps, i, k) * (float64(self[i]) + float64(self[k]) - 2*at(loads, i, k))
			r.near("Price", prices.Row(i)[k], at(before, i, k)+at(gains, i, k)-float64(own[i])-float64(own[k])+second, 26)
			greatest = max(greatest, at(prices, i, k))
		}
		r.near("Price's best", got, greatest, 0)
	}
}

func checkReprice[F Float](r *rig[F], n, m int) {
	n = min(n, m)
	prices, gains := r.matrix(n, m, -9, -5), r.matrix(n, m, -1, 1)
	a, b, c, best := r.vector(m, -1, 1), r.vector(m, -1, 1), r.vector(m, -1, 1), r.vector(m, 7, 7)
	oldPrices, oldGains := snapshot(prices), snapshot(gains)
	Reprice(r.team, &prices, &gains, a, b, c, best)
	for k, got := range best {
		greatest := math.Inf(-1)
		for i := range n {
			r.near("Reprice's prices", prices.Row(i)[k], at(oldPrices, i, k)-float64(a[i]-a[k])*float64(b[i]-b[k]), 13)
			r.near("Reprice's gains", gains.Row(i)[k], at(oldGains, i, k)+float64(a[i])*float64(c[k]), 2)
			greatest = max(greatest, at(prices, i, k))
		}
		r.near("Reprice's best", got, greatest, 0)
	}
}
