package main

import (
	"fmt"
	"math"

	"github.com/gromov/gromov/cmd/gw/internal/sample"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

// wildRatio between two spaces' typical relations leaves the smaller some 2% of the discrepancy, so that
// the value says little but how large the other is. Centimetres against metres reach it.
const wildRatio = 100

// noteScales tells of the two spaces whose scales differ most, if they differ wildly.
func (r *reader) noteScales(inputs []input) {
	if r.flags.Input.Scale != nil || r.flags.Solver.FeatureWeight == 1 {
		return
	}
	var smallest, largest string
	least, most := math.Inf(1), 0.0
	for _, in := range inputs {
		if metric := metrics[in.description.metric]; metric == build.Cosine || metric == build.Correlation {
			continue // angles have no units
		}
		scale := typicalRelation(in.Space)
		if scale > 0 && scale < least {
			smallest, least = in.name, scale
		}
		if scale > most {
			largest, most = in.name, scale
		}
	}
	if most >= wildRatio*least {
		fmt.Fprintf(r.session.stderr, "gw: note: the relations of %s are %.3g times those of %s, so their discrepancy tells little else; "+
			"to compare shapes whatever their units, pass --scale mean, median or max\n", largest, most/least, smallest)
	}
}

// typicalRelation returns the mean magnitude of the relations that are not 0, so that a sparse network
// is no smaller than a dense one. It is 0 where there are none.
func typicalRelation(space gw.Space) float64 {
	if space.Points != nil && space.Relation != gw.Euclidean && space.N > 1 {
		return meanSquaredDistance(space.Points, space.N) * float64(space.N) / float64(space.N-1)
	}
	relations := space.C
	if relations == nil {
		relations = sample.Row(space, 0) // one tells the order of magnitude
	}
	var total, count float64
	for _, relation := range relations {
		if relation != 0 {
			total, count = total+math.Abs(relation), count+1
		}
	}
	return total / max(count, 1)
}

// meanSquaredDistance among n points, each with itself included, is twice their variance.
func meanSquaredDistance(points []float64, n int) float64 {
	d := len(points) / n
	centre := make([]float64, d)
	for i, x := range points {
		centre[i%d] += x / float64(n)
	}
	var total float64
	for i, x := range points {
		offset := x - centre[i%d]
		total += float64(offset * offset) // the conversion forbids a fused multiply-add, which only some machines would use
	}
	return 2 * total / float64(n)
}
