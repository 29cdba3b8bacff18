package collection

import (
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestNearestIsExactAndPrunesAtEveryLevel(t *testing.T) {
	const k = 2
	r, w, c := testkit.Random(2), testkit.Workspace(t), newBatch(1).Config
	in, inputs := testkit.Planar(r, 6), make([]geometry.Input, 150)
	for i := range inputs {
		inputs[i] = testkit.Planar(r, 6)
	}
	c.Limit = check.DefaultLimit
	x := NewIndex(c, nil)
	_, err := x.Add(t.Context(), inputs)
	testkit.OK(t, err)
	q, err := x.begin(in)
	testkit.OK(t, err)
	got, err := q.nearest(context.Background(), in, k)
	testkit.OK(t, err)

	var all []Neighbor
	var m worker
	needed := 0 // starts on the spaces that no bound rules out
	for i := range inputs {
		before := w.Tally.Starts
		testkit.OK(t, q.prepareMember(w, &m, i))
		result, err := m.Pair.Solve(w, &c, &q.space, &m.space, pair.Given{}, nil)
		testkit.OK(t, err)
		all = append(all, Neighbor{Index: i, Discrepancy: result.Discrepancy})
		least, err := m.Bounder.Best(w, &q.space, &m.space, 0, nil)
		testkit.OK(t, err)
		if least <= got[k-1].Discrepancy {
			needed += w.Tally.Starts - before
		}
	}
	slices.SortFunc(all, compareNeighbors)
	if !slices.Equal(got, all[:k]) {
		t.Errorf("got %v, want %v", got, all[:k])
	}
	testkit.AtMost(t, "starts", q.pool.Tally().Starts, min(needed, w.Tally.Starts*2/3))

	// A candidate that is left on a rung was ruled out by the last bound spent on it.
	for level := range bound.Tightest {
		if q.ladder.rungs[level].Len() == 0 {
			t.Errorf("level %d pruned nothing", level)
		}
	}
}

// climb takes steps among members that the two cheap bounds hardly tell apart, and of which one is near.
func climb(l *ladder, near int32, stop func(next candidate) bool) (steps int) {
	l.fill(5000, func(i int) float64 { return 1 + float64(i)/1e4 })
	for ; ; steps++ {
		c, ok := l.take()
		if !ok {
			return steps
		}
		if stop(c) {
			l.putBack(c)
			return steps
		}
		value := [...]float64{2 * c.bound, 100, 120, 1000}[c.level]
		if c.index == near && c.level > bound.Moments {
			value /= 5
		}
		l.promote(c, value)
	}
}

func TestHurriedLadderSolvesEarly(t *testing.T) {
	var l ladder
	l.reset(1, true, true)
	testkit.AtMost(t, "steps before a solve", climb(&l, 30, func(c candidate) bool { return c.level == bound.Tightest }), 2000) // not 10,000
}

// Bare bounds would rank the members that were never looked at first, and solved ones last.
func TestEstimatesPutTheNearMemberFirst(t *testing.T) {
	for _, c := range []struct {
		name   string
		near   int32
		stop   func(l *ladder, next candidate) bool
		solved bool
	}{
		{"before any solve", 30, func(_ *ladder, next candidate) bool { return next.level == bound.Tightest }, false},
		{"after its own", 30, func(l *ladder, _ candidate) bool { return len(l.best) > 0 }, true},
		{"after another's", 150, func(_ *ladder, next candidate) bool { return next.index == 150 && next.level == bound.Tightest }, false},
	} {
		var l ladder
		l.reset(3, true, true)
		climb(&l, c.near, func(next candidate) bool { return c.stop(&l, next) })
		if l.estimate(); len(l.best) != 3 || l.best[0].Index != int(c.near) || l.best[0].Estimate == c.solved {
			t.Errorf("%s: got %v", c.name, l.best)
		}
	}
}

func TestArchiveRestoresEveryBit(t *testing.T) {
	r := testkit.Random(3)
	signed := geometry.Input{N: 2, C: []float64{1, 0, math.Copysign(0, -1), 1}}
	for i, in := range []geometry.Input{testkit.Planar(r, 5), testkit.Skewed(r, 5), testkit.Cloud(r, 5, 2), signed} {
		a := newArchive(in)
		if got := a.restore(new([]float64)); !reflect.DeepEqual(got, in) || a.triangle != (i == 0) {
			t.Errorf("input %d: got %v from %+v", i, got, a)
		}
	}
}

// A new field of Input that refers to memory needs a line in newArchive and in memberWords.
func TestArchiveCopiesEveryField(t *testing.T) {
	in := geometry.Input{N: 1}
	given := reflect.ValueOf(&in).Elem()
	for i := range given.NumField() {
		switch field := given.Field(i); field.Kind() {
		case reflect.Slice:
			field.Set(reflect.MakeSlice(field.Type(), 1, 1))
		case reflect.Pointer:
			field.Set(reflect.New(field.Type().Elem()))
		default:
			continue
		}
		if reflect.ValueOf(newArchive(in).in).Field(i).Pointer() == given.Field(i).Pointer() {
			t.Errorf("the archive shares %s", given.Type().Field(i).Name)
		}
	}
}
