package couple

import (
	"math"

	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// An outcome is the best attempt so far.
type outcome struct {
	Result
	err    error
	score  float64 // the objective in the units of the gain, less a constant
	exists bool
}

// conclude keeps the attempt's plan if it is the best so far.
func (s *Solver) conclude(best *outcome, err error, plan []float64) {
	p := &s.problem
	if interrupted(err) {
		if best.err = err; best.exists {
			return
		}
		if !s.planExists {
			best.Result = s.describe(p.discrepancy(p.product), 0)
			if plan != nil {
				s.exportProduct(plan)
			}
			return
		}
	}
	if err != nil {
		s.settlePlan()
		if !interrupted(err) && p.size > 0 {
			s.evaluate() // the team has no context here, so this cannot fail
		}
	}
	result, score := s.assess(!interrupted(err))
	// A later attempt must win by more than rounding, or the choice would depend on the units.
	if best.exists && !(score < best.score-1e-9*p.changeable(s.phi)-1e-15*p.size) {
		return
	}
	*best = outcome{result, err, score, true}
	if plan != nil {
		s.exportPlan(plan)
	}
	s.savePotential()
}

// assess describes the current plan, and scores it. Unless exact is set, an estimate will do.
func (s *Solver) assess(exact bool) (Result, float64) {
	p, divergence := &s.problem, 0.0
	if p.epsilon > 0 || p.temperature > 0 {
		divergence = max(kernels.Divergence(s.team, s.double.plan, p.a.Weights, p.b.Weights), 0)
	}
	discrepancy := p.discrepancy(s.phi)
	if exact && discrepancy < 1e7*p.noise && s.settings.Loss.Quadratic && p.weight > 0 && p.linear.Rows == 0 && s.findArcs() {
		discrepancy = s.sumOverArcs()
	}
	return s.describe(discrepancy, divergence), p.temperature*divergence - s.phi
}

func (s *Solver) describe(discrepancy, divergence float64) Result {
	p := &s.problem
	if !s.settings.Signed {
		discrepancy = max(discrepancy, 0)
	}
	// A still greater ε would only magnify the rounding in a divergence of 0.
	penalty := min(p.epsilon, hottest*p.size*p.unit) * divergence
	return Result{discrepancy, discrepancy + penalty, p.epsilon, s.iterations, s.residual}
}

// unbeatable reports whether no other start can do better: by Cauchy–Schwarz, 2φ ≤ size.
func (s *Solver) unbeatable(best *outcome) bool {
	p := &s.problem
	if p.size == 0 || p.b.Len() == 1 {
		return true
	}
	if p.temperature > 0 || best.err != nil {
		return false
	}
	if best.Discrepancy == 0 {
		return !s.settings.Signed
	}
	// Only a result that is not a small difference of large terms can be that sure of its digits.
	return p.linear.Rows == 0 && -2*best.score >= p.size*(1-1e-12) && best.Discrepancy > 1e-6*p.unit*p.size
}

// fineScale returns the part of the discrepancy that plans can change, if annealing has stopped far
// above it, and otherwise 0. A few huge entries that match, as between the parts of a disconnected
// graph, leave all the other structure at that scale.
func (s *Solver) fineScale(best *outcome) float64 {
	p := &s.problem
	if fine := p.changeable(s.phi); p.temperature == 0 && p.weight > 0 && best.err == nil && fine < 1e-4*p.size && fine > 1e-15*p.size {
		return fine
	}
	return 0
}

// findArcs lists the plan's entries in the vertex, and reports whether they are few.
func (s *Solver) findArcs() bool {
	p, plan, arcs := &s.problem, s.double.plan, &s.vertex.arcs
	*arcs = (*arcs)[:0]
	for i, weight := range p.a.Weights {
		row := plan.Row(i)
		for j, mass := range row {
			if mass > 0x1p-48*weight { // less is rounding in the weights
				*arcs = append(*arcs, simplex.Arc{Row: int32(i), Col: int32(j), Mass: mass})
			}
		}
		if len(*arcs) > 2*(plan.Rows+plan.Cols) {
			return false
		}
	}
	return true
}

// sumOverArcs is the square loss by its definition. It loses digits only as the entries do, where
// base − unit·φ loses them as their squares do.
func (s *Solver) sumOverArcs() (total float64) {
	a, b, arcs := s.problem.a, s.problem.b, s.vertex.arcs
	s.rowPair.Resize(3, a.Len())
	gap := a.Mean - b.Mean
	for _, from := range arcs {
		rowA := a.Row(s.team, s.rowPair.Row(0), s.rowPair.Row(2), int(from.Row), 1)
		rowB := b.Row(s.team, s.rowPair.Row(1)[:b.Len()], s.rowPair.Row(2), int(from.Col), 1)
		sum := 0.0
		for _, to := range arcs {
			difference := gap + a.Scale*rowA[to.Row] - b.Scale*rowB[to.Col]
			sum += to.Mass * difference * difference
		}
		total += from.Mass * sum
	}
	if math.Sqrt(total) < 1e-12*(a.Scale+b.Scale) {
		return 0
	}
	return total
}
