package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

type nearestCommand struct {
	collectionFlags

	Query     []string `short:"q" xor:"query" sep:"none" placeholder:"FILE" help:"File of the space to search for, or a collection of them. May be repeated."`
	ID        string   `xor:"query,weights,features,kind" help:"Search for this member of the collection instead, among the others."`
	Each      bool     `xor:"query,weights,features,kind" help:"Search for each member in turn, among the others."`
	Neighbors int      `short:"k" default:"5" help:"Number of spaces to find."`
	Classify  bool     `help:"Print the class that most of each query's neighbours have. TU graphs come with theirs."`
	Classes   string   `placeholder:"FILE" help:"Classify by a table of the collection's ids and classes. FILE:COLUMN names the column."`

	problemFlags
	QueryAs       *table.Kind `enum:"matrix,points,edges,mesh,tu" placeholder:"KIND" group:"Input" xor:"kind" help:"What the queries' files hold (default: as --as)."`
	QueryWeights  string      `placeholder:"FILE" group:"Input" xor:"weights" help:"Weights of the query's points, or a folder for several."`
	QueryFeatures string      `placeholder:"FILE" group:"Input" xor:"features" help:"Features of the query's points, or a folder for several."`
}

// Help implements [kong.HelpProvider].
func (*nearestCommand) Help() string {
	return `The answer is that of comparing the query with every space, nearest first, but lower bounds skip most of the work.

Examples:

    gw nearest --query new.csv cells/
    gw nearest --id cell7 -k 3 cells.csv
    gw nearest --as tu --each --classify MUTAG/`
}

// Run finds the spaces nearest to each query.
func (c *nearestCommand) Run(s *session) error {
	if c.Query == nil && c.ID == "" && !c.Each {
		return refuse("say what to search for, with --query, --id or --each")
	}
	if c.Neighbors < 1 {
		return refuse("--neighbors is %d; it must be at least 1", c.Neighbors)
	}
	c.Classify = c.Classify || c.Classes != ""
	queries, inputs, err := c.read(s)
	if err != nil {
		return err
	}
	isMany, total := c.Each || c.Query != nil && !isOneSpace(c.Query, queries[0].source), 0
	if isMany {
		total = len(queries)
	}
	var found []nearestReport
	outcome := s.work("queries", total, func(ctx context.Context, progress func(gw.Progress)) error {
		index, err := gw.NewIndex(spacesOf(inputs), c.options(s, nil))
		if err != nil {
			return explain(err, inputs...)
		}
		found, err = c.search(ctx, index, queries, inputs, progress)
		return err
	})
	switch {
	case isFatal(outcome):
		return outcome
	case c.Classify:
		r := classify(queries, found, outcome == nil)
		if r.Accuracy != nil && isMany && !s.json {
			defer fmt.Fprintf(s.stderr, "gw: note: %.1f%% of the %d queries got their own class\n", 100**r.Accuracy, len(queries))
		}
		return cmp.Or(s.print(r), outcome)
	case isMany:
		return cmp.Or(s.print(queriesReport{found, outcome == nil}), outcome)
	}
	return cmp.Or(s.print(found[0]), outcome)
}

// search goes on after a query that did not converge, and returns the first such error.
func (c *nearestCommand) search(ctx context.Context, index *gw.Index, queries, inputs []input, progress func(gw.Progress)) (found []nearestReport, outcome error) {
	k := min(c.Neighbors, len(inputs))
	wanted := k
	if c.Each {
		wanted++ // a member finds itself too
	}
	for q, query := range queries {
		neighbors, err := index.Nearest(ctx, query.Space, wanted)
		if err != nil {
			if err = explain(err, slices.Concat(inputs, []input{query})...); isFatal(err) {
				return nil, err
			}
			outcome = cmp.Or(outcome, err)
		}
		r := nearestReport{Query: query.source.ID, Converged: err == nil}
		for _, neighbor := range neighbors {
			if member := inputs[neighbor.Index].source; len(r.IDs) < k && !(c.Each && neighbor.Index == q) {
				r.IDs, r.classes = append(r.IDs, member.ID), append(r.classes, member.Class)
				r.Discrepancies = append(r.Discrepancies, neighbor.Discrepancy)
			}
		}
		if found = append(found, r); progress != nil {
			progress(gw.Progress{})
		}
	}
	return found, outcome
}

func (c *nearestCommand) read(s *session) (queries, members []input, err error) {
	kind := valueOr(c.QueryAs, c.Input.As)
	r, err := s.newReader(&c.problemFlags, kind)
	if err != nil {
		return nil, nil, err
	}
	if members, err = r.members(c.collectionFlags); err != nil {
		return nil, nil, err
	}
	if c.Query != nil {
		queries, err = r.others(collectionFlags{c.Query, c.QueryWeights, c.QueryFeatures}, kind, members)
	}
	if err == nil && c.Classify {
		err = r.readClasses(c.Classes, members)
	}
	if err != nil {
		return nil, nil, err
	}
	all := slices.Concat(members, queries)
	if err := r.finish(all); err != nil {
		return nil, nil, err
	}
	members, queries = all[:len(members)], all[len(members):]
	switch i := slices.Index(idsOf(members), c.ID); {
	case c.Query != nil:
		return queries, members, nil
	case i < 0 && !c.Each:
		return nil, nil, refuse("no space has the id %q; the first is %q", c.ID, members[0].source.ID)
	case len(members) == 1:
		return nil, nil, refuse("%q is the only space", members[0].source.ID)
	case c.Each:
		return members, members, nil
	default:
		return members[i : i+1], slices.Concat(members[:i], members[i+1:]), nil
	}
}

type nearestReport struct {
	Query         string    `json:"query"`
	IDs           []string  `json:"ids"`
	Discrepancies []float64 `json:"discrepancies"`
	Converged     bool      `json:"converged"`
	classes       []string
}

func (r nearestReport) writeText(w *bufio.Writer) { writeDiscrepancies(w, r.IDs, r.Discrepancies) }

type queriesReport struct {
	Queries   []nearestReport `json:"queries"`
	Converged bool            `json:"converged"`
}

func (r queriesReport) writeText(w *bufio.Writer) {
	fmt.Fprintln(w, "query,id,discrepancy")
	for _, found := range r.Queries {
		for i, id := range found.IDs {
			fmt.Fprintf(w, "%s,%s,%v\n", table.CSVCell(found.Query), table.CSVCell(id), found.Discrepancies[i])
		}
	}
}
