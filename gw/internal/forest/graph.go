package forest

import (
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
)

// A graph is a forest with a flow on each arc. Arc k has the ends 2k, at its row, and 2k+1.
type graph struct {
	n     int     // rows
	first []int32 // end at each node
	next  []int32 // end at the same node
	nodes []int32 // of the ends
	flows []float64
	spare []int32 // arcs not in use

	// The last walk lists a tree from its root down, with each node's end of the arc to its parent.
	order, up []int32
}

func (g *graph) reserve(r *mem.Room, nodes int) {
	mem.Slices(r, nodes, &g.first, &g.spare, &g.order, &g.up)
	mem.Slices(r, 2*nodes, &g.next, &g.nodes)
	mem.Slices(r, nodes, &g.flows)
}

func (g *graph) reset(rows, nodes int) {
	g.n = rows
	mem.Resize(nodes, &g.first, &g.spare, &g.order, &g.up)
	mem.Resize(2*nodes, &g.next, &g.nodes)
	mem.Resize(nodes, &g.flows)
	mem.Fill(g.first, none)
	mem.Identity(g.spare)
}

func (g *graph) isRow(node int32) bool { return int(node) < g.n }

// across returns the node at the other end of an arc.
func (g *graph) across(end int32) int32 { return g.nodes[end^1] }

func (g *graph) link(v, w int32, flow float64) {
	arc := g.spare[len(g.spare)-1]
	g.spare, g.flows[arc] = g.spare[:len(g.spare)-1], flow
	for side, node := range [...]int32{min(v, w), max(v, w)} {
		end := 2*arc + int32(side)
		g.nodes[end], g.next[end], g.first[node] = node, g.first[node], end
	}
}

func (g *graph) cut(arc int32) {
	for end := 2 * arc; end < 2*arc+2; end++ {
		before := &g.first[g.nodes[end]]
		for *before != end {
			before = &g.next[*before]
		}
		*before = g.next[end]
	}
	g.spare = append(g.spare, arc)
}

func (g *graph) walk(root int32) {
	g.order, g.up[root] = append(g.order[:0], root), none
	for k := 0; k < len(g.order); k++ {
		node := g.order[k]
		for end := g.first[node]; end != none; end = g.next[end] {
			if end != g.up[node] {
				g.order, g.up[g.across(end)] = append(g.order, g.across(end)), end^1
			}
		}
	}
}

// trees appends a node of each tree. Nodes that are alone come first.
func (g *graph) trees(roots []int32) []int32 {
	const unseen = -2
	mem.Fill(g.up, unseen)
	for _, alone := range [...]bool{true, false} {
		for node := range int32(len(g.first)) {
			if g.up[node] == unseen && (g.first[node] == none) == alone {
				roots = append(roots, node)
				g.walk(node)
			}
		}
	}
	return roots
}

// enter adds an arc. If that closes a cycle, it first sends flow round until another arc is empty, and drops that one.
func (g *graph) enter(row, col int32) {
	g.walk(row)
	if !slices.Contains(g.order, col) {
		g.link(row, col, 0)
		return
	}
	// On the way from col up to row, the arcs above columns lose flow.
	leaving := g.up[col] / 2
	for node := col; node != row; node = g.across(g.up[node]) {
		if arc := g.up[node] / 2; !g.isRow(node) && g.flows[arc] < g.flows[leaving] {
			leaving = arc
		}
	}
	flow := g.flows[leaving]
	for node, change := col, -flow; node != row; node, change = g.across(g.up[node]), -change {
		g.flows[g.up[node]/2] += change
	}
	g.cut(leaving)
	g.link(row, col, flow)
}
