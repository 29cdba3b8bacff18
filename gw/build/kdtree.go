package build

import (
	"math"

	"github.com/gromov/gromov/gw/internal/euclid"
)

// leafSize is the most points in a leaf. Scanning that many costs about as much as one more level of
// boxes in three dimensions, and in fifty, where few boxes are skipped, it keeps their share small.
const leafSize = 24

// A kdTree halves points again and again at the median of their widest coordinate (Friedman, Bentley
// and Finkel, 1977). Node 1 is the root, and node v has the children 2v and 2v+1.
//
// gonum's kdtree cannot break ties by index, is two to three times slower, and takes quadratic time
// on copies of one point.
type kdTree struct {
	d       int
	points  []float64 // in the order of the leaves
	indices []int32   // that the points had at first
	boxes   []float64 // for each node, the least and the greatest value of each coordinate in turn
	lowest  []int32   // for each node, its least index
}

// A node holds the points from start up to end.
type node struct{ number, start, end int }

func (v node) isLeaf() bool { return v.end-v.start <= leafSize }

func (v node) children() (left, right node) {
	middle := (v.start + v.end) / 2
	return node{2 * v.number, v.start, middle}, node{2*v.number + 1, middle, v.end}
}

func (t *kdTree) root() node            { return node{1, 0, len(t.indices)} }
func (t *kdTree) point(i int) []float64 { return t.points[i*t.d:][:t.d] }
func (t *kdTree) box(v node) []float64  { return t.boxes[v.number*2*t.d:][:2*t.d] }

// newKDTree keeps points, and reorders them.
func newKDTree(points []float64, n int) *kdTree {
	t := &kdTree{d: len(points) / n, points: points, indices: make([]int32, n)}
	for i := range t.indices {
		t.indices[i] = int32(i)
	}
	last := t.root()
	for !last.isLeaf() {
		_, last = last.children() // the larger half
	}
	t.boxes, t.lowest = make([]float64, (last.number+1)*2*t.d), make([]int32, last.number+1)
	t.grow(t.root(), make([]float64, len(points)), make([]int32, n))
	return t
}

func (t *kdTree) grow(v node, scratch []float64, scratchIndices []int32) {
	box, axis := t.box(v), 0
	for k := range t.d {
		low, high := math.Inf(1), math.Inf(-1)
		for i := v.start; i < v.end; i++ {
			if x := t.points[i*t.d+k]; x < low || x > high {
				low, high = min(low, x), max(high, x)
			}
		}
		if box[2*k], box[2*k+1] = low, high; high-low > box[2*axis+1]-box[2*axis] {
			axis = k
		}
	}
	t.lowest[v.number] = t.indices[v.start]
	if v.isLeaf() {
		return
	}
	t.halve(v, axis, scratch, scratchIndices)
	left, right := v.children()
	t.grow(left, scratch, scratchIndices)
	t.grow(right, scratch, scratchIndices)
}

// halve moves the points of v to its children, and keeps the indices in each ascending. Copies of one
// point are thus split by index, which lets a search skip all but the first few.
func (t *kdTree) halve(v node, axis int, scratch []float64, scratchIndices []int32) {
	left, right := v.children()
	values, half := scratch[:v.end-v.start], left.end-left.start
	for i := range values {
		values[i] = t.point(v.start + i)[axis]
	}
	pivot := selectRank(values, half)
	placesAtPivot := half - partition(values[:half], pivot)
	for i := v.start; i < v.end; i++ {
		next := &right.start
		if x := t.point(i)[axis]; x < pivot {
			next = &left.start
		} else if x == pivot && placesAtPivot > 0 {
			next = &left.start
			placesAtPivot--
		}
		copy(scratch[*next*t.d:], t.point(i))
		scratchIndices[*next] = t.indices[i]
		*next++
	}
	copy(t.points[v.start*t.d:v.end*t.d], scratch[v.start*t.d:])
	copy(t.indices[v.start:v.end], scratchIndices[v.start:])
}

// A neighbor is ranked by its distance, and then by its index.
type neighbor struct {
	distance float64
	index    int32
}

func (a neighbor) before(b neighbor) bool {
	return a.distance < b.distance || a.distance == b.distance && a.index < b.index
}

// A query looks for the nearest others of one point of a tree.
type query struct {
	*kdTree
	x     []float64
	self  int32
	found []neighbor // nearest first
	reach float64    // no squared distance above it can get into found
}

// squareMargin covers the squared distances that have the same rounded root.
const squareMargin = 1 + 0x1p-50

// nearest fills found with the nearest others of the tree's i-th point.
func (t *kdTree) nearest(found []neighbor, i int) {
	for k := range found {
		found[k] = neighbor{distance: math.Inf(1)}
	}
	q := query{t, t.point(i), t.indices[i], found, math.Inf(1)}
	q.visit(t.root())
}

func (q *query) visit(v node) {
	if v.isLeaf() {
		q.scan(v)
		return
	}
	near, far := v.children()
	nearGap, farGap := q.squaredGap(near), q.squaredGap(far)
	if farGap < nearGap {
		near, far, nearGap, farGap = far, near, farGap, nearGap
	}
	if q.admits(nearGap, q.lowest[near.number]) {
		q.visit(near)
	}
	if q.admits(farGap, q.lowest[far.number]) {
		q.visit(far)
	}
}

// squaredGap returns the squared distance to the box of v. It adds as package euclid does, so that
// rounding cannot take it above that of a point inside.
func (q *query) squaredGap(v node) (sum float64) {
	box := q.box(v)
	for k, x := range q.x {
		sum += euclid.Square(positivePart(box[2*k]-x) + positivePart(x-box[2*k+1]))
	}
	return sum
}

// positivePart is max(x, 0), without the branch or the care for NaN.
func positivePart(x float64) float64 { return (x + math.Abs(x)) / 2 }

// admits compares roots, since those are what [Geodesics] sees, and unequal squares may share one.
func (q *query) admits(squared float64, index int32) bool {
	return squared <= q.reach && neighbor{math.Sqrt(squared), index}.before(q.found[len(q.found)-1])
}

func (q *query) scan(leaf node) {
	var squares [leafSize]float64
	euclid.SquaredFrom(squares[:leaf.end-leaf.start], q.x, q.points[leaf.start*q.d:])
	for i, index := range q.indices[leaf.start:leaf.end] {
		if squares[i] <= q.reach && index != q.self && q.admits(squares[i], index) {
			q.insert(neighbor{math.Sqrt(squares[i]), index})
		}
	}
}

// insert drops the farthest neighbor for a nearer one.
func (q *query) insert(nearer neighbor) {
	last := len(q.found) - 1
	at := last
	for ; at > 0 && nearer.before(q.found[at-1]); at-- {
		q.found[at] = q.found[at-1]
	}
	q.found[at] = nearer
	q.reach = euclid.Square(q.found[last].distance) * squareMargin
}
