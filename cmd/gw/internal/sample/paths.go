package sample

import (
	"container/heap"
	"math"

	"github.com/gromov/gromov/gw"
)

// A step leads to a vertex, by an edge or a path of some length.
type step struct {
	to     int
	length float64
}

// paths runs Dijkstra's algorithm from one vertex at a time, which package build does only for all at once.
type paths struct {
	steps   [][]step
	lengths []float64
}

func newPaths(g *gw.Graph) *paths {
	p := &paths{make([][]step, g.N), make([]float64, g.N)}
	for i, edge := range g.Edges {
		length := 1.0
		if g.Lengths != nil {
			length = g.Lengths[i]
		}
		p.steps[edge.From] = append(p.steps[edge.From], step{edge.To, length})
		p.steps[edge.To] = append(p.steps[edge.To], step{edge.From, length})
	}
	return p
}

func (p *paths) from(source int) []float64 {
	for i := range p.lengths {
		p.lengths[i] = math.Inf(1)
	}
	p.lengths[source] = 0
	for open := (frontier{{source, 0}}); len(open) > 0; {
		nearest := heap.Pop(&open).(step)
		if nearest.length > p.lengths[nearest.to] {
			continue
		}
		for _, next := range p.steps[nearest.to] {
			if next.length += nearest.length; next.length < p.lengths[next.to] {
				p.lengths[next.to] = next.length
				heap.Push(&open, next)
			}
		}
	}
	return p.lengths
}

// A frontier is a [heap.Interface] with the shortest path on top.
type frontier []step

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].length < f[j].length }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(step)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
