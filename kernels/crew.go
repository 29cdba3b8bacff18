package kernels

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A crew is a Team's workers. The caller is member 0 and never waits for a helper that has not
// joined: waking one can take longer than the call.
type crew struct {
	members []*member
	running int // helpers with a goroutine
	exited  sync.WaitGroup

	call   func(*Team)
	active int // members that own parts of this call
	sums   []float64

	_     [cacheLine]byte
	state atomic.Uint64 // call number<<32 | open | helpers inside the call
	quit  atomic.Bool
	_     [cacheLine]byte
}

const (
	open   = 1 << 31
	inside = open - 1

	// patience is how long a helper spins for the next call before it sleeps.
	patience = 200 * time.Microsecond
)

// A member takes the parts in its own range first, so that it meets the same rows in its cache
// call after call, and then helps the others.
type member struct {
	team   Team
	crew   *crew
	id     int
	victim int // how many ranges it has emptied
	wake   chan struct{}

	_      [cacheLine]byte
	next   atomic.Int64
	end    int
	asleep atomic.Bool
	_      [cacheLine]byte
}

func (c *crew) run(t *Team, parts int, call func(*Team)) float64 {
	c.call, c.active = call, min(t.size(), parts)
	c.sums = append(c.sums[:0], make([]float64, parts)...)
	for id := len(c.members); id < c.active; id++ {
		m := &member{crew: c, id: id, wake: make(chan struct{}, 1)}
		m.team.member = m
		c.members = append(c.members, m)
	}
	for id, m := range c.members[:c.active] {
		m.team.backend, m.team.workers, m.team.common = t.backend, t.workers, t.common
		m.team.ctx, m.team.deadline = t.ctx, t.deadline
		m.next.Store(int64(id) * int64(parts) / int64(c.active))
		m.end, m.victim = int(int64(id+1)*int64(parts)/int64(c.active)), 0
	}
	c.state.Add(1<<32 | open)
	for ; c.running < c.active-1; c.running++ {
		c.exited.Go(c.members[c.running+1].serve)
	}
	c.rouse(c.active)

	call(&c.members[0].team)
	c.state.And(^uint64(open))
	for spins := 1; c.state.Load()&inside != 0; spins++ {
		relax(spins)
	}
	c.call = nil

	var total float64
	for _, sum := range c.sums {
		total += sum
	}
	return total
}

func (c *crew) rouse(members int) {
	for _, m := range c.members[:members] {
		if m.asleep.Load() && m.asleep.Swap(false) {
			m.wake <- struct{}{}
		}
	}
}

func (c *crew) dismiss() {
	if c.running == 0 {
		return
	}
	c.quit.Store(true)
	c.rouse(len(c.members))
	c.exited.Wait()
	c.quit.Store(false)
	c.running = 0
	for _, m := range c.members {
		m.team.ctx = nil
	}
}

// relax lets other goroutines run now and then during a spin, and reports whether it did.
func relax(spins int) bool {
	if spins%2048 != 0 {
		return false
	}
	runtime.Gosched()
	return true
}

func (m *member) serve() {
	c, idleSince := m.crew, time.Now()
	var served uint64
	for spins := 1; !c.quit.Load(); spins++ {
		state := c.state.Load()
		switch {
		case state&open != 0 && state>>32 != served:
			if c.state.CompareAndSwap(state, state+1) {
				if served = state >> 32; m.id < c.active {
					c.call(&m.team)
					idleSince = time.Now()
				}
				c.state.Add(^uint64(0))
			}
		case relax(spins) && time.Since(idleSince) > patience:
			// Whoever clears the flag decides: if the caller did, a token is on its way.
			m.asleep.Store(true)
			if c.state.Load() == state && !c.quit.Load() || !m.asleep.Swap(false) {
				<-m.wake
			}
			idleSince = time.Now()
		}
	}
}

// claim returns the index of a part that nobody has taken, or the number of parts.
func (m *member) claim() int {
	c := m.crew
	for ; m.victim < c.active; m.victim++ {
		owner := c.members[(m.id+m.victim)%c.active]
		if int(owner.next.Load()) >= owner.end {
			continue
		}
		if part := int(owner.next.Add(1)) - 1; part < owner.end {
			return part
		}
	}
	return len(c.sums)
}
