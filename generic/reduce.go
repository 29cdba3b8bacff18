package generic

import "math"

// Dot returns Σ x[i]·y[i].
func Dot[F Float](x, y []F) F {
	var s0, s1, s2, s3 F
	y = y[:len(x)]
	i := 0
	for ; i < len(x)-3; i += 4 {
		s0 += x[i] * y[i]
		s1 += x[i+1] * y[i+1]
		s2 += x[i+2] * y[i+2]
		s3 += x[i+3] * y[i+3]
	}
	for ; i < len(x); i++ {
		s0 += x[i] * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Range returns the least and the greatest entry, and whether all entries are finite.
func Range[F Float](x Matrix[F]) (low, high F, finite bool) {
	low, high = F(math.Inf(1)), F(math.Inf(-1))
	var poison F
	for i := range x.Rows {
		for _, value := range x.row(i) {
			if value < low {
				low = value
			}
			if value > high {
				high = value
			}
			poison += value * 0
		}
	}
	return low, high, poison == 0
}

// RowMax computes dst[i] = max_j scale·x[i,j] + g[j], passing over NaN.
func RowMax[F Float](dst []F, scale F, x Matrix[F], g []F) {
	for i := range x.Rows {
		// Go's min has no branch to mispredict, and is much faster than its max. But it keeps a NaN.
		row, even, odd := x.row(i)[:len(g)], F(math.Inf(1)), F(math.Inf(1))
		for j := 1; j < len(row); j += 2 {
			even, odd = min(even, -scale*row[j-1]-g[j-1]), min(odd, -scale*row[j]-g[j])
		}
		best, from := -min(even, odd), len(row)&^1
		if best != best {
			best, from = F(math.Inf(-1)), 0
		}
		for j := from; j < len(row); j++ {
			if t := scale*row[j] + g[j]; t > best {
				best = t
			}
		}
		dst[i] = best
	}
}

// ColMax computes dst[j] = max(dst[j], max_i scale·x[i,j] + f[i]), passing over NaN.
func ColMax[F Float](dst []F, scale F, x Matrix[F], f []F) {
	for i := range x.Rows {
		for j, value := range x.row(i) {
			if t := scale*value + f[i]; t > dst[j] {
				dst[j] = t
			}
		}
	}
}

// ArgMax returns the first j with the greatest x[j] + g[j], or −1 if that is not above threshold.
func ArgMax[F Float](x, g []F, threshold F) int {
	position := -1
	g = g[:len(x)]
	for j, value := range x {
		if t := value + g[j]; t > threshold {
			position, threshold = j, t
		}
	}
	return position
}
