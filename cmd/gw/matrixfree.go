package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/cmd/gw/internal/sample"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

// An obstacle is what keeps relations from being described by points or by a graph.
type obstacle string

func (o obstacle) Error() string { return string(o) }

// matrixFreeSpace is [spaceDescription.space] for gw.Match. It forms a matrix only where nothing else will do.
func (d spaceDescription) matrixFreeSpace(maxEntries int, memory budget.Budget) (gw.Space, error) {
	if d.matrix != nil || d.implicitPoints() != nil {
		return d.space(maxEntries, memory)
	}
	space, err := d.unscaledSpace()
	if cause, needsMatrix := err.(obstacle); needsMatrix {
		if err := admitMatrix("distances", d.size, d.size, maxEntries, memory); err != nil {
			return space, fmt.Errorf("%s needs the whole matrix, but %w", cause, err)
		}
		return d.space(maxEntries, memory)
	}
	if err == nil && d.scale != "" {
		space, err = scaled(space, d.scale)
	}
	return space, explain(err)
}

// unscaledSpace returns Points or a Graph, or an [obstacle].
func (d spaceDescription) unscaledSpace() (space gw.Space, err error) {
	space = gw.Space{N: d.size, Graph: d.graph}
	switch {
	case d.gaussian > 0:
		return space, obstacle("--gaussian")
	case d.isAdjacency():
		return space, obstacle("--relation adjacency")
	case d.graph != nil && d.graph.Directed:
		return space, obstacle("--directed")
	case d.graph != nil:
		err = d.checkLengths()
	case d.neighbors > 0:
		space.Graph, err = d.neighborGraph()
	default:
		if space.Points, err = d.euclideanPoints(); d.metric == euclidean {
			space.Relation = gw.Euclidean
		}
	}
	if err == nil && space.Graph != nil && d.capUnreachable && len(sample.Row(space, 0)) < d.size {
		return space, obstacle("--cap-unreachable, on a graph in several pieces,")
	}
	return space, err
}

// checkLengths comes before the library's check, since paths are followed here first.
func (d spaceDescription) checkLengths() error {
	at := slices.IndexFunc(d.graph.Lengths, func(length float64) bool { return length < 0 })
	if at < 0 {
		return nil
	}
	edge := d.graph.Edges[at]
	return refuse("the edge from node %s to node %s has the length %g; a path needs lengths that are not negative",
		d.nameOf(edge.From), d.nameOf(edge.To), d.graph.Lengths[at])
}

// euclideanPoints returns points whose squared distances are the metric, or its square for euclidean.
// The cosine distance is half the squared distance between unit vectors.
func (d spaceDescription) euclideanPoints() ([]float64, error) {
	metric, width := metrics[d.metric], len(d.points)/d.size
	if metric != build.Cosine && metric != build.Correlation {
		return d.points, nil
	}
	points := slices.Clone(d.points)
	for point := range slices.Chunk(points, width) {
		if least, most := slices.Min(point), slices.Max(point); least == most && (most == 0 || metric == build.Correlation) {
			return nil, obstacle("--metric " + d.metric + ", with a point that has no direction,")
		}
		if metric == build.Correlation {
			floats.AddConst(-floats.Sum(point)/float64(width), point)
		}
	}
	points, err := build.UnitRows(points, d.size)
	floats.Scale(1/math.Sqrt2, points)
	return points, err
}

func (d spaceDescription) neighborGraph() (*build.Graph, error) {
	points, err := d.euclideanPoints()
	if err != nil {
		return nil, err
	}
	graph, err := build.NeighborGraph(points, d.size, d.neighbors)
	if d.relation == hops {
		graph.Lengths = nil
	} else if d.metric != euclidean {
		floats.Mul(graph.Lengths, graph.Lengths)
	}
	return &graph, err
}

// scaled divides the relations of Points or a Graph by what --scale would divide a sample of them by.
func scaled(space gw.Space, scale string) (gw.Space, error) {
	draw := sample.Typical
	if scale == byMax {
		draw = sample.Extreme
	}
	before := draw(space)
	after, err := scalings[scale](before)
	if err != nil || slices.Max(before) == 0 {
		return space, err
	}
	factor := slices.Max(after) / slices.Max(before)
	if space.Graph == nil {
		if space.Relation != gw.Euclidean {
			factor = math.Sqrt(factor)
		}
		space.Points = floats.ScaleTo(make([]float64, len(space.Points)), factor, space.Points)
		return space, nil
	}
	graph := *space.Graph
	graph.Lengths = slices.Repeat([]float64{factor}, len(graph.Edges))
	if space.Graph.Lengths != nil {
		floats.Mul(graph.Lengths, space.Graph.Lengths)
	}
	space.Graph = &graph
	return space, nil
}
