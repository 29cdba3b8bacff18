package average

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/testkit"
)

// settled returns the run and the result of a barycenter of five inputs with features.
func settled(t *testing.T) (*run, State) {
	const count, n = 5, 9
	random, inputs := testkit.Random(1), make([]geometry.Input, count)
	for s := range inputs {
		inputs[s] = testkit.Scaled(testkit.Planar(random, n+s), 100)
	}
	objective := testkit.Objective(0)
	objective.FeatureWeight = 0.1
	b := batch.New(config.Config{Objective: objective, Search: search.Options{Rule: testkit.Rule}, Workers: 1})
	spaces, err := b.PrepareSeconds(t.Context(), "inputs", inputs, nil)
	testkit.OK(t, err)
	job := &Job{Batch: b, Inputs: spaces, Tolerance: 1e-3, MaxRounds: 100}
	testkit.OK(t, job.Measure.Set(fault.Name("Weights"), nil, n))
	r := job.newRun(t.Context(), testkit.Equal(count))
	state, err := r.alternate(State{})
	testkit.OK(t, err)
	return r, state
}

func TestGrowingSumFormsOnlyTheNewTerms(t *testing.T) {
	r, whole := settled(t)
	grown := State{Fits: whole.Fits}
	testkit.OK(t, r.average(&grown, &whole, r.active[:3], 0))
	clear(grown.Fits[0].Plan.Data) // which must not be read again
	testkit.OK(t, r.average(&grown, &whole, r.active, 3))
	testkit.Same(t, "the matrix", grown.C, whole.C, 1e-9)
	testkit.Same(t, "the features", grown.Features, whole.Features, 1e-12)
}

func TestLeavingAnInputOutGivesTheAverageOfTheOthers(t *testing.T) {
	r, state := settled(t)
	var got geometry.Space
	testkit.OK(t, r.leaveOut(testkit.Workspace(t), &got, &state, 0))
	others := State{Fits: state.Fits}
	testkit.OK(t, r.update(&others, &state, r.active[1:], 0, []float64{0, 0.25, 0.25, 0.25, 0.25}))
	testkit.OK(t, r.prepare(&others, "others"))
	testkit.Same(t, "the mean and the scale", []float64{got.Mean, got.Scale}, []float64{r.centre.Mean, r.centre.Scale}, 1e-9)
	testkit.Same(t, "the matrix", testkit.Flat(got.Full.Sym), testkit.Flat(r.centre.Full.Sym), 1e-9)
}
