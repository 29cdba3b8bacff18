package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/gw"
)

type distanceCommand struct {
	Output string `short:"o" placeholder:"FILE" help:"Write the plan, with a row for each point of A, as .csv or .npy."`
	Plot   string `placeholder:"FILE" help:"Draw the plan as .png or .svg."`

	problemFlags
	pairFlags
	Cost    string   `placeholder:"FILE" group:"Input" xor:"a,b" help:"Costs from A's points to B's, instead of features. inf forbids a pair."`
	Init    string   `placeholder:"FILE" group:"Solver" xor:"start" help:"A plan to refine instead of searching."`
	Anchors []string `placeholder:"A:B" group:"Solver" xor:"start" help:"Points known to correspond, by id or else by number from 1, as in 3:7,12:1. They choose the basin, and are not forced."`
}

// Help implements [kong.HelpProvider].
func (*distanceCommand) Help() string {
	return `The discrepancy is the lowest that a search from many starts found, so an upper bound. The metric is half its square root. The more starts agree on it, the likelier it is the least.

Examples:

    gw distance a.csv b.csv
    gw distance --as points --metric euclidean --json a.npy b.npy
    gw distance --as mesh --as-b points --knn 8 --scale mean horse.ply scan.npz:points
    gw distance --relative-epsilon 0.05 -o plan.csv --plot plan.png a.csv b.csv`
}

// Run compares two spaces.
func (c *distanceCommand) Run(s *session) error {
	r, a, b, err := s.readPair(c.pairFlags, &c.problemFlags)
	if err != nil {
		return err
	}
	cost, costErr := r.matrix(c.Cost, a.axis(), b.axis(), true)
	init, initErr := r.matrix(c.Init, a.axis(), b.axis(), false)
	anchors, anchorsErr := anchorsOf(c.Anchors, a, b)
	if err := cmp.Or(costErr, initErr, anchorsErr, c.Input.checkPlanPath(c.Output, a, b), s.checkOutputs(c.Plot, c.Output)); err != nil {
		return err
	}

	var result gw.Result
	outcome := s.work("iterations", unknownTotal, func(ctx context.Context, progress func(gw.Progress)) error {
		opt := c.options(s, progress)
		opt.Cost, opt.Init, opt.Anchors = cost, init, anchors
		result, err = gw.Distance(ctx, a.Space, b.Space, opt)
		return explain(err, a, b)
	})
	if isFatal(outcome) {
		return outcome
	}

	plan := newTable(result.Plan, a.axis(), b.pointIDs)
	return cmp.Or(
		save(c.Output, plan),
		s.print(distanceReport{
			A: a.source.ID, B: b.source.ID, Discrepancy: result.Discrepancy, Metric: result.Metric(), Objective: result.Objective,
			Epsilon: result.Epsilon, Iterations: result.Iterations, Residual: result.Residual, Converged: outcome == nil,
			Starts: result.Starts, Agreeing: result.Agreeing,
		}),
		save(c.Plot, picture.HeatMap{Title: "Plan", RowLabel: a.source.ID, ColumnLabel: b.source.ID, Matrix: plan}),
		outcome,
	)
}

type distanceReport struct {
	A           string  `json:"a"`
	B           string  `json:"b"`
	Discrepancy float64 `json:"discrepancy"`
	Metric      float64 `json:"metric"`
	Objective   float64 `json:"objective"`
	Epsilon     float64 `json:"epsilon"`
	Iterations  int     `json:"iterations"`
	Residual    float64 `json:"residual"`
	Converged   bool    `json:"converged"`
	Starts      int     `json:"starts"`
	Agreeing    int     `json:"agreeing"`
}

func (r distanceReport) writeText(w *bufio.Writer) {
	fmt.Fprintf(w, "discrepancy  %v\nmetric       %v\n", r.Discrepancy, r.Metric)
	if r.Epsilon > 0 {
		fmt.Fprintf(w, "objective    %v\nepsilon      %v\n", r.Objective, r.Epsilon)
	}
	fmt.Fprintf(w, "iterations   %d\nstarts       %d\nagreeing     %d\n", r.Iterations, r.Starts, r.Agreeing)
}
