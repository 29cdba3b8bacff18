package couple

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/isometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// A Solver holds the memory of a solve. Nothing in it affects the next one's result.
type Solver struct {
	team     *kernels.Team
	settings *Settings
	problem  problem

	// The state of the current attempt. The plan is in double.plan, unless planInSingle.
	planExists, planInSingle bool
	phi                      float64   // of the plan; exact only after evaluate
	potential                []float64 // of the columns, in the units of the gain
	iterations               int
	residual                 float64

	single       descent[float32]
	double       descent[float64]
	history      mem.Arena
	singleLinear kernels.Matrix[float32]
	rowPair      matrix
	rounder      sinkhorn.Rounder
	simplex      simplex.Solver
	vertex       vertex

	isometry    isometry.Finder
	random      rand.PCG
	left, right kernels.Matrix[float32]
	rows        []float64
}

// Solve couples a and b. It writes the plan, of the caller's full shape, unless plan is nil.
// With ErrNotConverged or the team's error, the plan is still feasible.
func (s *Solver) Solve(ctx context.Context, t *kernels.Team, a, b *space.Side, settings *Settings, plan []float64) (Result, error) {
	if err := s.load(t, a, b, settings); err != nil {
		return Result{}, err
	}
	p := &s.problem
	var best outcome
	s.touch(ctx, plan)
	attempt := func(from start) bool {
		err := s.descend(from)
		// An interrupted product leaves garbage, and these last ones are short.
		t.Watch(context.Background())
		s.conclude(&best, err, plan)
		t.Watch(ctx)
		return !interrupted(best.err) && !s.unbeatable(&best)
	}

	restarts, going := settings.Restarts, true
	if settings.Init != nil {
		if err := s.initPlan(kernels.Dense(a.Full, b.Full, settings.Init)); err != nil {
			return Result{}, err
		}
		s.loadPotential()
		going = attempt(start{})
	} else {
		first := p.firstStart()
		if match := s.findIsometry(); match != nil {
			s.matchPlan(match)
			going = attempt(start{})
			s.begin()
		} else if isSymmetric(a) || isSymmetric(b) {
			restarts += 4
		}
		going = going && attempt(first)
		if fine := s.fineScale(&best); going && fine > 0 {
			s.iterations = 0
			going = attempt(start{refine: fine})
		}
	}
	for number := 1; going && number <= restarts && p.weight > 0; number++ {
		s.begin()
		going = attempt(start{shake: 2, heat: 1, number: uint64(number)})
	}
	return best.Result, best.err
}

// Evaluate returns the exact values of a feasible plan.
func (s *Solver) Evaluate(t *kernels.Team, a, b *space.Side, settings *Settings, plan []float64) (Result, error) {
	if err := cmp.Or(t.Err(), s.load(t, a, b, settings)); err != nil {
		return Result{}, err
	}
	s.importMatrix(s.plan(), kernels.Dense(a.Full, b.Full, plan))
	var err error
	if s.problem.size > 0 {
		err = s.evaluate()
	}
	result, _ := s.assess(err == nil)
	return result, err
}

func (s *Solver) load(t *kernels.Team, a, b *space.Side, settings *Settings) error {
	s.team, s.settings, s.single.solver, s.double.solver = t, settings, s, s
	// A float64 model is corrected anew after each exact step, so it can use that step's scratch memory.
	s.single.ownedLinear, s.double.ownedLinear = &s.singleLinear, &s.double.exact.half
	if err := s.pose(a, b); err != nil {
		return err
	}
	p := &s.problem
	s.double.exact.load(t, &p.a.Exact, &p.b.Exact, p.weight)
	mem.Resize(p.b.Len(), &s.potential)
	s.begin()
	return nil
}

func interrupted(err error) bool { return fault.Fatal(err) != nil }

func (s *Solver) begin() {
	s.planExists, s.planInSingle, s.phi, s.iterations, s.residual = false, false, 0, 0, 2
	clear(s.potential)
}

func (s *Solver) findIsometry() []int32 {
	p := &s.problem
	if p.weight == 0 || !isometry.Alike(p.a, p.b) {
		return nil
	}
	return s.isometry.Find(s.team, p.a, p.b, p.linear.Rows > 0 && s.settings.Cost == nil)
}

func (s *Solver) descend(from start) error {
	p := &s.problem
	switch {
	case s.team.Err() != nil:
		return s.team.Err()
	case p.size == 0 || p.b.Len() == 1: // all plans are equal, or there is only one
		s.productPlan()
		s.residual = 0
		return nil
	case p.weight == 0:
		return s.transport()
	case p.temperature == 0:
		return s.harden(from)
	}
	return s.relax(from)
}

// count records an iteration, and fails if it was the last one allowed.
func (s *Solver) count(residual float64) error {
	s.iterations, s.residual = s.iterations+1, residual
	if report := s.settings.Progress; report != nil {
		report(Step{s.iterations, max(s.problem.discrepancy(s.phi), 0), residual})
	}
	return s.checkLimit()
}

func (s *Solver) checkLimit() error {
	if s.iterations < s.settings.MaxIterations {
		return nil
	}
	loop := "descent"
	if s.problem.temperature == 0 {
		loop = "annealing and conditional-gradient loop"
	}
	return fault.NotConverged("the %s reached its limit of %d iterations at a residual of %.3g, above the tolerance %g; raise MaxIterations",
		loop, s.iterations, s.residual, s.settings.Tolerance)
}
