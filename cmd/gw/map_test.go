package main

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
)

// The metrics between a, b and c are those of a right triangle. d completes its rectangle, and e is its centre.
var mapFixtures = map[string]string{
	"old.csv":       "id,a,b,c\na,0,3,4\nb,3,0,5\nc,4,5,0\n",
	"squares.csv":   "0,36,64\n36,0,100\n64,100,0\n",
	"against.csv":   "id,c,b,a\nd,3,4,5\ne,2.5,2.5,2.5\n",
	"new.csv":       "id,d,e\nd,0,2.5\ne,2.5,0\n",
	"strangers.csv": "id,x,y\nx,0,1\ny,1,0\n",
	"below.csv":     "id,a,b\na,0,-1\nb,1,0\n",
	"twins.csv":     "id,a,a\na,0,1\na,1,0\n",
	"kinds.csv":     "\ufeffid,side,kind\r\nc,left, <glia>\r\nz,left,other\r\na,right,<glia>\r\n",
	"long.csv":      "gw_distance;first_object;second_object\n3,0;a;b\n4,0;a;c\n5,0;c;b\n3,5;a;b\n",
	"cut.csv":       "first_object,second_object,gw_distance\na,b,1\na,c\n",
	"minus.csv":     "first_object,second_object,gw_distance\na,b,-1\n",
	"bare.csv":      "first_object,second_object,gw_distance\n",
	"some.csv":      "Cluster,ID,Note\n7,c,x\n,a,y\n",
	"blank.csv":     "id,type,x\na,,1\n",
	"from0.csv":     ",kind\n0,p\n1,q\n2,q\n",
	"clash.csv":     "a,p\na,q\n",
	"ragged.csv":    "a,p\nb\nc,q\n",
}

func enterMapWorkspace(t *testing.T) {
	enterWorkspace(t)
	for path, text := range mapFixtures {
		writeFile(t, path, text)
	}
}

func wantInFile(t *testing.T, path string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(readFile(t, path), part) {
			t.Errorf("%s lacks %q", path, part)
		}
	}
}

func TestMapKeepsTheMetrics(t *testing.T) {
	enterMapWorkspace(t)
	for flags, fromFirst := range map[string][]float64{
		"squares.csv": {0, 3, 4},
		"long.csv":    {0, 3, 4},
		"--value metric long.csv against.csv new.csv": {0, 3, 4, 5, 2.5},
		"--value metric old.csv":                      {0, 3, 4},
		"--value metric old.csv against.csv new.csv":  {0, 3, 4, 5, 2.5},
	} {
		got := decode[mapReport](t, "map "+flags)
		var distances []float64
		for _, p := range got.Points {
			distances = append(distances, math.Hypot(p[0]-got.Points[0][0], p[1]-got.Points[0][1]))
		}
		wantClose(t, flags, append(distances, got.MedianError, float64(got.Estimated)), append(fromFirst, 0, 0)...)
	}
}

func TestMapEstimatesMissingPairs(t *testing.T) {
	enterMapWorkspace(t)
	pairs, err := readPairs(&session{budget: 1 << 40}, []string{"old.csv", "against.csv"}, true)
	must(t, err)
	count, err := pairs.estimateMissing(t.Context())
	must(t, err)
	// From d to e is at least 5 − 2.5, and at most 3 + 2.5.
	wantClose(t, "count and estimates", []float64{float64(count), pairs.values[3*5+4], pairs.values[4*5+3]}, 1, 4, 4)

	succeed(t, "map --value metric old.csv against.csv -o xy.csv --plot map.svg --heat-map heat.svg --labels kinds.csv:kind")
	wantText(t, "ids", strings.Join(readTable(t, "xy.csv").RowIDs, ""), "abcde")
	wantInFile(t, "map.svg", "no matrix holds them: 1.", "&lt;glia&gt; (2)", "no label (3)")
	wantInFile(t, "heat.svg", ">e<")
	succeed(t, "map old.csv --plot map.svg --labels some.csv")
	wantInFile(t, "map.svg", ">7 (1)<", "no label (2)")
	succeed(t, "map squares.csv --plot map.svg --labels from0.csv")
	wantInFile(t, "map.svg", ">p (1)<", ">q (2)<")
}

func TestAnOutlierLeavesTheMapOfTheRestAlone(t *testing.T) {
	const ring = 30
	var metrics []float64
	for i := range ring + 1 {
		for j := range ring + 1 {
			metric := 2 * math.Abs(math.Sin(math.Pi*float64(i-j)/ring))
			if (i == ring) != (j == ring) {
				metric = 1e5
			}
			metrics = append(metrics, metric)
		}
	}
	found, err := newCollectionMap(t.Context(), make([]string, ring+1), metrics)
	if must(t, err); found.medianError > 0.03 {
		t.Errorf("the median error is %v", found.medianError)
	}
}

func TestClustersColourTheMap(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "clusters.csv", succeed(t, "cluster -k 3 --map map.svg samples/clouds.csv"))
	wantInFile(t, "map.svg", "cluster 2 (4)", "ring1")
	succeed(t, "pairwise -o all.csv samples/clouds.csv")
	succeed(t, "map --labels clusters.csv --plot saved.svg all.csv")
	wantInFile(t, "saved.svg", ">2 (4)<", "ring1")
}

func TestGroupsAreOrderedForTheLegend(t *testing.T) {
	names, groups := groupsOf([]string{"10", "", "2", "10"})
	wantText(t, "numbers", fmt.Sprint(names, groups), "[2 10] [1 -1 0 1]")
	labels := []string{"z", "z"}
	for i := range picture.MaxGroups {
		labels = append(labels, fmt.Sprint("rare", i))
	}
	names, _ = groupsOf(labels)
	wantText(t, "the first of too many", names[0], "z")
}

func TestMapRefusals(t *testing.T) {
	enterMapWorkspace(t)
	const labelled = "map old.csv --plot map.png --labels "
	for line, want := range map[string]string{
		"map absent.csv":                                "absent.csv",
		"map against.csv":                               "against.csv is 2×3",
		"map old.csv squares.csv":                       "squares.csv lacks the ids",
		"map old.csv strangers.csv":                     `no matrix compares "a" with "x"`,
		"map below.csv":                                 `below.csv: the value from "a" to "b" is -1`,
		"map cut.csv":                                   "cut.csv: line 3: a row needs two ids and a distance",
		"map minus.csv":                                 "minus.csv: line 2, column 3: the distance is -1",
		"map bare.csv":                                  "no pairs",
		"map twins.csv":                                 `"a"`,
		"map old.csv -o old.csv":                        "is an input",
		"map old.csv --heat-map heat.jpg":               ".png or .svg",
		"map old.csv --plot a.png --heat-map ./a.png":   "written twice",
		"map old.csv --labels kinds.csv":                "add --plot",
		labelled + "absent.csv":                         "absent.csv",
		labelled + "kinds.csv:type":                     `there is no single column "type"`,
		labelled + "kinds.csv -o kinds.csv":             "is an input",
		labelled + "blank.csv":                          "blank.csv: column 2 is empty",
		labelled + "clash.csv":                          `clash.csv: line 2, column 1: the id "a" is also on line 1`,
		labelled + "ragged.csv":                         "ragged.csv: line 2",
		labelled + "uneven.csv":                         "uneven.csv: found 2 labels, want 3",
		labelled + "strangers.csv:x":                    `is left for the id "a"`,
		"cluster -k 2 pairs --map map.jpg":              ".png or .svg",
		"cluster -k 2 pairs --map a.png --plot ./a.png": "written twice",
	} {
		wantText(t, line, expect(t, t.Context(), exitBadInput, line, want), "")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	wantText(t, "an interrupted map", expect(t, ctx, exitInterrupted, "map old.csv", "interrupted"), "")
}
