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
			if store(top[j:], alpha, beta, s00, s01, s02); next > i {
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
	for i := range x.Rows {
		for j, value := range x.row(i) {
			dst.Data[j*dst.Stride+i] = value
		}
	}
}
