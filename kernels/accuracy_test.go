package kernels_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/gromov/gromov/internal/testenv"
	. "github.com/gromov/gromov/kernels"
)

func exactly(x float64) *big.Float { return big.NewFloat(x).SetPrec(128) }

// preciseExp squares the Taylor sum of exp(x/2²⁰) twenty times.
func preciseExp(x float64) *big.Float {
	small, y := exactly(math.Ldexp(x, -20)), exactly(1)
	for n := 9.0; n > 0; n-- {
		y.Mul(y, small).Quo(y, exactly(n)).Add(y, exactly(1))
	}
	for range 20 {
		y.Mul(y, y)
	}
	return y
}

func ulp[F Float](x F) float64 {
	if narrow, ok := any(x).(float32); ok {
		narrow = float32(math.Abs(float64(narrow)))
		return float64(narrow - math.Nextafter32(narrow, -1))
	}
	wide := math.Abs(float64(x))
	return wide - math.Nextafter(wide, -1)
}

func TestExpAndLogWithinTwoUlp(t *testing.T) {
	inBothPrecisions(t, accuracy[float32], accuracy[float64])
}

func accuracy[F Float](t *testing.T, backend Backend) {
	team, random := testenv.Team(t, backend, 1), rand.New(rand.NewPCG(5, 0))
	lowest, highest := -745.0, 709.78
	if roundoff[F]() > 1e-10 {
		lowest, highest = -103, 88.72
	}
	x := []F{F(lowest), F(highest), F(lowest + 20)}
	for range testenv.Pick(100, 4000) {
		x = append(x, F(lowest+(highest-lowest)*random.Float64()), F(random.NormFloat64()/2), F(random.NormFloat64()*1e-4))
	}
	y, back := make([]F, len(x)), make([]F, len(x))
	Exp(team, y, x)
	Log(team, back, y)
	var worstExp, worstLog float64
	for i := range x {
		want := preciseExp(float64(x[i]))
		off, _ := want.Sub(want, exactly(float64(y[i]))).Quo(want, exactly(ulp(y[i]))).Float64()
		worstExp = max(worstExp, math.Abs(off))
		// The error of a logarithm is the relative error of its exponential.
		ratio := preciseExp(float64(back[i]))
		if off, _ = ratio.Quo(ratio, exactly(float64(y[i]))).Sub(ratio, exactly(1)).Float64(); off != 0 {
			worstLog = max(worstLog, math.Abs(off)/ulp(back[i]))
		}
	}
	t.Logf("exp %.2f ulp, log %.2f ulp", worstExp, worstLog)
	if !(worstExp <= 2 && worstLog <= 2) {
		t.Fail()
	}
}

func TestSpecialValues(t *testing.T) {
	inBothPrecisions(t, specialValues[float32], specialValues[float64])
}

func specialValues[F Float](t *testing.T, backend Backend) {
	team, inf, nan := testenv.Team(t, backend, 1), F(math.Inf(1)), F(math.NaN())
	expect := func(name string, kernel func(dst []F), want ...F) {
		got := make([]F, len(want))
		kernel(got)
		for i := range got {
			if got[i] != want[i] && (got[i] == got[i] || want[i] == want[i]) {
				t.Fatalf("%s: got %v, want %v", name, got, want)
			}
		}
	}
	expect("Exp", func(dst []F) { Exp(team, dst, []F{-inf, -1e30, -800, 0, 800, 1e30, inf, nan}) }, 0, 0, 0, 1, inf, inf, inf, nan)
	expect("Log", func(dst []F) { Log(team, dst, []F{-inf, -1, F(math.Copysign(0, -1)), 0, 1, inf, nan}) }, nan, nan, -inf, -inf, 0, inf, nan)
	rows := []F{-inf, -inf, -inf, 3, inf, 3, nan, 3, -1e30, 5}
	cols := []F{-inf, -inf, inf, nan, -1e30, -inf, 3, 3, 3, 5}
	expect("RowLogSumExp", func(dst []F) { RowLogSumExp(team, dst, 1, Dense(5, 2, rows), nil) }, -inf, 3, inf, nan, 5)
	// Rounding moves exponents this large by far more than exp can bear, unless the shift cancels exactly.
	huge, shift := Dense(1, 1, []F{0x1p80}), []F{-0x1p23}
	expect("a huge row", func(dst []F) { RowLogSumExp(team, dst, 1, huge, shift) }, 0x1p80)
	expect("a huge column", func(dst []F) { ColLogSumExp(team, dst, 1, huge, shift) }, 0x1p80)
	expect("ColLogSumExp", func(dst []F) { ColLogSumExp(team, dst, 1, Dense(2, 5, cols), nil) }, -inf, 3, inf, nan, 5)
}
