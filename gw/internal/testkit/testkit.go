package testkit

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// Rule is the library's default.
var Rule = stop.Rule{Tolerance: 1e-6, MaxIterations: 10000}

// Workspace returns one with a single worker, which stops when the test ends.
func Workspace(t testing.TB) *mem.Workspace {
	w := new(mem.Workspace)
	w.Start(t.Context(), kernels.Auto, 1)
	t.Cleanup(w.Stop)
	return w
}

// Matrix copies row-major values into the solver's layout.
func Matrix[F kernels.Float](rows, cols int, values []float64) (m kernels.Matrix[F]) {
	m.Resize(rows, cols)
	for at, value := range values {
		m.Row(at / cols)[at%cols] = F(value)
	}
	return m
}

// Flat is the inverse of Matrix.
func Flat[F kernels.Float](m kernels.Matrix[F]) []float64 {
	return Table(m.Rows, m.Cols, func(i, j int) float64 { return float64(m.Row(i)[j]) })
}

// Prepare prepares a space for the square loss.
func Prepare(t testing.TB, in geometry.Input) *geometry.Space {
	t.Helper()
	return PrepareAs(t, in, &loss.Square, loss.First)
}

// PrepareAs prepares a space for any partner, with its features if it has some.
func PrepareAs(t testing.TB, in geometry.Input, l *loss.Loss, role loss.Role) *geometry.Space {
	t.Helper()
	return prepare(t, in, geometry.Config{Loss: l, Role: role})
}

func prepare(t testing.TB, in geometry.Input, how geometry.Config) *geometry.Space {
	t.Helper()
	s := new(geometry.Space)
	how.Features, how.Limit, how.Partner = in.Features != nil, check.DefaultLimit, math.MaxInt
	OK(t, s.Prepare(Workspace(t), fault.Space("a"), in, how))
	return s
}

// Objective is the square loss at a relative ε.
func Objective(epsilon float64) problem.Objective {
	return problem.Objective{Loss: &loss.Square, Epsilon: transport.Regularisation{Relative: epsilon}}
}

// Pose returns the problem of that objective, and a blank iterate of it.
func Pose(t testing.TB, a, b geometry.Input, epsilon float64) (*problem.Problem, *transport.Iterate) {
	t.Helper()
	return pose(t, Prepare(t, a), Prepare(t, b), epsilon)
}

// PoseCanonically is Pose with the points in canonical order, as a caller's pair has them.
func PoseCanonically(t testing.TB, a, b geometry.Input, epsilon float64) (*problem.Problem, *transport.Iterate) {
	t.Helper()
	how := geometry.Config{Loss: &loss.Square, Numberer: new(geometry.Numberer)}
	return pose(t, prepare(t, a, how), prepare(t, b, how), epsilon)
}

func pose(t testing.TB, a, b *geometry.Space, epsilon float64) (*problem.Problem, *transport.Iterate) {
	t.Helper()
	w, o, p, it := Workspace(t), Objective(epsilon), new(problem.Problem), new(transport.Iterate)
	OK(t, p.Pose(w, a, b, &o))
	p.Adopt(&w.Team, it)
	return p, it
}

// OK ends the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused requires an error of a kind whose text has these words.
func Refused(t testing.TB, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %v with %q", err, kind, words)
	}
}

// Close requires a number to be within a tolerance of another.
func Close(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.15g, want %.15g within %.3g", what, got, want, tolerance)
	}
}

// Same requires two vectors to be within an L1 distance.
func Same(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	Close(t, "the error of "+what, L1(got, want), 0, tolerance)
}

// Feasible requires a non-negative plan with the marginals p and q.
func Feasible(t testing.TB, plan, p, q []float64) {
	t.Helper()
	rows, cols := make([]float64, len(p)), make([]float64, len(q))
	for at, mass := range plan {
		rows[at/len(q)] += mass
		cols[at%len(q)] += mass
	}
	Close(t, "the most negative entry", min(slices.Min(plan), 0), 0, 0)
	Same(t, "the marginals", append(rows, cols...), slices.Concat(p, q), 1e-12)
}

// AtMost bounds a count of work. With -v it shows the margin, which should be wide enough for any
// backend's rounding, and still exclude the count without the optimisation.
func AtMost[N int | int64 | float64](t testing.TB, what string, got, limit N) {
	t.Helper()
	report := t.Logf
	if !(got <= limit) {
		report = t.Errorf
	}
	report("%s: %v, want at most %v", what, got, limit)
}

// Long skips a test under -short.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("too large for -short")
	}
}

// Balanced returns exact sides.
func Balanced(p, q []float64) *marginal.Sides {
	return &marginal.Sides{Rows: marginal.Side{Weights: p}, Cols: marginal.Side{Weights: q}}
}
