package main

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestHelpHasExamples(t *testing.T) {
	for _, command := range []string{"", "distance", "match", "barycenter", "pairwise", "merge", "nearest", "cluster", "map", "info"} {
		if help := succeed(t, command+" --help"); !strings.Contains(help, "Examples:\n\n    gw "+command) {
			t.Errorf("the help of %q has no example:\n%s", command, help)
		}
	}
}

func TestJSONKeys(t *testing.T) {
	enterWorkspace(t)
	for _, c := range [][2]string{
		{"distance one.csv three.csv", "a agreeing b converged discrepancy epsilon iterations metric objective residual starts"},
		{"match one.csv three.csv", "a arcs b converged discrepancy mass source standard_error target"},
		{"match one.csv three.csv -o arcs.csv", "a arcs b converged discrepancy output standard_error"},
		{"barycenter pairs", "converged discrepancies epsilon ids matrix objective rounds size"},
		{"barycenter --steps 2 two.csv", "converged epsilon frames ids size times"},
		{"cluster -k 2 pairs", "converged discrepancies epsilon ids labels objective rounds size"},
		{"nearest --id p1 pairs", "converged discrepancies ids query"},
		{"pairwise pairs", "converged ids matrix"},
		{"pairwise pairs -o all.csv", "converged ids output"},
		{"pairwise pairs -o part.csv --shard 1/2", "journal pairs resumed shard"},
		{"info --duration 0s", "backend benchmarks cpu features go platform workers"},
	} {
		wantText(t, c[0], strings.Join(slices.Sorted(maps.Keys(decode[map[string]any](t, c[0]))), " "), c[1])
	}
}

func TestRefusalsNameFilesAndFlags(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "ragged.csv", "0,1,2\n1,0,1\n2,1\n")
	writeFile(t, "downhill.csv", "p,q,1\nq,r,-1\n")
	writeFile(t, "Start.csv", "0,1\n-1,0\n")
	writeFile(t, "strangers.csv", "id,weight\nx,1\ny,2\nw,3\n")
	const pair = "distance one.csv three.csv "
	for line, want := range map[string]string{
		"distance one.csv":                                                "--help",
		"distance one.csv absent.csv":                                     "absent.csv",
		"distance one.csv ragged.csv":                                     "ragged.csv: line 3",
		"distance Start.csv one.csv --loss kl":                            "Start.csv at row 2, column 1 is -1; the KL loss needs a first matrix",
		"distance --as edges path.csv split.csv":                          `split.csv: no path leads from node "w" to node "y"; pass --cap-unreachable`,
		"distance --as edges path.csv path.csv --directed":                `from node "y" to node "x"`,
		"distance --as edges path.csv path.csv --max-entries 8":           "--max-entries",
		"distance --as edges path.csv path.csv --weights-a strangers.csv": `strangers.csv: no row is left for the id "z"`,
		pair + "--loss kl":                                                "three.csv at row 1, column 1 is 0",
		"distance --as points near.csv far.csv --loss kl":                 "the squared distance of far.csv at row 1, column 1 is 0",
		"distance --as edges path.csv downhill.csv":                       "downhill.csv: invalid input: the edges' lengths, value 2 is -1",
		pair + "--epsilon=-1":                                             "--epsilon is -1",
		pair + "--epsilon 1 --relative-epsilon 1":                         "--relative-epsilon",
		pair + "--weights-b negative.csv":                                 "negative.csv, value 2 is -1",
		pair + "--feature-weight 0.5":                                     "one.csv has no features, but --feature-weight is 0.5",
		pair + "--features-a colours.csv":                                 "set --feature-weight",
		pair + "--cost one.csv":                                           "--cost would be ignored",
		pair + "--init uneven.csv":                                        "found 2×1 numbers, want 2×2",
		pair + "--metric cosine":                                          "--as points",
		pair + "--directed":                                               "--as edges",
		pair + "--plot plan.jpg":                                          ".png or .svg",
		pair + "-o plan.xlsx":                                             ".csv or .npy",
		pair + "-o absent/plan.csv":                                       "cannot write absent/plan.csv",
		pair + "-o -":                                                     "name a file",
		pair + "-o pairs":                                                 "is a folder",
		pair + "-o ./one.csv":                                             "is an input",
		pair + "-o uneven.csv --weights-a uneven.csv":                     "is an input",
		"barycenter pairs -o pairs/p1.csv":                                "is an input",
		"barycenter pairs -o pairs/mean.csv":                              "outside pairs",
		"barycenter pairs --lambda 1,2":                                   "--lambda has 2 values; give 3",
		"barycenter pairs --steps 3":                                      "two inputs",
		"barycenter pairs --size=-1":                                      "size is -1",
		"barycenter two.csv -n 3 --start one.csv":                         "--start has 4 values",
		"barycenter two.csv -o x-0.csv --output-plans x.csv":              "written twice",
		"cluster pairs -k 4":                                              "--clusters is 4",
		"nearest pairs":                                                   "--query",
		"nearest pairs --id p2":                                           `"p2"`,
		"nearest pairs -q Start.csv --gaussian 1":                         "Start.csv",
		"pairwise two.csv --loss kl":                                      `"short" in two.csv at row 1, column 1`,
		"pairwise pairs --weights masses":                                 `no file for the id "p1"`,
		"pairwise pairs --shard 1/2":                                      "--output",
		"pairwise pairs -o all.csv --shard 0/2":                           "1/n to n/n",
		"merge absent.journal":                                            "absent.journal",
		"merge one.csv":                                                   "not a readable journal",
	} {
		wantText(t, line, expect(t, t.Context(), exitBadInput, line, want), "")
	}
	for path, text := range fixtures {
		wantText(t, path, readFile(t, path), text)
	}
}

func TestNotConvergedStillGivesTheResult(t *testing.T) {
	enterWorkspace(t)
	const limit = " --relative-epsilon 0.05 --max-iterations 1 --json"
	for line, written := range map[string]string{
		"distance samples/circle.csv samples/square.csv -o plan.csv": "plan.csv",
		"barycenter samples/clouds.csv --max-rounds 1 -o mean.csv":   "mean.csv",
		"pairwise samples/clouds.csv -o all.csv":                     "all.csv",
	} {
		if out := expect(t, t.Context(), exitNotConverged, line+limit, "--max-"); !strings.Contains(out, `"converged":false`) {
			t.Errorf("gw %s printed %q", line, out)
		}
		readTable(t, written)
	}
	expect(t, t.Context(), exitNotConverged, "merge all.csv.journal", "not converged")
}

func TestInterruptionWritesNoResult(t *testing.T) {
	enterWorkspace(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, line := range []string{
		"distance samples/circle.csv samples/square.csv -o out.csv", "barycenter pairs -o out.csv",
		"match samples/circle.csv samples/square.csv -o out.csv", "cluster -k 2 pairs", "nearest --id p1 pairs", "pairwise pairs -o out.csv",
	} {
		wantText(t, line, expect(t, ctx, exitInterrupted, line, "interrupted"), "")
	}
	if _, err := os.Stat("out.csv"); err == nil {
		t.Error("out.csv was written")
	}
	succeed(t, "pairwise pairs -o out.csv")
}
