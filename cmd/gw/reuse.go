package main

import (
	"iter"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/journal"
)

// reuseAll enters those of a shard's pairs that the journals of --reuse hold.
func (c *pairwiseCommand) reuseAll(s *session, job journal.Header, pairs iter.Seq2[int, int], inputs []input, finished ledger) error {
	if c.Reuse == nil {
		return nil
	}
	var first, last []int // a shard is one run of the pairs
	for i, j := range pairs {
		if last = append(last[:0], i, j); first == nil {
			first = []int{i, j}
		}
	}
	for _, path := range c.Reuse {
		taken := journal.Tally{}
		err := c.reuse(path, job, inputs, func(rec journal.Record) error {
			pair := []int{rec.I, rec.J}
			if !job.Contains(rec.I, rec.J) || slices.Compare(pair, first) < 0 || slices.Compare(pair, last) > 0 || finished.Done(rec.I, rec.J) {
				return nil
			}
			taken[rec.Solver]++
			return finished.Append(rec)
		})
		if err != nil {
			return err
		}
		s.noteOtherSolvers(path, taken)
	}
	return nil
}

// reuse passes on the pairs of an earlier job's journal, with their positions among this job's inputs.
// All its spaces must be among those, since it has one digest for them all.
func (c *pairwiseCommand) reuse(path string, job journal.Header, inputs []input, take func(journal.Record) error) error {
	earlier, err := journal.ReadHeader(path)
	if err != nil {
		return refuse("--reuse: %w", err)
	}
	if earlier.Options != job.Options {
		return refuse("--reuse %s was made with other options, %q and not %q", path, earlier.Options, job.Options)
	}
	positionOf := make(map[string]int, len(inputs))
	for i, id := range job.IDs {
		positionOf[id] = i
	}
	positions, spaces := make([]int, len(earlier.IDs)), make([]input, len(earlier.IDs))
	for i, id := range earlier.IDs {
		at, found := positionOf[id]
		if !found {
			return refuse("--reuse %s has the space %q, which is not among the inputs", path, id)
		}
		positions[i], spaces[i] = at, inputs[at]
	}
	if digest(spaces) != earlier.Inputs {
		return refuse("--reuse %s was made from spaces with the same ids but other numbers", path)
	}
	return journal.ReadRecords(path, func(rec journal.Record) error {
		rec.I, rec.J = positions[rec.I], positions[rec.J]
		if c.Solver.isSymmetric() && rec.I > rec.J {
			rec.I, rec.J = rec.J, rec.I
		}
		return take(rec)
	})
}
