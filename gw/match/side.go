package match

import (
	"cmp"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
)

// A side is a plan, dense or sparse, as the points of one of its spaces see it.
type side struct {
	argument     string // that held the plan
	size, others int    // the points of this space, and of the other
	// partners returns the points that share mass with point i. The list lasts until the next call.
	partners func(i int) []partner
}

type partner struct {
	index int
	mass  float64
}

func denseRows(plan []float64, n int) (side, error) {
	m, err := check.Matrix("plan", plan, n, check.NonNegative)
	return denseSide(plan, n, m, m, 1), err
}

func denseColumns(plan []float64, n int) (side, error) {
	m, err := check.Matrix("plan", plan, n, check.NonNegative)
	return denseSide(plan, m, n, 1, m), err
}

func denseSide(plan []float64, size, others, stride, otherStride int) side {
	var list []partner
	return side{"plan", size, others, func(i int) []partner {
		list = list[:0]
		for j := range others {
			if mass := plan[i*stride+j*otherStride]; mass > 0 {
				list = append(list, partner{j, mass})
			}
		}
		return list
	}}
}

func sparseRows(arcs []gw.Arc, n, m int) (side, error) {
	if err := checkArcs(arcs, n, m); err != nil {
		return side{}, err
	}
	return sparseSide(arcs, n, m, func(a gw.Arc) (int, int) { return a.Row, a.Col }), nil
}

func sparseColumns(arcs []gw.Arc, n, m int) (side, error) {
	if err := checkArcs(arcs, n, m); err != nil {
		return side{}, err
	}
	return sparseSide(arcs, m, n, func(a gw.Arc) (int, int) { return a.Col, a.Row }), nil
}

// sparseSide groups the arcs by their own end, with a counting sort.
func sparseSide(arcs []gw.Arc, size, others int, ends func(gw.Arc) (own, other int)) side {
	first := make([]int, size+2) // first[i+1] moves from the start of i's group to its end as the group fills
	for _, arc := range arcs {
		if own, _ := ends(arc); arc.Mass > 0 {
			first[own+2]++
		}
	}
	for i := range size {
		first[i+2] += first[i+1]
	}
	grouped := make([]partner, first[size+1])
	for _, arc := range arcs {
		if own, other := ends(arc); arc.Mass > 0 {
			grouped[first[own+1]] = partner{other, arc.Mass}
			first[own+1]++
		}
	}
	return side{"arcs", size, others, func(i int) []partner { return grouped[first[i]:first[i+1]] }}
}

func checkArcs(arcs []gw.Arc, n, m int) error {
	if err := cmp.Or(check.Count("n", n), check.Count("m", m), check.Size(max(n, m), 1)); err != nil {
		return err
	}
	for i, arc := range arcs {
		switch {
		case arc.Row < 0 || arc.Row >= n || arc.Col < 0 || arc.Col >= m:
			return fault.Invalid("%v joins row %d to column %d, outside a plan of %d×%d; number both from 0",
				fault.Name("arcs").Element(i), arc.Row, arc.Col, n, m)
		case !check.NonNegative.Holds(arc.Mass):
			return check.NonNegative.Refuse(fault.Say("the mass of %v", fault.Name("arcs").Element(i)), arc.Mass)
		}
	}
	return nil
}

func overflow(argument string, point int) error {
	return fault.Invalid("the mass of point %d in %v overflows; scale the plan to sum to 1", point, fault.Name(argument))
}
