package generic

import "math"

// Lanes is the number of problems whose entries lie side by side in one block.
const Lanes = 16

func block[F Float](x []F, j int) *[Lanes]F { return (*[Lanes]F)(x[j*Lanes:]) }

// LaneGibbs computes dst[i,j] = exp(max(t − peaks[i], floor)) in each lane, for t = scale·x[i,j] + g[j]
// and peaks[i] = max_j t.
func LaneGibbs[F Float](dst Matrix[F], peaks []F, scale F, x Matrix[F], g []F, floor F) {
	for i := range x.Rows {
		out, peak := dst.row(i), block(peaks, i)
		Axpby(out, scale, x.row(i), 1, g)
		*peak = *block(out, 0)
		for j := 1; j < x.Cols/Lanes; j++ {
			for l, t := range block(out, j) {
				peak[l] = max(peak[l], t)
			}
		}
		for j := range x.Cols / Lanes {
			exponents := block(out, j)
			for l, t := range exponents {
				exponents[l] = max(t-peak[l], floor)
			}
		}
		Exp(out, out)
	}
}

// LaneSweep computes u[i] = p[i] / Σ_j x[i,j]·v[j], and then sums[j] += Σ_i u[i]·x[i,j], in each lane.
func LaneSweep[F Float](u, sums []F, x Matrix[F], p, v []F) {
	const together = 4 // lanes, whose sums stay in registers
	for i := range x.Rows {
		row := x.row(i)
		for l := 0; l < Lanes; l += together {
			var s0, s1, s2, s3 F
			for at := l; at < len(row); at += Lanes {
				entry, weight := (*[together]F)(row[at:]), (*[together]F)(v[at:])
				s0, s1, s2, s3 = s0+entry[0]*weight[0], s1+entry[1]*weight[1], s2+entry[2]*weight[2], s3+entry[3]*weight[3]
			}
			mass := (*[together]F)(p[i*Lanes+l:])
			s0, s1, s2, s3 = mass[0]/s0, mass[1]/s1, mass[2]/s2, mass[3]/s3
			*(*[together]F)(u[i*Lanes+l:]) = [together]F{s0, s1, s2, s3}
			for at := l; at < len(row); at += Lanes {
				entry, sum := (*[together]F)(row[at:]), (*[together]F)(sums[at:])
				sum[0], sum[1], sum[2], sum[3] = sum[0]+s0*entry[0], sum[1]+s1*entry[1], sum[2]+s2*entry[2], sum[3]+s3*entry[3]
			}
		}
	}
}

// LaneSaturate computes dst[j] = caps[j]·exp(min(max(scale·(x[j] − threshold), floor), 0)) in each lane. It adds
// dst[j] to open where x[j] is below the threshold, and otherwise to capped.
func LaneSaturate[F Float](dst, open, capped, caps []F, scale F, x, thresholds []F, floor F) {
	for at, value := range x {
		dst[at] = min(max(scale*(value-thresholds[uint(at)%Lanes]), floor), 0)
	}
	Exp(dst, dst)
	for at, value := range x {
		if dst[at] *= caps[at]; value < thresholds[uint(at)%Lanes] {
			open[uint(at)%Lanes] += dst[at]
		} else {
			capped[uint(at)%Lanes] += dst[at]
		}
	}
}

// LaneScale computes x[i,j] = u[i]·x[i,j]·v[j] in each lane.
func LaneScale[F Float](x Matrix[F], u, v []F) {
	for i := range x.Rows {
		row, factors := x.row(i), block(u, i)
		for at, weight := range v[:len(row)] {
			row[at] = factors[uint(at)%Lanes] * row[at] * weight
		}
	}
}

// LanePour moves a mass from room to dst in each lane, until at most dust is left. It goes first to the
// j with room whose x[j] + g[j] is greatest.
func LanePour[F Float](dst, room, x, g []F, mass, dust F) {
	room, g = room[:len(x)], g[:len(x)]
	for lane := range Lanes {
		for left := mass; left > dust; {
			best, greatest := -1, F(math.Inf(-1))
			for at := lane; at < len(x); at += Lanes {
				if score := x[at] + g[at]; score > greatest && room[at] > 0 {
					best, greatest = at, score
				}
			}
			if best < 0 {
				break
			}
			moved := min(left, room[best])
			dst[best], room[best], left = dst[best]+moved, room[best]-moved, left-moved
		}
	}
}

// Overrelax computes v[j] = next·min(1 + excess·(next/v[j] − 1), 2), for next = q[j] / sums[j].
func Overrelax[F Float](v, q, sums []F, excess F) {
	for j := range v {
		next := q[j] / sums[j]
		v[j] = next * min(1-excess+excess*(next/v[j]), 2)
	}
}
