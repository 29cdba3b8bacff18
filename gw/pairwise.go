package gw

import (
	"context"
	"iter"
	"math"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/collection"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
)

// Pairwise returns the len(spaces)² discrepancies, with spaces[i] as the first argument in row i.
// One ε serves all pairs. The diagonal is solved like any other entry, and is not 0 for ε > 0.
// Under the square loss and equal marginals each pair is solved once, and the result is symmetric.
//
// With [ErrNotConverged] every entry is that of a feasible plan. With the context's error the
// unfinished entries are NaN.
func Pairwise(ctx context.Context, spaces []Space, opt Options) ([]float64, error) {
	pool, inputs, err := newCollection(ctx, spaces, &opt)
	n := len(spaces)
	if err != nil || n == 0 {
		return nil, err
	}
	if limit := pool.Config.Limit; !limit.Allows(n, n) {
		return nil, fault.TooLarge("%d×%d discrepancies are above the limit of %d entries; use %v or raise %v", n, n, limit, fault.Name("PairwiseStream"), fault.Name("MaxEntries"))
	}
	first, second, err := preparePairs(ctx, pool, inputs, n*n)
	if err != nil {
		return nil, err
	}
	result, symmetric, total := make([]float64, n*n), pool.Config.IsSymmetric(), n*n
	mem.Fill(result, math.NaN())
	if symmetric {
		total = n * (n + 1) / 2
	}
	err = collection.Pairs(ctx, pool, first, second, PairRange(n, symmetric, 0, int64(total)), opt.counted(total, func(p Pair) error {
		result[p.I*n+p.J] = p.Discrepancy
		if symmetric {
			result[p.J*n+p.I] = p.Discrepancy
		}
		return nil
	}))
	return result, err
}

// A Pair is one entry of [Pairwise].
type Pair struct {
	I, J        int
	Discrepancy float64
	// Converged is false if the solve hit a limit. Discrepancy is then that of a feasible plan.
	Converged bool
}

// PairwiseStream solves the listed pairs of indices, and passes each to emit as soon as it is
// finished: in no fixed order, but one call at a time. It stops at emit's first error, and returns it.
// It reads pairs thousands ahead of the results, so they must not wait for one.
// ε and the values are those of [Pairwise] on the same spaces, whichever pairs are listed;
// where that is symmetric, list them with i ≤ j.
func PairwiseStream(ctx context.Context, spaces []Space, pairs iter.Seq2[int, int], opt Options, emit func(Pair) error) error {
	if pairs == nil || emit == nil {
		return fault.Invalid("PairwiseStream needs pairs, such as a PairRange, and a function to emit them to")
	}
	pool, inputs, err := newCollection(ctx, spaces, &opt)
	if err != nil {
		return err
	}
	first, second, err := preparePairs(ctx, pool, inputs, 0)
	if err != nil {
		return err
	}
	return collection.Pairs(ctx, pool, first, second, pairs, opt.counted(0, emit))
}

// preparePairs prepares spaces to meet each other, if the budget has room for that and for some results.
func preparePairs(ctx context.Context, pool *batch.Batch, inputs []geometry.Input, results int) (first, second []*geometry.Space, err error) {
	var room mem.Room
	room.Keep(float64(results))
	if err := pool.Admit(inputs, batch.Demand{What: "the pairs", Shared: room.Kept()}); err != nil {
		return nil, nil, err
	}
	return pool.PrepareBoth(ctx, "spaces", inputs, nil)
}

// PairRange numbers the pairs of n spaces row by row, only those with i ≤ j if symmetric, and yields
// those numbered from first up to but not including end.
func PairRange(n int, symmetric bool, first, end int64) iter.Seq2[int, int] {
	return func(yield func(i, j int) bool) {
		for i, number := 0, int64(0); i < n && number < end; i++ {
			start := 0
			if symmetric {
				start = i
			}
			length := int64(n - start)
			for k := max(first, number); k < min(end, number+length); k++ {
				if !yield(i, start+int(k-number)) {
					return
				}
			}
			number += length
		}
	}
}

// counted adds progress reports to emit.
func (o *Options) counted(total int, emit func(Pair) error) func(collection.Pair) error {
	done := 0
	return func(p collection.Pair) error {
		err := emit(Pair(p))
		done++
		if o.Progress != nil {
			o.Progress(Progress{Done: done, Total: total, Value: p.Discrepancy})
		}
		return err
	}
}

// newCollection validates the options and the shapes of spaces that may all meet.
func newCollection(ctx context.Context, spaces []Space, opt *Options) (*batch.Batch, []geometry.Input, error) {
	b, inputs, v, err := opt.batch(ctx, "spaces", spaces)
	if err != nil {
		return nil, nil, err
	}
	return b, inputs, v.CheckPlan(&b.Config, v.Largest)
}
