package geometry_test

import (
	"testing"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

// network has a background, and other relations between a share of the pairs.
func network(seed uint64, n int, background, share float64, directed bool) geometry.Input {
	r := testkit.Random(seed)
	c := testkit.Table(n, n, func(int, int) float64 {
		if r.Float64() < share {
			return background + 1 + r.Float64()
		}
		return background
	})
	for at := range c {
		if !directed && at/n < at%n {
			c[at] = c[at%n*n+at/n]
		}
	}
	return geometry.Input{N: n, C: c, Weights: testkit.Weights(r, n)}
}

// sparseEntries returns the relations that a sparse twin stands for.
func sparseEntries[F kernels.Float](s *geometry.Space, f *geometry.SparseForm[F]) []float64 {
	n := s.Len()
	c := testkit.Table(n, n, func(int, int) float64 { return s.Mean + s.Scale*f.Background })
	for _, part := range []kernels.Sparse[F]{f.Sym, f.Skew} {
		for i := range part.Rows {
			for k := part.Starts[i]; k < part.Starts[i+1]; k++ {
				c[i*n+int(part.Columns[k])] += s.Scale * float64(part.Values[k])
			}
		}
	}
	return c
}

func TestSparseTwinHoldsTheRelations(t *testing.T) {
	w := testkit.Workspace(t)
	for _, background := range []float64{0, -3, 10} {
		for _, directed := range []bool{false, true} {
			in := network(1, 70, background, 0.03, directed)
			s := testkit.Prepare(t, in)
			if !s.Full.IsSparse() || s.Full.HasSkew() != directed {
				t.Fatalf("background %g, directed %v: sparse %v, skew %v", background, directed, s.Full.IsSparse(), s.Full.HasSkew())
			}
			testkit.Same(t, "the dense form", entries(w, s, &s.Full), in.C, 1e-10)
			testkit.Same(t, "the twin", sparseEntries(s, &s.Full.Sparse), in.C, 1e-10)
			single := geometry.ForProducts(&w.Team, new(geometry.Form[float32]), &s.Full, directed)
			testkit.Same(t, "the twin in float32", sparseEntries(s, &single.Sparse), in.C, 1e-4)
			if single.Sym.Rows > 0 || single.Rank() != in.N {
				t.Errorf("float32 has %d dense rows and the rank %d", single.Sym.Rows, single.Rank())
			}
		}
	}
}

func TestReusedSpaceIsSparseOnlyWhereThatPays(t *testing.T) {
	w, s, o := testkit.Workspace(t), new(geometry.Space), testkit.Objective(0)
	for k, c := range []struct {
		in           geometry.Input
		sparse, skew bool
	}{
		{network(2, 70, 0, 0.03, true), true, true},
		{network(2, 70, 0, 0.03, false), true, false},
		{network(2, 70, 0, 0.2, false), false, false},
		{network(2, 70, 0, 0.03, true), true, true},
		{network(2, 20, 0, 0.03, false), false, false},
		{network(2, 70, 0, 0.03, true), true, true},
		{testkit.Cloud(testkit.Random(2), 70, 2), false, false},
		{testkit.Cloud(testkit.Random(2), 4, 30), false, false},
	} {
		testkit.OK(t, s.Prepare(w, s.Place, c.in, geometry.Config{Loss: o.Loss, Limit: 1 << 20, Partner: 70}))
		if s.Full.IsSparse() != c.sparse || s.Full.HasSkew() != c.skew {
			t.Errorf("input %d: sparse %v, skew %v", k, s.Full.IsSparse(), s.Full.HasSkew())
		}
	}
}

func TestPullBackOfASparsePlanIsThatOfADenseOne(t *testing.T) {
	const rows, n = 35, 41
	r, w := testkit.Random(7), testkit.Workspace(t)
	for _, in := range []geometry.Input{testkit.Planar(r, n), testkit.Skewed(r, n)} {
		for _, share := range []float64{0.05, 0.5} { // of the entries: few, and too many
			z := testkit.Matrix[float64](rows, n, testkit.Map(testkit.Uniform(r, rows*n), func(x float64) float64 { return max(share-x, 0) }))
			var got, want kernels.Matrix[float64]
			got.Resize(rows, rows)
			want.Resize(rows, rows)
			form := &testkit.Prepare(t, in).Full
			form.PullBackPlan(w, got, z)
			form.PullBack(w, want, z)
			testkit.Same(t, "the relations", testkit.Flat(got), testkit.Flat(want), 1e-10)
		}
	}
}
