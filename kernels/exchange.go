package kernels

import (
	"github.com/gromov/gromov/asm"
	"github.com/gromov/gromov/generic"
)

// MostExchanged is the most points that [LanePrice] and [LaneExchange] take. Each is one assembly call, which the
// runtime cannot preempt.
const MostExchanged = 128

// An Exchange is two points of an assignment that swap their loads, and what that gains. A point with itself means none.
type Exchange = generic.Exchange

// LaneDots computes dst = x·yᵀ in each lane, for finite matrices. dst must not overlap x or y.
func LaneDots[F Float](t *Team, dst, x, y Matrix[F]) {
	need(x.Cols > 0 && x.Cols%Lanes == 0 && x.valid() && y.has(y.Rows, x.Cols) && dst.has(x.Rows, y.Rows*Lanes), "LaneDots")
	var s split
	for s.over(t, x.Rows, y.Rows*x.Cols/Lanes); y.Rows > 0 && s.next(); {
		if k, lo, hi := t.Backend(), s.lo, s.hi; k == Generic {
			generic.LaneDots(dst.plain(lo, hi), x.plain(lo, hi), y.plain(0, y.Rows))
		} else {
			asm.LaneDots(variant[F](k), hi-lo, y.Rows, x.Cols/Lanes, dst.out(lo, hi), dst.Stride, x.in(lo, hi), x.Stride, y.in(0, y.Rows), y.Stride)
		}
	}
}

// areAssignments reports whether gains and loads are interleaved, with one stride and the shape of a square matrix.
func areAssignments[F Float](gains, loads, square *Matrix[F]) bool {
	n := square.Rows
	return 1 < n && n <= MostExchanged && square.has(n, n) && gains.has(n, n*Lanes) && loads.has(n, n*Lanes) && gains.Stride == loads.Stride
}

// LanePrice is [Price] in each lane, but writes only the best exchange, or none unless its price is above least:
//
//	gains[i,k] + gains[k,i] − gains[i,i] − gains[k,k] + gaps[i,k]·(loads[i,i] + loads[k,k] − 2·loads[i,k]), for k < i.
//
// All lanes share gaps, in which NaN rules a pair out. There are from 2 to [MostExchanged] points.
func LanePrice[F Float](t *Team, best *[Lanes]Exchange, gains, loads, gaps Matrix[F], least float64) {
	need(areAssignments(&gains, &loads, &gaps), "LanePrice")
	n, k := gaps.Rows, t.Backend()
	var prices, pairs [Lanes]F
	for lane := range Lanes {
		prices[lane], best[lane] = F(least), Exchange{Price: float64(F(least))}
	}
	if k == Generic {
		generic.LanePrice(best, gains.plain(0, n), loads.plain(0, n), gaps.plain(0, n))
		return
	}
	asm.LanePrice(variant[F](k), n, out(prices[:]), out(pairs[:]), gains.in(0, n), loads.in(0, n), gains.Stride, gaps.in(0, n), gaps.Stride, MostExchanged)
	for lane, pair := range pairs {
		best[lane] = Exchange{First: int(pair) / MostExchanged, Second: int(pair) % MostExchanged, Price: float64(prices[lane])}
	}
}

// LaneExchange makes one exchange in each lane. It swaps the two rows and columns of loads, which are symmetric,
// and keeps gains = L + weight·own·loads, where the columns of L are swapped too. All lanes share own. Entries
// must be finite, and are rounded as they move.
//
// If gains has a second such term, with antisymmetric matrices, a second call with skew set brings that up to date.
func LaneExchange[F Float](t *Team, gains, loads Matrix[F], weight float64, own Matrix[F], skew bool, exchanges *[Lanes]Exchange) {
	need(areAssignments(&gains, &loads, &own), "LaneExchange")
	n, sign := own.Rows, 1.0
	if skew {
		sign = -1
	}
	work := scratch[F](&t.private, 4*n*Lanes)
	steps := work[3*n*Lanes:]
	clear(steps)
	for lane, exchange := range exchanges {
		need(uint(exchange.First) < uint(n) && uint(exchange.Second) < uint(n), "LaneExchange")
		steps[exchange.First*Lanes+lane]++
		steps[exchange.Second*Lanes+lane]--
	}
	if k := t.Backend(); k == Generic {
		generic.LaneExchange(gains.plain(0, n), loads.plain(0, n), own.plain(0, n), exchanges, work, F(weight), F(sign))
	} else {
		asm.LaneExchange(variant[F](k), n, gains.out(0, n), loads.out(0, n), gains.Stride, own.in(0, n), own.Stride, in(steps), out(work), weight, sign)
	}
}
