package main

import (
	"fmt"
	"strings"
	"testing"
)

// A 3×4 rectangle whose corners are 0, 1, 2 and 3 in turn.
const rectangleOFF = "OFF\n4 1 0\n0 0 0\n3 0 0\n3 4 0\n0 4 0\n4 0 1 2 3\n"

// succeedWithNote runs a command line that must say something on standard error.
func succeedWithNote(t *testing.T, line string, parts ...string) string {
	t.Helper()
	var out, note strings.Builder
	if code := run(t.Context(), strings.Fields(line), &out, &note); code != exitSuccess {
		t.Fatalf("gw %s: exit code %d; message %q", line, code, &note)
	}
	for _, part := range parts {
		if !strings.Contains(note.String(), part) {
			t.Errorf("gw %s: the note %q lacks %q", line, &note, part)
		}
	}
	return out.String()
}

func TestPreparedRelations(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "bend.csv", "x,y\n0.0,0\n3,0\n3,4\n")
	writeFile(t, "bend-matrix.csv", "0.0,3,5\n3,0,4\n5,4,0\n")
	writeFile(t, "loop.csv", "source,target,weight\np,q,2\nq,p,2\nr,r,1\n")
	writeFile(t, "rectangle.off", rectangleOFF)
	for flags, want := range map[string]string{
		"bend.csv --as points --knn 1":                         "0 3 7|3 0 4|7 4 0",
		"bend-matrix.csv --knn 1":                              "0 3 7|3 0 4|7 4 0",
		"bend.csv --as points --knn 1 --relation hops":         "0 1 2|1 0 1|2 1 0",
		"bend.csv --as points --knn 1 --relation adjacency":    "0 1 0|1 0 1|0 1 0",
		"bend.csv --as points --metric euclidean --scale max":  "0 .6 1|.6 0 .8|1 .8 0",
		"bend.csv --as points --scale mean":                    "0 .81 2.25|.81 0 1.44|2.25 1.44 0",
		"bend.csv --as points --scale max":                     "0 .36 1|.36 0 .64|1 .64 0",
		"far.csv --as points --unit-rows":                      "0 2|2 0",
		"three.csv --scale median":                             "0 2|2 0",
		"three.csv --scale max --gaussian 1":                   "1 .36787944117|.36787944117 1",
		"line.csv --as edges --relation hops":                  "0 1 2|1 0 1|2 1 0",
		"line.csv --as edges --relation adjacency --directed":  "0 1 0|0 0 3|0 0 0",
		"loop.csv --as edges --relation adjacency":             "0 2 0|2 0 0|0 0 0",
		"rectangle.off --as mesh":                              "0 3 7 4|3 0 4 7|7 4 0 3|4 7 3 0",
		"rectangle.off --as mesh --relation adjacency":         "0 1 0 1|1 0 1 0|0 1 0 1|1 0 1 0",
		"rectangle.off --as points --metric euclidean":         "0 3 5 4|3 0 4 5|5 4 0 3|4 5 3 0",
		"rectangle.off --as points --knn 1 --cap-unreachable":  "0 3 3 3|3 0 3 3|3 3 0 3|3 3 3 0",
		"rectangle.off --as mesh --relation hops --scale mean": "0 1 2 1|1 0 1 2|2 1 0 1|1 2 1 0",
	} {
		// The barycenter of a space and itself, held at the matrix wanted, is as far from both as they are from it.
		writeFile(t, "want.csv", strings.ReplaceAll(want, "|", "\n"))
		got := decode[frameReport](t, fmt.Sprintf("barycenter --start want.csv --fix-structure %s %s", strings.Fields(flags)[0], flags))
		wantClose(t, flags, got.Discrepancies, 0, 0)
	}
}

func TestFilesOfDifferentKinds(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "rectangle.off", rectangleOFF)
	writeFile(t, "row.csv", "mass,x\n9,0.5\n7,1.5\n8,4.5\n")
	for _, line := range []string{
		"distance --as points --as-b edges --columns x row.csv line.csv", "distance --as edges --as-b points --columns-b x line.csv row.csv",
		"distance --as mesh --as-b points --knn 2 rectangle.off rectangle.off --anchors 0:1",
	} {
		wantClose(t, line, []float64{decode[distanceReport](t, line).Discrepancy}, 0)
	}
	got := decode[nearestReport](t, "nearest pairs --query-as points --query near.csv -k 2")
	wantClose(t, "query", got.Discrepancies, 0, 2)
}

func TestWildScalesAreNoted(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "huge.csv", "0,1000\n1000,0\n")
	writeFile(t, "wide.csv", "x,y\n0.5,0\n0.5,1000\n")
	for _, line := range []string{"distance one.csv huge.csv", "pairwise pairs huge.csv", "barycenter huge.csv one.csv", "nearest pairs -q huge.csv"} {
		succeedWithNote(t, line, "huge.csv are 1e+03 times", "--scale")
		succeed(t, line+" --scale mean")
	}
	succeedWithNote(t, "distance --as points near.csv wide.csv", "wide.csv are 1e+06 times those of near.csv")
}

func TestLabelsBecomeOneHotFeatures(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "a.txt", "T cell\nT cell\n")
	writeFile(t, "b.csv", "id,depth,type\nu,1,NK\nv,2,T cell\n")
	const line = "distance one.csv one.csv --feature-weight 1 --features-a a.txt --features-b b.csv:type"
	wantClose(t, "half the mass at a squared distance of 2", []float64{decode[distanceReport](t, line+" --one-hot").Discrepancy}, 1)
	expect(t, t.Context(), exitBadInput, line, "a.txt", "--one-hot")
	expect(t, t.Context(), exitBadInput, line+" --one-hot -o b.csv", "is an input")
	writeFile(t, "a.txt", "t cell\nt cell\n")
	expect(t, t.Context(), exitBadInput, line+" --one-hot", "b.csv:type", "--exact-labels")
	wantClose(t, "no label in common", []float64{decode[distanceReport](t, line+" --one-hot --exact-labels").Discrepancy}, 2)
}

func TestPreparationRefusals(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "rectangle.off", rectangleOFF)
	writeFile(t, "twice.csv", "p,q,1\nq,p,2\n")
	const pair, edges = "distance one.csv three.csv ", "distance --as edges path.csv "
	for line, want := range map[string]string{
		pair + "--unit-rows":                                              "--as points",
		pair + "--relation hops":                                          "--knn",
		pair + "--knn=-1":                                                 "--knn is -1",
		pair + "--one-hot":                                                "--feature-weight",
		pair + "--one-hot --feature-weight 1":                             "one.csv has none",
		edges + "path.csv --knn 2":                                        "--as points",
		edges + "path.csv --condensed yes":                                "--as matrix",
		edges + "path.csv --relation adjacency --cap-unreachable":         "leave out",
		edges + "twice.csv --relation adjacency":                          `twice.csv: the edge from node "q" to node "p" has the weights 1 and 2`,
		edges + "path.csv --relation adjacency --scale median":            "use --scale max",
		"distance --as points --knn 1 rectangle.off near.csv":             "from node 1 to node 3; pass --cap-unreachable",
		"distance --as mesh rectangle.off rectangle.off --max-entries 15": "4×4 distances",
	} {
		expect(t, t.Context(), exitBadInput, line, want)
	}
}
