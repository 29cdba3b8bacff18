package mirror

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/testkit"
)

// newRoughTrial changes the entries of a trial, so that a model holds them poorly.
func newRoughTrial(t *testing.T, seed uint64, n int, change func(entry, noise float64) float64) *trial {
	x, r := newTrial(t, seed, n, 1), testkit.Random(seed+100)
	for _, c := range [][]float64{x.a.C, x.b.C} {
		for at := range c {
			c[at] = change(c[at], r.Float64())
		}
	}
	x.p, x.it = testkit.Pose(t, x.a, x.b, 0.1)
	return x
}

func TestPoorModelSteersToTheEnd(t *testing.T) {
	for name, change := range map[string]func(entry, noise float64) float64{
		"rounded":    func(entry, _ float64) float64 { return math.Ceil(12*entry) / 12 },
		"asymmetric": func(entry, noise float64) float64 { return entry + noise/8 },
	} {
		x := newRoughTrial(t, 3, 250, change)
		work := x.descend(Start{}, FixedPoint, 1e-6)
		testkit.AtMost(t, name+": gains, with those in float64 counted twice", x.products(work.Single+2*work.Double), 28)
		if !x.p.A.Approximate || !x.p.B.Approximate || x.double.op != &x.double.model {
			t.Errorf("%s: want float64 steps on a model", name)
		}
	}
}

func TestSmallProblemSoonGivesUpAPoorModel(t *testing.T) {
	x := newRoughTrial(t, 3, 150, func(entry, noise float64) float64 { return entry + noise/4 })
	x.descend(Start{}, FixedPoint, 1e-3)
	if !x.single.model.IsFactored() || x.single.op != &x.single.full {
		t.Error("want the model and then the full matrices")
	}
}
