package geometry

import (
	"math"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/graph"
)

// Input has the fields of gw.Space.
type Input struct {
	N        int
	C        []float64
	Points   []float64
	Weights  []float64
	Features []float64
	Graph    *graph.Graph
	Relation Relation
}

// CheckShape validates the lengths of a space, and allocates nothing.
func (in *Input) CheckShape(place fault.Place, limit check.Limit) error {
	if in.N < 1 {
		return fault.Invalid("%v is %d; a space needs at least one point", place.In("N"), in.N)
	}
	if err := in.checkSource(place); err != nil {
		return err
	}
	switch n, given := in.N, len(in.Points) == 0 && in.Graph == nil; {
	case len(in.Points)%n != 0:
		return notRows(place.In("Points"), len(in.Points), n)
	case given && !limit.Allows(n, n):
		return limit.Refuse(place.In("C"), n, n)
	case !in.IsFactored() && !limit.Allows(n, n):
		return limit.Refuse(fault.Say("outside %v, the matrix of %v", fault.Name("Match"), place), n, n)
	case given && len(in.C) != n*n:
		return fault.Invalid("%v has %d values; %d points need %d (coordinates go in Points)", place.In("C"), len(in.C), n, n*n)
	case len(in.Features)%n != 0:
		return notRows(place.In("Features"), len(in.Features), n)
	}
	return nil
}

func notRows(place fault.Place, values, n int) error {
	return fault.Invalid("%v has %d values; %d points need a multiple of %[3]d", place, values, n)
}

// Largest bounds entries so that products of two, and sums of those, stay finite.
const Largest = 1e150

var relationRange = check.Range{Min: -Largest, Max: Largest, Cure: cureRelation}

func cureRelation(entry float64) fault.Phrase {
	if math.IsInf(entry, 0) {
		return fault.Say("if the graph is disconnected, cap its distances with %v", check.CapInfinite)
	}
	return cureNumber(entry, Largest)
}

func cureNumber(entry, limit float64) fault.Phrase {
	switch {
	case math.IsNaN(entry):
		return fault.Say("fill it in, or give the point weight 0")
	case math.IsInf(entry, 0):
		return fault.Say("it must be finite")
	}
	return fault.Say("beyond ±%.3g the discrepancy could overflow, so use larger units", limit)
}

// pointLimit bounds coordinates so that their squared distances are within Largest.
func pointLimit(dimension int) float64 { return math.Sqrt(Largest / float64(4*dimension)) }

// CheckNumbers validates the Points of the kept points, and their Features if those count.
func (in *Input) CheckNumbers(place fault.Place, kept []int, features bool) error {
	if err := checkRows(place.In("Points"), in.Points, in.N, kept, pointLimit(len(in.Points)/in.N)); err != nil || !features {
		return err
	}
	return checkRows(place.In("Features"), in.Features, in.N, kept, Largest)
}

// checkRows requires the kept ones of n rows to be within ±limit.
func checkRows(place fault.Place, values []float64, n int, kept []int, limit float64) error {
	d := len(values) / n
	for _, i := range kept {
		for k, x := range values[i*d:][:d] {
			if !(math.Abs(x) <= limit) {
				return fault.Invalid("%v is %g; %v", place.At(i, k), x, cureNumber(x, limit))
			}
		}
	}
	return nil
}
