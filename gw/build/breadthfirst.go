package build

import "math/bits"

// countHops writes the number of arcs between each connected pair into dist.
//
// It searches breadth first from 64 sources at once, one to each bit of a word,
// so sources that reach a vertex at the same depth share the walk over its arcs.
func (adj adjacency) countHops(dist []float64) {
	n := adj.n
	var (
		seen     = make([]uint64, n) // the sources that have reached each vertex
		arrived  = make([]uint64, n) // those that first reached it at this depth
		arriving = make([]uint64, n) // and those that will at the next
		frontier = make([]int32, 0, n)
		next     = make([]int32, 0, n)
	)
	for base := 0; base < n; base += 64 {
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
				for _, w := range adj.heads[adj.first[v]:adj.first[v+1]] {
					if fresh := sources &^ seen[w]; fresh != 0 {
						if arriving[w] == 0 {
							next = append(next, w)
						}
						arriving[w] |= fresh
						seen[w] |= fresh
					}
				}
			}
			frontier, next = next, frontier[:0]
			arrived, arriving = arriving, arrived
		}
	}
}
