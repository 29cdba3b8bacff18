package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gromov/gromov/cmd/gw/internal/journal"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

type pairwiseCommand struct {
	collectionFlags `journal:"-"`
	matrixFlags     `journal:"-"`

	Against []string      `sep:"none" placeholder:"OTHER" journal:"-" help:"Compare each input, as a row, only with the members of another collection, as columns. May be repeated."`
	Reuse   []string      `sep:"none" placeholder:"JOURNAL" journal:"-" help:"Take the pairs that an earlier job on some of these spaces has solved. May be repeated."`
	Value   string        `enum:"discrepancy,metric" default:"discrepancy" journal:"last" help:"What to give for a pair: the discrepancy, or the metric, half its square root."`
	Shard   journal.Shard `default:"1/1" placeholder:"I/N" journal:"-" help:"Solve only part I of N, from 1, into a journal beside --output for gw merge."`

	problemFlags
}

// Help implements [kong.HelpProvider].
func (*pairwiseCommand) Help() string {
	return `With -o FILE, each finished pair goes to FILE.journal. Run the same command again to resume after Ctrl-C or a kill.

Examples:

    gw pairwise --plot heat.png cells/
    gw pairwise -o all.csv cells.csv.gz
    gw pairwise --against cells.csv.gz new.csv
    gw pairwise -o grown.csv --reuse all.csv.journal cells.csv.gz new.csv
    parallel gw pairwise -o all.csv --shard {}/3 cells.csv.gz ::: 1 2 3
    gw merge -o all.csv all.csv.*.journal`
}

// Run compares all pairs of a collection, or one shard of them.
func (c *pairwiseCommand) Run(s *session) error {
	isJournalled := c.Output != "" && !table.IsStream(c.Output)
	if c.isShard() && (!isJournalled || c.Plot != "") {
		return refuse("--shard needs an --output file to name its journal, and leaves --plot to gw merge")
	}
	if c.Reuse != nil && c.Solver.RelativeEpsilon != 0 {
		return refuse("--reuse needs one ε for all jobs, but that of --relative-epsilon depends on the spaces; pass --epsilon")
	}
	if c.Reuse != nil && (c.Solver.MarginalA.isRelative() || c.Solver.MarginalB.isRelative()) {
		return refuse("--reuse needs one ρ for all jobs, but that of relative-unbalanced depends on the spaces; pass unbalanced:RHO")
	}
	inputs, rows, err := c.read(s)
	s.protect(c.Reuse...)
	if err := cmp.Or(err, c.checkOutputs(s)); err != nil {
		return err
	}
	job := journal.Header{Options: c.fingerprint(), IDs: idsOf(inputs), Rows: rows, Symmetric: c.Solver.isSymmetric() && rows == 0, Shard: c.Shard}
	if !c.isShard() {
		if err := c.admit(s, job, isJournalled); err != nil {
			return err
		}
	}
	if !isJournalled {
		return c.runInMemory(s, job, inputs)
	}
	path := c.Output + ".journal"
	if c.isShard() {
		path = fmt.Sprintf("%s.%d-of-%d.journal", c.Output, c.Shard.Index, c.Shard.Count)
	}
	if exists(c.Output) && !exists(path) {
		return refuse("%s exists, and there is no %s to say how it was made; remove it or choose another --output", c.Output, path)
	}
	done, err := c.fillJournal(s, path, job, inputs)
	switch {
	case errors.Is(err, journal.ErrMismatch):
		return fmt.Errorf("%w; remove it and any %s, or choose another --output", err, c.Output)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("%w; %s holds the finished pairs, and the same command resumes", err, path)
	case isFatal(err): // pairs that did not converge are marked in the journal, and reported with the matrix
		return err
	case c.isShard():
		return s.print(done)
	}
	result, err := mergeJournals(path)
	if err != nil {
		return err
	}
	return c.deliver(s, result)
}

// read returns the spaces, and how many of them are rows against the others, or 0 if all meet all.
func (c *pairwiseCommand) read(s *session) (inputs []input, rows int, err error) {
	r, err := s.newReader(&c.problemFlags)
	if err != nil {
		return nil, 0, err
	}
	columns := c.collectionFlags
	if c.Against != nil {
		columns.Inputs = c.Against
	}
	if inputs, err = r.members(columns); err != nil {
		return nil, 0, err
	}
	if c.Against != nil {
		newcomers, err := r.others(c.collectionFlags, c.Input.As, inputs)
		if err != nil {
			return nil, 0, err
		}
		inputs, rows = append(newcomers, inputs...), len(newcomers)
	}
	return inputs, rows, r.finish(inputs)
}

func (c *pairwiseCommand) isShard() bool { return c.Shard.Count > 1 }

func metricOf(discrepancy float64) float64 { return gw.Result{Discrepancy: discrepancy}.Metric() }

func (c *pairwiseCommand) valueOf(discrepancy float64) float64 {
	if c.Value == "metric" {
		return metricOf(discrepancy)
	}
	return discrepancy
}

func (c *pairwiseCommand) runInMemory(s *session, job journal.Header, inputs []input) error {
	result := journal.NewResult(job)
	if _, err := c.solve(s, job, inputs, result); isFatal(err) {
		return err
	}
	result.Sort()
	return c.deliver(s, result)
}

// fillJournal solves the pairs of the shard that the journal at path lacks.
func (c *pairwiseCommand) fillJournal(s *session, path string, job journal.Header, inputs []input) (shardReport, error) {
	job.Inputs = digest(inputs)
	finished, err := journal.Open(path, job)
	if err != nil {
		return shardReport{}, err
	}
	s.noteOtherSolvers(path, finished.Resumed())
	r, outcome := c.solve(s, job, inputs, finished)
	r.Journal, r.Shard = path, c.Shard.String()
	if exitCode(outcome) == exitBadInput && finished.Empty() {
		defer os.Remove(path) // or it would refuse the corrected command
	}
	return r, cmp.Or(finished.Close(), outcome)
}

// A ledger holds the finished pairs of a job, on disk or in memory.
type ledger interface {
	Done(row, col int) bool
	Append(journal.Record) error
}

// solve enters the pairs of the shard that the ledger lacks, from the journals of --reuse where it can.
func (c *pairwiseCommand) solve(s *session, job journal.Header, inputs []input, finished ledger) (r shardReport, err error) {
	sizes := make([]int, len(inputs))
	for i, in := range inputs {
		sizes[i] = in.N
	}
	pairs := job.Pairs(sizes)
	if err := c.reuseAll(s, job, pairs, inputs, finished); err != nil {
		return r, err
	}
	for i, j := range pairs {
		if r.Pairs++; finished.Done(i, j) {
			r.Resumed++
		}
	}
	pending := func(yield func(i, j int) bool) {
		pairs(func(i, j int) bool { return finished.Done(i, j) || yield(i, j) })
	}

	var writeErr error
	outcome := s.work("pairs", r.Pairs-r.Resumed, func(ctx context.Context, progress func(gw.Progress)) error {
		return explain(gw.PairwiseStream(ctx, spacesOf(inputs), pending, c.options(s, progress), func(p gw.Pair) error {
			writeErr = finished.Append(journal.Record{
				I: p.I, J: p.J, Value: c.valueOf(p.Discrepancy), NotConverged: !p.Converged, Solver: solverRevision,
			})
			return writeErr
		}), inputs...)
	})
	return r, cmp.Or(writeErr, outcome)
}

type shardReport struct {
	Journal string `json:"journal"`
	Shard   string `json:"shard"`
	Pairs   int    `json:"pairs"`
	Resumed int    `json:"resumed"`
}

func (r shardReport) writeText(w *bufio.Writer) {
	fmt.Fprintf(w, "%s holds the %d pairs of shard %s\n", r.Journal, r.Pairs, r.Shard)
}
