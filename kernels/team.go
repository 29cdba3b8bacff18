package kernels

import (
	"context"
	"runtime"
	"time"
	"unsafe"
)

// A Team runs kernels: it holds a backend, a number of workers and their scratch memory.
// The zero Team uses Auto on the calling goroutine. One goroutine may use a Team at a time.
// With one worker, kernels allocate nothing once the scratch memory has grown.
type Team struct {
	backend Backend
	workers int

	ctx      context.Context
	deadline time.Time

	private, common []float64 // scratch of one worker, and of one kernel call

	crew   *crew   // the other workers, once there has been work for them
	member *member // set in the Teams that a crew runs parts of a call on
}

// Start sets the backend and the most goroutines, the caller included, that a kernel may use;
// 0 means GOMAXPROCS. They start when there is enough work, and last until Stop.
// Once ctx is done, products return early and leave their output undefined: check Err after them.
func (t *Team) Start(ctx context.Context, backend Backend, workers int) {
	t.Stop()
	t.backend, t.workers = backend.mustResolve(), workers
	t.Watch(ctx)
}

// Watch replaces the context that can interrupt products.
func (t *Team) Watch(ctx context.Context) {
	t.ctx = ctx
	t.deadline, _ = ctx.Deadline()
}

// Stop ends the team's goroutines and waits for them. The scratch memory is kept.
func (t *Team) Stop() {
	if t.crew != nil {
		t.crew.dismiss()
	}
	t.workers, t.ctx, t.deadline = 1, nil, time.Time{}
}

// Err returns the context's error. It reads the clock itself, because a context's timer fires
// late when every processor is busy.
func (t *Team) Err() error {
	if t.ctx == nil {
		return nil
	}
	if err := t.ctx.Err(); err != nil {
		return err
	}
	if !t.deadline.IsZero() && time.Until(t.deadline) <= 0 {
		return context.DeadlineExceeded
	}
	return nil
}

// Backend returns the backend that the team's kernels run on. It is never Auto.
func (t *Team) Backend() Backend {
	if t.backend == Auto {
		t.startAlone()
	}
	return t.backend
}

func (t *Team) startAlone() { t.backend, t.workers = Auto.mustResolve(), 1 }

// size is the number of workers. Asking for GOMAXPROCS takes a lock, so small calls never do.
func (t *Team) size() int {
	if t.Backend(); t.workers <= 0 {
		t.workers = runtime.GOMAXPROCS(0)
	}
	return t.workers
}

// scratch returns n elements of a buffer, growing it if need be.
func scratch[F Float](buffer *[]float64, n int) []F {
	if words := ceilDiv(n*sizeOf[F](), 8); words > len(*buffer) {
		*buffer = aligned[float64](words)
	}
	return unsafe.Slice((*F)(unsafe.Pointer(unsafe.SliceData(*buffer))), n)
}

const (
	// partEntries bounds the work of one assembly call, which the runtime cannot preempt.
	partEntries = 1 << 14
	// sharedEntries is the size from which a pass over memory gains from more workers.
	sharedEntries = 1 << 16
)

// A split walks the parts of one kernel call. The parts depend on the shape alone, and their sums
// are added in order, so the result does not depend on who ran which.
//
// Every kernel has the same form. If the call is worth sharing, it hands share a closure that
// calls the kernel again on each worker's own Team; there, next yields only the parts that the
// worker wins. The serial path makes no closure, and so allocates nothing, provided that the closure
// captures copies of the matrices: the originals have had their addresses taken.
type split struct {
	team        *Team
	items, step int
	large       bool
	index       int // of the current part
	lo, hi      int
	sum         float64
}

// over divides items, each of some entries, into parts. Filling s in place, like every pointer
// receiver in this package, keeps a copy off the path of calls that take a few nanoseconds.
func (s *split) over(t *Team, items, entries int) {
	s.team, s.items, s.step, s.index = t, items, items, -1
	if uint(items*entries-1) >= partEntries {
		s.divide(entries)
	}
}

func (s *split) divide(entries int) {
	total := s.items * entries
	if total == 0 {
		s.items = 0
		return
	}
	if s.step, s.large = ceilDiv(partEntries, entries), total >= sharedEntries; s.step > 2 {
		s.step = roundUp(s.step, 4) // sweeps take four rows at a time
	}
}

func (s *split) parts() int { return ceilDiv(s.items, s.step) }

func (s *split) shared() bool {
	return s.large && s.divisible()
}

func (s *split) divisible() bool {
	return s.team.member == nil && s.items > s.step && s.team.size() > 1
}

func (s *split) share(call func(*Team)) float64 {
	if s.team.crew == nil {
		s.team.crew = new(crew)
	}
	return s.team.crew.run(s.team, s.parts(), call)
}

func (s *split) next() bool {
	if s.index++; s.team.member != nil {
		s.index = s.team.member.claim()
	}
	s.lo = s.index * s.step
	s.hi = min(s.lo+s.step, s.items)
	return s.lo < s.items
}

// add contributes the current part's share of the result, once.
func (s *split) add(value float64) {
	s.sum += value
	if m := s.team.member; m != nil {
		m.crew.sums[s.index] = value
	}
}
