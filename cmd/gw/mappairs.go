package main

import (
	"context"
	"math"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// savedPairs are the metrics between the spaces of one or more saved matrices.
type savedPairs struct {
	ids         []string
	inFirstFile int       // how many of the ids, which come first
	values      []float64 // symmetric, and NaN where no file has the pair
}

// readPairs puts matrices together by their ids. A pair that is given more than once, or in both
// directions, gets its least value, since each is an upper bound.
func readPairs(s *session, paths []string, holdMetrics bool) (p savedPairs, err error) {
	s.protect(paths...)
	blocks, positions := make([]*table.Table, len(paths)), map[string]int{}
	for b, path := range paths {
		if blocks[b], err = readBlock(path, len(paths) == 1, holdMetrics, table.Options{Budget: s.budget}); err != nil {
			return p, err
		}
		for _, id := range slices.Concat(blocks[b].RowIDs, blocks[b].ColumnIDs) {
			if _, known := positions[id]; !known {
				positions[id], p.ids = len(p.ids), append(p.ids, id)
			}
		}
		if b == 0 {
			p.inFirstFile = len(p.ids)
		}
	}
	n := len(p.ids)
	if err := admitMap(s, n); err != nil {
		return p, err
	}
	p.values = slices.Repeat([]float64{math.NaN()}, n*n)
	for _, block := range blocks {
		for at, value := range block.Data {
			i, j := positions[block.RowIDs[at/block.Cols]], positions[block.ColumnIDs[at%block.Cols]]
			if value = max(value, 0); !math.IsNaN(value) && !(p.values[i*n+j] < value) {
				p.values[i*n+j], p.values[j*n+i] = value, value
			}
		}
	}
	for i := range n {
		p.values[i*n+i] = 0 // it is not with --epsilon
	}
	return p, nil
}

// roundingShare is the part of a matrix's largest value by which rounding may leave another below 0.
const roundingShare = 1e-6

// readBlock reads a matrix with distinct ids on each axis, as metrics. One that is alone may do without them.
func readBlock(path string, isAlone, holdsMetrics bool, options table.Options) (*table.Table, error) {
	block, isLong, err := table.ReadMatrixOrPairs(path, options)
	if isLong {
		return block, err
	}
	if err != nil { // a matrix from one collection to another is not square
		oblong, oblongErr := table.ReadPoints(path, options)
		if oblongErr != nil {
			return nil, oblongErr
		}
		if block = oblong; isAlone {
			return nil, refuse("%s is %d×%d; a map needs the square matrix that gw pairwise writes, and may add others to it", path, block.Rows, block.Cols)
		}
	}
	switch {
	case block.RowIDs != nil && block.ColumnIDs != nil:
	case !isAlone:
		return nil, refuse("%s lacks the ids of its rows or columns, which say where it fits; write it as .csv", path)
	case block.RowIDs != nil:
		block.ColumnIDs = block.RowIDs
	case block.ColumnIDs != nil:
		block.RowIDs = block.ColumnIDs
	default:
		block.RowIDs = numbersUpTo(block.Rows)
		block.ColumnIDs = block.RowIDs
	}
	for _, ids := range [][]string{block.RowIDs, block.ColumnIDs} {
		sorted := slices.Sorted(slices.Values(ids))
		for i, id := range sorted[1:] {
			if id == sorted[i] {
				return nil, refuse("%s has the id %q twice; give each space its own", path, id)
			}
		}
	}
	floor := -roundingShare * max(slices.Max(block.Data), 0)
	if at := slices.IndexFunc(block.Data, func(value float64) bool { return value < floor }); at >= 0 {
		return nil, refuse("%s: the value from %q to %q is %g; a discrepancy is never negative",
			path, block.RowIDs[at/block.Cols], block.ColumnIDs[at%block.Cols], block.Data[at])
	}
	if !holdsMetrics {
		toMetrics(block.Data)
	}
	return block, nil
}

// estimateMissing gives each missing metric the middle of the range that the triangle inequality
// leaves it, and returns how many there were.
func (p savedPairs) estimateMissing(ctx context.Context) (int, error) {
	n := len(p.ids)
	var estimates []float64 // kept apart until the end, so that none rests on another
	missing := func(yield func(i, j int) bool) {
		for at, value := range p.values {
			if at/n < at%n && math.IsNaN(value) && !yield(at/n, at%n) {
				return
			}
		}
	}
	for i, j := range missing {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		low, high := 0.0, math.Inf(1)
		for k, first := range p.values[i*n:][:n] {
			if second := p.values[j*n+k]; !math.IsNaN(first + second) {
				low, high = max(low, math.Abs(first-second)), min(high, first+second)
			}
		}
		if math.IsInf(high, 1) {
			return 0, refuse("no matrix compares %q with %q, or both with a third space; add one that does", p.ids[i], p.ids[j])
		}
		estimates = append(estimates, (low+high)/2)
	}
	count := 0
	for i, j := range missing {
		p.values[i*n+j], p.values[j*n+i] = estimates[count], estimates[count]
		count++
	}
	return count, nil
}
