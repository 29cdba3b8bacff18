// Package batch is what calls on many spaces share: a pool of workers, and spaces prepared once.
package batch

import (
	"context"
	"math"
	"sync"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/parallel"
)

// Memory is what a worker keeps from one task to the next.
type Memory struct {
	Numberer geometry.Numberer
	Pair     pair.Solver
	Bounder  bound.Bounder
	Own      geometry.Space // a first argument that a task makes for itself
}

// A Batch is a pool that works under one configuration.
type Batch struct {
	Config config.Config
	parallel.Pool[Memory]
	// Prepared, if not nil, is told of each second argument that is ready, one at a time.
	Prepared func(done, total int)
}

// New returns a batch with no workers yet.
func New(c config.Config) *Batch {
	return &Batch{Config: c, Pool: parallel.Pool[Memory]{Backend: c.Backend, Workers: c.Workers, Seats: c.Seats}}
}

// PrepareBoth prepares inputs whose shapes have been checked, as the loss's first and as its second
// arguments. It turns a relative ε into one absolute ε for all pairs, as [problem.Objective.ShareEpsilon]
// does with these weights. Errors call the list argument.
func (b *Batch) PrepareBoth(ctx context.Context, argument string, inputs []geometry.Input, weights []float64) (first, second []*geometry.Space, err error) {
	second, err = b.prepare(ctx, argument, inputs, loss.Second)
	first = second
	if err == nil && !b.Config.Loss.IsSquare {
		first, err = b.prepare(ctx, argument, inputs, loss.First)
	}
	if err != nil {
		return nil, nil, err
	}
	b.Config.ShareEpsilon(first, second, weights)
	return first, second, nil
}

// PrepareSeconds is PrepareBoth for inputs that are never first arguments.
func (b *Batch) PrepareSeconds(ctx context.Context, argument string, inputs []geometry.Input, weights []float64) ([]*geometry.Space, error) {
	if !b.Config.IsRelative() {
		return b.prepare(ctx, argument, inputs, loss.Second)
	}
	_, second, err := b.PrepareBoth(ctx, argument, inputs, weights)
	return second, err
}

func (b *Batch) prepare(ctx context.Context, argument string, inputs []geometry.Input, role loss.Role) ([]*geometry.Space, error) {
	spaces := make([]*geometry.Space, len(inputs))
	var mutex sync.Mutex
	done := 0
	return spaces, b.Each(ctx, len(inputs), func(w *mem.Workspace, m *Memory, i int) error {
		spaces[i] = new(geometry.Space)
		err := spaces[i].Prepare(w, fault.Member(argument, i), inputs[i], b.Config.Geometry(role, math.MaxInt, &m.Numberer))
		if err == nil && b.Prepared != nil && role == loss.Second {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			b.Prepared(done, len(inputs))
		}
		return err
	})
}
