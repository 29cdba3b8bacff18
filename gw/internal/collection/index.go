package collection

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/space"
)

// A Neighbor is a space of the index and its discrepancy from the query.
type Neighbor struct {
	Index       int
	Discrepancy float64
}

// An Index is read-only, so queries can run at once.
type Index struct {
	Config   crowd.Config
	sides    []*space.Side
	profiles []bound.Profile // nil if the loss has no bound
	searches sync.Pool
}

// NewIndex prepares the spaces.
func NewIndex(pool *crowd.Pool, spaces []space.Input) (*Index, error) {
	ctx := context.Background()
	_, sides, err := pool.Prepare(ctx, "spaces", spaces, nil, false)
	if err != nil {
		return nil, err
	}
	x := &Index{Config: pool.Config, sides: sides}
	if pool.Loss.Quadratic {
		x.profiles = make([]bound.Profile, len(sides))
		err = pool.Each(ctx, len(sides), func(w *crowd.Worker, i int) error {
			return w.Bounder.Describe(&w.Team, &x.profiles[i], sides[i])
		})
	}
	return x, err
}

// A candidate has the best lower bound known for a space, and how much has been spent on it.
type candidate struct {
	bound float64
	index int32
	level bound.Level
}

type queue []candidate

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].bound < q[j].bound }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)        { *q = append(*q, c.(candidate)) }

// Pop returns nothing, to save an allocation: read the top first.
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

// A search is one query.
type search struct {
	pool    crowd.Pool
	query   space.Side
	profile bound.Profile

	mutex sync.Mutex
	queue queue
	best  []Neighbor // sorted, at most k
	short shortfall
}

// Nearest always works on the candidate with the least bound: it tightens the bound if it can, and
// otherwise solves. It stops when that bound is above the k-th best discrepancy.
func (x *Index) Nearest(ctx context.Context, query space.Input, k int) ([]Neighbor, error) {
	s, _ := x.searches.Get().(*search)
	if s == nil {
		s = &search{pool: crowd.Pool{Config: x.Config}}
	}
	defer x.searches.Put(s)
	s.queue, s.best, s.short = s.queue[:0], nil, shortfall{}
	err := s.pool.Each(ctx, 1, func(w *crowd.Worker, _ int) error {
		if err := w.Builder.Prepare(&w.Team, &s.query, space.Named("query"), query, x.Config.Side(loss.First)); err != nil || x.profiles == nil {
			return err
		}
		return w.Bounder.Describe(&w.Team, &s.profile, &s.query)
	})
	if err != nil || k == 0 {
		return nil, err
	}
	for i := range x.sides {
		c := candidate{math.Inf(-1), int32(i), bound.Tightest}
		if x.profiles != nil {
			c.bound, c.level = bound.FromMoments(&s.profile, &x.profiles[i], x.Config.FeatureWeight), bound.Moments
		}
		s.queue = append(s.queue, c)
	}
	heap.Init(&s.queue)
	err = s.pool.Each(ctx, min(s.pool.Size(), len(x.sides)), func(w *crowd.Worker, _ int) error {
		for c, ok := s.exchange(nil, k); ok; {
			if c.level < bound.Tightest {
				c.level++
				value, err := w.Bounder.Bound(&w.Team, c.level, &s.profile, &x.profiles[c.index], x.Config.FeatureWeight)
				if err != nil {
					return err
				}
				c.bound = max(c.bound, value)
				c, ok = s.exchange(&c, k)
				continue
			}
			result, err := solve(ctx, w, &s.pool, &s.query, x.sides[c.index])
			if fault.Fatal(err) != nil {
				return err
			}
			s.record(Neighbor{int(c.index), result.Discrepancy}, k, x.sides[c.index], err)
			c, ok = s.exchange(nil, k)
		}
		return nil
	})
	return s.best, cmp.Or(err, s.short.err())
}

// exchange puts a candidate back, if any, and takes the most promising one that could still count.
func (s *search) exchange(back *candidate, k int) (c candidate, ok bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	limit := math.Inf(1)
	if len(s.best) == k {
		limit = s.best[k-1].Discrepancy
	}
	if back != nil && back.bound <= limit {
		s.queue = append(s.queue, *back)
		heap.Fix(&s.queue, len(s.queue)-1)
	}
	if len(s.queue) == 0 || s.queue[0].bound > limit {
		return c, false
	}
	c = s.queue[0]
	heap.Pop(&s.queue)
	return c, true
}

func (s *search) record(found Neighbor, k int, side *space.Side, unfinished error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if unfinished != nil {
		s.short.add(found.Index, &s.query, side, unfinished)
	}
	at, _ := slices.BinarySearchFunc(s.best, found, func(a, b Neighbor) int {
		return cmp.Or(cmp.Compare(a.Discrepancy, b.Discrepancy), cmp.Compare(a.Index, b.Index))
	})
	s.best = slices.Insert(s.best, at, found)
	s.best = s.best[:min(len(s.best), k)]
}
