package batch

import (
	"cmp"

	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/internal/bytesize"
)

// A Demand is what a call on many spaces needs beside them.
type Demand struct {
	What        string          // names the call in errors
	First       geometry.Extent // of the space that meets each input; zero if they meet each other
	Tasks       int             // that can run side by side; 0 for any number
	Shared      bytesize.Size
	WorkerWords float64 // that each worker keeps beside its Memory

	Bounds   bool // the spaces get profiles, and the workers bounds
	Unsolved bool // no pair is solved
	OwnFirst bool // the workers prepare first arguments of their own
}

// Admit refuses a call that one worker cannot do within the budget. Otherwise it seats as many as fit,
// which changes no result.
func (b *Batch) Admit(inputs []geometry.Input, d Demand) error {
	c := &b.Config
	if c.Budget == 0 || len(inputs) == 0 {
		return nil
	}
	var spaces mem.Room
	var second geometry.Extent
	var space geometry.Space
	for _, in := range inputs {
		extent := c.Extent(in)
		second = second.Union(extent)
		if space.Reserve(&spaces, extent); !c.Loss.IsSquare { // it may be prepared for both roles
			space.Reserve(&spaces, extent)
		}
		if d.Bounds {
			spaces.Keep(bound.ProfileWords(in.N))
		}
	}
	d.Shared += spaces.Kept()
	return b.seat(second, d)
}

// seat is Admit for inputs of an extent, whose memory the demand includes.
func (b *Batch) seat(second geometry.Extent, d Demand) error {
	c := &b.Config
	if d.First.N == 0 {
		d.First = second
	}
	reserve := func(r *mem.Room, m *Memory) {
		r.Keep(d.WorkerWords)
		m.reserve(r, c, &d, second)
	}
	var room mem.Room
	reserve(&room, new(Memory))
	// Threads that have no task of their own help with the kernels.
	shared, worker := d.Shared+new(mem.Room).Total(b.Processors()-1), room.Total(1)
	if err := c.Budget.Check(d.What, shared+worker); err != nil {
		return err
	}
	seats := b.Processors()
	if d.Tasks > 0 {
		seats = min(seats, d.Tasks)
	}
	c.Seats = max(int(min(bytesize.Size(seats), (bytesize.Size(c.Budget)-shared)/worker)), 1)
	if b.Seats = c.Seats; c.Budget.IsTight(shared + bytesize.Size(c.Seats)*worker) {
		b.Furnish = func(w *mem.Workspace, m *Memory) {
			room := mem.Room{Allocates: true}
			reserve(&room, m)
			room.Furnish(w)
		}
	}
	return nil
}

func (m *Memory) reserve(r *mem.Room, c *config.Config, d *Demand, second geometry.Extent) {
	either := d.First.Union(second)
	m.Numberer.Reserve(r, either.N)
	r.Borrow(either.Scratch())
	if d.OwnFirst {
		m.Own.Reserve(r, d.First)
	}
	if d.Bounds {
		m.Bounder.Reserve(r, d.First.N, second.N)
	}
	if !d.Unsolved {
		shape := c.Shape(d.First, second, 0)
		m.Pair.Reserve(r, &shape)
	}
}

// AdmitIndex is Admit for an index, which keeps no space prepared. The demand includes the memory of its
// members, whose extent is given, and gets that of a query, as large as any member if it has no extent.
func (b *Batch) AdmitIndex(members geometry.Extent, d Demand) error {
	if b.Config.Budget == 0 || members.N == 0 {
		return nil
	}
	var own mem.Room
	query := cmp.Or(d.First, members)
	new(geometry.Space).Reserve(&own, query)
	own.Keep(bound.ProfileWords(query.N))
	d.Shared, d.Bounds = d.Shared+own.Kept(), true
	return b.seat(members, d)
}

// AdmitBound is Admit for the lower bound of one pair.
func (b *Batch) AdmitBound(first, second geometry.Input, hasCost bool) error {
	var own mem.Room
	extent := b.Config.Extent(first)
	new(geometry.Space).Reserve(&own, extent)
	own.Keep(bound.ProfileWords(first.N))
	if hasCost {
		bound.CountCost(&own, first.N, second.N)
	}
	return b.Admit([]geometry.Input{second}, Demand{What: "the bound", First: extent, Tasks: 1, Shared: own.Kept(), Bounds: true, Unsolved: true})
}
