package embed_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/embed"
	"github.com/gromov/gromov/gw/internal/fault"
)

func TestOrderSortsPointsOnALine(t *testing.T) {
	for _, n := range []int{1, 2, 3, 200} {
		points := randomPoints(n, 1)
		var got []float64
		for _, i := range must(embed.Order(euclidean(points, n), n)) {
			got = append(got, points[i])
		}
		if got[0] > got[n-1] {
			slices.Reverse(got)
		}
		if slices.Sort(points); !slices.Equal(got, points) {
			t.Errorf("%d points come as %v", n, got)
		}
	}
}

func TestOrderKeepsClustersTogether(t *testing.T) {
	const n, d, clusters = 90, 5, 5
	for _, spread := range []float64{1, 0} { // 0 makes everything a tie
		points := times(spread, randomPoints(n, d))
		for i := range n {
			points[i*d+i%clusters] += 50
		}
		order := must(embed.Order(euclidean(points, n), n))
		runs := slices.CompactFunc(slices.Clone(order), func(i, j int) bool { return i%clusters == j%clusters })
		if slices.Sort(order); len(runs) != clusters || len(slices.Compact(order)) != n {
			t.Errorf("spread %v: %d runs, of the points %v", spread, len(runs), order)
		}
	}
}

func TestOrderRefusesNegativeDistances(t *testing.T) {
	if _, err := embed.Order([]float64{0, -1, -1, 0}, 2); !errors.Is(err, fault.ErrInvalidInput) {
		t.Errorf("got %v, want invalid input", err)
	}
}
