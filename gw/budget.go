package gw

import (
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/gradient"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/parallel"
	"github.com/gromov/gromov/internal/bytesize"
)

// A use is what a Solver is for, which decides what memory it takes.
type use int

const (
	manyCalls use = iota // a caller's own
	oneCall
	oneGradient
)

// mostReserved is the need above which only a budget makes a Solver reserve. Most data uses half of it or
// less, and beside such a solve an allocation takes no time.
const mostReserved = bytesize.GiB

// A demand is all that the memory of a call on one pair depends on.
type demand struct {
	a, b                      geometry.Extent
	anchors                   int
	linear, entropic, relaxed bool
	isTransport               bool
}

// admit refuses a call that could exceed the budget. It reserves all that the call could need if the budget
// is tight, or if later calls are to allocate nothing.
func (s *Solver) admit(d demand, opt *Options) error {
	c, hasPlan := &s.config, len(opt.Plan) >= d.a.N*d.b.N
	d.anchors, d.linear, d.entropic = len(opt.Anchors), opt.FeatureWeight > 0, opt.Epsilon+opt.RelativeEpsilon > 0
	d.relaxed = c.IsRelaxed()
	ahead := s.use == manyCalls && hasPlan && d != s.reserved
	if c.Budget == 0 && !ahead {
		return nil
	}
	var room mem.Room
	if s.reserve(&room, &d); !hasPlan {
		room.Keep(float64(d.a.N) * float64(d.b.N))
	}
	need := room.Total(parallel.Processors(c.Workers))
	if err := c.Budget.Check("the solve", need); err != nil {
		return err
	}
	if c.Budget.IsTight(need) || ahead && (c.Budget > 0 || need <= mostReserved) {
		room = mem.Room{Allocates: true}
		s.reserve(&room, &d)
		room.Furnish(&s.workspace)
		s.reserved = d
	}
	return nil
}

func (s *Solver) reserve(r *mem.Room, d *demand) {
	if d.relaxed {
		mem.Slices(r, d.a.N+d.b.N, &s.sums)
	}
	if d.isTransport {
		s.plain.Reserve(r, d.a.N, d.b.N)
		return
	}
	shape := s.config.Shape(d.a, d.b, d.anchors)
	s.numberer.Reserve(r, shape.Rows.N)
	s.a.Reserve(r, d.a)
	s.b.Reserve(r, d.b)
	if s.pair.Reserve(r, &shape); s.use == oneGradient {
		gradient.Count(r, d.a, d.b, s.config.Marginals)
	}
}
