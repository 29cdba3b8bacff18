// Package frankwolfe finds a stationary plan for ε = 0, by the conditional-gradient method of Frank
// and Wolfe (1956) as Vayer et al. (2019) apply it: each step moves the plan towards the vertex that
// its gain favours, by the best amount, since φ is quadratic along the way.
//
// Penalties on the sums are left to the oracle, and taken as linear along the way, which can only overstate
// them (Bredies, Lorenz and Maass, 2009).
package frankwolfe

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// The rise of φ that rounding can explain: that of light masses to the simplex's integers, and that
// of the products, over the size of the gain. Repeated points round alike, so each row adds to the latter.
const massNoise, productNoise, rowNoise = 0x1p-58, 0x1p-49, 0x1p-54

// leastHeadroom, over the size, keeps the relative rise meaningful at a discrepancy near 0.
const leastHeadroom = 1e-8

// An Oracle finds the vertex of the feasible plans that a gain favours most.
type Oracle interface {
	// ResetNear sets the marginals, and starts from guesses at a gain's column potentials and at its vertex, if any.
	ResetNear(w *mem.Workspace, sides *marginal.Sides, gain mem.Matrix, potential []float64, plan []simplex.Arc)
	// Solve goes on from the last vertex.
	Solve(gain mem.Matrix) error
	// Plan appends the vertex, row by row.
	Plan(arcs []simplex.Arc) []simplex.Arc
	Potential() []float64
}

// An Escape looks beyond a stationary plan.
type Escape interface {
	// Escape moves an evaluated iterate, which has this gain, to a better feasible plan if it knows one, and reports whether it did.
	Escape(it *transport.Iterate, gain mem.Matrix) bool
}

// A Solver holds the memory of a descent.
type Solver struct{ vertex, previous []simplex.Arc }

// A Method is the parts that a descent is built from. Escape and Known may be nil.
type Method struct {
	Oracle Oracle
	Escape Escape
	Known  *transport.Iterate // where another descent ended; a jump that lands on it needs no gain
}

// Descend improves a feasible iterate until a step's relative rise is within the tolerance.
func (s *Solver) Descend(w *mem.Workspace, p *problem.Problem, by Method, it *transport.Iterate, m *stop.Monitor) error {
	defer w.Release(w.Mark())
	gain := p.Take(w)
	if err := p.Evaluate(w, it, gain); err != nil {
		return err
	}
	d := descent{Solver: s, w: w, p: p, Method: by, it: it, gain: gain}
	return d.run(m, searched)
}

// Jump is Descend from the vertex that a hint favours. It overwrites the hint, and takes the
// iterate only as a guess at that vertex.
func (s *Solver) Jump(w *mem.Workspace, p *problem.Problem, by Method, hint mem.Matrix, it *transport.Iterate, m *stop.Monitor) error {
	defer w.Release(w.Mark())
	d := descent{Solver: s, w: w, p: p, Method: by, it: it, gain: hint}
	return d.run(m, whole)
}

// A descent keeps the gains of the iterate and of the newest vertex. While it goes from vertex to vertex, as
// most do, one matrix serves for both, and only the arcs of the plan are read or written.
type descent struct {
	*Solver
	Method
	w  *mem.Workspace
	p  *problem.Problem
	it *transport.Iterate

	gain, vertexGain, spare mem.Matrix
	atVertex                bool // the iterate is the last vertex, and gain is vertexGain
	target                  target
	penalty, vertexPenalty  float64
}

// A step goes the best share of the way to the vertex, or all of it.
type step int

const (
	searched step = iota
	whole
)

func (d *descent) run(m *stop.Monitor, first step) error {
	if err := d.begin(first); err != nil {
		return err
	}
	for kind := first; ; kind = searched {
		if err := d.findVertex(); err != nil {
			return err
		}
		if kind == whole && d.Known != nil && slices.Equal(d.vertex, d.p.ArcsOf(d.w, d.Known)) {
			d.it.CopyFrom(&d.w.Team, d.Known)
			_ = m.Count(d.p.Discrepancy(d.it.Value), 0) // a limit no longer matters
			return nil
		}
		slope, err := d.evaluateVertex(kind)
		if err != nil {
			return err
		}
		rise := math.Inf(1)
		if kind == searched {
			rise = d.step(slope)
		} else {
			d.moveToVertex()
		}
		limit := m.Count(d.p.Discrepancy(d.it.Value), d.relative(rise))
		switch {
		case !m.Converged() && limit != nil:
			return limit
		case !m.Converged():
		case limit != nil || d.Escape == nil || !d.Escape.Escape(d.it, d.gain):
			return d.w.Err()
		default:
			d.target.shortSteps = 0
			d.separateGains()
			if err := d.p.Evaluate(d.w, d.it, d.gain); err != nil {
				return err
			}
		}
	}
}

// begin takes an evaluated iterate that is as sparse as a vertex for the last one, so that only the rows in which the
// next differs cost products. Otherwise the last vertex is the zero matrix.
func (d *descent) begin(first step) error {
	if err := d.w.Err(); err != nil {
		return err
	}
	arcs, most := d.p.ArcsOf(d.w, d.it), d.gain.Rows+d.gain.Cols
	d.Oracle.ResetNear(d.w, &d.p.Sides, d.gain, d.it.Potential, arcs)
	mem.Resize(most, &d.vertex, &d.previous)
	switch d.vertex, d.vertexGain = d.vertex[:0], d.gain; {
	case first == whole:
	case len(arcs) > 0 && len(arcs) <= most:
		d.vertex, d.atVertex = append(d.vertex, arcs...), true
	default:
		d.vertexGain, d.spare = d.p.Take(d.w), d.gain
	}
	return d.w.Err()
}

// separateGains gives the iterate's gain a matrix of its own, whose entries are undefined if it had none.
func (d *descent) separateGains() {
	if d.spare.Rows == 0 {
		d.spare = d.p.Take(d.w)
	}
	d.gain, d.atVertex = d.spare, false
}

// findVertex finds the one that the gain favours.
func (d *descent) findVertex() error {
	if err := d.Oracle.Solve(d.gain); err != nil {
		return err
	}
	copy(d.it.Potential, d.Oracle.Potential())
	d.vertex, d.previous = d.Oracle.Plan(d.previous[:0]), d.vertex
	return nil
}

// evaluateVertex writes its gain. It returns the slope of φ on the way to it, if the step is to be searched.
func (d *descent) evaluateVertex(kind step) (slope float64, err error) {
	if kind == searched {
		slope = d.along(d.gain)
	}
	if len(d.previous) == 0 {
		d.p.GainOf(d.w, d.vertexGain, d.vertex)
	} else {
		d.p.AddChange(d.w, d.vertexGain, d.previous, d.vertex)
	}
	if sides := &d.p.Sides; sides.ArePenalised() {
		defer d.w.Release(d.w.Mark())
		rows, cols := mem.Zeros[float64](d.w, d.gain.Rows), mem.Zeros[float64](d.w, d.gain.Cols)
		simplex.AddSums(rows, cols, 1, d.vertex)
		d.penalty, d.vertexPenalty = sides.PenaltyOf(d.w, d.it.Plan), sides.Rows.Penalty(rows)+sides.Cols.Penalty(cols)
	}
	return slope, d.w.Err()
}

// along returns the inner product of a gain with the way from the iterate to the vertex.
func (d *descent) along(gain mem.Matrix) float64 {
	if d.atVertex {
		return simplex.Dot(d.vertex, gain) - simplex.Dot(d.previous, gain)
	}
	return simplex.Dot(d.vertex, gain) - kernels.Dot(&d.w.Team, d.it.Plan.Data, gain.Data)
}

// step goes the best share of the way to the vertex, or to a blend of vertices, and returns how far φ rose.
func (d *descent) step(slope float64) (rise float64) {
	way := line{slope, d.along(d.vertexGain) - slope, d.vertexPenalty - d.penalty}
	if d.target.shortSteps >= zigzagSteps {
		return d.stepConjugately(way)
	}
	length, rise := way.search()
	switch {
	case !(rise > 0): // which ends the descent, unless it escapes
		d.stay()
	case length == 1:
		d.moveToVertex()
	default:
		d.moveTowardsVertex(length)
	}
	d.target.count(length)
	return rise
}

// A line is φ along a way, less its value at the start: (slope − penalty)·t + curvature·t²/2, for t in [0, 1].
type line struct{ slope, curvature, penalty float64 }

func (l line) search() (length, rise float64) {
	length, l.slope = 1, l.slope-l.penalty
	if l.curvature < 0 {
		length = min(max(l.slope, 0)/-l.curvature, 1)
	}
	return length, length * (l.slope + length*l.curvature/2)
}

// stay gives the iterate its gain back, if the vertex's has overwritten that.
func (d *descent) stay() {
	if d.atVertex {
		d.p.AddChange(d.w, d.gain, d.vertex, d.previous)
		d.vertex, d.previous = d.previous, d.vertex
	}
}

func (d *descent) moveToVertex() {
	if d.atVertex {
		simplex.Add(d.it.Plan, -1, d.previous)
		simplex.Add(d.it.Plan, 1, d.vertex)
	} else {
		d.it.SetArcs(&d.w.Team, d.vertex)
	}
	d.gain, d.atVertex = d.vertexGain, true
	d.p.ReadSparseValue(d.it, d.vertex, d.gain)
}

// moveTowardsVertex leaves the iterate as it is if it is interrupted.
func (d *descent) moveTowardsVertex(length float64) {
	t, plan := &d.w.Team, d.it.Plan
	if d.atVertex { // the iterate's gain has been overwritten
		d.separateGains()
		kernels.Copy(t, d.gain.Data, d.vertexGain.Data)
		if d.p.AddChange(d.w, d.gain, d.vertex, d.previous); d.w.Err() != nil {
			return
		}
	}
	kernels.Affine(t, plan, 1-length, plan, 0)
	kernels.Axpby(t, d.gain.Data, 1-length, d.gain.Data, length, d.vertexGain.Data)
	simplex.Add(plan, length, d.vertex)
	d.p.ReadValue(t, d.it, d.gain)
}

// relative returns a rise as a share of what is left to gain.
func (d *descent) relative(rise float64) float64 {
	significant := max(rise-massNoise-(productNoise+rowNoise*float64(d.gain.Rows))*d.p.Size, 0)
	return min(significant/max(d.p.Headroom(d.it.Value-d.penalty), leastHeadroom*d.p.Size), 1)
}
