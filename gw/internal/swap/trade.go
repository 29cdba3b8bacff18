package swap

import (
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
)

// A Trade lets two arcs exchange their columns, for as much mass as the lighter has. It keeps all sums, so
// unlike an exchange of whole rows it needs no equal weights. With m that mass, φ rises by
//
//	m·(gain[i,l] + gain[k,j] − gain[i,j] − gain[k,l]) + ½·weight·m²·gap(A, i, k)·gap(B, j, l)
//
// for arcs (i, j) and (k, l), where gap(A, i, k) = A[i,i] + A[k,k] − 2·A[i,k]. A descent sees only the first term.
type Trade struct {
	first, second simplex.Arc
	Rise          float64
}

// BestTrade returns the best among a plan's arcs, given its gain. Its Rise is 0 if none gains.
func (s *Swapper) BestTrade(arcs []simplex.Arc, gain mem.Matrix) (best Trade) {
	w, a, b := s.w, &s.d.A.Sym, &s.d.B.Sym
	defer w.Release(w.Mark())
	count := len(arcs)
	own, halfA, halfB := mem.Take[float64](w, count)[:count], mem.Take[float32](w, count)[:count], mem.Take[float32](w, count)[:count]
	weight := 2 * s.d.Weight // of the halved gaps
	for x, first := range arcs {
		gains, rowA, rowB, column := gain.Row(int(first.Row)), a.Row(int(first.Row)), b.Row(int(first.Col)), gain.Data[first.Col:]
		own[x], halfA[x], halfB[x] = gains[first.Col], rowA[first.Row]/2, rowB[first.Col]/2
		for y, second := range arcs[:x] {
			mass := min(first.Mass, second.Mass)
			slope := gains[second.Col] + column[int(second.Row)*gain.Stride] - own[x] - own[y]
			gaps := (halfA[x] + halfA[y] - rowA[second.Row]) * (halfB[x] + halfB[y] - rowB[second.Col])
			if rise := mass * (slope + weight*mass*float64(gaps)); rise > best.Rise {
				best = Trade{first, second, rise}
			}
		}
	}
	return best
}

// Apply makes the trade in a plan.
func (t Trade) Apply(plan mem.Matrix) {
	mass, upper, lower := min(t.first.Mass, t.second.Mass), plan.Row(int(t.first.Row)), plan.Row(int(t.second.Row))
	upper[t.first.Col] -= mass
	lower[t.second.Col] -= mass
	upper[t.second.Col] += mass
	lower[t.first.Col] += mass
}
