package collection

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/bound"
)

// A Neighbor is a member and its discrepancy from the query, or an estimate of that.
type Neighbor struct {
	Index       int
	Discrepancy float64
	Estimate    bool
}

func compareNeighbors(a, b Neighbor) int {
	return cmp.Or(cmp.Compare(a.Discrepancy, b.Discrepancy), cmp.Compare(a.Index, b.Index))
}

// A candidate has the best lower bound known for a member, and how much has been spent on it.
type candidate struct {
	bound float64
	index int32
	level bound.Level
}

// A rung is a heap of the candidates of one level, and a record of those that have left it.
type rung struct {
	candidates    []candidate
	taken         int
	promoted      int
	before, after float64 // the sums of the promoted candidates' values
}

func (r *rung) Len() int           { return len(r.candidates) }
func (r *rung) Less(i, j int) bool { return r.candidates[i].bound < r.candidates[j].bound }
func (r *rung) Swap(i, j int)      { r.candidates[i], r.candidates[j] = r.candidates[j], r.candidates[i] }

// Push and Pop pass no candidate, which saves an allocation: use push and pop.
func (r *rung) Push(any) {}
func (r *rung) Pop() any { return nil }

func (r *rung) push(c candidate) {
	r.candidates = append(r.candidates, c)
	heap.Push(r, nil)
}

func (r *rung) pop() candidate {
	heap.Pop(r)
	last := len(r.candidates) - 1
	c := r.candidates[last]
	r.candidates = r.candidates[:last]
	return c
}

// forecast estimates what the next step would make of a value, from what it made of the others.
// A weak bound says too little to put a candidate ahead of the mean of those that were preferred to it.
func (r *rung) forecast(value float64, isWeak bool) float64 {
	if r.promoted == 0 {
		return value
	}
	before, after := r.before/float64(r.promoted), r.after/float64(r.promoted)
	if isWeak {
		value = max(value, before)
	}
	if scaled := after * (value / before); !math.IsNaN(scaled - scaled) {
		return scaled
	}
	return after + value // the bounds were 0
}

// arrivalsPerStep says, for each level, how many candidates must have reached it for each that is hurried on.
// They are about the ratios of the steps' costs, so that every step gets a like share of the time.
var arrivalsPerStep = [...]int{bound.Entries: 16, bound.NearestRows: 16, bound.Tightest: 6}

// A ladder decides which member a query works on next. A candidate climbs it by one bound at a time, and
// is solved at the top. The order changes how soon the answer is known, and never the answer.
type ladder struct {
	rungs [bound.Tightest + 1]rung
	best  []Neighbor // solved, sorted, and at most k
	k     int

	prunes  bool // the bounds hold
	hurries bool // the query may be cut short
}

// reset empties the ladder, and keeps the rungs' memory.
func (l *ladder) reset(k int, prunes, hurries bool) {
	for i := range l.rungs {
		l.rungs[i] = rung{candidates: l.rungs[i].candidates[:0]}
	}
	l.best, l.k, l.prunes, l.hurries = nil, k, prunes, hurries
}

// fill enters each member with its bound from moments. Where bounds are of no use, they start at the top.
func (l *ladder) fill(members int, fromMoments func(index int) float64) {
	level := bound.Moments
	if !l.prunes && !l.hurries {
		level = bound.Tightest
	}
	r := &l.rungs[level]
	r.candidates = slices.Grow(r.candidates, members)
	for i := range members {
		r.candidates = append(r.candidates, candidate{fromMoments(i), int32(i), level})
	}
	heap.Init(r)
}

// take returns a candidate that could still count. That with the least bound costs the fewest solves, but
// puts them all off until the cheap bounds are spent. So in a hurry the best of a level goes first whenever
// enough have arrived there: the asynchronous successive halving of Li et al. (2020).
func (l *ladder) take() (c candidate, ok bool) {
	limit := math.Inf(1)
	if l.prunes && len(l.best) == l.k {
		limit = l.best[l.k-1].Discrepancy
	}
	var chosen *rung
	for level := bound.Tightest; level >= bound.Moments; level-- {
		r := &l.rungs[level]
		if r.Len() == 0 || r.candidates[0].bound > limit {
			continue
		}
		if l.hurries && level > bound.Moments && l.rungs[level-1].promoted >= arrivalsPerStep[level]*(r.taken+1) {
			chosen = r
			break
		}
		if chosen == nil || r.candidates[0].bound < chosen.candidates[0].bound {
			chosen = r
		}
	}
	if chosen == nil {
		return c, false
	}
	chosen.taken++
	return chosen.pop(), true
}

// putBack returns a candidate whose step was interrupted.
func (l *ladder) putBack(c candidate) { l.rungs[c.level].push(c) }

// promote takes the outcome of a candidate's step: its next bound, or from the top its discrepancy.
func (l *ladder) promote(c candidate, value float64) {
	if c.level < bound.Tightest {
		value = max(value, c.bound)
		l.rungs[c.level+1].push(candidate{value, c.index, c.level + 1})
	} else {
		l.rank(Neighbor{Index: int(c.index), Discrepancy: value})
	}
	r := &l.rungs[c.level]
	r.promoted, r.before, r.after = r.promoted+1, r.before+c.bound, r.after+value
}

func (l *ladder) rank(found Neighbor) {
	at, _ := slices.BinarySearchFunc(l.best, found, compareNeighbors)
	l.best = slices.Insert(l.best, at, found)
	l.best = l.best[:min(len(l.best), l.k)]
}

// estimate ends a query that was cut short. It ranks the best of each rung among the solved members, by
// forecasts: their bare bounds would put the least known first.
func (l *ladder) estimate() {
	all := l.best
	for level := bound.Tightest; level >= bound.Moments; level-- {
		for range min(l.k, l.rungs[level].Len()) {
			c := l.rungs[level].pop()
			for step := level; step <= bound.Tightest; step++ {
				c.bound = l.rungs[step].forecast(c.bound, step == level && step < bound.NearestRows)
			}
			all = append(all, Neighbor{int(c.index), c.bound, true})
		}
	}
	// Among equals, the better known stay first.
	slices.SortStableFunc(all, func(a, b Neighbor) int { return cmp.Compare(a.Discrepancy, b.Discrepancy) })
	l.best = all[:min(len(all), l.k)]
}
