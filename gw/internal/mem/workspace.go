package mem

import (
	"context"
	"unsafe"

	"github.com/gromov/gromov/kernels"
)

// A Workspace is what one worker computes with: a team for the kernels, and a stack of scratch
// memory. A function that takes from the stack begins with
//
//	defer w.Release(w.Mark())
//
// and owns what it takes until it returns. The zero Workspace is ready.
type Workspace struct {
	Team  kernels.Team
	Tally Tally

	ctx     context.Context
	arena   Matrix   // one row, if a Room has furnished it
	buffers []Matrix // for what the arena cannot hold: one row each, as long as the most ever taken at that depth
	top     Mark
}

// A Tally counts work, which lets tests hold an optimisation to what it saves without timing it.
type Tally struct {
	Single, Double int64 // multiply-adds in the products of gains, by precision
	Sweeps         int   // of Sinkhorn's iteration
	Factorisations int   // of its Hessian
	Pivots         int   // of the simplex method
	Priced         int   // whole rows, in search of those
	Swaps          int   // of two rows or columns of a plan
	Starts         int   // of a descent
}

// Add adds another tally to this one.
func (t *Tally) Add(other Tally) {
	*t = Tally{t.Single + other.Single, t.Double + other.Double, t.Sweeps + other.Sweeps,
		t.Factorisations + other.Factorisations, t.Pivots + other.Pivots, t.Priced + other.Priced, t.Swaps + other.Swaps, t.Starts + other.Starts}
}

// Start begins a call, as [kernels.Team.Start] does.
func (w *Workspace) Start(ctx context.Context, backend kernels.Backend, workers int) {
	w.ctx, w.top = ctx, Mark{}
	w.Team.Start(ctx, backend, workers)
}

// Stop ends the call. The memory is kept.
func (w *Workspace) Stop() {
	w.ctx = nil
	w.Team.Stop()
}

// Err returns the error of the call's context.
func (w *Workspace) Err() error { return w.Team.Err() }

// Interruptible reports whether the call's context can end.
func (w *Workspace) Interruptible() bool { return w.ctx != nil && w.ctx.Done() != nil }

// Finish runs a short step to its end even after the context's, when a product would leave garbage.
func (w *Workspace) Finish(step func()) {
	ctx := w.ctx
	if ctx != nil {
		w.ctx = nil
		w.Team.Watch(context.Background())
	}
	step()
	if ctx != nil {
		w.ctx = ctx
		w.Team.Watch(ctx)
	}
}

// A Mark is a depth of the stack.
type Mark struct{ words, buffers int }

// Mark returns the current depth.
func (w *Workspace) Mark() Mark { return w.top }

// Release gives back everything taken since the mark.
func (w *Workspace) Release(mark Mark) { w.top = mark }

// Plain is a type of element without pointers.
type Plain interface {
	~float32 | ~float64 | ~int | ~int32 | ~int64 | ~uint64
}

// Take returns n undefined elements, which start on a cache line.
func Take[T Plain](w *Workspace, n int) []T {
	words := (n*int(unsafe.Sizeof(T(0))) + wordBytes - 1) / wordBytes
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(w.take(words)))), n)
}

func (w *Workspace) take(words int) []float64 {
	const line = 64 / wordBytes
	// A line of its own after each keeps buffers whose sizes are powers of two out of the same cache sets.
	if start, length := w.top.words, (words+2*line-1)&^(line-1); length <= w.arena.Cols-start {
		w.top.words += length
		return w.arena.Data[start:]
	}
	if w.top.buffers == len(w.buffers) {
		w.buffers = append(w.buffers, Matrix{})
	}
	buffer := &w.buffers[w.top.buffers]
	if w.top.buffers++; words > buffer.Cols {
		buffer.Resize(1, words)
	}
	return buffer.Data
}

// Ones returns n ones.
func Ones[F kernels.Float](w *Workspace, n int) []F {
	ones := Take[F](w, n)
	Fill(ones, 1)
	return ones
}

// Zeros returns n zeros.
func Zeros[T Plain](w *Workspace, n int) []T {
	zeros := Take[T](w, n)
	clear(zeros)
	return zeros
}

// TakeMatrix returns a matrix as [kernels.Matrix.Resize] lays it out, with zeros in its gaps.
func TakeMatrix[F kernels.Float](w *Workspace, rows, cols int) kernels.Matrix[F] {
	m := kernels.Matrix[F]{Data: Take[F](w, rows*kernels.Stride[F](cols))}
	m.Resize(rows, cols)
	return m
}

// TakeOperand is TakeMatrix with undefined gaps, for a matrix that is never used as one vector.
func TakeOperand[F kernels.Float](w *Workspace, rows, cols int) kernels.Matrix[F] {
	stride := kernels.Stride[F](cols)
	return kernels.Matrix[F]{Rows: rows, Cols: cols, Stride: stride, Data: Take[F](w, rows*stride)}
}

// TakeAs returns m, which must have zeros in its gaps, in precision F: itself, or a copy from the stack.
func TakeAs[F kernels.Float](w *Workspace, m Matrix) kernels.Matrix[F] {
	if same, ok := any(&m).(*kernels.Matrix[F]); ok {
		return *same
	}
	own := TakeMatrix[F](w, m.Rows, m.Cols)
	kernels.Convert(&w.Team, own, m)
	return own
}
