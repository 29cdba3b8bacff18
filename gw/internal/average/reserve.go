package average

import (
	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
)

// The sets of fits and the barycenters that are alive at once.
const (
	// A barycenter has its start, and the current and the next round.
	runStates = 3
	// k-means also has its own fits, a trial's, and two draws.
	kmeansStates = 4
)

// Demand returns what averaging inputs on a centre keeps beside the prepared inputs, with this many
// barycenters returned, or clusters.
func Demand(centre geometry.Extent, inputs []geometry.Input, results, clusters int) batch.Demand {
	var fits, plan float64
	for _, in := range inputs {
		own := mem.Words(max(centre.N, in.N)+1, min(centre.N, in.N))
		fits, plan = fits+own, max(plan, own)
	}
	matrix, states := mem.Words(centre.N, centre.N)+mem.Words(centre.N, centre.Features), float64(runStates+results)
	if clusters > 0 {
		states += kmeansStates
	}
	var shared mem.Room
	new(geometry.Space).Reserve(&shared, centre)
	// A state may have a blend beside its matrix. A trial of k-means may replace every centre. An update has a sum, and terms that are formed side by side.
	shared.Keep(states*(fits+2*matrix) + float64(4*clusters+1)*matrix + min(float64(len(inputs))*matrix, pulledEntries))
	return batch.Demand{What: "the barycenter", First: centre, Tasks: len(inputs), Shared: shared.Kept(), WorkerWords: 3*matrix + plan, OwnFirst: true}
}
