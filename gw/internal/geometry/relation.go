package geometry

import (
	"math"

	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/mem"
)

// A Relation says what Points or a Graph stand for.
type Relation int

// The relations beside the default, which is squared distance for Points and shortest paths for a Graph.
const (
	Euclidean Relation = iota + 1
	Adjacency
)

// checkSource requires exactly one of C, Points and Graph, with a relation that suits it.
func (in *Input) checkSource(place fault.Place) error {
	hasPoints, hasGraph := len(in.Points) > 0, in.Graph != nil
	switch relation := place.In("Relation"); {
	case len(in.C) > 0 && hasPoints:
		return fault.Invalid("%v has both C and Points; set only one", place)
	case hasGraph && (hasPoints || len(in.C) > 0):
		return fault.Invalid("%v has a Graph beside C or Points; set only one", place)
	case hasGraph && in.Graph.N != in.N:
		return fault.Invalid("%v is %d, but its Graph has %d vertices; leave it 0", place.In("N"), in.N, in.Graph.N)
	case in.Relation == Euclidean && !hasPoints:
		return fault.Invalid("%v is Euclidean, which needs Points", relation)
	case in.Relation == Adjacency && !hasGraph:
		return fault.Invalid("%v is Adjacency, which needs a Graph", relation)
	case in.Relation < 0 || in.Relation > Adjacency:
		return fault.Invalid("%v is %d; use Euclidean or Adjacency, or leave it 0", relation, in.Relation)
	case hasGraph:
		return graph.Validate(in.Graph, place)
	}
	return nil
}

// IsFactored reports whether the relations are squared distances, which have low rank.
func (in *Input) IsFactored() bool { return len(in.Points) > 0 && in.Relation == 0 }

// WriteRelations fills an N×N matrix from valid Points or a Graph. An interruption leaves it unfinished.
func (in *Input) WriteRelations(w *mem.Workspace, dst []float64) {
	switch {
	case in.Relation == Adjacency:
		graph.Adjacency(in.Graph, dst)
	case in.Graph != nil:
		graph.ShortestPaths(w, in.Graph, dst)
	case in.Relation == Euclidean:
		_ = euclid.MatrixUntil(dst, in.Points, in.N, math.Sqrt, w.Err)
	default:
		_ = euclid.MatrixUntil(dst, in.Points, in.N, func(squared float64) float64 { return squared }, w.Err)
	}
}

// writeOut gives an input the matrix that it stands for, in memory that the caller releases. Once the time is
// up, the space keeps only a sample of its points.
func (s preparer) writeOut(in *Input) error {
	w, paths := s.w, in.Graph != nil && in.Relation != Adjacency
	c := mem.Take[float64](w, in.N*in.N)
	defer w.Release(w.Mark())
	var err error
	if paths {
		err = graph.NumberConnected(w, in.Graph, s.Place, s.Kept, mem.Take[int32](w, in.N))
	} else if in.Graph == nil {
		err = in.CheckNumbers(s.Place, s.Kept, false)
	}
	if err != nil {
		return err
	}
	if in.WriteRelations(w, c); w.Err() != nil && in.Relation != Adjacency {
		w.Finish(func() { in.writeSample(w, c, s.Kept) })
	}
	for _, i := range s.Kept {
		for k := 0; paths && in.Graph.Directed && k < s.Len(); k++ {
			if math.IsInf(c[i*in.N+s.Kept[k]], 1) {
				return fault.Invalid("no path in %v leads from vertex %d to vertex %d; add edges, or use Adjacency", s.Place.In("Graph"), i, s.Kept[k])
			}
		}
	}
	in.C, in.Points, in.Graph = c, nil, nil
	return nil
}

// writeSample fills a matrix with the rows of a few points, each many times over. That has about the
// moments of the relations, which is all that the product plan's value needs.
func (in *Input) writeSample(w *mem.Workspace, c []float64, kept []int) {
	const sources = 4
	n, d := in.N, len(in.Points)/in.N
	var lists graph.Lists
	if in.Graph != nil {
		lists = graph.ListsOf(w, in.Graph, nil)
	}
	for i := range n {
		row, source := c[i*n:][:n], kept[(2*(i%sources)+1)*len(kept)/(2*sources)]
		switch {
		case i >= sources:
			copy(row, c[i%sources*n:])
		case in.Graph != nil:
			mem.Fill(row, math.Inf(1))
			lists.Lower(w, row, int32(source))
		default:
			euclid.SquaredFrom(row, in.Points[source*d:][:d], in.Points)
			for k, squared := range row {
				row[k] = math.Sqrt(squared)
			}
		}
	}
}
