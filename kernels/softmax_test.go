package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gromov/gromov/internal/testenv"
	. "github.com/gromov/gromov/kernels"
)

func checkSoftmax[F Float](r *rig[F], n, m int) {
	const offset = 1024 // exp overflows without the shift
	x, dst := r.matrix(n, m, offset-4, offset+4), r.matrix(n, m, 7, 7)
	for _, scale := range []float64{2, -1} {
		given, totals := snapshot(x), make([]float64, n)
		term := func(i, j int) float64 { return math.Exp(scale * (at(given, i, j) - offset)) }
		for i := range totals {
			totals[i] = sum(m, func(j int) float64 { return term(i, j) })
		}
		Softmax(r.team, dst, scale, x)
		eachEntry(dst, func(i, j int, got float64) {
			want := term(i, j) / totals[i]
			r.near("Softmax", F(got), want, want*math.Sqrt(float64(m)))
		})
		dst = x
	}
}

func TestSoftmaxOfExtremes(t *testing.T) {
	inBothPrecisions(t, softmaxOfExtremes[float32], softmaxOfExtremes[float64])
}

func softmaxOfExtremes[F Float](t *testing.T, backend Backend) {
	inf, team := F(math.Inf(1)), testenv.Team(t, backend, 1)
	x := Dense(5, 3, []F{5, -inf, 5, 1e30, 0, -1e30, 0, F(math.NaN()), 0, 0, inf, 0, -inf, -inf, -inf})
	Softmax(team, x, 1, x)
	if want := []F{0.5, 0, 0.5, 1, 0, 0}; !slices.Equal(x.Data[:6], want) {
		t.Errorf("got %v, want %v", x.Data[:6], want)
	}
	for i := 2; i < x.Rows; i++ {
		if !slices.ContainsFunc(x.Row(i), func(value F) bool { return value != value }) {
			t.Errorf("row %d is %v, want NaN", i, x.Row(i))
		}
	}
	Softmax(team, Dense[F](3, 0, nil), 1, Dense[F](3, 0, nil))
}
