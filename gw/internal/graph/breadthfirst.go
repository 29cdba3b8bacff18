package graph

import (
	"math/bits"

	"github.com/gromov/gromov/gw/internal/mem"
)

// countHops writes the number of arcs between each connected pair into dist.
//
// It searches breadth first from 64 sources at once, one to each bit of a word,
// so sources that reach a vertex at the same depth share the walk over its arcs.
func (l *Lists) countHops(w *mem.Workspace, dist []float64) {
	defer w.Release(w.Mark())
	n := l.n
	var (
		seen     = mem.Zeros[uint64](w, n) // the sources that have reached each vertex
		arrived  = mem.Zeros[uint64](w, n) // those that first reached it at this depth
		arriving = mem.Zeros[uint64](w, n) // and those that will at the next
		frontier = mem.Take[int32](w, n)[:0]
		next     = mem.Take[int32](w, n)[:0]
	)
	for base := 0; base < n && w.Err() == nil; base += 64 {
		clear(seen)
		for v := base; v < min(base+64, n); v++ {
			seen[v] = 1 << (v - base)
			arrived[v] = seen[v]
			frontier = append(frontier, int32(v))
		}
		for depth := 0.0; len(frontier) > 0; depth++ {
			for _, v := range frontier {
				sources := arrived[v]
				arrived[v] = 0
				for rest := sources; rest != 0; rest &= rest - 1 {
					dist[(base+bits.TrailingZeros64(rest))*n+int(v)] = depth
				}
				for _, head := range l.heads[l.first[v]:l.first[v+1]] {
					if fresh := sources &^ seen[head]; fresh != 0 {
						if arriving[head] == 0 {
							next = append(next, head)
						}
						arriving[head] |= fresh
						seen[head] |= fresh
					}
				}
			}
			frontier, next = next, frontier[:0]
			arrived, arriving = arriving, arrived
		}
	}
}

// lowerHops is Lower for edges of length 1.
func (l *Lists) lowerHops(w *mem.Workspace, dist []float64, source int32) {
	reached := append(mem.Take[int32](w, l.n)[:0], source)
	for k := 0; k < len(reached); k++ {
		v := reached[k]
		for _, head := range l.heads[l.first[v]:l.first[v+1]] {
			if dist[v]+1 < dist[head] {
				dist[head], reached = dist[v]+1, append(reached, head)
			}
		}
	}
}
