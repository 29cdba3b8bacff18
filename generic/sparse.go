package generic

// SparseMul computes dst[i,j] = alpha·(base[j] + Σ_k values[k]·x[columns[k],j]) + beta·dst[i,j], for k
// from starts[i] to starts[i+1]−1. It does not read dst if beta is 0.
func SparseMul[F Float](dst Matrix[F], alpha F, starts, columns []int32, values []F, x Matrix[F], base []F, beta F) {
	for i := range dst.Rows {
		row := dst.row(i)
		if beta == 0 {
			clear(row)
		}
		Axpby(row, alpha, base, beta, row)
		k, end := int(starts[i]), int(starts[i+1])
		for ; k+1 < end; k += 2 {
			a, first, b, second := alpha*values[k], x.row(int(columns[k]))[:len(row)], alpha*values[k+1], x.row(int(columns[k+1]))[:len(row)]
			for j := range row {
				row[j] += a*first[j] + b*second[j]
			}
		}
		if k < end {
			Axpby(row, alpha*values[k], x.row(int(columns[k])), 1, row)
		}
	}
}

// Locate appends the indices at which x differs from a background.
func Locate[F Float](indices []int32, x []F, background F) []int32 {
	for j, entry := range x {
		if entry != background {
			indices = append(indices, int32(j))
		}
	}
	return indices
}
