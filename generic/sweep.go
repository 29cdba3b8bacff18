package generic

import "math"

// MatVec computes u[i] = Σ_j x[i,j]·v[j].
func MatVec[F Float](u []F, x Matrix[F], v []F) {
	for i := range x.Rows {
		u[i] = Dot(x.row(i), v)
	}
}

// RowSquares computes u[i] = Σ_j x[i,j]²·v[j].
func RowSquares[F Float](u []F, x Matrix[F], v []F) {
	for i := range x.Rows {
		var sum F
		for j, value := range x.row(i) {
			sum += value * v[j] * value
		}
		u[i] = sum
	}
}

// VecMat computes sums[j] += Σ_i u[i]·x[i,j].
func VecMat[F Float](sums, u []F, x Matrix[F]) {
	sums = sums[:x.Cols]
	i := 0
	for ; i+4 <= x.Rows; i += 4 {
		r0, r1, r2, r3 := x.row(i), x.row(i+1), x.row(i+2), x.row(i+3)
		u0, u1, u2, u3 := u[i], u[i+1], u[i+2], u[i+3]
		for j := range sums {
			sums[j] += u0*r0[j] + u1*r1[j] + u2*r2[j] + u3*r3[j]
		}
	}
	for ; i < x.Rows; i++ {
		Axpby(sums, u[i], x.row(i), 1, sums)
	}
}

// Sweep computes u[i] = p[i] / Σ_j x[i,j]·v[j], and then sums[j] += Σ_i u[i]·x[i,j].
func Sweep[F Float](u, sums []F, x Matrix[F], p, v []F) {
	for i := range x.Rows {
		u[i] = p[i] / Dot(x.row(i), v)
	}
	VecMat(sums, u, x)
}

// Balance computes next[j] = q[j] / sums[j], and returns Σ_j |v[j]·sums[j] − q[j]|.
func Balance[F Float](next, q, sums, v []F) float64 {
	var total float64
	for j, sum := range sums {
		total += math.Abs(float64(v[j]*sum - q[j]))
		next[j] = q[j] / sum
	}
	return total
}
