package journal

import (
	"fmt"
	"iter"
)

// Axes returns the ids of the result's rows and columns.
func (h Header) Axes() (rows, columns []string) {
	if h.Rows == 0 {
		return h.IDs, h.IDs
	}
	return h.IDs[:h.Rows], h.IDs[h.Rows:]
}

// Contains reports whether a pair of positions among the ids is an entry of the result.
func (h Header) Contains(i, j int) bool {
	rows, _ := h.Axes()
	return i >= 0 && i < len(rows) && j >= h.Rows && j < len(h.IDs)
}

func (h Header) checkPair(rec Record) error {
	if !h.Contains(rec.I, rec.J) {
		return fmt.Errorf("journal: no pair (%d, %d) among %d spaces", rec.I, rec.J, len(h.IDs))
	}
	return nil
}

// pairOf returns the pair under which the result for (i, j) is kept.
func (h Header) pairOf(i, j int) pair {
	if h.Symmetric && i > j {
		return pair{j, i}
	}
	return pair{i, j}
}

// AllPairs yields the pairs of the whole job in row-major order, with i ≤ j if it is symmetric.
func (h Header) AllPairs() iter.Seq2[int, int] {
	rows, _ := h.Axes()
	return func(yield func(int, int) bool) {
		for i := range rows {
			first := h.Rows
			if h.Symmetric {
				first = i
			}
			for j := first; j < len(h.IDs); j++ {
				if !yield(i, j) {
					return
				}
			}
		}
	}
}

func (h Header) pairCount() int64 {
	rows, columns := h.Axes()
	n, m := int64(len(rows)), int64(len(columns))
	if h.Symmetric {
		return n * (n + 1) / 2
	}
	return n * m
}
