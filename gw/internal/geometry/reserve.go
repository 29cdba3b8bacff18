package geometry

import (
	"unsafe"

	"github.com/gromov/gromov/gw/internal/graph"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// An Extent bounds the sizes in a prepared space, whatever its numbers turn out to be.
type Extent struct {
	N                   int
	Dimension, Features int
	Dense               int // the side of a matrix that is written out
	Rank                int // of a basis
	Skew                int // Dense, unless the matrix is sure to be symmetric
	Own                 int // Dense, if an OwnTerm is kept
	Written, Edges      int // the side of a matrix that a Graph or a Relation stands for, and the graph's size
}

// MatrixExtent returns that of n points that are given by their matrix.
func MatrixExtent(n, features int) Extent {
	e := Extent{N: n, Features: features, Dense: n, Skew: n}
	if n >= leastFactored {
		e.Rank = n / leastCompression
	}
	return e
}

// Extent returns that of an input whose shape has been checked.
func (in *Input) Extent(l *loss.Loss, features bool) Extent {
	e, d := MatrixExtent(in.N, 0), len(in.Points)/in.N
	if in.Graph != nil {
		e.Edges = len(in.Graph.Edges)
	}
	if len(in.C) == 0 && !in.IsFactored() {
		e.Written = in.N
	}
	if in.IsFactored() && l.IsSquare { // weights of 0 may leave so few points that their matrix is formed
		side := min(d+2, in.N)
		e = Extent{N: in.N, Dense: side, Rank: side}
	}
	if e.Dimension = d; features {
		e.Features = len(in.Features) / in.N
	}
	return e
}

// Union returns an extent that bounds both.
func (e Extent) Union(o Extent) Extent {
	return Extent{max(e.N, o.N), max(e.Dimension, o.Dimension), max(e.Features, o.Features), max(e.Dense, o.Dense), max(e.Rank, o.Rank), max(e.Skew, o.Skew), max(e.Own, o.Own), max(e.Written, o.Written), max(e.Edges, o.Edges)}
}

// Within returns the extent of the same spaces with at most n points.
func (e Extent) Within(n int) Extent {
	return Extent{min(e.N, n), e.Dimension, e.Features, min(e.Dense, n), min(e.Rank, n), min(e.Skew, n), min(e.Own, n), min(e.Written, n), e.Edges}
}

// sparseEntries bounds what collect lists of a matrix with this side.
func sparseEntries(side int) int {
	if side < leastSparse {
		return 0
	}
	return side * (side/leastSparsity + 2)
}

// Reserve makes room for the space, and for preparing it.
func (s *Space) Reserve(r *mem.Room, e Extent) {
	r.Keep(float64(unsafe.Sizeof(*s) / unsafe.Sizeof(0.0)))
	s.Measure.Reserve(r, e.N)
	mem.Slices(r, e.N, &s.RowMeans, &s.RawMeans)
	s.points.reserve(r, e.N, e.Dimension)
	s.Features.reserve(r, e.N, e.Features)
	mem.Matrices(r, e.Dense, e.Dense, &s.dense.Sym)
	mem.Matrices(r, e.Skew, e.Skew, &s.dense.Skew)
	mem.Matrices(r, e.Own, e.Own, &s.Own.Matrix)
	mem.Matrices(r, e.Rank, e.N, &s.factored.Basis)
	mem.Matrices(r, e.Rank, e.Rank, &s.factored.Sym)
	mem.Matrices(r, min(e.Rank, e.Skew), e.Rank, &s.factored.Skew)
	reserveSparse(r, &s.dense.Sparse.Sym, e.Dense)
	reserveSparse(r, &s.dense.Sparse.Skew, e.Skew)
	r.Borrow(e.Scratch())
}

// Scratch returns the float64s that preparing a space takes from the stack.
func (e Extent) Scratch() float64 {
	// The entries in their new order, and then a strip of them, or the probes, the sketch and a projection.
	matrix := mem.Words(e.Dense, e.Dense) + max(mem.Words(stripRows(e.Dense), e.Dense), 3*mem.Words(min(e.Rank, e.Dense/leastCompression), e.Dense))
	clouds := mem.Words(max(e.Dimension, e.Features), e.N) + mem.Words(min(e.Dimension, e.N), e.Dimension) + mem.Words(1, e.Features)
	if e.N > samplePoints {
		matrix += mem.Words(samplePoints, 2*samplePoints+e.Dimension)
	}
	if e.Written > 0 {
		matrix += mem.Words(e.Written, e.Written) + 2*graph.Words(e.Written, e.Edges)
	}
	return matrix + mem.Words(e.Own, e.Own) + clouds + mem.Words(preparedVectors, e.N+mem.LineEntries)
}

func (c *Cloud) reserve(r *mem.Room, n, d int) {
	if d > 0 {
		mem.Matrices(r, d, n, &c.Coordinates)
		mem.Slices(r, d, &c.Centre)
		mem.Slices(r, n, &c.Lengths)
	}
}

func reserveSparse(r *mem.Room, s *kernels.Sparse[float64], side int) {
	if entries := sparseEntries(side); entries > 0 {
		mem.Slices(r, side+1, &s.Starts)
		mem.Slices(r, entries, &s.Columns)
		mem.Slices(r, entries, &s.Values)
	}
}

// ReserveCopy makes room for [ForProducts] to copy a form, whose skew part has at most this side.
func ReserveCopy[F kernels.Float](r *mem.Room, own *Form[F], e Extent, skew int) {
	if mem.Single[F]() {
		mem.Matrices(r, e.Rank, e.N, &own.Basis)
		mem.Matrices(r, e.Dense, e.Dense, &own.Sym)
		mem.Matrices(r, skew, skew, &own.Skew)
		mem.Slices(r, sparseEntries(e.Dense), &own.Sparse.Sym.Values)
		mem.Slices(r, sparseEntries(skew), &own.Sparse.Skew.Values)
	}
}

// Reserve makes room to number n points.
func (by *Numberer) Reserve(r *mem.Room, n int) { by.labeller.Reserve(r, n) }
