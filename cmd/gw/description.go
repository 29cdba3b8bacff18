package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

// The values of --relation and --scale.
const (
	geodesic, hops, adjacency = "geodesic", "hops", "adjacency"
	byMean, byMax             = "mean", "max"
)

var scalings = map[string]func([]float64) ([]float64, error){
	byMean: build.ScaleByMean, "median": build.ScaleByMedian, byMax: build.ScaleByMax,
}

// A spaceDescription says what a space's relations are, in no more memory than its file took.
type spaceDescription struct {
	size   int
	ids    []string     // of the points, or nil
	matrix []float64    // the relations as they were read, or
	graph  *build.Graph // the edges, whose Lengths are nil where each counts 1, or else
	points []float64    // the coordinates. A mesh has these beside its graph.

	metric         string // between the points
	neighbors      int    // if not 0, the points or the matrix stand for the graph of so many nearest neighbours
	relation       string // in either kind of graph
	capUnreachable bool
	scale          string  // or "" for none
	gaussian       float64 // or 0 for none
}

// describe applies to a file's content the flags that suit its kind.
func (f *inputFlags) describe(source table.Space, kind table.Kind) (d spaceDescription, err error) {
	d = spaceDescription{
		ids: source.PointIDs(), metric: f.metricOf(kind), relation: f.relation(),
		capUnreachable: f.CapUnreachable, scale: valueOr(f.Scale, ""), gaussian: f.Gaussian,
	}
	switch t := source.Table; kind {
	case table.Matrix:
		if d.size, d.matrix, d.neighbors = t.Rows, t.Data, f.Knn; d.ids == nil {
			d.ids = t.ColumnIDs
		}
	case table.Points:
		if d.size, d.points, d.neighbors = t.Rows, t.Data, f.Knn; f.UnitRows {
			d.points, err = build.UnitRows(t.Data, t.Rows)
		}
	case table.Mesh:
		d.size, d.points, d.graph = t.Rows, t.Data, new(build.Graph)
		if *d.graph, err = build.Mesh(t.Data, t.Rows, source.Faces); d.relation != geodesic {
			d.graph.Lengths = nil
		}
	default:
		d.size, d.graph = len(d.ids), graphOf(source.Graph, d.relation != hops)
		d.graph.Directed = f.Directed && kind == table.Edges
	}
	return d, explain(err)
}

func graphOf(g *table.Graph, hasLengths bool) *build.Graph {
	graph := &build.Graph{N: len(g.Nodes), Edges: make([]build.Edge, len(g.Edges))}
	if hasLengths && slices.ContainsFunc(g.Edges, func(e table.Edge) bool { return e.Length != 1 }) { // or breadth-first search is faster
		graph.Lengths = make([]float64, len(g.Edges))
	}
	for i, edge := range g.Edges {
		graph.Edges[i] = build.Edge{From: edge.From, To: edge.To}
		if graph.Lengths != nil {
			graph.Lengths[i] = edge.Length
		}
	}
	return graph
}

func (d spaceDescription) isAdjacency() bool {
	return d.relation == adjacency && (d.graph != nil || d.neighbors > 0)
}

// space makes what the dense solver takes. It is the one place where a matrix is formed.
func (d spaceDescription) space(maxEntries int, memory budget.Budget) (space gw.Space, err error) {
	space.N = d.size
	if space.Points = d.implicitPoints(); space.Points != nil {
		return space, nil
	}
	if d.matrix == nil || d.neighbors > 0 {
		if err := admitMatrix("distances", d.size, d.size, maxEntries, memory); err != nil {
			return space, err
		}
	}
	space.C, err = d.relations()
	if err == nil && d.scale != "" {
		space.C, err = scalings[d.scale](space.C)
	}
	if err == nil && d.gaussian > 0 {
		space.C, err = build.Gaussian(space.C, d.gaussian)
	}
	return space, explain(err)
}

// implicitPoints returns coordinates whose squared distances are the relations, if there are such.
func (d spaceDescription) implicitPoints() []float64 {
	switch {
	case d.metric != squaredEuclidean || d.neighbors > 0 || d.gaussian > 0:
	case d.scale == "":
		return d.points
	case d.scale == byMean:
		if mean := meanSquaredDistance(d.points, d.size); mean > 0 && !math.IsInf(mean, 1) {
			return floats.ScaleTo(make([]float64, len(d.points)), 1/math.Sqrt(mean), d.points)
		}
	}
	return nil
}

// relations returns the matrix before any scaling.
func (d spaceDescription) relations() (c []float64, err error) {
	switch {
	case d.graph != nil && d.relation == adjacency:
		return d.adjacencyMatrix()
	case d.graph != nil:
		return d.connected(build.ShortestPaths(*d.graph))
	case d.points != nil:
		c, err = build.Distances(d.points, d.size, metrics[d.metric])
	default:
		c = d.matrix
	}
	switch {
	case err != nil || d.neighbors == 0:
		return c, err
	case d.relation == geodesic:
		return d.connected(build.Geodesics(c, d.size, d.neighbors))
	case d.relation == hops:
		return d.connected(build.Hops(c, d.size, d.neighbors))
	}
	c, err = build.Hops(c, d.size, d.neighbors)
	for i, count := range c {
		if count != 1 {
			c[i] = 0
		}
	}
	return c, err
}

// adjacencyMatrix leaves out loops, which are how an edge list keeps an isolated node.
func (d spaceDescription) adjacencyMatrix() ([]float64, error) {
	c := make([]float64, d.size*d.size)
	for i, e := range d.graph.Edges {
		weight := 1.0
		if d.graph.Lengths != nil {
			weight = d.graph.Lengths[i]
		}
		switch earlier := c[e.From*d.size+e.To]; {
		case e.From == e.To || weight == 0:
			continue
		case earlier != 0 && earlier != weight:
			return nil, refuse("the edge from node %s to node %s has the weights %g and %g; keep one, "+
				"or pass --directed if they are those of its two directions", d.nameOf(e.From), d.nameOf(e.To), earlier, weight)
		}
		if c[e.From*d.size+e.To] = weight; !d.graph.Directed {
			c[e.To*d.size+e.From] = weight
		}
	}
	return c, nil
}

// connected caps or refuses the lengths of paths that do not exist.
func (d spaceDescription) connected(lengths []float64, err error) ([]float64, error) {
	at := slices.Index(lengths, math.Inf(1))
	switch {
	case err != nil || at < 0:
		return lengths, err
	case d.capUnreachable:
		return build.CapInfinite(lengths)
	}
	advice := "pass --cap-unreachable to put such nodes at the length of the longest path"
	if d.neighbors > 0 {
		advice += ", or raise --knn"
	}
	return nil, refuse("no path leads from node %s to node %s; %s", d.nameOf(at/d.size), d.nameOf(at%d.size), advice)
}

func (d spaceDescription) nameOf(point int) string {
	if d.ids == nil {
		return fmt.Sprint(point + 1)
	}
	return fmt.Sprintf("%q", d.ids[point])
}

// admitMatrix applies --max-entries and the budget before a matrix is allocated.
func admitMatrix(entries string, rows, columns, maxEntries int, memory budget.Budget) error {
	if limit := cmp.Or(maxEntries, table.DefaultMaxEntries); rows > limit/columns {
		return reworded{fmt.Sprintf("%d×%d %s exceed the limit of %d entries that --max-entries sets", rows, columns, entries, limit), gw.ErrTooLarge}
	}
	return memory.AdmitInput(budget.Floats(rows, columns))
}
