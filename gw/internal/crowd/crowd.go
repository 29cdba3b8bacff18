// Package crowd runs many solves side by side.
package crowd

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/couple"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// Config is a caller's validated options.
type Config struct {
	couple.Settings
	Backend    kernels.Backend
	Workers    int
	MaxEntries int
}

// UsesFeatures reports whether the spaces' features count.
func (c *Config) UsesFeatures() bool { return c.FeatureWeight > 0 && c.Cost == nil }

// Side returns how to prepare a space for a role.
func (c *Config) Side(role loss.Role) space.Config {
	return space.Config{Loss: c.Loss, Role: role, Features: c.UsesFeatures(), MaxEntries: c.MaxEntries}
}

// A Worker has the memory for one solve at a time.
type Worker struct {
	Team    kernels.Team
	Builder space.Builder
	Solver  couple.Solver
	Bounder bound.Bounder
}

// A Pool keeps its workers' memory from one Each to the next. One goroutine may use it at a time.
type Pool struct {
	Config
	workers []*Worker
}

// Size returns the most goroutines that the pool uses.
func (p *Pool) Size() int {
	if p.Workers == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return p.Workers
}

// Each runs task for 0 to count−1, on the caller and on goroutines that end before it returns.
// Processors that no task needs go to the tasks' kernels. After an error no further task starts,
// and the error returned is that of the lowest index, whatever the number of workers.
func (p *Pool) Each(ctx context.Context, count int, task func(w *Worker, i int) error) error {
	size := p.Size()
	active := min(size, count)
	for len(p.workers) < active {
		p.workers = append(p.workers, new(Worker))
	}
	var (
		next     atomic.Int64
		mutex    sync.Mutex
		failure  error
		failedAt int
	)
	work := func(w *Worker) {
		w.Team.Start(ctx, p.Backend, size/active)
		defer w.Team.Stop()
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			if err := task(w, i); err != nil {
				next.Store(int64(count))
				mutex.Lock()
				if failure == nil || i < failedAt {
					failure, failedAt = err, i
				}
				mutex.Unlock()
			}
		}
	}
	var helpers sync.WaitGroup
	for id := 1; id < active; id++ {
		helpers.Go(func() { work(p.workers[id]) })
	}
	if active > 0 {
		work(p.workers[0])
	}
	helpers.Wait()
	return failure
}

// Prepare makes sides of spaces whose shapes have been checked, as second arguments of the loss
// and, if asked, as first ones. It turns a relative ε into one absolute ε for all pairs, from the
// spaces' mean spread under the weights; nil weighs them equally.
func (p *Pool) Prepare(ctx context.Context, label string, spaces []space.Input, weights []float64, asFirst bool) (first, second []*space.Side, err error) {
	if second, err = p.prepare(ctx, label, spaces, loss.Second); err != nil {
		return nil, nil, err
	}
	if first = second; !p.Loss.Quadratic && (asFirst || p.Relative > 0) {
		if first, err = p.prepare(ctx, label, spaces, loss.First); err != nil {
			return nil, nil, err
		}
	}
	if p.Relative > 0 {
		p.Epsilon, p.Relative = p.Relative*p.Spread(meanSpreads(first, weights), meanSpreads(second, weights)), 0
	}
	return first, second, nil
}

func (p *Pool) prepare(ctx context.Context, label string, spaces []space.Input, role loss.Role) ([]*space.Side, error) {
	sides := make([]*space.Side, len(spaces))
	return sides, p.Each(ctx, len(spaces), func(w *Worker, i int) error {
		sides[i] = new(space.Side)
		return w.Builder.Prepare(&w.Team, sides[i], space.Name{Label: label, Index: i}, spaces[i], p.Side(role))
	})
}

func meanSpreads(sides []*space.Side, weights []float64) (mean couple.Spreads) {
	for i, side := range sides {
		weight, spreads := 1/float64(len(sides)), couple.SpreadsOf(side)
		if weights != nil {
			weight = weights[i]
		}
		mean.Structure += weight * spreads.Structure
		mean.Features += weight * spreads.Features
	}
	return mean
}

// Fatal returns err unless it only says that a solve did not converge, which leaves a usable result.
func Fatal(err error) error {
	if errors.Is(err, fault.ErrNotConverged) {
		return nil
	}
	return err
}
