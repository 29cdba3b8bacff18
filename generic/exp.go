package generic

import (
	"math"
	"unsafe"
)

// An exponential comes from x = k·ln 2/steps + r, a table of powers and a Taylor sum for exp(r).
// That is faster than math.Exp, which on amd64 also overflows too early.
const (
	powerBits = 7
	steps     = 1 << powerBits
	rounder   = 0x1.8p52       // adding it leaves a whole number in the low bits
	ln2High   = 0x0.b17217f7p0 // short, so that k·ln2High is exact
	ln2Low    = math.Ln2 - ln2High
	// Up to ±normalExponent, an exponential is a normal float64.
	normalExponent = 707
)

// powers[j] has the bits of 2^(j/steps), less those that j adds to them in split.
var powers = func() (table [steps]uint64) {
	for j := range table {
		table[j] = math.Float64bits(math.Exp2(float64(j)/steps)) - uint64(j)<<(52-powerBits)
	}
	return table
}()

// split returns the k nearest to x·steps/ln 2, and 2^(k/steps), which must be normal.
func split(x float64) (k, power float64) {
	rounded := x*(steps*math.Log2E) + rounder
	whole := math.Float64bits(rounded)
	return rounded - rounder, math.Float64frombits(powers[whole%steps] + whole<<(52-powerBits))
}

// growth returns exp(x − k·ln 2/steps) − 1, to the precision of F.
func growth[F Float](x, k float64) float64 {
	if unsafe.Sizeof(F(0)) == 4 {
		r := x - k*(math.Ln2/steps)
		return r + r*r/2
	}
	r := x - k*(ln2High/steps) - k*(ln2Low/steps)
	return r + r*r*(1./2+r*(1./6)+r*r*(1./24+r*(1./120)))
}

// Exp computes dst[i] = exp(x[i]).
func Exp[F Float](dst, x []F) {
	dst = dst[:len(x)]
	for i, value := range x {
		if t := float64(value); math.Abs(t) <= normalExponent {
			k, power := split(t)
			dst[i] = F(power + power*growth[F](t, k))
		} else {
			dst[i] = F(extremeExp(t))
		}
	}
}

// extremeExp takes the exponential near the ends of float64's range or beyond, as a normal one times 2^±shift.
func extremeExp(x float64) float64 {
	const shift = 128
	switch {
	case x < -746:
		return 0
	case !(x <= 710):
		return x * math.Inf(1)
	}
	scale := math.Copysign(shift, x)
	k, power := split(x - scale*math.Ln2)
	return math.Ldexp(power+power*growth[float64](x, k+scale*steps), int(scale))
}

// Gibbs computes dst[i,j] = exp(t) for t = scale·x[i,j] + g[j] + f[i], or 0 if t < floor,
// and puts the sum of each row in sums. It adds f[i] last, which exactly cancels RowMax,
// or g[j] if byColumn, which exactly cancels ColMax. exp(floor) must be normal.
func Gibbs[F Float](dst Matrix[F], sums []F, scale F, x Matrix[F], f, g []F, floor F, byColumn bool) {
	g = g[:x.Cols]
	for i := range x.Rows {
		out, shift, sum := dst.row(i)[:len(g)], f[i], F(0)
		for j, value := range x.row(i)[:len(g)] {
			t := scale*value + g[j] + shift
			if byColumn {
				t = scale*value + shift + g[j]
			}
			var entry F
			if !(t <= 0) { // a NaN, or an exponent that split does not take
				entry = F(math.Exp(float64(t)))
			} else if t >= floor {
				k, power := split(float64(t))
				entry = F(power + power*growth[F](float64(t), k))
			}
			out[j], sum = entry, sum+entry
		}
		sums[i] = sum
	}
}
