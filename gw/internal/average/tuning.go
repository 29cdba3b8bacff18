package average

const (
	// Near a minimum the objective moves with the square of the change in an entropic plan, so plans
	// are solved to planShare of the root of the last decrease, and at least to loosestPlan.
	planShare, loosestPlan = 0.1, 0.02
	// Rounds are certified once the decrease is within nearlySettled times the tolerance, so that the
	// round which meets it can be the last.
	nearlySettled = 1.5
	// momentum saves a third of the rounds at ε > 0. At 0.9 it overshoots, and loses that again.
	momentum = 0.7
	// Once a search of all plans lowers the objective by less than staleDecrease, the barycenter moves too
	// little for another to find more. After a search apart that gains apartDecrease, the next gains about a tenth of that.
	staleDecrease, apartDecrease = 1e-3, 1e-2
	// A plan that is 2% high raises the objective by about staleDecrease if its λ is lightInput.
	lightInput = 0.06
	// A round that raises the objective by more than overshoot did so by more than rounding.
	overshoot = 1e-9
	// A growing barycenter takes in 1/growthShare as many inputs as it has. Doubling ends up to 1% higher.
	growthShare = 2
	// Plans are searched for once descents gain less than slowRatio times as much: finer ones would be undone.
	slowRatio = 3
	// If more than mostLeftOut of a barycenter is left out, its few inputs overshoot each other.
	mostLeftOut = 0.2
	// A cluster is averaged again if a member's plan improves by stalePlan.
	stalePlan = 0.01
	// k-means ends after k + spareRelocations relocations in a row have failed.
	spareRelocations = 1
	// Beyond one for each worker, the inputs' terms that are formed side by side have pulledEntries, which stay in cache.
	pulledEntries = 1 << 16
	// A start is ordered down to groups of a quarter of the points that merge: finer would not show.
	groupsPerMerge = 4
	// leastRowMass has a finite reciprocal.
	leastRowMass = 0x1p-1020
)
