package multiscale

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/kernels"
)

// search solves the problem between the first level's centroids by the default search, and sets the tangent to
// that of its plan. The flows are then one step from there.
func (m *matcher) search(anchors [][2]int) error {
	c, a, b := *m.config, &m.sides[0], &m.sides[1]
	c.Search.Rule = stop.Rule{Tolerance: coarseTolerance, MaxIterations: coarseIterations}
	var given pair.Given
	for _, anchor := range anchors {
		given.Anchors = append(given.Anchors, [2]int{a.nodeOf(anchor[0]), b.nodeOf(anchor[1])})
	}
	var spaces [2]geometry.Space
	plan := make([]float64, a.nodes()*b.nodes())
	err := m.pool.Alone(m.ctx, func(w *mem.Workspace, own *worker) error {
		for side := range spaces {
			how := c.Geometry(loss.Role(side), m.sides[1-side].nodes(), &own.numberer)
			if err := spaces[side].Prepare(w, spaceNames[side], m.sides[side].summary(w), how); err != nil {
				return cmp.Or(w.Err(), err)
			}
		}
		_, err := own.pair.Solve(w, &c, &spaces[0], &spaces[1], given, plan)
		return fault.Fatal(err)
	})
	if err != nil {
		return err
	}
	var flows []simplex.Flow
	for at, mass := range plan {
		if mass > 0 {
			flows = append(flows, simplex.Flow{Row: int32(at / b.nodes()), Col: int32(at % b.nodes()), Units: int64(mass * float64(m.total))})
		}
	}
	m.linearise(flows)
	_, err = m.pass(len(m.flows))
	return err
}

// nodeOf returns the node of one of the caller's points, which must have weight.
func (s *side) nodeOf(point int) int {
	node, isFirst := slices.BinarySearch(s.starts, int32(slices.Index(s.Kept, point)))
	if !isFirst {
		node--
	}
	return node
}

// summary returns the space of the nodes, with their mean relations and features.
func (s *side) summary(w *mem.Workspace) geometry.Input {
	defer w.Release(w.Mark())
	n := s.nodes()
	in := geometry.Input{N: n, C: make([]float64, n*n)}
	for node, units := range s.masses() {
		in.Weights, in.Features = append(in.Weights, float64(units)), append(in.Features, s.centroids.Row(node)[:s.Features]...)
	}
	form := geometry.Form[float64]{Sym: s.Core}
	form.PullBack(w, kernels.Dense(n, n, in.C), s.centroids.Slice(0, n, s.Features, s.centroids.Cols))
	euclid.MirrorUpper(in.C, n)
	return in
}
