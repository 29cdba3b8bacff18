package collection

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/parallel"
	"github.com/gromov/gromov/gw/internal/search"
)

// A query holds the memory and the state of one call of Nearest or Plan.
type query struct {
	*snapshot
	pool    parallel.Pool[worker]
	space   geometry.Space
	plain   geometry.Space // the relations themselves, if the loss maps them
	profile bound.Profile

	mutex  sync.Mutex
	ladder ladder
	short  shortfall
}

// begin checks a query's shape against the members of this moment, and finds memory for it.
func (x *Index) begin(in geometry.Input) (*query, error) {
	s := x.current.Load()
	c, v := &s.config, s.survey
	if err := cmp.Or(v.Add(c, fault.Space("query"), in), s.survey.CheckPlan(c, in.N)); err != nil {
		return nil, err
	}
	seats, err := s.admit("the query", c.Extent(in), len(s.members))
	if err != nil {
		return nil, err
	}
	q, _ := x.queries.Get().(*query)
	if q == nil || q.pool.Seats > seats.count {
		q = &query{pool: parallel.Pool[worker]{Backend: c.Backend, Workers: c.Workers}}
	}
	q.snapshot, q.pool.Seats, q.pool.Furnish = s, seats.count, seats.furnish
	return q, nil
}

// Nearest returns the k nearest members. With the context's error, some may be estimates.
func (x *Index) Nearest(ctx context.Context, in geometry.Input, k int) ([]Neighbor, error) {
	q, err := x.begin(in)
	if err != nil {
		return nil, err
	}
	defer x.queries.Put(q)
	return q.nearest(ctx, in, k)
}

// A Coupling is the plan between a query and a member.
type Coupling struct {
	search.Result
	Plan             []float64
	RowSums, ColSums []float64 // if a side is relaxed
}

// Plan solves the query against one member, as the pair alone would be.
func (x *Index) Plan(ctx context.Context, in geometry.Input, index int) (found Coupling, err error) {
	q, err := x.begin(in)
	if err != nil {
		return found, err
	}
	defer x.queries.Put(q)
	if index < 0 || index >= len(q.members) {
		return found, fault.Invalid("member is %d, but the index has %d members, numbered from 0", index, len(q.members))
	}
	err = q.pool.Alone(ctx, func(w *mem.Workspace, m *worker) (err error) {
		size := q.members[index].input.in.N
		if err := q.prepare(w, m, in, size); err != nil {
			return err
		}
		if err := q.prepareMember(w, m, index); err != nil {
			return err
		}
		found.Plan = make([]float64, in.N*size)
		found.Result, err = m.Pair.Solve(w, &q.config, &q.space, &m.space, pair.Given{}, found.Plan)
		if q.config.IsRelaxed() {
			found.RowSums, found.ColSums = marginal.SumPlan(w, found.Plan, in.N, new([]float64))
		}
		return err
	})
	return found, err
}

func (q *query) prepare(w *mem.Workspace, m *worker, in geometry.Input, partner int) error {
	return q.space.Prepare(w, fault.Space("query"), in, q.config.Geometry(loss.First, partner, &m.Numberer))
}

func (q *query) prepareMember(w *mem.Workspace, m *worker, index int) error {
	in := q.members[index].input.restore(&m.matrix)
	return m.space.Prepare(w, memberPlace(index), in, q.config.Geometry(loss.Second, q.space.N, &m.Numberer))
}

// describe prepares the query for any member, and fills its profile: at least the outline, unless it is invalid.
func (q *query) describe(w *mem.Workspace, m *worker, in geometry.Input) error {
	if err := q.prepare(w, m, in, math.MaxInt); err != nil {
		return err
	}
	if q.config.Loss.IsSquare {
		return m.Bounder.Describe(w, &q.profile, &q.space)
	}
	if err := q.plain.Prepare(w, fault.Space("query"), in, forSketching(&q.config)); err != nil {
		return err
	}
	return m.Bounder.Describe(w, &q.profile, &q.plain)
}

func (q *query) nearest(ctx context.Context, in geometry.Input, k int) ([]Neighbor, error) {
	err := q.pool.Alone(ctx, func(w *mem.Workspace, m *worker) error { return q.describe(w, m, in) })
	if k == 0 || err != nil && !isInterruption(err) {
		return nil, err
	}
	q.short = shortfall{}
	q.ladder.reset(k, q.prunes(), ctx.Done() != nil)
	q.ladder.fill(len(q.members), func(i int) float64 {
		return bound.FromMoments(&q.profile.Outline, &q.members[i].sketch.Outline, q.config.FeatureWeight)
	})
	if err == nil {
		err = q.pool.Each(ctx, min(q.pool.Size(), len(q.members)), func(w *mem.Workspace, m *worker, _ int) error { return q.work(w, m) })
	}
	if isInterruption(err) {
		q.ladder.estimate()
	}
	return q.ladder.best, cmp.Or(err, q.short.err())
}

func isInterruption(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// work takes candidates until none could count.
func (q *query) work(w *mem.Workspace, m *worker) error {
	for {
		q.mutex.Lock()
		c, ok := q.ladder.take()
		q.mutex.Unlock()
		if !ok {
			return nil
		}
		value, err := q.step(w, m, c)
		if err := q.record(c, value, &m.space, err); err != nil {
			return err
		}
	}
}

// step returns a candidate's next bound, or after the tightest its discrepancy.
func (q *query) step(w *mem.Workspace, m *worker, c candidate) (float64, error) {
	if err := w.Err(); err != nil {
		return 0, err
	}
	if c.level < bound.Tightest {
		return m.codec.Bound(w, &m.Bounder, c.level+1, &q.profile, &q.members[c.index].sketch, q.config.FeatureWeight)
	}
	// A member that was prepared too late is not the one that a scan would solve.
	if err := cmp.Or(q.prepareMember(w, m, int(c.index)), w.Err()); err != nil {
		return 0, err
	}
	result, err := m.Pair.Solve(w, &q.config, &q.space, &m.space, pair.Given{}, nil)
	return result.Discrepancy, err
}

// record takes the outcome of a step, and returns its error unless the value is usable.
func (q *query) record(c candidate, value float64, solved *geometry.Space, err error) error {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if fault.Fatal(err) != nil {
		q.ladder.putBack(c)
		return err
	}
	if err != nil {
		q.short.add(int(c.index), &q.space, solved, err)
	}
	q.ladder.promote(c, value)
	return nil
}
