package generic

// The register tile of Gemm. The compiler holds every product of a step in a register before it
// adds any, so a larger tile spills on amd64.
const (
	TileRows = 2
	TileCols = 3
)

// Gemm computes c = alpha·a·b + beta·c, where panels holds b as Pack writes it.
// It does not read c if beta is 0.
func Gemm[F Float](alpha F, a Matrix[F], panels [][TileCols]F, beta F, c Matrix[F]) {
	for i := 0; i < c.Rows; i += TileRows {
		next := min(i+1, c.Rows-1) // an odd row is paired with itself
		upper, lower, top, bottom := a.row(i), a.row(next), c.row(i), c.row(next)
		for j, panel := 0, panels; j < len(top); j, panel = j+TileCols, panel[len(upper):] {
			s00, s01, s02, s10, s11, s12 := tile(upper, lower, panel)
			if j+TileCols <= len(top) && beta == 0 {
				top[j], top[j+1], top[j+2] = alpha*s00, alpha*s01, alpha*s02
				bottom[j], bottom[j+1], bottom[j+2] = alpha*s10, alpha*s11, alpha*s12
			} else if store(top[j:], alpha, beta, s00, s01, s02); next > i {
				store(bottom[j:], alpha, beta, s10, s11, s12)
			}
		}
	}
}

func tile[F Float](upper, lower []F, panel [][TileCols]F) (s00, s01, s02, s10, s11, s12 F) {
	lower, panel = lower[:len(upper)], panel[:len(upper)]
	if len(upper)%2 == 1 {
		last := len(upper) - 1
		x, y, b := upper[last], lower[last], &panel[last]
		s00, s01, s02, s10, s11, s12 = x*b[0], x*b[1], x*b[2], y*b[0], y*b[1], y*b[2]
	}
	for k := 1; k < len(upper); k += 2 {
		x, y, b := upper[k-1], lower[k-1], &panel[k-1]
		s00, s01, s02, s10, s11, s12 = s00+x*b[0], s01+x*b[1], s02+x*b[2], s10+y*b[0], s11+y*b[1], s12+y*b[2]
		x, y, b = upper[k], lower[k], &panel[k]
		s00, s01, s02, s10, s11, s12 = s00+x*b[0], s01+x*b[1], s02+x*b[2], s10+y*b[0], s11+y*b[1], s12+y*b[2]
	}
	return s00, s01, s02, s10, s11, s12
}

func store[F Float](c []F, alpha, beta, s0, s1, s2 F) {
	for j := range min(len(c), TileCols) {
		if s0 *= alpha; beta != 0 {
			s0 += beta * c[j]
		}
		c[j], s0, s1 = s0, s1, s2
	}
}

// Pack copies x into panels of TileCols columns, one after the other, and pads the last with zeros.
func Pack[F Float](panels [][TileCols]F, x Matrix[F]) {
	for i := range x.Rows {
		row, at := x.row(i), i
		for ; len(row) >= TileCols; row, at = row[TileCols:], at+x.Rows {
			panel := &panels[at]
			panel[0], panel[1], panel[2] = row[0], row[1], row[2]
		}
		if len(row) > 0 {
			panels[at] = [TileCols]F{}
			copy(panels[at][:], row)
		}
	}
}

// Transpose computes dst = xᵀ.
func Transpose[F Float](dst, x Matrix[F]) {
	i := 0
	for ; i+4 <= x.Rows; i += 4 {
		r0, at := x.row(i), i
		r1, r2, r3 := x.row(i + 1)[:len(r0)], x.row(i + 2)[:len(r0)], x.row(i + 3)[:len(r0)]
		for j := range r0 {
			out := dst.Data[at : at+4]
			out[0], out[1], out[2], out[3], at = r0[j], r1[j], r2[j], r3[j], at+dst.Stride
		}
	}
	for ; i < x.Rows; i++ {
		for j, value := range x.row(i) {
			dst.Data[j*dst.Stride+i] = value
		}
	}
}
