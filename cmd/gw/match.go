package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

type matchCommand struct {
	Output string `short:"o" placeholder:"FILE" help:"Write the rows as .csv, and print the discrepancy instead."`
	Plot   string `placeholder:"FILE" help:"Draw both spaces, with colours carried from A to B, as .png or .svg."`

	Transfer transferFlags `embed:"" group:"Transfer"`
	problemFlags
	pairFlags
}

// Help implements [kong.HelpProvider].
func (*matchCommand) Help() string {
	return `Prints a row of source,target,mass for each pair of points that the plan joins, by id or else by number from 1. Points, meshes and undirected graphs need no matrix, so they may have millions of points. There is no --epsilon, marginals are exact or partial, and --tolerance defaults to 5e-4.

Examples:

    gw match --as mesh --anchors 0:0,120:98 -o pairs.csv --plot match.png a.obj b.obj
    gw match --as points --marginal-b partial:0.5 --project-a placed.csv scan.ply whole.ply
    gw match --as points --knn 15 --scale mean --labels-a types.csv --output-labels found.csv a.npy b.npy`
}

// Run finds a sparse plan between two spaces.
func (c *matchCommand) Run(s *session) error {
	r, inputA, inputB, err := s.readPair(c.pairFlags, &c.problemFlags, spaceDescription.matrixFreeSpace)
	if err != nil {
		return err
	}
	anchors, anchorsErr := anchorsOf(c.Anchors, inputA, inputB)
	a, b, sidesErr := c.Transfer.read(r, inputA, inputB, c.Plot)
	if err := table.CheckTextPath(c.Output); err != nil {
		return refusal{err}
	}
	if err := cmp.Or(anchorsErr, sidesErr, s.checkOutputs(c.Plot, append(c.Transfer.tables(), c.Output)...)); err != nil {
		return err
	}

	var found gw.Matching
	outcome := s.work("iterations", unknownTotal, func(ctx context.Context, progress func(gw.Progress)) error {
		opt := c.options(s, progress)
		opt.Anchors = anchors
		found, err = gw.Match(ctx, a.Space, b.Space, opt)
		return explain(err, a.input, b.input)
	})
	if isFatal(outcome) {
		return outcome
	}

	rows, report := newArcRows(found.Arcs, a.input, b.input), matchReport{
		A: a.source.ID, B: b.source.ID, Discrepancy: found.Discrepancy, StandardError: found.StandardError,
		Arcs: len(found.Arcs), Output: c.Output, Converged: outcome == nil,
	}
	if err := cmp.Or(save(c.Output, rows), c.Transfer.write(a, b, found.Arcs)); err != nil {
		return err
	}
	if c.Output == "" {
		if report.arcRows = rows; !s.json {
			defer fmt.Fprintf(s.stderr, "gw: note: the discrepancy is %v, with a standard error of %.2g\n", found.Discrepancy, found.StandardError)
		}
	}
	return cmp.Or(s.print(report), r.drawMatch(c.Plot, a, b, found.Arcs), outcome)
}

// arcRows are the entries of a plan, by the names of their points.
type arcRows struct {
	Source []string  `json:"source,omitempty"`
	Target []string  `json:"target,omitempty"`
	Mass   []float64 `json:"mass,omitempty"`
}

func newArcRows(arcs []gw.Arc, a, b input) arcRows {
	r := arcRows{make([]string, len(arcs)), make([]string, len(arcs)), make([]float64, len(arcs))}
	sources, targets := a.namedAxis().ids, b.namedAxis().ids
	for i, arc := range arcs {
		r.Source[i], r.Target[i], r.Mass[i] = sources[arc.Row], targets[arc.Col], arc.Mass
	}
	return r
}

// Save writes the rows to path atomically.
func (r arcRows) Save(path string) error { return table.WriteAtomic(path, r.writeCSV) }

func (r arcRows) writeCSV(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprintln(out, "source,target,mass")
	for i, mass := range r.Mass {
		fmt.Fprintf(out, "%s,%s,%v\n", table.CSVCell(r.Source[i]), table.CSVCell(r.Target[i]), mass)
	}
	return out.Flush()
}

type matchReport struct {
	A             string  `json:"a"`
	B             string  `json:"b"`
	Discrepancy   float64 `json:"discrepancy"`
	StandardError float64 `json:"standard_error"`
	Arcs          int     `json:"arcs"`
	Output        string  `json:"output,omitempty"`
	Converged     bool    `json:"converged"`
	arcRows
}

func (r matchReport) writeText(w *bufio.Writer) {
	if r.Output == "" {
		_ = r.writeCSV(w)
		return
	}
	fmt.Fprintf(w, "discrepancy     %v\nstandard error  %v\narcs            %d\n", r.Discrepancy, r.StandardError, r.Arcs)
}
