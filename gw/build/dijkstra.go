package build

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// measurePaths lowers dist, which must start at +Inf, to the lengths of the shortest paths.
//
// It runs Dijkstra's algorithm from each source, with one shortcut: the row of an earlier source already
// covers every path through that vertex, so the search takes the row and goes no further that way.
func (adj adjacency) measurePaths(dist []float64) {
	n := adj.n
	// A shortcut costs n steps. This many cost about one plain search, which bounds the worst case.
	maxShortcuts := len(adj.heads)/n + 8*bits.Len(uint(n))
	finished := make([]bool, n)
	var queue visitQueue
	// Scattered sources soon surround the remaining ones, however the vertices are numbered.
	for _, source := range rand.New(rand.NewPCG(0, 0)).Perm(n) {
		row := dist[source*n : (source+1)*n]
		row[source] = 0
		queue.push(visit{source, 0})
		for shortcuts := 0; len(queue) > 0; {
			at := queue.pop()
			switch v := at.vertex; {
			case at.distance > row[v]: // a shorter way was found since
			case finished[v] && shortcuts < maxShortcuts:
				shortcuts++
				relaxThrough(row, at.distance, dist[v*n:(v+1)*n])
			default:
				for a := adj.first[v]; a < adj.first[v+1]; a++ {
					if w, d := int(adj.heads[a]), at.distance+adj.lengths[a]; d < row[w] {
						row[w] = d
						queue.push(visit{w, d})
					}
				}
			}
		}
		finished[source] = true
	}
}

// relaxThrough sets row[j] = min(row[j], distance + onward[j]).
// Non-negative floats are ordered as their bits are, and the minimum of integers is cheaper.
func relaxThrough(row []float64, distance float64, onward []float64) {
	for j, d := range onward[:len(row)] {
		row[j] = math.Float64frombits(min(math.Float64bits(row[j]), math.Float64bits(distance+d)))
	}
}

type visit struct {
	vertex   int
	distance float64
}

// visitQueue is a binary heap with the nearest visit first. container/heap would allocate on every push.
type visitQueue []visit

func (q *visitQueue) push(v visit) {
	*q = append(*q, v)
	heap := *q
	i := len(heap) - 1
	for ; i > 0 && heap[(i-1)/2].distance > v.distance; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = v
}

func (q *visitQueue) pop() visit {
	heap := *q
	n := len(heap) - 1
	nearest, last := heap[0], heap[n]
	i := 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && heap[child+1].distance < heap[child].distance {
			child++
		}
		if heap[child].distance >= last.distance {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = last
	*q = heap[:n]
	return nearest
}
