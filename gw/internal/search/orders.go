package search

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// An order is a way to line up the points of both spaces. Matching them along it is a start that costs
// next to nothing, and that finds copies whatever their shape: annealing does not.
type order int

const (
	asNumbered order = iota // canonically, which is the same for copies and for slightly noisy graphs
	byMean                  // of their relations: the first vertex from p·qᵀ, which suits other near copies
	orderCount
)

// A likeness says how nearly the spaces are copies.
type likeness struct {
	*explorer
	headrooms [orderCount]float64 // that each order leaves; +Inf if it has been entered, or is no use
}

func findLikeness(e *explorer) (l likeness) {
	l.explorer = e
	n, m := l.p.Rows.Len(), l.p.Cols.Len()
	l.headrooms = [orderCount]float64{math.Inf(1), math.Inf(1)}
	if n-m > n/orderedExcess || l.w.Err() != nil {
		return l
	}
	l.arrange(byMean)
	if l.alike = l.meansDiffer() < alikeGap/math.Sqrt(float64(m)); !l.alike {
		return l
	}
	for _, o := range [...]order{byMean, asNumbered} {
		if l.arrange(o) {
			l.headrooms[o] = l.p.Headroom(l.p.ValueOf(l.w, l.arcs))
		}
	}
	return l
}

// try enters an order if it leaves less than a headroom.
func (l *likeness) try(o order, within float64) {
	if l.headrooms[o] < within && l.goesOn() {
		l.headrooms[o] = math.Inf(1)
		l.enterFinely(func(it *transport.Iterate) error {
			l.arrange(o)
			it.SetArcs(&l.w.Team, l.arcs)
			return l.refine(it)
		})
	}
}

// followUp gives spaces that are alike the starts that find noisy copies. Heavy tails freeze
// annealing, and need the order of the means. Near a symmetry, the true match shows only in the slight
// anisotropy of the sample, which needs all points and slow cooling.
func (l *likeness) followUp() {
	if !l.alike || isNetwork(l.p) {
		return
	}
	headroom := l.p.Headroom(l.best.Value)
	if l.p.Rows.Len() <= mostUnsummarised {
		l.try(byMean, headroom)
		return
	}
	l.try(byMean, orderedGap*headroom)
	l.anneal()
}

// arrange sets the arcs to the plan of an order, and reports whether that keeps the anchors.
func (l *likeness) arrange(o order) bool {
	w, p := l.w, l.p
	defer w.Release(w.Mark())
	rows, cols := mem.Identity(mem.Take[int32](w, p.Rows.Len())), mem.Identity(mem.Take[int32](w, p.Cols.Len()))
	if o == byMean {
		mem.SortBy(rows, meansOf(p.A))
		mem.SortBy(cols, meansOf(p.B))
	}
	mem.Resize(len(rows)+len(cols), &l.arcs)
	l.arcs = simplex.NorthWest(l.arcs[:0], p.Rows.Weights, p.Cols.Weights, rows, cols)
	for _, anchor := range l.Anchors {
		if !slices.ContainsFunc(l.arcs, func(arc simplex.Arc) bool { return anchor == Anchor{int(arc.Row), int(arc.Col)} }) {
			return false
		}
	}
	return true
}

// meansDiffer returns the root mean square difference along the arcs, between the standardised means of
// the points' relations. It is 0 if all are the same.
func (l *likeness) meansDiffer() float64 {
	t, a, b := &l.w.Team, meansOf(l.p.A), meansOf(l.p.B)
	meanA, meanB := kernels.Dot(t, a, l.p.Rows.Weights), kernels.Dot(t, b, l.p.Cols.Weights)
	var product, squareA, squareB float64
	for _, arc := range l.arcs {
		x, y := a[arc.Row]-meanA, b[arc.Col]-meanB
		product, squareA, squareB = product+arc.Mass*x*y, squareA+arc.Mass*x*x, squareB+arc.Mass*y*y
	}
	if max(squareA, squareB) < flatMeans*flatMeans {
		return 0
	}
	return math.Sqrt(2 * max(1-product/math.Sqrt(squareA*squareB), 0))
}

func meansOf(s *geometry.Space) []float64 {
	if s.IsCanonical() {
		return s.RawMeans
	}
	return s.RowMeans
}
