package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

type distanceCommand struct {
	Output    string `short:"o" placeholder:"FILE" help:"Write the plan, with a row for each point of A, as .csv or .npy."`
	Plot      string `placeholder:"FILE" help:"Draw the plan as .png or .svg."`
	PlotMatch string `placeholder:"FILE" help:"Draw both spaces, with colours carried from A to B, as .png or .svg."`

	Transfer transferFlags `embed:"" group:"Transfer"`
	problemFlags
	pairFlags
	Cost       string `placeholder:"FILE" group:"Input" xor:"a,b" help:"Costs from A's points to B's, instead of features. inf forbids a pair."`
	Init       string `placeholder:"FILE" group:"Solver" xor:"start" help:"A plan to refine instead of searching."`
	LowerBound bool   `group:"Solver" help:"Also print a value that the discrepancy of no plan is below."`
}

// Help implements [kong.HelpProvider].
func (*distanceCommand) Help() string {
	return `The discrepancy is the lowest that a search from many starts found, so an upper bound. The metric is half its square root. The more starts agree on it, the likelier it is the least.

Examples:

    gw distance a.csv b.csv
    gw distance --as points --metric euclidean --json a.npy b.npy
    gw distance --as mesh --as-b points --knn 8 --scale mean horse.ply scan.npz:points
    gw distance --relative-epsilon 0.05 -o plan.csv --plot plan.png a.csv b.csv
    gw distance --marginal-b partial:0.7 --output-mass-b used.csv piece.csv whole.csv`
}

// Run compares two spaces.
func (c *distanceCommand) Run(s *session) error {
	r, inputA, inputB, err := s.readPair(c.pairFlags, &c.problemFlags, spaceDescription.space)
	if err != nil {
		return suggestMatch(err)
	}
	a, b, sidesErr := c.Transfer.read(r, inputA, inputB, c.PlotMatch)
	cost, costErr := r.matrix(c.Cost, inputA.axis(), inputB.axis(), true)
	init, initErr := r.matrix(c.Init, inputA.axis(), inputB.axis(), false)
	anchors, anchorsErr := anchorsOf(c.Anchors, inputA, inputB)
	outputsErr := s.checkPictures(c.Plot, c.PlotMatch, append(c.Transfer.tables(), c.Output)...)
	if err := cmp.Or(sidesErr, costErr, initErr, anchorsErr, c.Input.checkPlanPath(c.Output, inputA, inputB), outputsErr); err != nil {
		return err
	}

	var (
		result gw.Result
		bound  *float64
	)
	outcome := s.work("iterations", unknownTotal, func(ctx context.Context, progress func(gw.Progress)) error {
		opt := c.options(s, progress)
		if opt.Cost = cost; c.LowerBound {
			bound = new(float64)
			if *bound, err = gw.LowerBound(ctx, a.Space, b.Space, opt); err != nil {
				return fmt.Errorf("--lower-bound: %w", explain(err, a.input, b.input))
			}
		}
		opt.Init, opt.Anchors = init, anchors
		result, err = gw.Distance(ctx, a.Space, b.Space, opt)
		return explain(err, a.input, b.input)
	})
	if isFatal(outcome) {
		return suggestMatch(outcome)
	}

	plan := newTable(result.Plan, a.axis(), b.pointIDs)
	return cmp.Or(
		save(c.Output, plan),
		s.print(distanceReport{
			A: a.source.ID, B: b.source.ID, Discrepancy: result.Discrepancy, Metric: result.Metric(), Objective: result.Objective,
			Epsilon: result.Epsilon, RhoA: result.RhoA, RhoB: result.RhoB, LowerBound: bound,
			Iterations: result.Iterations, Residual: result.Residual, Converged: outcome == nil,
			Starts: result.Starts, Agreeing: result.Agreeing,
		}),
		c.transfer(r, a, b, result.Plan),
		c.drawPlan(c.Plot, a.input, b.input, plan),
		outcome,
	)
}

func suggestMatch(err error) error {
	if errors.Is(err, gw.ErrTooLarge) {
		return fmt.Errorf("%w; gw match takes points, meshes and graphs without a matrix", err)
	}
	return err
}

// transfer writes and draws what is read off the plan's arcs. They take thrice a dense plan's memory, so only if asked.
func (c *distanceCommand) transfer(r *reader, a, b side, plan []float64) error {
	if c.PlotMatch+strings.Join(c.Transfer.tables(), "") == "" {
		return nil
	}
	arcs, err := match.Arcs(plan, a.N)
	if err != nil {
		return explain(err)
	}
	return cmp.Or(c.Transfer.write(a, b, arcs), r.drawMatch(c.PlotMatch, a, b, arcs))
}

type distanceReport struct {
	A           string   `json:"a"`
	B           string   `json:"b"`
	Discrepancy float64  `json:"discrepancy"`
	Metric      float64  `json:"metric"`
	Objective   float64  `json:"objective"`
	Epsilon     float64  `json:"epsilon"`
	RhoA        float64  `json:"rho_a,omitempty"`
	RhoB        float64  `json:"rho_b,omitempty"`
	LowerBound  *float64 `json:"lower_bound,omitempty"`
	Iterations  int      `json:"iterations"`
	Residual    float64  `json:"residual"`
	Converged   bool     `json:"converged"`
	Starts      int      `json:"starts"`
	Agreeing    int      `json:"agreeing"`
}

func (r distanceReport) writeText(w *bufio.Writer) {
	fmt.Fprintf(w, "discrepancy  %v\nmetric       %v\n", r.Discrepancy, r.Metric)
	if r.LowerBound != nil {
		fmt.Fprintf(w, "lower bound  %v\n", *r.LowerBound)
	}
	penalties := []float64{r.Epsilon, r.RhoA, r.RhoB}
	if slices.Max(penalties) > 0 {
		fmt.Fprintf(w, "objective    %v\n", r.Objective)
	}
	for i, name := range []string{"epsilon", "rho a", "rho b"} {
		if penalties[i] > 0 {
			fmt.Fprintf(w, "%-12s %v\n", name, penalties[i])
		}
	}
	fmt.Fprintf(w, "iterations   %d\nstarts       %d\nagreeing     %d\n", r.Iterations, r.Starts, r.Agreeing)
}
