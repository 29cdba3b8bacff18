package main

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

func TestBarycenterValues(t *testing.T) {
	enterWorkspace(t)
	for flags, distance := range map[string]float64{
		"one.csv three.csv":              2,
		"three.csv one.csv --lambda 3,1": 2.5, // in the order of the arguments, not of the ids
		"pairs":                          14.0 / 3,
		"two.csv --weights masses --center-weights uneven.csv": 2,
		"pairs --start three.csv --fix-structure":              3,
		"--as points near.csv far.csv":                         13,
	} {
		wantClose(t, flags, slices.Concat(decode[frameReport](t, "barycenter "+flags).Matrix...), 0, distance, distance, 0)
	}
}

func TestBarycenterFiles(t *testing.T) {
	enterWorkspace(t)
	succeed(t, "barycenter two.csv --features features --feature-weight 0.5 -o mean.npy --output-features f.csv --output-plans plan.npy")
	wantClose(t, "matrix", readTable(t, "mean.npy").Data, 0, 2, 2, 0)
	wantClose(t, "features", readTable(t, "f.csv").Data, 6, 6)
	wantClose(t, "plan", slices.Sorted(slices.Values(readTable(t, "plan-1.npy").Data)), 0, 0, 0.5, 0.5)
}

func TestInterpolation(t *testing.T) {
	enterWorkspace(t)
	succeed(t, "barycenter --steps 3 -o frame.npy three.csv one.csv")
	for path, distance := range map[string]float64{"frame-0.npy": 3, "frame-1.npy": 2, "frame-2.npy": 1} {
		wantClose(t, path, readTable(t, path).Data, 0, distance, distance, 0)
	}
}

func TestClustersAreTheFamilies(t *testing.T) {
	enterWorkspace(t)
	got := decode[clusterReport](t, "cluster -k 3 -n 10 -o centre.csv samples/clouds.csv")
	for i, a := range got.IDs {
		for j, b := range got.IDs {
			if (a[:4] == b[:4]) != (got.Labels[i] == got.Labels[j]) {
				t.Fatalf("%v have the labels %v", got.IDs, got.Labels)
			}
		}
	}
	if centre := readTable(t, "centre-2.csv"); centre.Rows != 10 || centre.Cols != 10 {
		t.Errorf("a centre is %d×%d", centre.Rows, centre.Cols)
	}
}

func TestPlotsAreWritten(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "gap.csv", "1\n0\n1\n")
	for line, title := range map[string]string{
		"distance one.csv three.csv": "Plan",
		"pairwise pairs":             "p10",
		"cluster -k 2 pairs":         "2 members",
		"barycenter --as points near.csv far.csv --steps 3 -n 3 --center-weights gap.csv": "t = 0.5",
	} {
		succeed(t, line+" --plot picture.svg")
		if !strings.Contains(readFile(t, "picture.svg"), title) {
			t.Errorf("the picture of %s lacks %q", line, title)
		}
	}
}

func TestEmbeddingRestoresPoints(t *testing.T) {
	triangle := []float64{0, 0, 0, 3, 4, 0}
	for name, flags := range map[string]inputFlags{
		"squared":   {As: table.Points},
		"euclidean": {As: table.Points, Metric: &[]string{"euclidean"}[0]},
		"kernel":    {As: table.Points, Gaussian: 5},
	} {
		relations := []float64{0, 3, 4, 3, 0, 5, 4, 5, 0}
		for i, d := range relations {
			relations[i] = map[string]float64{"squared": d * d, "euclidean": d, "kernel": math.Exp(-d * d / 25)}[name]
		}
		space := gw.Space{N: 3, C: relations}
		like := spaceDescription{metric: flags.metric(), gaussian: flags.Gaussian}
		plot := embeddedPlot{&problemFlags{Input: flags}, like, []gw.Space{space, space}, []string{"", ""}, true, triangle, nil}
		scatter, err := plot.scatter(t.Context())
		must(t, err)
		wantClose(t, name, scatter[1].Points, triangle...)
	}
}
