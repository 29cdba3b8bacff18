package gw_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/gromov/gromov/gw"
)

func TestTransportRefusesEveryOptionThatItCannotUse(t *testing.T) {
	problem := gw.TransportProblem{N: 1, M: 1, Cost: []float64{1}}
	refused := map[string]gw.Options{
		"Loss": {Loss: gw.KL}, "CustomLoss": {CustomLoss: &restatedSquare}, "FeatureWeight": {FeatureWeight: 1}, "Cost": {Cost: problem.Cost},
		"Init": {Init: problem.Cost}, "Anchors": {Anchors: [][2]int{{0, 0}}}, "Restarts": {Restarts: 1}, "Seed": {Seed: 1},
	}
	const used = " MarginalA MarginalB Epsilon RelativeEpsilon Tolerance MaxIterations SingleStart Plan Workers Backend MaxEntries MaxMemory Progress "
	for _, field := range reflect.VisibleFields(reflect.TypeFor[gw.Options]()) {
		if strings.Contains(used, " "+field.Name+" ") {
			continue
		}
		checkIgnored(t, field.Name, errorOf(gw.Transport(background, problem, refused[field.Name])))
	}
}

func checkIgnored(t *testing.T, option string, err error) {
	t.Helper()
	if !errors.Is(err, gw.ErrInvalidInput) || !strings.Contains(err.Error(), option+" would be ignored") {
		t.Errorf("%s: got %v", option, err)
	}
}

func TestFeatureOptionsNeedFeatures(t *testing.T) {
	a := featured(seeded(1), pair(1))
	for option, opt := range map[string]gw.BarycenterOptions{"StartFeatures": {StartFeatures: a.Features}, "FixFeatures": {FixFeatures: true}} {
		checkIgnored(t, option, errorOf(gw.Barycenter(background, []gw.Space{a}, 2, opt)))
		checkIgnored(t, option, errorOf(gw.Interpolate(background, a, a, 2, []float64{0}, opt)))
	}
	checkIgnored(t, "FixFeatures", errorOf(gw.KMeans(background, []gw.Space{a}, 1, 2, gw.BarycenterOptions{FixFeatures: true})))
}

func TestEntropicTransportCountsAndReportsItsSweeps(t *testing.T) {
	const n, m = 30, 40
	problem := gw.TransportProblem{N: n, M: m, Cost: uniform(seeded(2), n, m)}
	for _, epsilon := range []float64{0.05, 1e-5} {
		var last gw.Progress
		calls, silent := 0, must(gw.Transport(background, problem, gw.Options{Epsilon: epsilon}))
		opt := gw.Options{Epsilon: epsilon, Progress: func(p gw.Progress) { last, calls = p, calls+1 }}
		r := must(gw.Transport(background, problem, opt))
		if calls < 3 || calls != r.Iterations || last.Done != calls || !reflect.DeepEqual(r, silent) {
			t.Errorf("ε %g: %d reports of %d iterations, or they changed the result", epsilon, calls, r.Iterations)
		}
		checkClose(t, "the last value", last.Value, r.Discrepancy, 1e-5)
		for _, opt.MaxIterations = range []int{1, 2, r.Iterations / 2} {
			short, err := gw.Transport(background, problem, opt)
			if !errors.Is(err, gw.ErrNotConverged) || !strings.Contains(err.Error(), "MaxIterations") || short.Iterations != opt.MaxIterations {
				t.Errorf("ε %g: got %v after %d of %d iterations", epsilon, err, short.Iterations, opt.MaxIterations)
			}
			checkFeasible(t, gw.Space{N: n}, gw.Space{N: m}, short.Plan)
		}
		opt.MaxIterations = r.Iterations
		must(gw.Transport(background, problem, opt))
	}
}

func TestCallsWithoutSolvesReportTheirSpaces(t *testing.T) {
	var last gw.Progress
	opt := gw.Options{Progress: func(p gw.Progress) { last = p }}
	if must(gw.NewIndex([]gw.Space{pair(1), pair(2), pair(3)}, opt)); last != (gw.Progress{Done: 3, Total: 3}) {
		t.Errorf("NewIndex: %v", last)
	}
	if must(gw.LowerBound(background, pair(1), pair(2), opt)); last != (gw.Progress{Done: 2, Total: 2}) {
		t.Errorf("LowerBound: %v", last)
	}
}
