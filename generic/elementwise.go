package generic

import "math"

// Axpby computes dst[i] = a·x[i] + b·y[i].
func Axpby[F Float](dst []F, a F, x []F, b F, y []F) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

// Mul computes dst[i] = x[i]·y[i].
func Mul[F Float](dst, x, y []F) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// Affine computes dst[i,j] = scale·(x[i,j] + shift).
func Affine[F Float](dst Matrix[F], scale F, x Matrix[F], shift F) {
	for i := range x.Rows {
		out := dst.row(i)
		for j, value := range x.row(i) {
			out[j] = scale * (value + shift)
		}
	}
}

// Scale computes dst[i,j] = u[i]·x[i,j]·v[j], and returns Σ |the change in dst[i,j]|.
func Scale[F Float](dst Matrix[F], u []F, x Matrix[F], v []F) float64 {
	var change float64
	v = v[:x.Cols]
	for i := range x.Rows {
		out, factor := dst.row(i)[:len(v)], u[i]
		for j, value := range x.row(i)[:len(v)] {
			value = factor * value * v[j]
			change += math.Abs(float64(value - out[j]))
			out[j] = value
		}
	}
	return change
}

// Convert copies x into another precision.
func Convert[To, From Float](dst Matrix[To], x Matrix[From]) {
	for i := range x.Rows {
		out := dst.row(i)
		for j, value := range x.row(i) {
			out[j] = To(value)
		}
	}
}
