package generic

// The register tile of Gemm. Eight sums and their operands fit the 15 registers of amd64.
const (
	TileRows = 2
	TileCols = 4
)

// Gemm computes c = alpha·a·b + beta·c, where panels holds b as Pack writes it.
// It does not read c if beta is 0.
func Gemm[F Float](alpha F, a Matrix[F], panels [][TileCols]F, beta F, c Matrix[F]) {
	depth := a.Cols
	for i := 0; i < c.Rows; i += TileRows {
		last := min(i+1, c.Rows-1) // an odd row is paired with itself
		for j := 0; j < c.Cols; j += TileCols {
			var sums [TileRows][TileCols]F
			tile(&sums, a.row(i), a.row(last), panels[j/TileCols*depth:])
			for r := i; r <= last; r++ {
				out := c.row(r)[j:min(j+TileCols, c.Cols)]
				for k, sum := range sums[r-i][:len(out)] {
					if beta == 0 {
						out[k] = alpha * sum
					} else {
						out[k] = alpha*sum + beta*out[k]
					}
				}
			}
		}
	}
}

func tile[F Float](sums *[TileRows][TileCols]F, upper, lower []F, panel [][TileCols]F) {
	var s00, s01, s02, s03, s10, s11, s12, s13 F
	lower, panel = lower[:len(upper)], panel[:len(upper)]
	for k, x := range upper {
		b := &panel[k]
		s00 += x * b[0]
		s01 += x * b[1]
		s02 += x * b[2]
		s03 += x * b[3]
		// The compiler schedules all loads of a block first, and would spill without this branch.
		if k < 0 {
			break
		}
		y := lower[k]
		s10 += y * b[0]
		s11 += y * b[1]
		s12 += y * b[2]
		s13 += y * b[3]
	}
	*sums = [TileRows][TileCols]F{{s00, s01, s02, s03}, {s10, s11, s12, s13}}
}

// Pack copies x into panels of TileCols columns, one after the other, and pads the last with zeros.
func Pack[F Float](panels [][TileCols]F, x Matrix[F]) {
	for i := range x.Rows {
		row, at := x.row(i), i
		for ; len(row) >= TileCols; row, at = row[TileCols:], at+x.Rows {
			panels[at] = [TileCols]F{row[0], row[1], row[2], row[3]}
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
