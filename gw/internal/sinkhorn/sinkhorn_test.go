package sinkhorn_test

import (
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/gw/internal/testkit"
	"github.com/gromov/gromov/kernels"
)

type setting struct {
	sinkhorn.Solver[float64]
	w          *mem.Workspace
	p, q, gain []float64
}

// newSetting poses transport between random places on a line, where sweeps are slow.
func newSetting(t *testing.T, n, m int) *setting {
	r := testkit.Random(1)
	s := &setting{w: testkit.Workspace(t), p: testkit.Weights(r, n), q: testkit.Weights(r, m)}
	x, y := testkit.Uniform(r, n), testkit.Uniform(r, m)
	s.gain = testkit.Table(n, m, func(i, j int) float64 { return -testkit.Square(x[i], y[j]) })
	s.Reset(s.w, testkit.Balanced(s.p, s.q))
	return s
}

func (s *setting) matrix() mem.Matrix { return testkit.Matrix[float64](len(s.p), len(s.q), s.gain) }

// solve returns the work that a solve took.
func (s *setting) solve(t *testing.T, scale float64) mem.Tally {
	s.w.Tally = mem.Tally{}
	testkit.Close(t, "the violation", s.Solve(s.matrix(), scale, 1e-10), 0, 1e-10)
	return s.w.Tally
}

func agreesWithTextbook[F kernels.Float](t *testing.T, tolerance float64) {
	for _, scale := range []float64{0.1, 5, 60} {
		var solver sinkhorn.Solver[F]
		s, plan := newSetting(t, 19, 7), testkit.Matrix[F](19, 7, nil)
		solver.Reset(s.w, testkit.Balanced(s.p, s.q))
		solver.Solve(testkit.Matrix[F](19, 7, s.gain), scale, 0)
		solver.Plan(plan)
		testkit.Same(t, "the plan", testkit.Flat(plan), testkit.Sinkhorn(s.gain, s.p, s.q, 1/scale), tolerance)
	}
}

func TestAgreesWithTheTextbook(t *testing.T) {
	agreesWithTextbook[float32](t, 1e-4)
	agreesWithTextbook[float64](t, 1e-11)
}

func TestColdPlanIsNearlyOptimal(t *testing.T) {
	const scale = 1e6
	s, plan, h := newSetting(t, 20, 15), testkit.Matrix[float64](20, 15, nil), make([]float64, 15)
	s.solve(t, scale)
	s.Plan(plan)
	s.Potential(h)
	testkit.Close(t, "the value", testkit.Dot(testkit.Flat(plan), s.gain), testkit.DualValue(s.gain, s.p, s.q, h), math.Log(15)/scale)
}

func TestMixingSavesSweeps(t *testing.T) {
	work := newSetting(t, 400, 400).solve(t, 100)
	testkit.AtMost(t, "sweeps", work.Sweeps, 60) // about 40 with it, and 125 and a factorisation without
	testkit.AtMost(t, "factorisations", work.Factorisations, 0)
}

func TestOverrelaxationSavesSweeps(t *testing.T) {
	s := newSetting(t, 40, 40)
	s.Approach(s.matrix(), 100, 1e-10, 10000)
	testkit.AtMost(t, "sweeps", s.w.Tally.Sweeps, 340) // about 270 with it, and 410 without
}

func TestNewtonStepsSaveSweeps(t *testing.T) {
	testkit.AtMost(t, "sweeps", newSetting(t, 40, 30).solve(t, 1000).Sweeps, 80)
}

func TestFactorServesNearbyProblems(t *testing.T) {
	s, factorisations := newSetting(t, 40, 30), 0
	s.solve(t, 300)
	for step := range 10 {
		factorisations += s.solve(t, 301+float64(step)).Factorisations
	}
	testkit.AtMost(t, "factorisations", factorisations, 3)
}

func TestPotentialsAreKeptAndCanBeHandedOn(t *testing.T) {
	s, other, h := newSetting(t, 40, 30), newSetting(t, 40, 30), make([]float64, 30)
	s.solve(t, 300)
	s.Potential(h)
	other.SetPotential(h, 300)
	testkit.AtMost(t, "sweeps to solve again", s.solve(t, 300).Sweeps, 2)
	testkit.AtMost(t, "sweeps from given potentials", other.solve(t, 300).Sweeps, 2)
}

func TestCoarseSpaceSavesSweeps(t *testing.T) {
	const n, rank = 400, 16
	s, random := newSetting(t, n, n), testkit.Random(2)
	x, y := testkit.Uniform(random, n), testkit.Uniform(random, n)
	s.gain = testkit.Table(n, n, func(i, j int) float64 { return -testkit.Square(x[i], y[j]) })
	plain := s.solve(t, 300)
	s.Reset(s.w, testkit.Balanced(s.p, s.q))
	s.SetSmooth(testkit.Matrix[float64](rank, n, testkit.Table(rank, n, func(k, j int) float64 { return math.Cos(math.Pi * float64(k) * y[j]) })))
	testkit.AtMost(t, "sweeps", s.solve(t, 300).Sweeps, plain.Sweeps/2)
}
