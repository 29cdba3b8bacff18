package search

import (
	"cmp"
	"errors"
	"math/bits"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// A contest keeps the best plan of one search. Its result, score and err are those of best, once a
// start has finished.
type contest struct {
	*Solver
	Options
	w *mem.Workspace
	p *problem.Problem

	swaps bool // the polisher is open

	best     *transport.Iterate
	finished int
	result   transport.Result
	score    float64
	err      error

	ran, agreeing tally
}

// A tally counts starts. Those in lanes are a set, since one may be followed up twice.
type tally struct {
	lanes  uint64 // a bit for each start of each round
	others int
}

var alone = tally{others: 1}

func (t *tally) add(other tally) { t.lanes, t.others = t.lanes|other.lanes, t.others+other.others }

func (t tally) len() int { return bits.OnesCount64(t.lanes) + t.others }

func (c *contest) outcome() (Result, error) {
	if c.finished == 0 { // interrupted before any plan
		c.finish(c.begin(), c.w.Err(), tally{})
	}
	if fault.Fatal(c.err) == nil {
		c.err = cmp.Or(c.p.Sharpen(c.w, c.best, &c.result), c.err)
	}
	return Result{c.result, c.ran.len(), c.agreeing.len()}, c.err
}

// enter runs one start from a blank iterate.
func (c *contest) enter(start func(*transport.Iterate) error) {
	it := c.begin()
	c.finish(it, c.run(it, start), alone)
}

func (c *contest) run(it *transport.Iterate, start func(*transport.Iterate) error) error {
	if err := c.w.Err(); err != nil {
		return err
	}
	c.w.Tally.Starts++
	return start(it)
}

// begin returns a blank iterate for a start, which is dropped unless it is passed to finish.
func (c *contest) begin() *transport.Iterate {
	it := c.best
	if c.finished > 0 {
		it = &c.spare
	}
	it.Forget()
	c.p.Adopt(&c.w.Team, it)
	c.monitor = c.Rule.Begin()
	return it
}

// finish takes the iterate that some starts ended with, and keeps it if it is the best so far.
func (c *contest) finish(it *transport.Iterate, err error, starts tally) {
	c.finished++
	c.ran.add(starts)
	if fault.Fatal(err) == nil && c.p.Width > 0 && !c.p.IsLinear() {
		err = cmp.Or(c.purge(it), err)
	}
	if fault.Fatal(err) != nil && it != c.best {
		c.err = err
		return
	}
	c.w.Finish(func() { c.judge(it, err, starts) })
}

// purge leaves the iterate with no mass on forbidden pairs, and evaluated.
func (c *contest) purge(it *transport.Iterate) error {
	w, p := c.w, c.p
	defer w.Release(w.Mark())
	gain := p.Take(w)
	p.MakeFeasible(w, it)
	if err := p.Evaluate(w, it, gain); err != nil {
		return err
	}
	return cmp.Or(c.transport.Purge(w, &p.Problem, gain, it), p.Evaluate(w, it, gain))
}

func (c *contest) judge(it *transport.Iterate, err error, starts tally) {
	w, p := c.w, c.p
	n, m := p.Rows.Len(), p.Cols.Len()
	// An interrupted plan's value is a loose estimate. A blank one's spaces may be only half prepared.
	if errors.Is(err, fault.ErrNotConverged) || err != nil && it.Status != transport.Blank && n <= mostQuickProduct/(n+m)/m {
		_ = p.Complete(w, it) // only an interruption could fail it
	} else if it.Status == transport.Unrounded {
		p.MakeFeasible(w, it)
	}
	result, score := p.Assess(w, it, &c.monitor)
	lead, headroom := c.score-score, p.Headroom(it.Value)
	margin := agreement*headroom + winningSize*p.Size
	switch {
	case it == c.best || lead > margin:
		c.agreeing = starts
	case lead >= -margin:
		c.agreeing.add(starts)
	}
	if it != c.best {
		converges := c.err != nil && err == nil && lead >= -margin
		if !converges && !(lead > winningShare*headroom+winningSize*p.Size) {
			return
		}
		c.best.CopyFrom(&w.Team, it)
	}
	c.result, c.score, c.err = result, score, err
}

// isOpen reports whether another start could do better, and there is time for it.
func (c *contest) isOpen() bool {
	if !c.isImprovable() {
		return false
	}
	if err := c.w.Err(); err != nil {
		c.err = err
		return false
	}
	return true
}

// isImprovable is false for a plan that is known to be the best. By Cauchy–Schwarz, 2φ ≤ Size.
func (c *contest) isImprovable() bool {
	p := c.p
	switch {
	case fault.Fatal(c.err) != nil:
		return false
	case c.finished == 0 || p.Temperature > 0 || c.err != nil:
		return true
	case c.result.Objective <= p.Noise():
		return p.Signed
	}
	return p.HasLinear() || p.Sides.AreRelaxed() || -2*c.score < p.Size*(1-boundGap) || c.result.Discrepancy <= sureDiscrepancy*p.Unit*p.Size
}

// couldWin reports whether a start of this promise, in the units of φ, comes within a share of the
// headroom of the best so far.
func (c *contest) couldWin(promise, share float64) bool {
	return c.isOpen() && (c.finished == 0 || promise+share*c.p.Headroom(c.best.Value) > -c.score)
}

// unexplained returns the share of the relations that the best plan leaves. The rows' means explain the same
// under any good plan, and do not count.
func (c *contest) unexplained() float64 { return c.p.Headroom(c.best.Value) / (4 * c.p.Spread) }
