package space

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// stripRows is the number of rows of n entries that make a piece of scratch memory.
func stripRows(n int) int { return min(n, max((1<<18)/n, 8)) }

func (b *Builder) fromMatrix(s *Side, in Input, config Config) error {
	n := s.Len()
	b.field = ".C"
	entries := kernels.Dense(in.N, in.N, in.C)
	if n < in.N {
		mem.Resize(n*n, &b.gathered)
		Gather(b.team, kernels.Dense(n, n, b.gathered), entries, &s.Measure, &s.Measure)
		entries = kernels.Dense(n, n, b.gathered)
	}
	return b.fromEntries(s, entries, config)
}

// fromEntries prepares s from the matrix of its kept points, which has no gaps between rows.
func (b *Builder) fromEntries(s *Side, entries Matrix, config Config) error {
	t, n, p := b.team, s.Len(), &s.dense.Sym
	low, high, err := checkValues(t, s.Name, "C", entries, s.Kept, s.Kept, largest)
	if err != nil {
		return err
	}
	if n > 8*sampled && t.Err() != nil {
		return b.fromSample(s, entries, config)
	}
	p.Resize(n, n)
	if !config.Loss.Quadratic {
		if low, high, err = b.applyLoss(s, entries, &config.Loss.Terms[config.Role]); err != nil {
			return err
		}
		entries = *p
	}
	kernels.MatVec(t, b.vector, entries, s.Weights)
	s.Mean, s.Scale = min(max(kernels.Dot(t, b.vector, s.Weights), low), high), max(high-low, 0x1p-1000)
	s.Low, s.High = low, high
	kernels.Affine(t, *p, 1/s.Scale, entries, -s.Mean)

	s.Square = b.meanSquare(*p, s.Weights)
	s.dense.Skew.Resize(0, 0)
	skewMeans := 0.0
	if !b.symmetric(*p, s.Square) {
		skew := &s.dense.Skew
		skew.Resize(n, n)
		kernels.Transpose(t, *skew, *p)
		kernels.Axpby(t, skew.Data, 0.5, p.Data, -0.5, skew.Data)
		kernels.Axpby(t, p.Data, 1, p.Data, -1, skew.Data)
		kernels.MatVec(t, b.other, *skew, s.Weights)
		skewMeans = b.weightedSquare(b.other, s.Weights)
	}
	kernels.MatVec(t, s.RowMeans, *p, s.Weights)
	s.Residue = kernels.Dot(t, s.RowMeans, s.Weights)
	s.Spread = math.Sqrt(max(s.Square-2*(b.weightedSquare(s.RowMeans, s.Weights)+skewMeans)+s.Residue*s.Residue, 0))

	s.Exact, s.Rough, s.Approximate = s.dense, s.dense, false
	b.factor(s, config.Partner)
	return nil
}

// sampled is the number of points that stand for a large space once the time is up.
const sampled = 128

// fromSample gives s only estimates of its moments, which is all that the product plan's value needs.
func (b *Builder) fromSample(s *Side, entries Matrix, config Config) error {
	whole := s.Measure
	sample := Measure{Full: whole.Len(), Kept: make([]int, sampled), Weights: slices.Repeat([]float64{1. / sampled}, sampled)}
	at, passed := 0, whole.Weights[0]
	for i := range sample.Kept {
		for ; passed < (float64(i)+0.5)/sampled; passed += whole.Weights[at] {
			at++
		}
		sample.Kept[i] = at
	}
	picked := kernels.Dense(sampled, sampled, make([]float64, sampled*sampled))
	Gather(b.team, picked, entries, &sample, &sample)
	for i, at := range sample.Kept {
		sample.Kept[i] = whole.Kept[at]
	}
	s.Measure = sample
	defer func() { s.Measure = whole }()
	b.fit(s)
	return b.fromEntries(s, picked, config)
}

// weightedSquare returns Σ w·x².
func (b *Builder) weightedSquare(x, w []float64) float64 {
	kernels.Mul(b.team, b.vector, x, w)
	return kernels.Dot(b.team, b.vector, x)
}

func (b *Builder) meanSquare(m Matrix, w []float64) float64 {
	kernels.RowSquares(b.team, b.vector, m, w)
	return kernels.Dot(b.team, b.vector, w)
}

// applyLoss writes h(C) to the side's matrix and returns its range, and finds the mean of f(C).
func (b *Builder) applyLoss(s *Side, entries Matrix, terms *loss.Terms) (low, high float64, err error) {
	t, n := b.team, s.Len()
	height := stripRows(n)
	mem.Resize(height*n, &b.strip)
	low, high = math.Inf(1), math.Inf(-1)
	for first := 0; first < n; first += height {
		end := min(first+height, n)
		values := entries.Data[first*n : end*n]
		for i, m := range [...]loss.Map{terms.F, terms.H} {
			mapped := kernels.Dense(end-first, n, m.Apply(t, b.strip[:len(values)], values))
			limit := [...]float64{largest * largest * 4, largest * 4}[i]
			least, greatest, finite := kernels.Range(t, mapped)
			if !finite || max(-least, greatest) > limit {
				row, col, _ := Find(mapped, func(x float64) bool { return math.Abs(x) <= limit })
				return 0, 0, fault.Invalid("%v%s[%d,%d] is %g; %s", s.Name, b.field, s.Kept[first+row], s.Kept[col], values[row*n+col], terms.Domain)
			}
			if i == 0 {
				kernels.MatVec(t, b.vector[first:end], mapped, s.Weights)
			} else {
				kernels.Convert(t, s.dense.Sym.Slice(first, end, 0, n), mapped)
				low, high = min(low, least), max(high, greatest)
			}
		}
	}
	s.MeanF = kernels.Dot(t, b.vector, s.Weights)
	return low, high, nil
}

// symmetric reports whether p differs from its transpose by no more than rounding.
func (b *Builder) symmetric(p Matrix, meanSquare float64) bool {
	n := p.Rows
	height := stripRows(n)
	mem.Resize(height*n, &b.strip)
	for first := 0; first < n; first += height {
		end := min(first+height, n)
		mirror := kernels.Dense(end-first, n-first, b.strip)
		kernels.Transpose(b.team, mirror, p.Slice(first, n, first, end))
		difference := kernels.Scale(b.team, mirror, b.ones[first:end], p.Slice(first, end, first, n), b.ones[first:])
		if difference > 0x1p-50*math.Sqrt(meanSquare)*float64(mirror.Rows*mirror.Cols) {
			return false
		}
	}
	return true
}
