package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

type mapCommand struct {
	Matrices []string `arg:"" help:"A matrix or the long form that pairwise or merge wrote, or several whose ids say how they fit together."`

	Output  string `short:"o" placeholder:"FILE" help:"Write the coordinates as .csv or .npy instead of printing them."`
	Plot    string `placeholder:"FILE" help:"Draw the map as .png or .svg."`
	HeatMap string `placeholder:"FILE" help:"Draw all pairs, ordered by similarity, as .png or .svg."`
	Labels  string `placeholder:"FILE[:COLUMN]" help:"Colour the map by a table of ids and labels, such as cluster prints."`
	Value   string `enum:"discrepancy,metric" default:"discrepancy" help:"What the matrices hold, as in pairwise: discrepancy or metric. The long form always holds metrics."`

	Header      table.Choice `enum:"auto,yes,no" default:"auto" group:"Labels" help:"Whether their first row holds column names: auto, yes or no."`
	Delimiter   string       `default:"auto" group:"Labels" help:"Between their cells: auto, tab, space, or one of , ; : |"`
	ExactLabels bool         `group:"Labels" help:"Take labels that differ only in case or blanks for distinct ones."`
}

// Help implements [kong.HelpProvider].
func (*mapCommand) Help() string {
	return `Each space gets a point, at distances from the others that are as close as may be to their metrics. A pair that no matrix holds is estimated from the pairs that link it.

Examples:

    gw map --plot map.png --labels cells.csv:type all.csv
    gw map --plot map.png --heat-map heat.png old.csv new-against-old.csv`
}

// Run places a collection in the plane.
func (c *mapCommand) Run(s *session) error {
	pairs, err := readPairs(s, c.Matrices, c.Value == "metric")
	if err != nil {
		return err
	}
	labels, err := c.readLabels(s, pairs.ids)
	if err := cmp.Or(c.checkOutputs(s), err); err != nil {
		return err
	}
	var (
		estimated int
		found     collectionMap
	)
	err = s.work("", 0, func(ctx context.Context, _ func(gw.Progress)) error {
		if estimated, err = pairs.estimateMissing(ctx); err == nil {
			found, err = newCollectionMap(ctx, pairs.ids, pairs.values)
		}
		return explain(err)
	})
	if err != nil {
		return err
	}

	if estimated > 0 {
		found.Notes = append(found.Notes, fmt.Sprintf("Pairs estimated, since no matrix holds them: %d.", estimated))
	}
	found.Notable = indices(len(pairs.ids))[pairs.inFirstFile:]
	found.Groups, found.GroupOf = groupsOf(labels)
	spaces := axis{len(pairs.ids), pairs.ids}
	r := mapReport{IDs: pairs.ids, MedianError: found.medianError, Estimated: estimated, Output: c.Output, points: newTable(found.Points, spaces, []string{"x", "y"})}
	if c.Output == "" {
		r.Points = rowsOf(r.points)
	}
	return cmp.Or(
		save(c.Output, r.points),
		s.print(r),
		save(c.Plot, found),
		save(c.HeatMap, picture.Pairs{Title: "The metric of all pairs", Matrix: newTable(pairs.values, spaces, pairs.ids)}),
	)
}

// readLabels returns the label of each id, or "" where there is none.
func (c *mapCommand) readLabels(s *session, ids []string) ([]string, error) {
	if c.Labels == "" {
		return nil, nil
	}
	s.protect(c.Labels)
	return table.ReadLabels(c.Labels, len(ids), ids, table.Options{
		Header: c.Header, Delimiter: c.Delimiter, ExactLabels: c.ExactLabels, AllowsGaps: true, Budget: s.budget,
	})
}

func (c *mapCommand) checkOutputs(s *session) error {
	if c.Labels != "" && c.Plot == "" {
		return refuse("--labels only colours the picture; add --plot")
	}
	return s.checkPictures(c.Plot, c.HeatMap, c.Output)
}

type mapReport struct {
	IDs         []string    `json:"ids"`
	Output      string      `json:"output,omitempty"`
	Points      [][]float64 `json:"points,omitempty"`
	MedianError float64     `json:"median_error"`
	Estimated   int         `json:"estimated"`
	points      *table.Table
}

func (r mapReport) writeText(w *bufio.Writer) {
	if r.Output == "" {
		_ = r.points.WriteCSV(w)
		return
	}
	fmt.Fprintf(w, "%s holds the places of %d spaces, with a median error of %.1f%%\n", r.Output, len(r.IDs), 100*r.MedianError)
}
