// Package crowd runs many solves side by side.
package crowd

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/couple"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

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
		panicked atomic.Pointer[any]
		mutex    sync.Mutex
		failure  error
		failedAt int
	)
	work := func(w *Worker) {
		w.Team.Start(ctx, p.Backend, size/active)
		defer w.Team.Stop()
		defer next.Store(int64(count))
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			if err := task(w, i); err != nil {
				mutex.Lock()
				if failure == nil || i < failedAt {
					failure, failedAt = err, i
				}
				mutex.Unlock()
				return
			}
		}
	}
	// A panic in a caller's callback reaches the caller, and only once every goroutine has ended.
	var helpers sync.WaitGroup
	for id := 1; id < active; id++ {
		helpers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			work(p.workers[id])
		})
	}
	defer helpers.Wait()
	if active > 0 {
		work(p.workers[0])
	}
	if helpers.Wait(); panicked.Load() != nil {
		panic(*panicked.Load())
	}
	return failure
}
