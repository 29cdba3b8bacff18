package search

import (
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// An enumeration finds the best map from one side's points to the other's by branch and bound. Up to a
// constant and a factor, −φ of a map π is Σ (A[i,k] − B[πi,πk])² plus a linear term, so a partial sum bounds the whole.
type enumeration struct {
	n, m         int
	a, b, linear [mostEnumerated][mostEnumerated]float64
	room         [mostEnumerated]int // how many more points each image can take
	images, best [mostEnumerated]int32
	least        float64
}

// enumerate enters the best map from an exact side of equal weights, between two tiny spaces. Without
// low-dimensional structure, even those have minima that no start finds.
func (e *explorer) enumerate() {
	p, all := e.p, &e.enumeration
	if p.Rows.Len() > mostEnumerated || len(e.Anchors) > 0 || !e.goesOn() || !all.load(e.w, p) {
		return
	}
	if all.extend(0, 0); math.IsInf(all.least, 1) {
		return
	}
	e.arcs = e.arcs[:0]
	for i, image := range all.best[:all.n] {
		arc := simplex.Arc{Row: int32(i), Col: image, Mass: 1 / float64(all.n)}
		if p.Sides.Rows.IsRelaxed() {
			arc.Row, arc.Col = arc.Col, arc.Row
		}
		e.arcs = append(e.arcs, arc)
	}
	e.enter(func(it *transport.Iterate) error {
		it.SetArcs(&e.w.Team, e.arcs)
		return e.refine(it)
	})
}

func (e *explorer) isUniform() bool { return e.p.Rows.IsUniform() && e.p.Cols.IsUniform() }

// load reports whether the problem has plans that are maps, and a loss that is a sum of squares on them.
func (s *enumeration) load(w *mem.Workspace, p *problem.Problem) bool {
	from, to, side, flipped := p.A, p.B, &p.Sides.Cols, p.Sides.Rows.IsRelaxed()
	if flipped {
		from, to, side = to, from, &p.Sides.Rows
	}
	*s = enumeration{n: from.Len(), m: to.Len(), least: math.Inf(1)}
	// Between permutations, the squares of the entries add the same to each, whatever their scales.
	scaleA, scaleB, offset := math.Sqrt(p.Weight/float64(4*s.n)), math.Sqrt(p.Weight/float64(4*s.n)), 0.0
	switch {
	case !from.IsUniform() || flipped && p.Sides.Cols.IsRelaxed() || side.Kind == marginal.Unbalanced:
		return false
	case side.IsRelaxed() && p.IsSquare:
		factor := math.Sqrt(p.StructureShare() / p.Unit / float64(s.n))
		scaleA, scaleB, offset = factor*from.Scale, factor*to.Scale, factor*(from.Mean-to.Mean)
	case side.IsRelaxed() || s.n != s.m || !to.IsUniform():
		return false
	}
	defer w.Release(w.Mark())
	buffer := mem.Take[float64](w, mostEnumerated)
	for j, weight := range to.Weights {
		mem.Rescale(&w.Team, s.b[j][:s.m], scaleB, to.Full.Row(w, buffer[:s.m], j))
		switch s.room[j] = 1; side.Kind {
		case marginal.Free:
			s.room[j] = s.n
		case marginal.Partial:
			s.room[j] = int(min(weight/side.Share, 1)*float64(s.n) + simplex.Dust)
		}
	}
	for i := range s.n {
		for k, entry := range from.Full.Row(w, buffer[:s.n], i) {
			s.a[i][k] = scaleA*entry + offset
		}
		for j := 0; j < s.m && p.HasLinear(); j++ {
			if flipped {
				s.linear[i][j] = -p.Linear.Row(j)[i]
			} else {
				s.linear[i][j] = -p.Linear.Row(i)[j]
			}
		}
		costs := mem.Row(s.linear[i][:s.m])
		kernels.Affine(&w.Team, costs, 1, costs, -slices.Min(costs.Data))
	}
	return true
}

// extend tries every image for point i, given those of the points before and their sum.
func (s *enumeration) extend(i int, total float64) {
	if i == s.n {
		s.best, s.least = s.images, total
		return
	}
	for j, room := range s.room[:s.m] {
		if room == 0 {
			continue
		}
		own := s.a[i][i] - s.b[j][j]
		sum := total + s.linear[i][j] + own*own
		for k, l := range s.images[:i] {
			from, to := s.a[i][k]-s.b[j][l], s.a[k][i]-s.b[l][j]
			sum += from*from + to*to
		}
		if sum < s.least {
			s.images[i], s.room[j] = int32(j), room-1
			s.extend(i+1, sum)
			s.room[j] = room
		}
	}
}
