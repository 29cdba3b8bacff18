package simplex

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

const (
	// A list of listLength holds a point's neighbours in few dimensions. Longer ones cost more to read than they
	// save. Below leastListedCols, the kernels price a whole row about as fast, and so they do while the gain
	// has under leastListedEntries and stays in the cache.
	listLength, leastListedCols, leastListedEntries = 5, 100, 1 << 17
	// Potentials that leave more than 1/mostUnlisted of the columns on no list are too poor to choose by.
	mostUnlisted = 4
	// rowsPerPoll hides the cost of reading the clock.
	rowsPerPoll = 64
)

// A shortlist holds the columns that a row is most likely to use, with their gains. Pivots are sought there
// first, and whole rows are priced only to mend the lists (Gottschlich and Schuhmacher, 2014).
type shortlist struct {
	gain [listLength]float64
	col  [listLength]int32
}

func areListed(n, m int) bool { return m >= leastListedCols && n >= leastListedEntries/m }

// draw lists each row's best columns under the potentials h, unless that would not pay.
func (s *Solver) draw(h []float64) {
	if s.lists = s.lists[:0]; !areListed(s.n, s.m) {
		return
	}
	mem.Resize(s.n, &s.lists)
	open, listed, unlisted := s.start.open, s.start.left[:s.m], s.m
	copy(open, h)
	clear(listed)
	for row := range s.lists {
		if row%rowsPerPoll == 0 && s.w.Err() != nil {
			s.lists = s.lists[:0]
			return
		}
		list, gains := &s.lists[row], s.gain.Row(row)
		for k := range list.col {
			col := max(kernels.ArgMax(&s.w.Team, gains, open, math.Inf(-1)), 0)
			list.col[k], open[col] = int32(col), math.Inf(-1)
		}
		for _, col := range list.col {
			unlisted -= int(1 - listed[col])
			open[col], listed[col] = h[col], 1
		}
	}
	if unlisted > s.m/mostUnlisted {
		s.lists = s.lists[:0]
	}
}

// readLists gives the lists the entries of a new gain.
func (s *Solver) readLists() {
	s.due = 0
	for row := range s.lists {
		list, gains := &s.lists[row], s.gain.Row(row)
		for k, col := range list.col {
			list.gain[k] = gains[col]
		}
	}
}

// improveListed is improve on the shortlists. Blocks that grow as the root of the rows balance the cost of
// pricing against the number of pivots (Grigoriadis, 1986).
func (s *Solver) improveListed() bool {
	columns, rows := s.potential[s.n:], int(math.Sqrt(float64(s.n))/2)+1
	for left := s.n; left > 0; {
		first, end := s.cursor, min(s.cursor+rows, s.n)
		s.cursor, left = end%s.n, left-(end-first)
		bestRow, bestCol, best := none, int32(none), leastImprovement*s.largest
		for row := first; row < end; row++ {
			own := s.potential[row]
			if at := &s.nodes[row]; at.child == none {
				own = -at.gain - s.potential[at.parent]
			}
			list := &s.lists[row]
			for k := range listLength {
				if rise := list.gain[k] + columns[list.col[k]] + own; rise > best {
					bestRow, bestCol, best = row, list.col[k], rise
				}
			}
		}
		if bestRow != none {
			s.inherit(int32(bestRow))
			s.pivot(int32(bestRow), int32(s.n)+bestCol)
			return true
		}
	}
	return false
}

// mend gives each row of a priced block that can gain its best column, in place of the worst on its list.
func (s *Solver) mend(first int, best []float64) {
	columns := s.potential[s.n:]
	for i, greatest := range best {
		if greatest+s.potential[first+i] <= leastImprovement*s.largest {
			continue
		}
		list, gains, worst := &s.lists[first+i], s.gain.Row(first+i), 0
		col := int32(kernels.ArgMax(&s.w.Team, gains, columns, math.Inf(-1)))
		if slices.Contains(list.col[:], col) {
			continue
		}
		for k := range list.col {
			if list.gain[k]+columns[list.col[k]] < list.gain[worst]+columns[list.col[worst]] {
				worst = k
			}
		}
		list.col[worst], list.gain[worst] = col, gains[col]
	}
}
