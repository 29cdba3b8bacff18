package generic

import "math"

// Log computes dst[i] = log(x[i]).
func Log[F Float](dst, x []F) {
	for i, value := range x {
		if y := float64(value); 0 < y && y < 0x1p-1022 {
			dst[i] = F(math.Log(y*0x1p52) - 52*math.Ln2) // math.Log misreads subnormals on amd64
		} else {
			dst[i] = F(math.Log(y))
		}
	}
}

// Divergence returns Σ t·log(t/r) − t + r over t = x[i,j] ≥ 0 and r = p[i]·q[j].
func Divergence[F Float](x Matrix[F], p, q []F) float64 {
	const leastNormal = 0x1p-1022
	var total float64
	for i := range x.Rows {
		for j, t := range x.row(i) {
			r := max(float64(p[i])*float64(q[j]), leastNormal)
			ratio := max(float64(t)/r, leastNormal)
			total += r * (ratio*math.Log(ratio) + (1 - ratio))
		}
	}
	return total
}
