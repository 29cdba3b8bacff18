package main

import (
	"encoding/json"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/kernels"
)

func smallProblem(t *testing.T, k kind) *problem {
	t.Helper()
	p, err := newProblem(k, 12)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestJudgeAcceptsSolutions(t *testing.T) {
	for _, k := range kinds {
		p := smallProblem(t, k)
		a, err := p.solve(t.Context(), gw.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if v := p.judge(a); !(v.defect <= p.accuracy() && v.objective > 0) {
			t.Errorf("%v: %+v", p, v)
		}
	}
}

func TestJudgeAgreesWithTheLibrary(t *testing.T) {
	for _, k := range kinds {
		p := smallProblem(t, k)
		result, err := gw.Distance(t.Context(), p.spaces[0], p.spaces[1], gw.Options{Loss: k.loss, Epsilon: k.epsilon})
		if err != nil {
			t.Fatal(err)
		}
		if got := p.judgePlan(p.matrices[0], p.matrices[1], result.Plan).objective; !(math.Abs(got/result.Objective-1) < 1e-9) {
			t.Errorf("%v: objective %g, but gw reports %g", p, got, result.Objective)
		}
	}
}

func TestJudgeRefusesBadPlans(t *testing.T) {
	for name, c := range map[string]struct{ epsilon, mass float64 }{
		"not a fixed point": {0.03, 1},
		"half the mass":     {0, 0.5},
		"not a number":      {0.03, math.NaN()},
	} {
		p := smallProblem(t, kind{epsilon: c.epsilon})
		flat := slices.Repeat(array{c.mass / float64(p.n*p.n)}, p.n*p.n)
		if v := p.judge(answer{Plans: []array{flat}}); v.defect <= p.accuracy() {
			t.Errorf("%s: %+v", name, v)
		}
	}
}

func TestArraysTravelAsLittleEndianBytes(t *testing.T) {
	const want = `"AAAAAAAA8D8AAAAAAAAAwA=="`
	text, err := json.Marshal(array{1, -2})
	if err != nil || string(text) != want {
		t.Fatalf("got %s, %v; want %s", text, err, want)
	}
	var back array
	if err := json.Unmarshal(text, &back); err != nil || !slices.Equal(back, array{1, -2}) {
		t.Errorf("got %v, %v; want [1 -2]", back, err)
	}
}

func TestContestantsTakeTurnsWithinTheirBudget(t *testing.T) {
	var turns string
	scripted := func(name string, budgets ...float64) contestant {
		return func() (float64, error) {
			seconds := budgets[0] * budgetSeconds
			turns, budgets = turns+name, budgets[1:]
			return seconds, nil
		}
	}
	best, err := bestTimes([]contestant{scripted("a", 0.5, 0.25, 0.5), scripted("b", 2)})
	if want := []float64{0.25 * budgetSeconds, 2 * budgetSeconds}; err != nil || turns != "abaa" || !slices.Equal(best, want) {
		t.Errorf("turns %s, times %v, %v; want abaa and %v", turns, best, err, want)
	}
}

func TestReports(t *testing.T) {
	r := results{
		backends: []kernels.Backend{kernels.Generic},
		products: []productResult{
			{product{m: 16, n: 16, depth: 16}, 10, []float64{80}},
			{product{16, 32, 64, true, false}, 10, []float64{5}},
		},
		solves: []solveResult{{
			kind: kinds[0].name, n: 20, accuracy: 1e-3,
			theirs: outcome{1, verdict{4, 1e-2}}, ours: []outcome{{0.1, verdict{3, 0}}},
		}},
	}
	var text strings.Builder
	r.printProducts(&text)
	r.printSolves(&text)
	for _, row := range []string{
		"| generic | 2.00× | 0.50× | 16×32×64 TN |",
		"| entropic | 20 | 1000.00 † | 100.00 (10.0×) | 0.7500 |",
	} {
		if !strings.Contains(text.String(), row) {
			t.Errorf("no row %q in%s", row, &text)
		}
	}
	if err := r.saveChart(filepath.Join(t.TempDir(), "chart.png"), 0); err != nil {
		t.Error(err)
	}
}
