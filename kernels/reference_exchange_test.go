package kernels_test

import (
	"math"

	. "github.com/gromov/gromov/kernels"
)

func inLane[F Float](m Matrix[F], i, j, lane int) float64 { return at(m, i, j*Lanes+lane) }

func checkLaneDots[F Float](r *rig[F], n, m int) {
	n, m = min(n, 40), min(m, 40)
	depth := 1 + r.random.IntN(9)
	dst, x, y := r.matrix(n, m*Lanes, -1, 1), r.matrix(n, depth*Lanes, -1, 1), r.matrix(m, depth*Lanes, -1, 1)
	y.Row(m - 1)[1] = 0
	LaneDots(r.team, dst, x, y)
	eachEntry(dst, func(i, j int, got float64) {
		r.near("LaneDots", F(got), sum(depth, func(k int) float64 { return inLane(x, i, k, j%Lanes) * inLane(y, j/Lanes, k, j%Lanes) }), float64(depth))
	})
}

// mirrored returns a random matrix of n rows and so many lanes, whose transpose is sign times itself.
func mirrored[F Float](r *rig[F], n, lanes int, sign F) Matrix[F] {
	m := Dense(n, n*lanes, r.vector(n*n*lanes, -1, 1))
	eachEntry(m, func(i, j int, entry float64) {
		if k := j / lanes; k < i {
			m.Row(k)[i*lanes+j%lanes] = sign * F(entry)
		} else if k == i && sign < 0 {
			m.Row(i)[j] = 0
		}
	})
	return m
}

// checkLaneExchanges holds prices and gains to the value of an assignment, by its definition.
func checkLaneExchanges[F Float](r *rig[F], n, _ int) {
	const weight, least = 0.75, 0.25
	n = 2 + n%19
	sym, skew, gaps := mirrored(r, n, 1, 1), mirrored(r, n, 1, -1), r.matrix(n, n, 0, 0)
	loads, skewLoads, linear := mirrored(r, n, Lanes, 1), mirrored(r, n, Lanes, -1), r.matrix(n, n*Lanes, -1, 1)
	first, firstSkew := snapshot(loads), snapshot(skewLoads)
	eachEntry(gaps, func(i, k int, _ float64) {
		if gaps.Row(i)[k] = F(weight * (at(sym, i, i)/2 + at(sym, k, k)/2 - at(sym, i, k))); (i+k)%5 == 3 {
			gaps.Row(i)[k] = F(math.NaN())
		}
	})
	var held [Lanes][]int // the load of each point
	gain := func(lane, i, load int) float64 {
		return inLane(linear, i, load, lane) + weight*sum(n, func(k int) float64 {
			return at(sym, i, k)*inLane(first, held[lane][k], load, lane) + at(skew, i, k)*inLane(firstSkew, held[lane][k], load, lane)
		})
	}
	value := func(lane int) float64 {
		return sum(n, func(i int) float64 { return gain(lane, i, held[lane][i]) + inLane(linear, i, held[lane][i], lane) }) / 2
	}
	exchange := func(lane, i, k int) float64 {
		before := value(lane)
		held[lane][i], held[lane][k] = held[lane][k], held[lane][i]
		return value(lane) - before
	}
	for lane := range held {
		for i := range n {
			held[lane] = append(held[lane], i)
		}
	}
	gains := Dense(n, n*Lanes, r.vector(n*n*Lanes, 0, 0))
	eachEntry(gains, func(i, j int, _ float64) { gains.Row(i)[j] = F(gain(j%Lanes, i, j/Lanes)) })

	var best [Lanes]Exchange
	LanePrice(r.team, &best, gains, loads, gaps, least)
	for lane, got := range best {
		want := least
		for i := range n {
			for k := 0; k < i && lane%5 == 0; k++ { // all pairs, in a few lanes
				if !math.IsNaN(at(gaps, i, k)) {
					want = max(want, exchange(lane, i, k))
					exchange(lane, i, k)
				}
			}
		}
		rise := exchange(lane, got.First, got.Second)
		r.near("LanePrice", F(got.Price), max(rise, least), float64(4*n))
		r.near("LanePrice beside the best of all", F(got.Price), max(want, rise), float64(4*n))
		r.near("LanePrice's gap", 0*gaps.Row(got.First)[got.Second], 0, 0)
	}
	LaneExchange(r.team, gains, loads, weight, sym, false, &best)
	LaneExchange(r.team, gains, skewLoads, weight, skew, true, &best)
	eachEntry(gains, func(i, j int, got float64) {
		lane := j % Lanes
		own, theirs := held[lane][i], held[lane][j/Lanes]
		r.near("LaneExchange's gains", F(got), gain(lane, i, theirs), float64(4*n))
		r.near("LaneExchange's loads", loads.Row(i)[j], inLane(first, own, theirs, lane), 8)
		r.near("LaneExchange's skew loads", skewLoads.Row(i)[j], inLane(firstSkew, own, theirs, lane), 8)
	})
}
