package collection

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
)

// A Neighbor is a space of the index and its discrepancy from the query.
type Neighbor struct {
	Index       int
	Discrepancy float64
}

// An Index is read-only, so queries can run at once.
type Index struct {
	Config   config.Config
	spaces   []*geometry.Space
	profiles []bound.Profile // nil if the loss has no bound
	queries  sync.Pool
}

// NewIndex prepares the spaces.
func NewIndex(b *batch.Batch, inputs []geometry.Input) (*Index, error) {
	ctx := context.Background()
	spaces, err := b.PrepareSeconds(ctx, "spaces", inputs, nil)
	if err != nil {
		return nil, err
	}
	x := &Index{Config: b.Config, spaces: spaces}
	if b.Config.HasBounds() {
		x.profiles = make([]bound.Profile, len(spaces))
		err = b.Each(ctx, len(spaces), func(w *mem.Workspace, m *batch.Memory, i int) error {
			return m.Bounder.Describe(w, &x.profiles[i], spaces[i])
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

// A query holds the memory and the state of one call of Nearest.
type query struct {
	batch   *batch.Batch
	space   geometry.Space
	profile bound.Profile

	mutex sync.Mutex
	queue queue
	best  []Neighbor // sorted, at most k
	short shortfall
}

// Nearest always works on the candidate with the least bound: it tightens the bound if it can, and
// otherwise solves. It stops when that bound is above the k-th best discrepancy.
func (x *Index) Nearest(ctx context.Context, in geometry.Input, k int) ([]Neighbor, error) {
	q, _ := x.queries.Get().(*query)
	if q == nil {
		q = &query{batch: batch.New(x.Config)}
	}
	defer x.queries.Put(q)
	return x.answer(ctx, q, in, k)
}

func (x *Index) answer(ctx context.Context, q *query, in geometry.Input, k int) ([]Neighbor, error) {
	q.queue, q.best, q.short = q.queue[:0], nil, shortfall{}
	err := q.batch.Alone(ctx, func(w *mem.Workspace, m *batch.Memory) error {
		if err := q.space.Prepare(w, fault.Space("query"), in, x.Config.Geometry(loss.First, math.MaxInt, &m.Numberer)); err != nil || x.profiles == nil {
			return err
		}
		return m.Bounder.Describe(w, &q.profile, &q.space)
	})
	if err != nil || k == 0 {
		return nil, err
	}
	for i := range x.spaces {
		c := candidate{math.Inf(-1), int32(i), bound.Tightest}
		if x.profiles != nil {
			c.bound, c.level = bound.FromMoments(&q.profile, &x.profiles[i], x.Config.FeatureWeight), bound.Moments
		}
		q.queue = append(q.queue, c)
	}
	heap.Init(&q.queue)
	err = q.batch.Each(ctx, min(q.batch.Size(), len(x.spaces)), func(w *mem.Workspace, m *batch.Memory, _ int) error {
		return x.work(w, m, q, k)
	})
	return q.best, cmp.Or(err, q.short.err())
}

// work takes candidates until none could count.
func (x *Index) work(w *mem.Workspace, m *batch.Memory, q *query, k int) error {
	for c, ok := q.exchange(nil, k); ok; {
		if c.level < bound.Tightest {
			c.level++
			value, err := m.Bounder.Bound(w, c.level, &q.profile, &x.profiles[c.index], x.Config.FeatureWeight)
			if err != nil {
				return err
			}
			c.bound = max(c.bound, value)
			c, ok = q.exchange(&c, k)
			continue
		}
		result, err := m.Pair.Solve(w, &x.Config, &q.space, x.spaces[c.index], pair.Given{}, nil)
		if fault.Fatal(err) != nil {
			return err
		}
		q.record(Neighbor{int(c.index), result.Discrepancy}, k, x.spaces[c.index], err)
		c, ok = q.exchange(nil, k)
	}
	return nil
}

// exchange puts a candidate back, if any, and takes the most promising one that could still count.
func (q *query) exchange(back *candidate, k int) (c candidate, ok bool) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	limit := math.Inf(1)
	if len(q.best) == k {
		limit = q.best[k-1].Discrepancy
	}
	if back != nil && back.bound <= limit {
		q.queue = append(q.queue, *back)
		heap.Fix(&q.queue, len(q.queue)-1)
	}
	if len(q.queue) == 0 || q.queue[0].bound > limit {
		return c, false
	}
	c = q.queue[0]
	heap.Pop(&q.queue)
	return c, true
}

func (q *query) record(found Neighbor, k int, space *geometry.Space, unfinished error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if unfinished != nil {
		q.short.add(found.Index, &q.space, space, unfinished)
	}
	at, _ := slices.BinarySearchFunc(q.best, found, func(a, b Neighbor) int {
		return cmp.Or(cmp.Compare(a.Discrepancy, b.Discrepancy), cmp.Compare(a.Index, b.Index))
	})
	q.best = slices.Insert(q.best, at, found)
	q.best = q.best[:min(len(q.best), k)]
}
