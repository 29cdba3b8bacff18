// Package collection compares many spaces, each prepared once: all pairs, or a query's neighbours.
package collection

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/gromov/gromov/gw/internal/couple"
	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/space"
)

// A Pair is one finished solve.
type Pair struct {
	I, J        int
	Discrepancy float64
	Converged   bool
}

// shortfall remembers the solves that did not converge, and names the same one for any workers.
type shortfall struct {
	count, rank int
	example     error
}

func (s *shortfall) add(rank int, a, b *space.Side, err error) {
	if s.count++; s.example == nil || rank < s.rank {
		s.rank, s.example = rank, fmt.Errorf("%v and %v: %w", a.Name, b.Name, err)
	}
}

func (s *shortfall) err() error {
	if s.count > 1 {
		return fmt.Errorf("%w (and %d more pairs)", s.example, s.count-1)
	}
	return s.example
}

func solve(ctx context.Context, w *crowd.Worker, pool *crowd.Pool, a, b *space.Side) (couple.Result, error) {
	return w.Solver.Solve(ctx, &w.Team, a, b, &pool.Settings, nil)
}

// Pairs solves the listed pairs, and passes each to emit as soon as it is finished, one at a time.
func Pairs(ctx context.Context, pool *crowd.Pool, first, second []*space.Side, pairs iter.Seq2[int, int], emit func(Pair) error) error {
	var (
		mutex  sync.Mutex
		short  shortfall
		batch  []Pair
		before int
		failed error // emit's, after which it is not called again
	)
	flush := func() error {
		defer func() { before, batch = before+len(batch), batch[:0] }()
		return pool.Each(ctx, len(batch), func(w *crowd.Worker, k int) error {
			pair := batch[k]
			a, b := first[pair.I], second[pair.J]
			result, err := solve(ctx, w, pool, a, b)
			if fault.Fatal(err) != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			if pair.Discrepancy, pair.Converged = result.Discrepancy, err == nil; err != nil {
				short.add(before+k, a, b, err)
			}
			if failed == nil {
				failed = emit(pair)
			}
			return failed
		})
	}
	// Batches are long enough that waiting for the last solve of each costs little.
	size := 1024 * min(pool.Size(), 1024)
	for i, j := range pairs {
		if min(i, j) < 0 || max(i, j) >= len(first) {
			return fault.Invalid("the pair (%d, %d) is outside the %d spaces", i, j, len(first))
		}
		if batch = append(batch, Pair{I: i, J: j}); len(batch) == size {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if err := flush(); err != nil {
		return err
	}
	return short.err()
}
