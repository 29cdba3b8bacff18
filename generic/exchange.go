package generic

// An Exchange is two points of an assignment that swap their loads, and what that gains. A point with itself means none.
type Exchange struct {
	First, Second int
	Price         float64
}

// LaneDots computes dst[i,k] = Σ_j x[i,j]·y[k,j] in each lane. It passes over the zeros of y, which is most of a vertex.
func LaneDots[F Float](dst, x, y Matrix[F]) {
	for i := range dst.Rows {
		clear(dst.row(i))
	}
	for k := range y.Rows {
		for from, entry := range y.row(k) {
			for i, to := 0, k*Lanes+from%Lanes; entry != 0 && i < dst.Rows; i++ {
				dst.Data[to] += x.Data[from] * entry
				to, from = to+dst.Stride, from+x.Stride
			}
		}
	}
}

// LanePrice replaces each lane's exchange by any of a higher price; see [Price]. NaN in gaps rules a pair out.
func LanePrice[F Float](best *[Lanes]Exchange, gains, loads, gaps Matrix[F]) {
	var prices [Lanes]F
	for lane, exchange := range best {
		prices[lane] = F(exchange.Price)
	}
	for i := range gains.Rows {
		gainRow, loadRow := blocks(gains.row(i)), blocks(loads.row(i))
		own, self := &gainRow[i], &loadRow[i]
		for k, gap := range gaps.row(i)[:i] {
			there, load := &gainRow[k], &loadRow[k]
			back, theirs, theirSelf := block(gains.row(k), i), block(gains.row(k), k), block(loads.row(k), k)
			for lane := range Lanes {
				price := there[lane] + back[lane] - (own[lane] + theirs[lane]) + gap*(self[lane]+theirSelf[lane]-2*load[lane])
				if price > prices[lane] {
					prices[lane], best[lane] = price, Exchange{i, k, float64(price)}
				}
			}
		}
	}
}

// LaneExchange swaps two rows and columns of loads in each lane, and adds the change in weight·own·loads to gains.
// The loads are symmetric for a sign of 1, which also swaps the columns of gains, and antisymmetric for −1.
// work has room for a row of one lane.
func LaneExchange[F Float](gains, loads, own Matrix[F], exchanges *[Lanes]Exchange, work []F, weight, sign F) {
	for lane, exchange := range exchanges {
		i, k := exchange.First, exchange.Second
		if i == k {
			continue
		}
		left, right := i*Lanes+lane, k*Lanes+lane
		for point := range own.Rows {
			row := loads.row(point)
			row[left], row[right] = row[right], row[left]
		}
		upper, lower, changes := loads.row(i), loads.row(k), work[:own.Rows]
		for point := range changes {
			at := point*Lanes + lane
			upper[at], lower[at], changes[point] = lower[at], upper[at], weight*(lower[at]-upper[at])
		}
		for point := range own.Rows {
			row, factor := gains.row(point), own.row(point)[i]-own.row(point)[k]
			if sign > 0 {
				row[left], row[right] = row[right], row[left]
			}
			entries := blocks(row)[:len(changes)]
			for load, change := range changes {
				entries[load][uint(lane)%Lanes] += factor * change
			}
		}
	}
}
