// Package multiscale finds a sparse plan between two large spaces at ε = 0, in memory linear in their points.
//
// The spaces are factored, so that a pair's gain is a short inner product, and cut into ever smaller clusters.
// The default search chooses the basin between a few hundred of those. Each finer level inherits the plan, and
// improves it by passes of exact transport within small blocks of its arcs (as in the domain decomposition of
// Bonafini and Schmitzer, 2021), under a gain that follows the plan.
package multiscale

import (
	"context"
	"errors"

	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/factor"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/parallel"
	"github.com/gromov/gromov/gw/internal/simplex"
)

// An Arc is an entry of a plan, between the caller's points.
type Arc struct {
	Row, Col int
	Mass     float64
}

// A Result has the fields of gw.Matching.
type Result struct {
	Arcs                       []Arc
	Discrepancy, StandardError float64
}

var spaceNames = [2]fault.Place{fault.Space("a"), fault.Space("b")}

// A worker's memory serves the coarse search or the blocks.
type worker struct {
	numberer geometry.Numberer
	pair     pair.Solver
	blocks   blockSolver
}

// A matcher is one call of Match.
type matcher struct {
	ctx    context.Context
	config *config.Config
	pool   parallel.Pool[worker]
	pairing

	flows   []simplex.Flow // the plan between the sides' nodes
	moments mem.Matrix
	tangent tangent
	chart   chart
	placed  []placed
	passes  int
}

// Obstacle returns why two inputs whose shapes have been checked cannot be matched here, or nil if they can.
func Obstacle(c *config.Config, inputs *[2]geometry.Input) *fault.Phrase {
	var reason fault.Phrase
	switch a, b := factor.Obstacle(&inputs[0]), factor.Obstacle(&inputs[1]); {
	case !c.Loss.IsSquare:
		reason = fault.Say("only the square loss keeps a low rank")
	case c.Cost != nil:
		reason = fault.Say("%v has no low rank", fault.Name("Cost"))
	case a != "":
		reason = fault.Say("%v has no low-rank model (%s)", spaceNames[0], a)
	case b != "":
		reason = fault.Say("%v has no low-rank model (%s)", spaceNames[1], b)
	default:
		return nil
	}
	return &reason
}

// Match couples two inputs that have no [Obstacle], under exact or partial marginals.
// With ErrNotConverged or the context's error, the plan is still feasible.
func Match(ctx context.Context, c *config.Config, inputs [2]geometry.Input, anchors [][2]int) (Result, error) {
	return newMatcher(ctx, c).run(&inputs, anchors)
}

func newMatcher(ctx context.Context, c *config.Config) *matcher {
	return &matcher{ctx: ctx, config: c, pairing: pairing{featureWeight: c.FeatureWeight}, pool: parallel.Pool[worker]{Backend: c.Backend, Workers: c.Workers}}
}

func (m *matcher) run(inputs *[2]geometry.Input, anchors [][2]int) (Result, error) {
	if err := m.open(inputs, anchors); err != nil {
		return Result{}, err
	}
	err := m.factor(inputs)
	if err == nil {
		err = m.cluster()
	}
	if err == nil {
		err = m.search(anchors)
	}
	if errors.As(err, new(*fault.Error)) {
		return Result{}, err
	}
	if err == nil {
		err = m.refine()
	}
	return conclusion{m, inputs}.result(err)
}

// each runs tasks side by side.
func (m *matcher) each(count int, task func(*mem.Workspace, *worker, int) error) error {
	return m.pool.Each(m.ctx, count, task)
}

// finish runs a short step that cannot fail, even after the context's end.
func (m *matcher) finish(step func(*mem.Workspace)) {
	_ = m.pool.Alone(context.Background(), func(w *mem.Workspace, _ *worker) error {
		step(w)
		return nil
	})
}

// open validates the spaces and the anchors, and starts from one node on each side.
func (m *matcher) open(inputs *[2]geometry.Input, anchors [][2]int) error {
	err := m.each(len(m.sides), func(_ *mem.Workspace, _ *worker, side int) error {
		s := &m.sides[side]
		if err := s.Open(new(mem.Workspace), spaceNames[side], &inputs[side], m.config.UsesFeatures()); err != nil {
			return err
		}
		s.rule, s.starts = m.config.Marginals[side], []int32{0, int32(s.Len())}
		return pair.CheckAnchors(&s.Measure, spaceNames[side], side, anchors)
	})
	if err != nil {
		return err
	}
	a, b := &m.sides[0], &m.sides[1]
	m.total = int64(mostUnits / (1/a.share() + 1/b.share()))
	if both := int64(a.Len()) * int64(b.Len()); both < m.total {
		m.total -= m.total % both
	}
	return nil
}

// factor finds both spaces' vectors.
func (m *matcher) factor(inputs *[2]geometry.Input) error {
	var landmarks [2]*factor.Landmarks
	var counts [2]int
	err := m.each(len(m.sides), func(w *mem.Workspace, _ *worker, side int) error {
		if s := &m.sides[side]; s.Exact {
			s.FromPoints(w, &inputs[side])
		} else {
			if landmarks[side] = s.ChooseLandmarks(w); landmarks[side].Longest() > geometry.Largest {
				return fault.Invalid("%v has a path of length %g, beyond which the discrepancy could overflow; use larger units", spaceNames[side], landmarks[side].Longest())
			}
			counts[side] = landmarks[side].Len()
		}
		return w.Err()
	})
	// One space at a time holds its landmarks' relations, which outweigh all else.
	for side := 0; side < len(m.sides) && err == nil; side++ {
		err = m.each(counts[side], func(w *mem.Workspace, _ *worker, k int) error {
			if w.Err() == nil {
				landmarks[side].Measure(w, k)
			}
			return w.Err()
		})
	}
	if err != nil {
		return err
	}
	return m.each(len(m.sides), func(w *mem.Workspace, _ *worker, side int) error {
		if landmarks[side] != nil {
			landmarks[side].Factor(w, &inputs[side])
		}
		return w.Err()
	})
}

// cluster orders both spaces' points, and makes their coarse clusters the nodes.
func (m *matcher) cluster() error {
	var splitters [2]*splitter
	var starts [2][]int32
	factor.ShareCentre(&m.sides[0].Space, &m.sides[1].Space)
	err := m.each(len(m.sides), func(w *mem.Workspace, _ *worker, side int) error {
		splitters[side] = newSplitter(&m.sides[side].Space, m.config.FeatureWeight)
		starts[side] = splitters[side].coarsen(w)
		return w.Err()
	})
	if err != nil {
		return err
	}
	if err := m.each(len(starts[0])+len(starts[1])-2, func(w *mem.Workspace, _ *worker, node int) error {
		side := min(node/(len(starts[0])-1), 1)
		node -= side * (len(starts[0]) - 1)
		splitters[side].halve(int(starts[side][node]), int(starts[side][node+1]))
		return w.Err()
	}); err != nil {
		return err
	}
	_ = m.each(len(m.sides), func(_ *mem.Workspace, _ *worker, side int) error {
		s := &m.sides[side]
		s.Rearrange(splitters[side].order)
		s.weigh(m.total)
		s.starts = starts[side]
		s.findCentroids()
		return nil
	})
	m.flows = m.anyPlan()
	return nil
}

// anyPlan matches the nodes in order.
func (m *matcher) anyPlan() []simplex.Flow {
	flows, masses := []simplex.Flow{{Units: m.total}}, [2][]int64{m.sides[0].masses(), m.sides[1].masses()}
	for side := range m.sides {
		spare := simplex.Flow{Row: leftOut, Col: leftOut, Units: m.sides[side].unitsOf(0, int32(m.sides[side].Len())) - m.total}
		if *nodeOn(&spare, side) = 0; spare.Units > 0 {
			flows = append(flows, spare)
		}
	}
	for side, masses := range masses {
		flows = shareOut(flows, side, []int32{0, int32(len(masses))}, masses)
	}
	return flows
}

// linearise sets the moments and the tangent to those of some flows.
func (m *matcher) linearise(flows []simplex.Flow) {
	m.moments = m.newMoments()
	m.finish(func(w *mem.Workspace) {
		m.addMoments(w, m.moments, flows)
		m.tangent = m.tangentAt(w, m.moments)
	})
}
