package journal

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
)

// Shard is part Index of a job split into Count parts, counted from 1. A whole job is 1/1.
type Shard struct{ Index, Count int }

// String returns the form "2/3".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// UnmarshalText parses the form "2/3".
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil {
		return fmt.Errorf("the shard %q is not of the form 2/3", text)
	}
	*s = Shard{index, count}
	return s.check()
}

func (s Shard) check() error {
	if s.Index < 1 || s.Index > s.Count || s.Count > math.MaxInt32 {
		return fmt.Errorf("there is no shard %v: shards count from 1/n to n/n", s)
	}
	return nil
}

// Pairs returns the pairs of the job's shard, among spaces of the given sizes. Those of [Header.AllPairs]
// are cut into runs of equal cost, give or take one pair. Every machine makes the same cuts.
func (h Header) Pairs(sizes []int) iter.Seq2[int, int] {
	s := h.Shard
	var total float64
	for i, j := range h.AllPairs() {
		total += cost(sizes[i], sizes[j])
	}
	return func(yield func(int, int) bool) {
		var before float64
		for i, j := range h.AllPairs() {
			after := before + cost(sizes[i], sizes[j])
			// A pair goes to the shard that holds its midpoint.
			owner := min(1+int((before+after)/(2*total)*float64(s.Count)), s.Count)
			if owner > s.Index || owner == s.Index && !yield(i, j) {
				return
			}
			before = after
		}
	}
}

// cost is proportional to the work of one iteration on spaces of a and b points.
func cost(a, b int) float64 {
	x, y := float64(max(a, 1)), float64(max(b, 1))
	return float64(x * y * (x + y)) // the conversion forbids a fused multiply-add, which only some machines would use
}
