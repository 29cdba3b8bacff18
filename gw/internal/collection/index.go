package collection

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/parallel"
)

// An Index holds spaces for queries. Its methods can run at once.
type Index struct {
	current  atomic.Pointer[snapshot]
	adding   chan struct{} // full during an Add; unlike a mutex, it lets the next one give up
	prepared func(done, total int)
	queries  sync.Pool
}

// A snapshot is an index between two Adds, and never changes. The next one may append to the same
// list of members, beyond this one's length.
type snapshot struct {
	config  config.Config
	survey  config.Survey
	members []*member
	words   float64 // that the members keep at most
}

// prunes reports whether a lower bound rules a member out. Otherwise it only orders the scan.
func (s *snapshot) prunes() bool { return s.config.HasBounds() }

// A worker is the memory of one goroutine of an index.
type worker struct {
	batch.Memory
	codec  bound.Codec
	space  geometry.Space // the member at hand
	matrix []float64      // its entries, if they were archived as a triangle
}

// NewIndex returns an empty index. prepared, unless it is nil, is told of each space that an Add has sketched.
func NewIndex(c config.Config, prepared func(done, total int)) *Index {
	x := &Index{adding: make(chan struct{}, 1), prepared: prepared}
	x.current.Store(&snapshot{config: c})
	return x
}

// Len returns the number of members.
func (x *Index) Len() int { return len(x.current.Load().members) }

// Add makes members of all the inputs or of none, and returns the index of the first.
func (x *Index) Add(ctx context.Context, inputs []geometry.Input) (first int, err error) {
	select {
	case x.adding <- struct{}{}:
		defer func() { <-x.adding }()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
	next := *x.current.Load()
	c, first := &next.config, len(next.members)
	for i, in := range inputs {
		if err := next.survey.Add(c, memberPlace(i), in); err != nil {
			return 0, err
		}
		next.words += memberWords(in, c.Extent(in))
	}
	seats, err := next.admit("the index", geometry.Extent{}, first+len(inputs))
	if err != nil {
		return 0, err
	}
	pool := parallel.Pool[worker]{Backend: c.Backend, Workers: c.Workers, Seats: seats.count}
	added, err := x.sketch(ctx, &pool, c, inputs)
	if err == nil && c.IsRelative() && len(inputs) > 0 {
		err = shareEpsilon(ctx, &pool, c, inputs)
	}
	if err != nil {
		return 0, err
	}
	next.members = append(next.members, added...)
	x.current.Store(&next)
	return first, nil
}

func memberPlace(index int) fault.Place { return fault.Member("spaces", index) }

// sketch validates the inputs' numbers and makes their members.
func (x *Index) sketch(ctx context.Context, pool *parallel.Pool[worker], c *config.Config, inputs []geometry.Input) ([]*member, error) {
	members, done := make([]*member, len(inputs)), 0
	var mutex sync.Mutex
	return members, pool.Each(ctx, len(inputs), func(w *mem.Workspace, m *worker, i int) error {
		if !c.Loss.IsSquare {
			if err := m.space.Prepare(w, memberPlace(i), inputs[i], c.Geometry(loss.Second, 1, nil)); err != nil {
				return err
			}
		}
		if err := m.space.Prepare(w, memberPlace(i), inputs[i], forSketching(c)); err != nil {
			return err
		}
		sketch, err := m.codec.Sketch(w, &m.Bounder, &m.space)
		if err != nil {
			return err
		}
		members[i] = &member{sketch, newArchive(inputs[i])}
		if x.prepared != nil {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			x.prepared(done, len(inputs))
		}
		return nil
	})
}

// forSketching prepares the relations themselves, whatever the loss. Bounds need neither an order of
// the points nor the large basis that a large partner would pay for.
func forSketching(c *config.Config) geometry.Config {
	how := c.Geometry(loss.Second, 1, nil)
	how.Loss = &loss.Square
	return how
}

// shareEpsilon fixes a relative ε as [batch.Batch.PrepareBoth] does, with one space prepared at a time.
func shareEpsilon(ctx context.Context, pool *parallel.Pool[worker], c *config.Config, inputs []geometry.Input) error {
	moments := func(role loss.Role) ([]*geometry.Space, error) {
		spaces := make([]*geometry.Space, len(inputs))
		return spaces, pool.Each(ctx, len(inputs), func(w *mem.Workspace, m *worker, i int) error {
			err := m.space.Prepare(w, memberPlace(i), inputs[i], c.Geometry(role, 1, &m.Numberer))
			scalars := m.space // its slices will hold the next space, and are not read
			spaces[i] = &scalars
			return cmp.Or(err, w.Err())
		})
	}
	second, err := moments(loss.Second)
	first := second
	if err == nil && !c.Loss.IsSquare {
		first, err = moments(loss.First)
	}
	if err == nil {
		c.ShareEpsilon(first, second, nil)
	}
	return err
}
