package graph

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/gromov/gromov/gw/internal/mem"
)

// measurePaths lowers dist, which must start at +Inf, to the lengths of all shortest paths.
//
// It runs Dijkstra's algorithm from each source, with one shortcut: the row of an earlier source already
// covers every path through that vertex, so the search takes the row and goes no further that way.
func (l *Lists) measurePaths(w *mem.Workspace, dist []float64) {
	defer w.Release(w.Mark())
	n, queue, finished := l.n, newQueue(w, l.n), mem.Zeros[int32](w, l.n)
	// A shortcut costs n steps. This many cost about one plain search, which bounds the worst case.
	maxShortcuts := len(l.heads)/n + 8*bits.Len(uint(n))
	// Scattered sources soon surround the remaining ones, however the vertices are numbered.
	var random rand.PCG
	sources := mem.Identity(mem.Take[int32](w, n))
	for k := 0; k < n && w.Err() == nil; k++ {
		drawn := k + int(random.Uint64()%uint64(n-k))
		sources[k], sources[drawn] = sources[drawn], sources[k]
		row := dist[int(sources[k])*n:][:n]
		row[sources[k]] = 0
		queue.lower(sources[k], 0)
		for shortcuts := 0; queue.size > 0; {
			switch v, distance := queue.pop(); {
			case distance > row[v]: // a shortcut has found a shorter way since
			case finished[v] == 1 && shortcuts < maxShortcuts:
				shortcuts++
				relaxThrough(row, distance, dist[int(v)*n:][:n])
			default:
				l.relax(&queue, row, v)
			}
		}
		finished[sources[k]] = 1
	}
}

// Lower lowers each dist[v] to the length of the shortest path from a source. If dist holds the distances from
// other sources, it visits only the vertices that this one is nearer to.
func (l *Lists) Lower(w *mem.Workspace, dist []float64, source int32) {
	defer w.Release(w.Mark())
	dist[source] = 0
	if l.lengths == nil {
		l.lowerHops(w, dist, source)
		return
	}
	queue := newQueue(w, l.n)
	for queue.lower(source, 0); queue.size > 0; {
		v, _ := queue.pop()
		l.relax(&queue, dist, v)
	}
}

func (l *Lists) relax(queue *queue, dist []float64, v int32) {
	first, end, here := l.first[v], l.first[v+1], dist[v]
	lengths := l.lengths[first:end]
	for a, next := range l.heads[first:end] {
		if d := here + lengths[a]; d < dist[next] {
			dist[next] = d
			queue.lower(next, d)
		}
	}
}

// relaxThrough sets row[j] = min(row[j], distance + onward[j]).
// Non-negative floats are ordered as their bits are, and the minimum of integers is cheaper.
func relaxThrough(row []float64, distance float64, onward []float64) {
	for j, d := range onward[:len(row)] {
		row[j] = math.Float64frombits(min(math.Float64bits(row[j]), math.Float64bits(distance+d)))
	}
}

// A queue is a heap of vertices with the nearest first. Each node has four children, whose least is found without branches.
type queue struct {
	size     int
	keys     []uint64 // the bits of the distances, and all ones for four places past the end
	vertices []int32
	places   []int32 // of each vertex, plus 1; 0 if it is absent
}

// newQueue returns an empty one, in memory that the caller releases.
func newQueue(w *mem.Workspace, n int) queue {
	q := queue{keys: mem.Take[uint64](w, n+5), vertices: mem.Take[int32](w, n), places: mem.Zeros[int32](w, n)}
	mem.Fill(q.keys[:5], math.MaxUint64)
	return q
}

func (q *queue) put(at int, vertex int32, key uint64) {
	q.keys[at], q.vertices[at], q.places[vertex] = key, vertex, int32(at+1)
}

// lower adds a vertex, or gives it a lesser distance.
func (q *queue) lower(vertex int32, distance float64) {
	at, key := int(q.places[vertex])-1, math.Float64bits(distance)
	if at < 0 {
		at, q.size = q.size, q.size+1
		q.keys[q.size+4] = math.MaxUint64
	}
	for parent := (at - 1) / 4; at > 0 && q.keys[parent] > key; at, parent = parent, (parent-1)/4 {
		q.put(at, q.vertices[parent], q.keys[parent])
	}
	q.put(at, vertex, key)
}

func (q *queue) pop() (vertex int32, distance float64) {
	vertex, distance = q.vertices[0], math.Float64frombits(q.keys[0])
	q.size--
	at, last, key := 0, q.vertices[q.size], q.keys[q.size]
	q.keys[q.size] = math.MaxUint64
	for first := 1; first < q.size; first = 4*at + 1 {
		children, left, right := (*[4]uint64)(q.keys[first:]), 0, 2
		if children[1] < children[0] {
			left = 1
		}
		if children[3] < children[2] {
			right = 3
		}
		if children[right&3] < children[left&3] {
			left = right
		}
		if children[left&3] >= key {
			break
		}
		q.put(at, q.vertices[first+left], children[left&3])
		at = first + left
	}
	if q.size > 0 {
		q.put(at, last, key)
	}
	q.places[vertex] = 0
	return vertex, distance
}
