// Package mirror finds a fixed point for ε > 0. Its step projects the exponential of the gain onto
// the marginals (Peyré, Cuturi and Solomon, 2016); damped by α, that is mirror descent of step α/ε.
//
// Float32 arithmetic and low-rank models steer towards an answer. Only a float64 step on the full
// matrices certifies it, and gives its value. The package knows nothing of starts but the one it is given.
package mirror

import (
	"errors"
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/sinkhorn"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// An Aim is what a caller needs of a descent.
type Aim int

// The aims, from the dearest.
const (
	FixedPoint Aim = iota // the plan, certified to the tolerance
	Objective             // that, and an objective as accurate as the square of the tolerance
	Estimate              // the same without the certificate, and so with an estimated value
)

// Noise is a random gain that is added to that of the first plan.
type Noise struct {
	Size         float64 // its root mean square
	Rank         int     // of its random plan, beyond the few that a shape needs
	Seed, Stream uint64
}

// A Start says how a descent leaves its first plan.
type Start struct {
	Temperature float64 // to cool from, if it is above the problem's
	Noise       Noise
}

// A Solver holds the memory of a descent. Nothing in it affects the next one's result.
type Solver struct {
	task                   task
	single                 descent[float32]
	double                 descent[float64] // works in the iterate's own plan, and certifies it
	singlePlan, singleGain kernels.Matrix[float32]
}

// Descend takes an iterate to a fixed point. A feasible one may already be there, so that is tested
// first. After an error the iterate may be unrounded.
func (s *Solver) Descend(w *mem.Workspace, p *problem.Problem, it *transport.Iterate, from Start, aim Aim, m *stop.Monitor) error {
	defer w.Release(w.Mark())
	s.task = task{w: w, p: p, monitor: m, aim: aim, temperature: p.Temperature, damping: 1}
	r := run{Solver: s, it: it, gain: p.Take(w), stage: firstStage(p), target: targetShare * m.Tolerance}
	err := r.descend(from)
	if aim == Estimate || m.Err() == nil || !errors.Is(err, fault.ErrNotConverged) {
		return err
	}
	// The last step's residual was an estimate, and the plan's own may be within the tolerance.
	p.MakeFeasible(w, it)
	if m.Residual, _, err = r.certifyingStep(); err != nil || m.Converged() || r.settlesByValue() {
		return err
	}
	return m.Err()
}

func (r *run) descend(from Start) error {
	t := &r.task
	t.temperature = max(t.p.Temperature, t.p.SelfHeat)
	if r.it.Status >= transport.Feasible && t.aim != Estimate {
		return r.certify(unstarted)
	}
	t.temperature = max(from.Temperature, t.temperature)
	end, err := r.steer(from.Noise)
	if err != nil || t.aim == Estimate {
		return err
	}
	return r.certify(end)
}

func (s *Solver) openSingle(it *transport.Iterate) *descent[float32] {
	s.singlePlan.Resize(it.Plan.Rows, it.Plan.Cols)
	s.singleGain.Resize(it.Plan.Rows, it.Plan.Cols)
	s.single.open(&s.task, s.singlePlan, s.singleGain, it)
	return &s.single
}

// A run is one call of Descend.
type run struct {
	*Solver
	it   *transport.Iterate
	gain mem.Matrix // of the iterate, whenever that is evaluated

	stage  stage
	target float64 // the estimated residual at which a descent hands over to be certified
}

// steer goes as far as float32 can without any float64 step, and lets float64 finish if it must.
func (r *run) steer(noise Noise) (end ending, err error) {
	d, residual := r.openSingle(r.it), float64(unknownResidual)
	d.use(d.load(r.stage.matrices))
	d.startAtPlan()
	d.perturb(noise)
	if r.stage.matrices == model && d.aim != Estimate {
		end, residual, err = coolWithCorrections(r.Solver, d, r.target, 0)
	} else {
		end, err = d.cool(r.target, residual)
	}
	if end == misled {
		r.stage = r.stage.next(evidence{ending: end})
		d.use(&d.full) // which made the corrections
		d.startAtPlan()
		end, err = d.cool(r.target, residual)
	}
	d.close(r.it)
	if err != nil {
		return end, err
	}
	d.p.MakeFeasible(d.w, r.it)
	if end != exhausted {
		return end, nil
	}
	if err := d.p.Evaluate(d.w, r.it, r.gain); err != nil {
		return end, err
	}
	return r.resume(evidence{ending: end, residual: min(residual, farResidual), previous: math.Inf(1)})
}

// certify finds the residual after a descent that ended so, and descends again until that is within the tolerance.
func (r *run) certify(end ending) error {
	t, m := &r.task, r.task.monitor
	for previous, stalls := math.Inf(1), 0; ; {
		residual, violation, err := r.certifyingStep()
		if err != nil {
			return err
		}
		m.Residual = residual
		if err := transport.CheckViolation(violation, m.Tolerance); err != nil || m.Converged() {
			return err
		}
		e := evidence{end, residual, previous, r.target, resolution[float32](t), isExhausted[float32](t)}
		if end != unstarted && r.stage.matrices == full && r.stage.next(e) == r.stage {
			r.target *= targetShare * max(m.Tolerance/residual, mostTightening)
		}
		if e.stalled() && r.stage == dearest {
			if r.settlesByValue() {
				return nil
			}
			stalls++
		}
		if stalls > mostStalls {
			return fault.NotConverged("the descent stalled at a residual of %.3g, above the tolerance %g; raise %v or %v",
				residual, m.Tolerance, fault.Name("Tolerance"), fault.Name("Epsilon"))
		}
		if end, err = r.resume(e); err != nil {
			return err
		}
		previous = residual
	}
}

// settlesByValue judges a certified plan where float64 cannot resolve the tolerance. Rounding moves a plan by
// its resolution, and where the plan has fractional entries, one step magnifies that by the exponents'
// size again. The residual then becomes what it is for ε = 0: the share of the objective that a step could gain.
func (r *run) settlesByValue() bool {
	w, p, m := r.task.w, r.task.p, r.task.monitor
	if resolution[float64](&r.task)*p.Magnitude/p.Temperature < m.Tolerance {
		return false
	}
	regularisers, _ := p.Regularisers(w, r.it)
	gap := p.Prospect(w, r.it, r.gain) - (r.it.Value - regularisers)
	share := max(gap, 0) / (p.Headroom(r.it.Value-regularisers) + p.Temperature)
	if !(share <= m.Tolerance) {
		return false
	}
	m.Residual = share
	return true
}

// certifyingStep evaluates the iterate, and finds how far one float64 step on the full matrices would
// move it. It also returns the violation of that step's marginals.
func (r *run) certifyingStep() (residual, violation float64, err error) {
	w, p, step := r.task.w, r.task.p, &r.double.sinkhorn
	if err := p.Evaluate(w, r.it, r.gain); err != nil {
		return 0, 0, err
	}
	step.Reset(w, &p.Sides)
	step.SetSmooth(p.B.Model.Basis)
	step.SetPotential(r.it.Potential, 1/p.Temperature)
	violation = step.Solve(r.gain, 1/p.Temperature, certifyingShare*min(r.target, 1)/detour)
	if err := w.Err(); err != nil {
		return 0, 0, err
	}
	step.Potential(r.it.Potential)
	return step.Distance(r.it.Plan) + max(violation, detour*(violation-sinkhorn.Resolution[float64]())), violation, nil
}

// resume descends from an evaluated iterate, at the stage that the evidence calls for.
func (r *run) resume(e evidence) (ending, error) {
	next := r.stage.next(e)
	if next.precision == single {
		return resume(r, r.openSingle(r.it), next, e)
	}
	r.double.open(&r.task, r.it.Plan, r.gain, r.it)
	return resume(r, &r.double, next, e)
}

func resume[F kernels.Float](r *run, d *descent[F], next stage, e evidence) (ending, error) {
	d.use(d.load(next.matrices))
	if next.matrices == model {
		if mem.Single[F]() {
			kernels.Convert(&d.w.Team, d.gain, r.gain)
		}
		d.correct(d.gain)
	}
	switch {
	case e.ending == unstarted || next.matrices != r.stage.matrices:
		d.startAtPlan()
	case next.precision != r.stage.precision:
		kernels.Convert(&d.w.Team, d.x, r.single.x)
	}
	if err := d.w.Err(); err != nil {
		return finished, err
	}
	r.stage = next
	var end ending
	var err error
	if next.matrices == model {
		end, _, err = coolWithCorrections(r.Solver, d, r.target, e.residual)
	} else {
		end, err = d.cool(r.target, e.residual)
	}
	d.close(r.it)
	if err == nil {
		d.p.MakeFeasible(d.w, r.it)
	}
	return end, err
}
