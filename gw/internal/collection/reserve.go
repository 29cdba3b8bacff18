package collection

import (
	"cmp"
	"unsafe"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/bound"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
)

const wordBytes = 8

// A seating is what the budget allows a call on an index.
type seating struct {
	count   int // of workers; 0 for any number
	furnish func(*mem.Workspace, *worker)
}

// admit refuses a call if the budget has no room for so many members and for one query of an extent.
// The zero extent stands for the members' own.
func (s *snapshot) admit(what string, query geometry.Extent, members int) (seating, error) {
	if s.config.Budget == 0 {
		return seating{}, nil
	}
	extent := s.survey.Extent
	if !s.config.Loss.IsSquare { // Points are also prepared in factors, to be sketched
		extent.Rank = max(extent.Rank, min(extent.Dimension+2, extent.N))
	}
	var shared, own mem.Room
	s.countShared(&shared, cmp.Or(query, extent), members)
	new(worker).reserve(&own, extent)
	b := batch.New(s.config)
	err := b.AdmitIndex(extent, batch.Demand{What: what, First: query, Tasks: members, Shared: shared.Kept(), WorkerWords: float64(own.Kept()) / wordBytes})
	if err != nil || b.Furnish == nil {
		return seating{count: b.Seats}, err
	}
	return seating{b.Seats, func(w *mem.Workspace, m *worker) {
		b.Furnish(w, &m.Memory)
		m.reserve(&mem.Room{Allocates: true}, extent)
	}}, nil
}

// countShared adds the members, their candidates and neighbours, a plan, and what a loss or a relative ε adds.
func (s *snapshot) countShared(r *mem.Room, query geometry.Extent, members int) {
	const (
		rounding = 1.25 // the allocator's, of buffers as small as a member's
		growth   = 2    // of a list that is appended to
	)
	if !s.config.Loss.IsSquare {
		new(geometry.Space).Reserve(r, query) // query.plain
	}
	each := growth * (uintptr(bound.Tightest+1)*unsafe.Sizeof(candidate{}) + unsafe.Sizeof(Neighbor{}))
	if s.config.IsRelative() {
		each += 2 * unsafe.Sizeof(geometry.Space{})
	}
	r.Keep(rounding*s.words + float64(members)*float64(each)/wordBytes + mem.Words(query.N, s.survey.Largest))
}

// reserve makes room for what a worker has beside a batch's memory.
func (m *worker) reserve(r *mem.Room, e geometry.Extent) {
	m.codec.Reserve(r, e)
	m.space.Reserve(r, e)
	mem.Slices(r, e.Dense*e.Dense, &m.matrix)
}

// memberWords bounds the float64s that a member keeps of an input of an extent.
func memberWords(in geometry.Input, e geometry.Extent) float64 {
	const own = float64(unsafe.Sizeof(archive{})+unsafe.Sizeof(new(member))) / wordBytes
	return own + float64(len(in.C)+len(in.Points)+len(in.Weights)+len(in.Features)+3*e.Edges) + bound.SketchWords(e)
}
