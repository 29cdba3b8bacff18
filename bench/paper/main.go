// Paper reproduces the experiments of Peyré, Cuturi and Solomon (2016), and a few beyond them.
//
//	go run ./bench/paper [-data DIR] [-out DIR] [-workers N] [experiment...]
//
// It prints each experiment's figures and time, and writes its picture. Without -data it offers
// only the shape experiments, on generated shapes. docs/paper.md has the results and the layout
// of the data folder.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/gromov/gromov/bench/internal/choose"
	"github.com/gromov/gromov/gw"
)

// A lab holds what every experiment needs.
type lab struct {
	data        dataFolder // empty: generate shapes
	pictures    string     // a folder
	workers     int
	shapePoints int
	report      io.Writer
}

var experiments = map[string]struct {
	run       func(lab, context.Context) error
	needsData bool
}{
	"figure1": {lab.digitBarycenters, true},
	"figure2": {lab.shapeBarycenters, false},
	"figure3": {lab.digitClusters, true},
	"figure4": {lab.shapeInterpolation, false},
	"table1":  {lab.energyRegression, true},
	"starts":  {lab.randomStarts, true},
	"cells":   {lab.cellAlignments, true},
	"neurons": {lab.neuronScaling, true},
}

func main() {
	log.SetFlags(0)
	l := lab{shapePoints: 300, report: os.Stdout}
	flag.StringVar((*string)(&l.data), "data", "", "the `folder` of data sets; without it, only figure2 and figure4 run, on generated shapes")
	flag.StringVar(&l.pictures, "out", ".", "the `folder` for pictures")
	flag.IntVar(&l.workers, "workers", runtime.GOMAXPROCS(0), "the most cores to use")
	flag.Parse()
	if err := l.run(context.Background(), flag.Args()); err != nil {
		log.Fatal("paper: ", err)
	}
}

func (l lab) run(ctx context.Context, asked []string) error {
	if l.workers < 1 {
		return fmt.Errorf("-workers is %d; it must be at least 1", l.workers)
	}
	names, err := choose.Parts(asked, slices.Sorted(maps.Keys(experiments)))
	if err != nil {
		return err
	}
	for _, name := range names {
		if experiments[name].needsData && l.data == "" {
			if len(asked) > 0 {
				return fmt.Errorf("%s needs -data", name)
			}
			continue
		}
		l.printf("== %s\n", name)
		start := time.Now()
		if err := experiments[name].run(l, ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		l.printf("took %.1f s\n\n", time.Since(start).Seconds())
	}
	return nil
}

func (l lab) printf(format string, args ...any) { fmt.Fprintf(l.report, format, args...) }

func (l lab) barycenterOptions(epsilon float64) gw.BarycenterOptions {
	return gw.BarycenterOptions{Options: gw.Options{Epsilon: epsilon, Workers: l.workers}}
}
