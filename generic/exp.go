package generic

import "math"

// Exp computes dst[i] = exp(x[i]).
func Exp[F Float](dst, x []F) {
	for i, value := range x {
		dst[i] = F(exp(float64(value)))
	}
}

// Gibbs computes dst[i,j] = exp(t) for t = scale·x[i,j] + g[j] + f[i], or 0 if t < floor,
// and puts the sum of each row in sums.
func Gibbs[F Float](dst Matrix[F], sums []F, scale F, x Matrix[F], f, g []F, floor F) {
	g = g[:x.Cols]
	for i := range x.Rows {
		out, shift := dst.row(i)[:len(g)], f[i]
		var sum F
		for j, value := range x.row(i)[:len(g)] {
			var entry F
			if t := scale*value + g[j] + shift; !(t < floor) {
				entry = F(exp(float64(t)))
			}
			out[j] = entry
			sum += entry
		}
		sums[i] = sum
	}
}

const powerBits = 7

// powers[j] is 2^(j/128).
var powers = func() (table [1 << powerBits]float64) {
	for j := range table {
		table[j] = math.Exp2(float64(j) / float64(len(table)))
	}
	return table
}()

// exp uses x = k·ln 2/128 + r and a Taylor sum for exp(r). It is faster than math.Exp, which on
// amd64 also overflows too early.
func exp(x float64) float64 {
	const (
		ln2High = 0x0.b17217f7p0 // short, so that k·ln2High is exact
		ln2Low  = math.Ln2 - ln2High
		rounder = 0x1.8p52
		steps   = 1 << powerBits
	)
	switch {
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	rounded := x*(steps*math.Log2E) + rounder
	k, whole := rounded-rounder, int32(math.Float64bits(rounded))
	r := x - k*(ln2High/steps) - k*(ln2Low/steps)
	power, square := powers[whole&(steps-1)], r*r
	y := power + power*(r+square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
	exponent := int(whole >> powerBits)
	if -1022 < exponent && exponent < 1023 {
		return y * math.Float64frombits(uint64(exponent+1023)<<52)
	}
	return math.Ldexp(y, exponent)
}
