// Gw compares, averages and clusters matrices, point sets and graphs by their Gromov–Wasserstein
// distance. Run gw --help, or see docs/command.md.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/internal/bytesize"
)

const description = `Compare and average matrices, point sets and graphs by Gromov-Wasserstein distance.

Examples:

    gw distance a.csv b.csv
    gw match --as mesh -o pairs.csv --plot match.png a.obj b.obj
    gw barycenter --as points --steps 5 --plot path.png a.csv b.csv
    gw pairwise -o distances.csv cells/

Exit codes: 0 success, 1 failure, 2 bad input, 3 not converged (the result is still given), 130 interrupted.`

type commandLine struct {
	JSON      bool          `help:"Print one JSON object."`
	MaxMemory bytesize.Size `placeholder:"SIZE" help:"Most memory to use, as in 8G (default: 90% of what the machine, the cgroup and ulimit -v allow)."`

	Distance   distanceCommand   `cmd:"" help:"Compare two spaces."`
	Match      matchCommand      `cmd:"" help:"Find which points of two spaces correspond, for up to millions."`
	Barycenter barycenterCommand `cmd:"" help:"Average spaces, or interpolate between two."`
	Pairwise   pairwiseCommand   `cmd:"" help:"Compare all pairs of a collection."`
	Merge      mergeCommand      `cmd:"" help:"Combine the shards of a pairwise job."`
	Nearest    nearestCommand    `cmd:"" help:"Find the spaces of a collection that are nearest to a query."`
	Cluster    clusterCommand    `cmd:"" help:"Sort a collection into clusters by k-means."`
	Map        mapCommand        `cmd:"" help:"Place a collection in the plane, from its matrix of all pairs."`
	Info       infoCommand       `cmd:"" help:"Show the CPU's features, and time each backend."`
}

func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr)) }

// run carries out a command line and returns the exit code.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var line commandLine
	helped := false
	command, err := kong.Must(&line, kong.Name("gw"), kong.Description(description), kong.Writers(stdout, stderr),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
		kong.Exit(func(int) { helped = true }),
	).Parse(args)
	switch {
	case helped:
		return exitSuccess
	case err != nil:
		err = refuse("%w (see --help)", err)
	default:
		s := &session{ctx: ctx, stdout: stdout, stderr: stderr, json: line.JSON, budget: budget.Budget(line.MaxMemory)}
		if s.budget == 0 {
			s.budget = budget.OfMachine()
		}
		defer s.budget.Enforce()()
		defer s.close()
		err = command.Run(s)
	}
	if err != nil {
		fmt.Fprintln(stderr, "gw:", err)
	}
	return exitCode(err)
}
