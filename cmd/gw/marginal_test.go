package main

import (
	"strings"
	"testing"
)

// A rod of length 3 lies exactly on the last two of these three points.
const ruler = "id,p,q,r\np,0,1,4\nq,1,0,3\nr,4,3,0\n"

func TestMarginalsPlaceAPieceInAWhole(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "ruler.csv", ruler)
	for _, line := range []string{
		"distance three.csv ruler.csv --marginal-b partial:0.6 --output-mass-b used.csv",
		"distance ruler.csv three.csv --marginal-a free --output-mass-a used.csv",
		"match three.csv ruler.csv --marginal-b partial:0.6 --output-mass-b used.csv",
	} {
		got, used := decode[distanceReport](t, line), readTable(t, "used.csv")
		wantClose(t, line, append(used.Data, got.Discrepancy), 0, 0.5, 0.5, 0)
		wantText(t, line, strings.Join(used.RowIDs, ""), "pqr")
	}
}

func TestPenaltiesAndBoundsArePrinted(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "ruler.csv", ruler)
	const line = "distance three.csv ruler.csv --marginal-b "
	if got := succeed(t, line+"unbalanced:0.5"); !strings.Contains(got, "\nobjective ") || !strings.Contains(got, "\nrho b        0.5\n") {
		t.Errorf("a penalty printed %q", got)
	}
	if got := succeed(t, line+"partial:0.9"); strings.Contains(got, "objective") {
		t.Errorf("no penalty printed %q", got)
	}
	if got := decode[distanceReport](t, line+"relative-unbalanced:0.5"); got.RhoB <= 0.5 || got.Objective <= got.Discrepancy {
		t.Errorf("a relative penalty gave %+v", got)
	}
	bounded := decode[distanceReport](t, "distance one.csv three.csv --lower-bound --anchors 1:2")
	if bound := *bounded.LowerBound; bound > 2 || bound < 1.999 {
		t.Errorf("the bound on a discrepancy of 2 is %v", bound)
	}
}

func TestCollectionsTakeMarginals(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "both/rod.csv", fixtures["three.csv"])
	writeFile(t, "both/ruler.csv", ruler)
	const free = " --marginal-b free"
	back := decode[distanceReport](t, "distance both/ruler.csv both/rod.csv"+free).Discrepancy
	succeed(t, "pairwise both -o all.csv"+free)
	if wantClose(t, "both orders", readTable(t, "all.csv").Data, 0, 0, back, 0); back < 0.1 {
		t.Errorf("the ruler fits the rod, at %v", back)
	}
	expect(t, t.Context(), exitBadInput, "pairwise both -o all.csv --marginal-b partial:0.5", "remove it")
	wantClose(t, "nearest", decode[nearestReport](t, "nearest both --id rod"+free).Discrepancies, 0)
	wantClose(t, "barycenter", decode[barycenterReport](t, "barycenter both --start three.csv"+free).Discrepancies, 0, 0)
	succeed(t, "cluster -k 1 -n 2 both --map map.svg"+free)
	wantInFile(t, "map.svg", "ruler")
}

func TestMarginalRefusals(t *testing.T) {
	enterWorkspace(t)
	const pair = " one.csv three.csv "
	for line, want := range map[string]string{
		"distance" + pair + "--marginal-a half":                       `--marginal-a: "half" is no marginal; pass exact, partial:SHARE`,
		"distance" + pair + "--marginal-a free:1":                     "is no marginal",
		"distance" + pair + "--marginal-a partial":                    "needs a number",
		"distance" + pair + "--marginal-b partial:70":                 "--marginal-b has a share of 70",
		"distance" + pair + "--marginal-b unbalanced:nan":             "--marginal-b has a penalty of NaN",
		"distance" + pair + "--marginal-a free --marginal-b free":     "both --marginal-a and --marginal-b are free",
		"distance" + pair + "--marginal-a free --lower-bound":         "--lower-bound: invalid input: lower bounds are known only",
		"match" + pair + "--marginal-a relative-unbalanced:2":         "--marginal-a is relative-unbalanced:2, but a match takes only exact and partial marginals; use gw distance",
		"match" + pair + "--marginal-b free":                          "--marginal-b is free, but",
		"barycenter pairs --marginal-a partial:0.5":                   "relax the inputs with --marginal-b",
		"pairwise pairs --reuse x --marginal-a relative-unbalanced:1": "pass unbalanced:RHO",
	} {
		wantText(t, line, expect(t, t.Context(), exitBadInput, line, want), "")
	}
}
