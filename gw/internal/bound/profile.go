package bound

import (
	"math"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// An Outline holds the moments of a space, in the caller's units.
type Outline struct {
	mean, residue    float64 // whose sum is the mean of the entries
	deviation, scale float64
	features         *geometry.Cloud // read only if they have a share
}

// OutlineOf returns that of a space. If its preparation was interrupted, the moments are estimates.
func OutlineOf(s *geometry.Space) Outline {
	return Outline{s.Mean, s.Scale * s.Residue, s.Scale * math.Sqrt(s.Square), s.Scale, &s.Features}
}

// A Profile holds the binned distributions of a space, in the units of its P. It shares the space's memory.
type Profile struct {
	Outline
	weights []float64
	entries []float64
	rows    mem.Matrix // a column for each row of P
	lengths []float64  // squared, of those columns
}

// Describe fills a profile. It fails only if the workspace is interrupted, and then fills only the outline.
func (b *Bounder) Describe(w *mem.Workspace, p *Profile, space *geometry.Space) error {
	return b.describe(w, p, space, rowBins)
}

func (b *Bounder) describe(w *mem.Workspace, p *Profile, space *geometry.Space, bins int) error {
	n := space.Len()
	p.Outline, p.weights, p.entries, b.all = OutlineOf(space), space.Weights, p.entries[:0], b.all[:0]
	if err := w.Err(); err != nil {
		return err
	}
	p.rows.Resize(2*bins, n)
	mem.Resize(n, &p.lengths, &b.row)
	if bins == 1 && n > mostSorted && isFactored(space) {
		p.setRowMoments(w, space)
		return w.Err()
	}
	mem.Resize(n, &b.samples)
	least, greatest := math.Inf(1), math.Inf(-1)
	for i := range n {
		if err := w.Err(); err != nil {
			return err
		}
		row := space.Full.Row(w, b.row, i)
		low, high, _ := kernels.Range(&w.Team, mem.Row(row))
		low, high = low-space.Residue, high-space.Residue
		least, greatest = min(least, low), max(greatest, high)
		for k, value := range row {
			b.samples[k] = sample{value - space.Residue, space.Weights[k]}
		}
		if n <= mostSorted {
			b.gather(space, i)
		}
		b.bins = appendBins(b.bins[:0], b.sorter.sorted(b.samples, low, high), bins)
		for k, value := range b.bins {
			p.rows.Row(k)[i] = value
		}
		p.lengths[i] = kernels.Dot(&w.Team, b.bins, b.bins)
	}
	if n <= mostSorted {
		p.entries = appendBins(p.entries, b.sorter.sorted(b.all, least, greatest), entryBins)
	}
	return nil
}

// gather adds the samples of row i to those of all entries. One triangle stands for a symmetric matrix.
func (b *Bounder) gather(space *geometry.Space, i int) {
	all, row, weight := b.all, b.samples, space.Weights[i]
	if !space.Full.HasSkew() {
		all = append(all, sample{row[i].value, weight * weight})
		row, weight = row[:i], 2*weight
	}
	for _, s := range row {
		all = append(all, sample{s.value, weight * s.mass})
	}
	b.all = all
}

// appendBins appends the mean and the deviation of each bin of sorted samples, times the root of its mass.
func appendBins(dst []float64, samples []sample, bins int) []float64 {
	size, root := 1/float64(bins), math.Sqrt(1/float64(bins))
	at, next := 0, samples[0]
	for range bins {
		// Moments about the bin's first value do not cancel.
		origin, sum, squares, room := next.value, 0.0, 0.0, size
		for ; next.mass <= room && at+1 < len(samples); next = samples[at] {
			offset := next.value - origin
			sum, squares, room = sum+next.mass*offset, squares+next.mass*offset*offset, room-next.mass
			at++
		}
		offset := next.value - origin
		sum, squares, next.mass = sum+room*offset, squares+room*offset*offset, next.mass-room
		mean := sum * float64(bins)
		dst = append(dst, (origin+mean)*root, math.Sqrt(max(squares-sum*mean, 0)))
	}
	return dst
}

func isFactored(s *geometry.Space) bool { return s.Full.HasBasis() && !s.Full.HasSkew() }

// setRowMoments describes each row by one bin, in linear time. With P = Bᵀ·S·B, row i is y_iᵀ·B for
// y = S·B, and its mean square is y_iᵀ·(B·diag(p)·Bᵀ)·y_i.
func (p *Profile) setRowMoments(w *mem.Workspace, s *geometry.Space) {
	defer w.Release(w.Mark())
	t := &w.Team
	basis, rank := s.Full.Basis, s.Full.Basis.Rows
	y, weighted, gram := mem.TakeOperand[float64](w, rank, s.Len()), mem.TakeOperand[float64](w, rank, s.Len()), mem.TakeOperand[float64](w, rank, rank)
	kernels.Scale(t, weighted, mem.Ones[float64](w, rank), basis, s.Weights)
	kernels.Gemm(t, false, true, 1, weighted, basis, 0, gram)
	kernels.Gemm(t, false, false, 1, s.Full.Sym, basis, 0, y)
	kernels.Gemm(t, false, false, 1, gram, y, 0, weighted)
	for i, mean := range s.RowMeans {
		square := 0.0
		for k := range rank {
			square += y.Row(k)[i] * weighted.Row(k)[i]
		}
		variance := max(square-mean*mean, 0)
		mean -= s.Residue
		p.rows.Row(0)[i], p.rows.Row(1)[i], p.lengths[i] = mean, math.Sqrt(variance), mean*mean+variance
	}
}
