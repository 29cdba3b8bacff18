package generic

import (
	"math"
	"unsafe"
)

// Lanes is the number of problems whose entries lie side by side in one block.
const Lanes = 16

func blocks[F Float](x []F) [][Lanes]F {
	return unsafe.Slice((*[Lanes]F)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/Lanes)
}

func block[F Float](x []F, j int) *[Lanes]F { return (*[Lanes]F)(x[j*Lanes:]) }

// together is the number of lanes whose sums stay in registers.
const together = 4

// group returns the entries of so many lanes, from an index on.
func group[F Float](x []F, at int) *[together]F { return (*[together]F)(x[at : at+together]) }

// LaneGibbs computes dst[i,j] = exp(max(t − peaks[i], floor)) in each lane, for t = scale·x[i,j] + g[j]
// and peaks[i] = max_j t. exp(floor) must be normal.
func LaneGibbs[F Float](dst Matrix[F], peaks []F, scale F, x Matrix[F], g []F, floor F) {
	for i := range x.Rows {
		out, row := dst.row(i)[:len(g)], x.row(i)[:len(g)]
		for lane := range Lanes {
			least := F(math.Inf(1)) // of the negatives, since Go's min is much faster than its max
			for at := uint(lane); at < uint(len(g)); at += Lanes {
				out[at] = -scale*row[at] - g[at]
				least = min(least, out[at])
			}
			peaks[i*Lanes+lane] = -least
		}
		peak := block(peaks, i)
		for at, negative := range out {
			t := -float64(min(negative+peak[uint(at)%Lanes], -floor))
			k, power := split(t)
			out[at] = F(power + power*growth[F](t, k))
		}
	}
}

// LaneSweep computes u[i] = p[i] / Σ_j x[i,j]·v[j], and then sums[j] += Σ_i u[i]·x[i,j], in each lane.
func LaneSweep[F Float](u, sums []F, x Matrix[F], p, v []F) {
	for i := range x.Rows {
		row, masses, factors := blocks(x.row(i)), block(p, i), block(u, i)
		weights := blocks(v)[:len(row)]
		for l := uint(0); l <= Lanes-together; l += together {
			var s0, s1, s2, s3 F
			for j := range row {
				entry, weight := &row[j], &weights[j]
				s0, s1, s2, s3 = s0+entry[l]*weight[l], s1+entry[l+1]*weight[l+1], s2+entry[l+2]*weight[l+2], s3+entry[l+3]*weight[l+3]
			}
			factors[l], factors[l+1], factors[l+2], factors[l+3] = masses[l]/s0, masses[l+1]/s1, masses[l+2]/s2, masses[l+3]/s3
		}
	}
	factors := blocks(u)[:x.Rows]
	for at := 0; at < x.Cols; at += together {
		l, sum, next := uint(at)%Lanes&^(together-1), group(sums, at), at
		s0, s1, s2, s3 := sum[0], sum[1], sum[2], sum[3]
		for i := range factors {
			entry, factor := group(x.Data, next), &factors[i]
			s0, s1, s2, s3 = s0+entry[0]*factor[l], s1+entry[1]*factor[l|1], s2+entry[2]*factor[l|2], s3+entry[3]*factor[l|3]
			next += x.Stride
		}
		sum[0], sum[1], sum[2], sum[3] = s0, s1, s2, s3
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

// Overrelax computes v[j] = next·min(1 + excess·(next/v[j] − 1), most), for next = q[j] / sums[j].
func Overrelax[F Float](v, q, sums []F, excess, most F) {
	for j := range v {
		next := q[j] / sums[j]
		v[j] = next * min(1-excess+excess*(next/v[j]), most)
	}
}
