package generic

import (
	"math"
	"unsafe"
)

const powerBits = 7

// powers[j] is 2^(j/128).
var powers = func() (table [1 << powerBits]float64) {
	for j := range table {
		table[j] = math.Exp2(float64(j) / float64(len(table)))
	}
	return table
}()

// Exp computes dst[i] = exp(x[i]), from x = k·ln 2/128 + r and a Taylor sum for exp(r).
// That is faster than math.Exp, which on amd64 also overflows too early.
func Exp[F Float](dst, x []F) {
	const (
		ln2High = 0x0.b17217f7p0 // short, so that k·ln2High is exact
		ln2Low  = math.Ln2 - ln2High
		rounder = 0x1.8p52
		steps   = 1 << powerBits
	)
	dst = dst[:len(x)]
	for i := range x {
		t := float64(x[i])
		if t < -746 {
			dst[i] = 0
			continue
		}
		rounded := t*(steps*math.Log2E) + rounder
		k, whole := rounded-rounder, int32(math.Float64bits(rounded))
		y := powers[whole&(steps-1)]
		if unsafe.Sizeof(x[i]) == 4 {
			r := t - k*(math.Ln2/steps)
			y += y * r * (1 + r/2)
		} else {
			r := t - k*(ln2High/steps) - k*(ln2Low/steps)
			square := r * r
			y += y * (r + square*(1./2+r*(1./6)+square*(1./24+r*(1./120))))
		}
		switch exponent := whole >> powerBits; {
		case t > 710:
			y = math.Inf(1)
		case -1022 < exponent && exponent < 1023:
			y *= powerOfTwo(exponent)
		default: // 2^exponent is out of range, where its halves are not
			y = y * powerOfTwo(exponent>>1) * powerOfTwo(exponent-exponent>>1)
		}
		dst[i] = F(y)
	}
}

func powerOfTwo(exponent int32) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }

// Gibbs computes dst[i,j] = exp(t) for t = scale·x[i,j] + g[j] + f[i], or 0 if t < floor,
// and puts the sum of each row in sums. It adds f[i] last, which exactly cancels RowMax,
// or g[j] if byColumn, which exactly cancels ColMax.
func Gibbs[F Float](dst Matrix[F], sums []F, scale F, x Matrix[F], f, g []F, floor F, byColumn bool) {
	g = g[:x.Cols]
	for i := range x.Rows {
		out, shift := dst.row(i)[:len(g)], f[i]
		for j, value := range x.row(i)[:len(g)] {
			first, last := g[j], shift
			if byColumn {
				first, last = last, first
			}
			t := scale*value + first + last
			if t < floor {
				t = -1000
			}
			out[j] = t
		}
		Exp(out, out)
		var sum F
		for _, entry := range out {
			sum += entry
		}
		sums[i] = sum
	}
}
