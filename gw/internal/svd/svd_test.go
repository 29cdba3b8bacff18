package svd_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/svd"
	"github.com/gromov/gromov/gw/internal/testkit"
)

func TestFactorsAreOrthonormalAndGiveTheMatrix(t *testing.T) {
	r, w := testkit.Random(1), testkit.Workspace(t)
	for _, c := range []struct {
		n, m, rank int
		unit       float64
	}{{1, 1, 1, 1}, {7, 4, 4, 1e200}, {5, 9, 2, 1e-200}, {40, 40, 40, 1}, {3, 3, 0, 1}} {
		x, y := testkit.Uniform(r, c.n*c.rank), testkit.Uniform(r, c.m*c.rank)
		a := testkit.Table(c.n, c.m, func(i, j int) float64 { return testkit.Dot(x[i*c.rank:][:c.rank], y[j*c.rank:][:c.rank]) })
		left, values, right := svd.Of(w, testkit.Matrix[float64](c.n, c.m, testkit.Map(a, func(x float64) float64 { return x * c.unit })))
		if len(values) != c.rank || !slices.IsSortedFunc(values, func(a, b float64) int { return cmp.Compare(b, a) }) {
			t.Fatalf("%+v: the values are %v", c, values)
		}
		testkit.Same(t, "the product", testkit.Table(c.n, c.m, func(i, j int) float64 {
			return testkit.Sum(c.rank, func(k int) float64 { return left.Row(k)[i] * values[k] / c.unit * right.Row(k)[j] })
		}), a, 1e-9)
		for _, rows := range []mem.Matrix{left, right} {
			products := testkit.Table(c.rank, c.rank, func(k, l int) float64 { return testkit.Dot(rows.Row(k), rows.Row(l)) })
			testkit.Same(t, "the rows' products", products, testkit.Table(c.rank, c.rank, func(k, l int) float64 { return float64(1 - min((k-l)*(k-l), 1)) }), 1e-7)
		}
	}
}
