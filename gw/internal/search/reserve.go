package search

import (
	"github.com/gromov/gromov/gw/internal/frankwolfe"
	"github.com/gromov/gromov/gw/internal/lanes"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/problem"
	"github.com/gromov/gromov/gw/internal/transport"
)

// What the small searches take from the stack, in float64 matrices of their size.
const (
	// Each lane has a float32 plan, gain and linear term, two more while it is scored, and up to two candidates.
	laneMatrices = 7 * lanes.Count / 2
	// While its vertex is swapped, it has three more with a column for each row.
	laneSquares = 3 * lanes.Count / 2
	// A problem is written out and given a swapper twice, each time with skew parts and from a basis.
	swapMatrices = 40
	// A summary has mixtures and reaches for each space, and coordinates or gains while it is made or lifted.
	summaryMatrices = 3
	liftedMatrices  = 6
	// Seeds grow on a problem that is written out with skew parts and self terms, each from a basis.
	grownMatrices = 11
	// takenLines covers the cache line that follows each buffer, in float64s.
	takenLines = 1 << 12
)

// Reserve makes room for any search of a shape.
func (s *Solver) Reserve(r *mem.Room, shape *problem.Shape) {
	n, m := shape.Rows.N, shape.Cols.N
	if shape.Linear {
		s.transport.Reserve(r, n, m, shape.Relaxed)
	}
	s.frankWolfe.Reserve(r, n, m)
	s.oracle.Reserve(r, n, m, shape.Relaxed)
	if shape.Relaxed {
		s.field.Reserve(r, mostScouted)
	}
	s.spare.Reserve(r, n, m)
	s.thinning.reserve(r, shape)
	mem.Slices(r, n+m, &s.arcs)
	descent := max(s.mirror.Reserve(r, shape), frankwolfe.Plans*shape.Plan()+shape.Change())

	// A descent has a hint, and runs while the finalists hold theirs. Anchors add a prior; the other priors
	// come without finalists. The linear term is copied to add that, or to soften its barriers.
	plans := 1 + largeLifting.basins
	if shape.Anchors > 0 {
		plans++
	}
	if shape.Anchors > 0 || shape.Linear {
		plans++
	}
	// Weights of 0 can make any problem a small one.
	medium, swapped, scouted := min(n, mostMedium), min(n, mostSwapped), min(n, mostScouted)
	swaps := max(swapMatrices*mem.Words(swapped, swapped), (swapMatrices+laneSquares)*mem.Words(scouted, scouted))
	small := float64(mediumLifting.basins-largeLifting.basins)*mem.Words(medium, min(m, medium)) +
		swaps + float64(laneMatrices+pacedLifting.basins-mediumLifting.basins)*mem.Words(scouted, min(m, scouted))
	if shape.Relaxed {
		grown := min(n, mostGrown)
		small += grownMatrices*mem.Words(grown, grown) + mem.Words(lanes.GrowthRows, grown) + float64(relaxedLifting.basins)*shape.Plan()
	}
	summary := summaryMatrices*mem.Words(scouted, n) + liftedMatrices*mem.Words(scouted, max(m, shape.Rows.Rank))
	r.Borrow(float64(plans)*shape.Plan() + descent + small + summary + transport.Vectors(n, m) + mem.Words(1, shape.Rows.Features) + takenLines)
}
