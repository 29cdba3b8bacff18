package bound

import (
	"unsafe"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// ProfileWords returns the float64s in the profile of a space of n points.
func ProfileWords(n int) float64 { return mem.Words(2*rowBins+1, n) + 4*entryBins }

// Reserve makes room for the bounds between spaces of n and of m points.
func (b *Bounder) Reserve(r *mem.Room, n, m int) {
	longer, sorted := max(n, m), min(max(n, m), mostSorted)
	mem.Slices(r, longer, &b.samples)
	mem.Slices(r, sorted*sorted, &b.all)
	b.sorter.reserve(r, max(longer, sorted*sorted))
	mem.Slices(r, longer, &b.row, &b.rows, &b.cols)
	mem.Matrices(r, n, m, &b.gain)
	b.simplex.Reserve(r, n, m)
}

func (s *sorter) reserve(r *mem.Room, samples int) {
	mem.Slices(r, samples, &s.samples)
	mem.Slices(r, bucketsPerSample*samples, &s.starts)
}

// SketchWords returns the float64s in the sketch of a space of an extent.
func SketchWords(e geometry.Extent) float64 {
	const codesPerWord, wordBytes = 4, 8
	codes := 2*entryBins + float64(e.N)*float64(2*rowBins+e.Features)
	return float64(unsafe.Sizeof(Sketch{})+unsafe.Sizeof(geometry.Cloud{}))/wordBytes + codes/codesPerWord + float64(e.N+e.Features)
}

// Reserve makes room for the sketches of spaces of an extent.
func (c *Codec) Reserve(r *mem.Room, e geometry.Extent) {
	for _, p := range [...]*Profile{&c.exact, &c.decoded} {
		mem.Slices(r, 2*entryBins, &p.entries)
		mem.Slices(r, e.N, &p.lengths)
		mem.Matrices(r, 2*rowBins, e.N, &p.rows)
	}
	mem.Slices(r, e.N, &c.equal, &c.features.Lengths)
	mem.Matrices(r, e.Features, e.N, &c.features.Coordinates)
}

// CountCost adds what a caller's cost makes the best bound allocate: two matrices, and their transport.
func CountCost(r *mem.Room, n, m int) {
	var own mem.Room
	new(transport.Plain).Reserve(&own, n, m)
	r.KeepBytes(own.Total(1))
	r.Keep(2 * mem.Words(n, m))
}
