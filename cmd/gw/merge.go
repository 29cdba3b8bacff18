package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/cmd/gw/internal/journal"
	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/internal/bytesize"
)

type mergeCommand struct {
	Journals []string `arg:"" help:"The journal of each shard, in any order."`
	matrixFlags
}

// Help implements [kong.HelpProvider].
func (*mergeCommand) Help() string {
	return `The result is that of the job without shards, byte for byte.

Examples:

    gw merge -o all.csv all.csv.*.journal
    gw merge -o all.npy --plot heat.png all.csv.journal`
}

// Run combines journals.
func (c *mergeCommand) Run(s *session) error {
	s.protect(c.Journals...)
	if err := c.checkOutputs(s); err != nil {
		return err
	}
	if exists(c.Output) {
		return refuse("%s exists, and may be the result of another job; remove it or choose another --output", c.Output)
	}
	if job, err := journal.ReadHeader(c.Journals[0]); err == nil { // merging reports any error
		if err := c.admit(s, job, true); err != nil {
			return err
		}
	}
	result, err := mergeJournals(c.Journals...)
	if err != nil {
		return err
	}
	if len(result.Solvers) > 1 {
		s.noteOtherSolvers("the journals", result.Solvers)
	}
	return c.deliver(s, result)
}

// The bytes that an entry of the matrix of all pairs takes beside its own: as a record in a list that
// grows, and as text in a buffer that does.
const recordBytes, jsonBytes = 72, 64

// admit refuses, before the work starts, a matrix of all pairs that could not be delivered.
func (f *matrixFlags) admit(s *session, job journal.Header, isJournalled bool) error {
	rows, columns := job.Axes()
	need, entries := budget.Floats(len(rows), len(columns)), bytesize.Size(len(rows))*bytesize.Size(len(columns))
	if isJournalled {
		need += recordBytes * entries
	}
	if s.json && f.Output == "" {
		need += jsonBytes * entries
	}
	return s.budget.Admit("the matrix of all pairs", need)
}

// exists reports whether there is a file at path that writing would replace.
func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && !table.IsStream(path)
}

// matrixFlags say where the matrix of all pairs goes.
type matrixFlags struct {
	Output string `short:"o" placeholder:"FILE" help:"Write the matrix as .csv or .npy instead of printing it."`
	Plot   string `placeholder:"FILE" help:"Draw the matrix as .png or .svg."`
	Long   bool   `help:"Give a row for each pair, as CAJAL reads it: first_object,second_object,gw_distance. The distance is the metric."`
}

func (f *matrixFlags) checkOutputs(s *session) error {
	if f.Long && s.json && f.Output == "" {
		return refuse("--long is CSV; leave out --json, or pass --output")
	}
	if err := table.CheckTextPath(f.Output); f.Long && err != nil {
		return refusal{err}
	}
	return s.checkOutputs(f.Plot, f.Output)
}

func mergeJournals(paths ...string) (*journal.Result, error) {
	result, err := journal.Merge(paths...)
	if errors.As(err, new(*fs.PathError)) {
		return nil, refusal{err}
	}
	return result, err
}

// deliver writes or prints the matrix and draws it, and then tells of any pairs that did not converge.
func (f *matrixFlags) deliver(s *session, result *journal.Result) error {
	job := result.Job
	var outcome error
	if short := result.NotConverged; len(short) > 0 {
		outcome = reworded{fmt.Sprintf("not converged: %d of the pairs, first %q and %q; raise --max-iterations or --tolerance",
			len(short), job.IDs[short[0][0]], job.IDs[short[0][1]]), gw.ErrNotConverged}
	}
	rows, columns := job.Axes()
	matrix := newTable(result.Values, axis{len(rows), rows}, columns)
	r := matrixReport{IDs: rows, Output: f.Output, Converged: outcome == nil, content: matrix}
	if f.Long {
		r.content = longForm(job, matrix)
	}
	if job.Rows > 0 {
		r.Against = columns
	}
	if f.Output == "" {
		r.Matrix = rowsOf(matrix)
	}
	if err := save(f.Output, r.content); err != nil {
		return err
	}
	return cmp.Or(s.print(r), save(f.Plot, picture.Pairs{Title: "All pairs", Matrix: matrix}), outcome)
}

// longForm lists the pairs of distinct spaces, once if their order does not count. It turns the matrix's values into metrics.
func longForm(job journal.Header, matrix *table.Table) table.Pairs {
	if !holdsMetric(job.Options) {
		for i, discrepancy := range matrix.Data {
			matrix.Data[i] = metricOf(discrepancy)
		}
	}
	return table.Pairs{Table: matrix, Lists: func(i, j int) bool { return job.Rows > 0 || i < j || i > j && !job.Symmetric }}
}

type matrixReport struct {
	IDs       []string    `json:"ids"`
	Against   []string    `json:"against,omitempty"` // the columns, if they are not the rows
	Output    string      `json:"output,omitempty"`
	Matrix    [][]float64 `json:"matrix,omitempty"`
	Converged bool        `json:"converged"`
	content   interface {
		Save(path string) error
		WriteCSV(io.Writer) error
	}
}

func (r matrixReport) writeText(w *bufio.Writer) {
	switch {
	case r.Output == "":
		_ = r.content.WriteCSV(w)
	case r.Against != nil:
		fmt.Fprintf(w, "%s holds %d spaces against %d\n", r.Output, len(r.IDs), len(r.Against))
	default:
		fmt.Fprintf(w, "%s holds all pairs of %d spaces\n", r.Output, len(r.IDs))
	}
}
