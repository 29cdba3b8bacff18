package mirror

import (
	"math"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// A Schedule is a geometric series of temperatures, and how to step at each.
type Schedule struct {
	From, To float64
	Steps    int     // at least 1; the last is at To
	Sweeps   int     // of Sinkhorn's iteration in a step, at most
	Damping  float64 // the share of a whole step
	Exact    bool    // the full forms steer, and not the models
	Adaptive bool    // the damping halves after a step that overshoots, and otherwise grows

	// Brisk is the relative change of φ in a step below which temperatures are skipped, in proportion.
	Brisk   float64
	Matched float64 // a headroom below this share of the size skips as many as can be: little is left to decide
	Frozen  float64 // a first step that changes the plan by less is the last: colder ones would not move it
	Floor   float64 // so is a step at a temperature below this share of the headroom that it leaves

	// Pace, unless it is nil, is shared by annealings of which only the best matter.
	Pace *Pace

	Noise Noise
	// Prior, if it has rows, is the logarithm of a weight on each pair. As a gain, it fades with the temperature.
	Prior mem.Matrix
}

// A Pace ends annealings that are behind after their first step, which already tells most of where they will end.
type Pace struct {
	Record float64 // the best prospect after a first step so far
	Gap    float64 // the share of its headroom by which another may trail
}

// Anneal takes one loose step at each temperature, as in graduated assignment (Gold and Rangarajan, 1996),
// in float32. It leaves the iterate unrounded, and in hint the gain for a further step.
func (s *Solver) Anneal(w *mem.Workspace, p *problem.Problem, it *transport.Iterate, schedule *Schedule, hint mem.Matrix, m *stop.Monitor) error {
	s.task = task{w: w, p: p, monitor: m, temperature: schedule.From, damping: schedule.Damping}
	return annealer[float32]{s.openSingle(it)}.anneal(it, schedule, hint)
}

// AnnealFinely is Anneal in float64, for temperatures far below the size of the gain.
func (s *Solver) AnnealFinely(w *mem.Workspace, p *problem.Problem, it *transport.Iterate, schedule *Schedule, hint mem.Matrix, m *stop.Monitor) error {
	s.task = task{w: w, p: p, monitor: m, temperature: schedule.From, damping: schedule.Damping}
	s.double.open(&s.task, it.Plan, hint, it)
	return annealer[float64]{&s.double}.anneal(it, schedule, hint)
}

// An annealer takes a descent through a schedule.
type annealer[F kernels.Float] struct{ *descent[F] }

func (d annealer[F]) anneal(it *transport.Iterate, schedule *Schedule, hint mem.Matrix) error {
	defer d.w.Release(d.w.Mark())
	defer d.close(it)
	by := model
	if schedule.Exact {
		by = full
	}
	d.use(d.load(by))
	d.startAtPlan()
	d.perturb(schedule.Noise)
	prior, step := mem.TakeAs[F](d.w, schedule.Prior), d.fixedStep
	if schedule.Adaptive {
		d.mixer.Reset(d.w, 2, len(d.x.Data)) // only for the slopes of the last move
		step = d.adaptiveStep
	}
	ratio := math.Pow(schedule.From/schedule.To, 1/float64(max(schedule.Steps-1, 1)))
	for left := schedule.Steps - 1; left >= 0; left-- {
		before := d.value
		d.temperature = schedule.To * math.Pow(ratio, float64(left))
		d.project(d.gainWith(prior), schedule.Sweeps)
		change, err := step()
		if err == nil {
			err = d.count(change)
		}
		if err != nil {
			return err
		}
		if left == schedule.Steps-1 && change < schedule.Frozen || d.temperature < schedule.Floor*d.p.Headroom(d.value) {
			break
		}
		if left == schedule.Steps-1 && left > 0 && schedule.Pace != nil && d.trails(schedule.Pace, it, hint, prior) {
			break
		}
		left = max(left-d.skipped(schedule, before), min(left, 1))
	}
	kernels.Convert(&d.w.Team, hint, d.gainWith(prior))
	return d.w.Err()
}

// skipped returns how many temperatures to leave out, after a step from a value.
func (d annealer[F]) skipped(schedule *Schedule, before float64) int {
	rise, brisk := math.Abs(d.value-before), schedule.Brisk*math.Abs(before)
	switch {
	case d.p.Headroom(d.value) < schedule.Matched*d.p.Size:
		return mostSkipped
	case rise < brisk:
		return int(min(brisk/rise-1, mostSkipped))
	}
	return 0
}

func (d annealer[F]) trails(pace *Pace, it *transport.Iterate, hint mem.Matrix, prior kernels.Matrix[F]) bool {
	d.close(it)
	kernels.Convert(&d.w.Team, hint, d.gainWith(prior))
	prospect := d.p.Prospect(d.w, it, hint)
	pace.Record = max(pace.Record, prospect)
	return prospect < pace.Record-pace.Gap*d.p.Headroom(pace.Record)
}

func (d annealer[F]) gainWith(prior kernels.Matrix[F]) kernels.Matrix[F] {
	gain := d.currentGain()
	if prior.Rows == 0 {
		return gain
	}
	kernels.Axpby(&d.w.Team, d.gain.Data, 1, gain.Data, d.temperature, prior.Data)
	return d.gain
}

// fixedStep takes the plan from the Sinkhorn solver, and moves x towards that plan's. It returns the plan's change.
func (d annealer[F]) fixedStep() (change float64, err error) {
	if err := d.w.Err(); err != nil {
		return 0, err
	}
	change = d.sinkhorn.Plan(d.plan)
	y := d.op.Reduce(d.w, d.plan)
	d.op.AddCore(d.w, d.x, d.damping, y, 1-d.damping)
	if err := d.w.Err(); err != nil {
		return 0, err
	}
	d.estimate(d.x, y)
	return change, nil
}

// adaptiveStep is fixedStep with a damping that follows the slopes.
func (d annealer[F]) adaptiveStep() (change float64, err error) {
	m, err := d.record(false)
	if err != nil {
		return 0, err
	}
	if overshot := m.arriving < -math.Abs(m.leaving)/2; overshot {
		d.damping /= 2
	} else {
		d.damping = min(d.damping*annealingGrowth, 1)
	}
	d.plainStep()
	return m.change, nil
}

// project solves a step's inner problem loosely. In float64, which is for problems whose huge entries
// magnify the marginals' errors, it solves more tightly.
func (d annealer[F]) project(gain kernels.Matrix[F], sweeps int) {
	scale, tight := 1/d.temperature, looseViolation*math.Sqrt(d.temperature/d.p.Size)
	switch {
	case mem.Single[F]():
		d.sinkhorn.Approach(gain, scale, looseViolation, sweeps)
	case d.p.Sides.Rows.IsRelaxed() && d.p.Sides.Cols.IsRelaxed():
		d.sinkhorn.Approach(gain, scale, tight, fineSweeps)
	default:
		d.sinkhorn.Solve(gain, scale, tight)
	}
}
