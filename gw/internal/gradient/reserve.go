package gradient

import (
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// sideMatrices are a side's relations, their image under the loss and its two parts, the gradient in
// them, and the tension between points.
const sideMatrices = 6

// Count adds what [At] allocates to a room.
func Count(r *mem.Room, a, b geometry.Extent, rules [2]marginal.Rule) {
	var tangent mem.Room
	(&transport.Plain{Marginals: rules}).Reserve(&tangent, a.N, b.N)
	r.KeepBytes(tangent.Kept())
	for _, e := range [...]geometry.Extent{a, b} {
		r.Keep(sideMatrices*mem.Words(e.N, e.N) + mem.Words(e.N, a.N+b.N-e.N) + mem.Words(e.N, e.Dimension+2*e.Features))
	}
}
