package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

type clusterCommand struct {
	collectionFlags

	Clusters int    `short:"k" required:"" placeholder:"K" help:"Number of clusters."`
	Output   string `short:"o" placeholder:"FILE" help:"Write the centres as .csv or .npy: out.csv becomes out-0.csv, out-1.csv, ..."`
	Plot     string `placeholder:"FILE" help:"Draw the centres, embedded in the plane, as .png or .svg."`
	Map      string `placeholder:"FILE" help:"Draw the inputs, coloured by cluster, as .png or .svg. This also solves all their pairs."`

	Average averageFlags `embed:"" group:"Centres"`
	problemFlags
}

// Help implements [kong.HelpProvider].
func (*clusterCommand) Help() string {
	return `Each input is printed with its cluster, from 0, and its discrepancy from that cluster's centre, a barycenter. --seed draws the first centres.

Examples:

    gw cluster -k 3 --map map.png cells.csv
    gw cluster -k 4 -n 50 --as points -o centre.csv --plot centres.png shapes/`
}

// Run sorts a collection into clusters.
func (c *clusterCommand) Run(s *session) error {
	r, err := s.newReader(&c.problemFlags)
	if err != nil {
		return err
	}
	inputs, err := r.list(c.collectionFlags)
	if err != nil {
		return err
	}
	if c.Clusters < 1 || c.Clusters > len(inputs) {
		return refuse("--clusters is %d; it must be from 1 to the %d inputs", c.Clusters, len(inputs))
	}
	size, opt, err := c.Average.resolve(r, inputs)
	paths := numberedPaths(c.Output, c.Clusters)
	if err := cmp.Or(err, s.checkPictures(c.Plot, c.Map, paths...)); err != nil {
		return err
	}
	if c.Map != "" {
		if err := admitMap(s, len(inputs)); err != nil {
			return err
		}
	}

	var found gw.Clustering
	outcome := s.work("rounds", unknownTotal, func(ctx context.Context, progress func(gw.Progress)) error {
		opt.Options = c.options(s, progress)
		found, err = gw.KMeans(ctx, spacesOf(inputs), c.Clusters, size, opt)
		return explain(err, inputs...)
	})
	if isFatal(outcome) {
		return outcome
	}

	plot := embeddedPlot{flags: &c.problemFlags, like: inputs[0].description, spaces: found.Centroids, members: make([]int, c.Clusters)}
	for _, label := range found.Labels {
		plot.members[label]++
	}
	for i, centre := range found.Centroids {
		plot.titles = append(plot.titles, fmt.Sprintf("cluster %d", i))
		if err := save(paths[i], newTable(centre.C, axis{size: size}, nil)); err != nil {
			return err
		}
	}
	return cmp.Or(
		s.print(clusterReport{
			averageReport{IDs: idsOf(inputs), Size: size, Epsilon: found.Epsilon, Converged: outcome == nil},
			frameReport{Objective: found.Objective, Discrepancies: found.Discrepancies, Rounds: found.Rounds},
			found.Labels,
		}),
		plot.save(s.ctx, c.Plot),
		c.drawMap(s, inputs, plot.titles, found.Labels),
		outcome,
	)
}

// drawMap solves all pairs and draws their map, if that is asked for.
func (c *clusterCommand) drawMap(s *session, inputs []input, clusters []string, labels []int) error {
	if c.Map == "" {
		return nil
	}
	defer s.releaseSignals() // those of the clustering; the session releases only the last work's
	total := len(inputs) * len(inputs)
	if c.Solver.isSymmetric() {
		total = (total + len(inputs)) / 2
	}
	return s.work("pairs", total, func(ctx context.Context, progress func(gw.Progress)) error {
		values, err := gw.Pairwise(ctx, spacesOf(inputs), c.options(s, progress))
		if isFatal(err) { // values that are slightly high are good enough to look at
			return fmt.Errorf("drawing %s: %w", c.Map, explain(err, inputs...))
		}
		toMetrics(values)
		found, err := newCollectionMap(ctx, idsOf(inputs), values)
		if err != nil {
			return fmt.Errorf("drawing %s: %w", c.Map, explain(err))
		}
		found.Groups, found.GroupOf = clusters, labels
		return found.Save(c.Map)
	})
}

type clusterReport struct {
	averageReport
	frameReport
	Labels []int `json:"labels"`
}

func (r clusterReport) writeText(w *bufio.Writer) {
	fmt.Fprintln(w, "id,cluster,discrepancy")
	for i, id := range r.IDs {
		fmt.Fprintf(w, "%s,%d,%v\n", table.CSVCell(id), r.Labels[i], r.Discrepancies[i])
	}
}
