package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
)

// mostNamed components are enough to show whether there is one main part.
const mostNamed = 5

// NumberConnected numbers the vertices of a graph in the order of a breadth-first search that ignores directions, which
// keeps neighbours close in memory. It refuses a graph in which the kept vertices are not all connected.
func NumberConnected(w *mem.Workspace, g *Graph, space fault.Place, kept []int, number []int32) error {
	defer w.Release(w.Mark())
	l := ListsOf(w, &Graph{N: g.N, Edges: g.Edges}, nil)
	order, counts := mem.Take[int32](w, g.N)[:0], mem.Zeros[int32](w, g.N)
	for _, v := range kept {
		counts[v] = 1
	}
	mem.Fill(number, -1)
	sizes := mem.Take[int32](w, len(kept))[:0]
	for root := range int32(g.N) {
		if number[root] >= 0 {
			continue
		}
		size, start := int32(0), len(order)
		number[root], order = int32(start), append(order, root)
		for k := start; k < len(order); k++ {
			size += counts[order[k]]
			for _, v := range l.heads[l.first[order[k]]:l.first[order[k]+1]] {
				if number[v] < 0 {
					number[v], order = int32(len(order)), append(order, v)
				}
			}
		}
		if size > 0 {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 1 {
		return nil
	}
	slices.SortFunc(sizes, func(a, b int32) int { return int(b - a) })
	list := strings.ReplaceAll(strings.Trim(fmt.Sprint(sizes[:min(len(sizes), mostNamed)]), "[]"), " ", ", ")
	if len(sizes) > mostNamed {
		list += ", …"
	}
	return fault.Invalid("%v has %d components, of %s vertices, and no path joins them; add edges between them, or give all but one weight 0",
		space.In("Graph"), len(sizes), list)
}
