// Package pair solves one pair of prepared spaces from end to end: it poses the problem, searches,
// and writes the plan in the caller's numbering.
package pair

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/measure"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/search"
	"github.com/gromov/gromov/gw/internal/stop"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// leastTouched is the number of entries from which page faults would delay the return after a deadline.
const leastTouched = 1 << 20

// A Solver holds the memory for one pair at a time.
type Solver struct {
	problem problem.Problem
	search  search.Solver
	iterate transport.Iterate
	anchors []search.Anchor
}

// Given is what a caller knows of one pair, in the caller's numbering. Each part may be nil.
type Given struct {
	Init    []float64
	Anchors [][2]int // of points that exist
}

// Solve couples a and b. It writes plan unless that is nil, and it may be Init. With ErrNotConverged or the workspace's error, the plan is still feasible.
func (s *Solver) Solve(w *mem.Workspace, c *config.Config, a, b *geometry.Space, given Given, plan []float64) (search.Result, error) {
	p, it := &s.problem, &s.iterate
	if err := p.Pose(w, a, b, &c.Objective); err != nil {
		return search.Result{}, err
	}
	it.Forget()
	how := c.Search
	if err := s.locate(a, b, given.Anchors); err != nil {
		return search.Result{}, err
	}
	how.Anchors = s.anchors
	if given.Init != nil {
		if err := p.Load(w, it, fault.Name("Init"), given.Init); err != nil {
			return search.Result{}, err
		}
	} else if len(plan) >= leastTouched && w.Interruptible() {
		s.touch(w, plan)
	}
	result, err := s.solve(w, &c.Objective, a, b, it, how)
	if plan != nil {
		p.Export(w, plan, it)
	}
	return result, err
}

// locate finds the anchors in the posed problem.
func (s *Solver) locate(a, b *geometry.Space, anchors [][2]int) error {
	s.anchors = s.anchors[:0]
	if err := cmp.Or(CheckAnchors(&a.Measure, a.Place, 0, anchors), CheckAnchors(&b.Measure, b.Place, 1, anchors)); err != nil {
		return err
	}
	for _, anchor := range anchors {
		kept := [2]int{slices.Index(a.Kept, anchor[0]), slices.Index(b.Kept, anchor[1])}
		if s.problem.Transposed {
			kept[0], kept[1] = kept[1], kept[0]
		}
		s.anchors = append(s.anchors, search.Anchor{Row: kept[0], Col: kept[1]})
	}
	return nil
}

// CheckAnchors refuses an anchor whose point on a side has no weight.
func CheckAnchors(m *measure.Measure, space fault.Place, side int, anchors [][2]int) error {
	for k := 0; k < len(anchors) && m.Len() < m.N; k++ {
		if !slices.Contains(m.Kept, anchors[k][side]) {
			return fault.Invalid("%v is a point of weight 0 in %v; leave that pair out", fault.Name("Anchors").At(k, side), space)
		}
	}
	return nil
}

// touch brings the memory of both plans in while there is time.
func (s *Solver) touch(w *mem.Workspace, plan []float64) {
	s.problem.Adopt(&w.Team, &s.iterate)
	for _, data := range [...][]float64{plan, s.iterate.Plan.Data} {
		if w.Err() == nil {
			kernels.Copy(&w.Team, data, nil)
		}
	}
}

// Improve is Solve for a caller who keeps the iterate, in the layout of a and b. It may be blank.
func (s *Solver) Improve(w *mem.Workspace, o *problem.Objective, a, b *geometry.Space, it *transport.Iterate, how search.Options) (search.Result, error) {
	if err := s.problem.Pose(w, a, b, o); err != nil {
		return search.Result{}, err
	}
	return s.solve(w, o, a, b, it, how)
}

// Evaluate returns the values of such an iterate.
func (s *Solver) Evaluate(w *mem.Workspace, o *problem.Objective, a, b *geometry.Space, it *transport.Iterate) (transport.Result, error) {
	p := &s.problem
	if err := cmp.Or(w.Err(), p.Pose(w, a, b, o)); err != nil {
		return transport.Result{}, err
	}
	p.Adopt(&w.Team, it)
	if err := p.Complete(w, it); err != nil {
		return transport.Result{}, err
	}
	result, _ := p.Assess(w, it, &stop.Monitor{})
	err := p.Sharpen(w, it, &result)
	return result, err
}
