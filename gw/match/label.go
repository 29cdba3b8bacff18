package match

import (
	"math"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/internal/fault"
)

// A Vote is the label to which a point sends most of its mass. A point without mass has the zero Vote.
type Vote[L comparable] struct {
	Label L
	Share float64 // of the point's mass, up to 1
}

// LabelRows transfers the m labels of the columns to the n rows.
// Ties go to the label that comes first in columnLabels.
func LabelRows[L comparable](plan []float64, n int, columnLabels []L) ([]Vote[L], error) {
	rows, err := denseRows(plan, n)
	if err != nil {
		return nil, err
	}
	return transfer(rows, "columnLabels", columnLabels)
}

// LabelColumns transfers the n labels of the rows to the m columns.
// Ties go to the label that comes first in rowLabels.
func LabelColumns[L comparable](plan []float64, n int, rowLabels []L) ([]Vote[L], error) {
	columns, err := denseColumns(plan, n)
	if err != nil {
		return nil, err
	}
	return transfer(columns, "rowLabels", rowLabels)
}

// SparseLabelRows is [LabelRows] for the arcs of an n×m plan.
func SparseLabelRows[L comparable](arcs []gw.Arc, n, m int, columnLabels []L) ([]Vote[L], error) {
	rows, err := sparseRows(arcs, n, m)
	if err != nil {
		return nil, err
	}
	return transfer(rows, "columnLabels", columnLabels)
}

// SparseLabelColumns is [LabelColumns] for the arcs of an n×m plan.
func SparseLabelColumns[L comparable](arcs []gw.Arc, n, m int, rowLabels []L) ([]Vote[L], error) {
	columns, err := sparseColumns(arcs, n, m)
	if err != nil {
		return nil, err
	}
	return transfer(columns, "rowLabels", rowLabels)
}

func transfer[L comparable](s side, name string, labels []L) ([]Vote[L], error) {
	if len(labels) != s.others {
		return nil, fault.Invalid("%v has %d labels for %d points; give one for each", fault.Name(name), len(labels), s.others)
	}
	// A label's class is the first point that has it.
	classes, firstWith := make([]int, len(labels)), map[L]int{}
	for j, label := range labels {
		class, seen := firstWith[label]
		if !seen {
			class, firstWith[label] = j, j
		}
		classes[j] = class
	}
	votes := make([]Vote[L], s.size)
	err := s.vote(func(j int) int { return classes[j] }, func(i, class int, share float64) {
		if class != None {
			votes[i] = Vote[L]{labels[class], share}
		}
	})
	if err != nil {
		return nil, err
	}
	return votes, nil
}

// vote declares for each point the class of partners that gets most of its mass: the lowest of
// several, or None if it has no mass. Classes are numbered like the partners.
func (s side) vote(classOf func(partner int) int, declare func(point, class int, share float64)) error {
	tally := make([]float64, s.others)
	for i := range s.size {
		partners, total := s.partners(i), 0.0
		for _, p := range partners {
			tally[classOf(p.index)] += p.mass
			total += p.mass
		}
		if math.IsInf(total, 1) {
			return overflow(s.argument, i)
		}
		winner, most := None, 0.0
		for _, p := range partners {
			class := classOf(p.index)
			if mass := tally[class]; mass > most || mass == most && class < winner {
				winner, most = class, mass
			}
			tally[class] = 0 // clearing only these keeps the time linear in the partners
		}
		declare(i, winner, most/total)
	}
	return nil
}
