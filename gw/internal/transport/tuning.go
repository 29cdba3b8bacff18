package transport

const (
	// The range of temperatures, over the size of the gain. Below it float64 cannot resolve the
	// exponents, and the unregularised plan is within ε·log n of the optimum. Above it the plan is
	// p·qᵀ to the last bit.
	coldest, hottest = 1e-9, 1e18
	// The range of penalties, over the size of the gain. A best plan's sums are off by about size/ρ, and by
	// potentials that are right to ρ times rounding.
	slackest, stiffest = 1e-12, 1e9
	// cancellation is how far rounding can move a sum, over the size of its terms: a few ulp.
	cancellation = 0x1p-49
	// largestCost leaves room for sums of costs and potentials.
	largestCost = 1e300
	// leastUnit and leastWidth keep reciprocals finite.
	leastUnit, leastWidth = 0x1p-1020, 0x1p-1000

	// Points of next to no weight still have gains of about 1, whose rounding must stay below leastSize.
	leastSize = 1e-14
	// leastSpread, over the size, keeps a relative ε within what float32 can steer.
	leastSpread = 1e-4
	// leastVariance, over a cost's mean square, is what is left of its variance after cancellation.
	leastVariance = 1e-12
	// forbiddingShare of the size is the least Magnitude. It lets ε be resolved beside costs so huge that they only forbid pairs.
	forbiddingShare = 1e-21

	// Costs past a gap of gapOctaves, a factor of 1000, are not ordinary. No spread of real costs has one.
	gapOctaves = 10
	// Ordinary costs that are all equal get a width of leastOrdinary beside the objective's other terms.
	leastOrdinary = 1e-3
	// gainRange bounds the difference between two ordinary entries of a gain, whose terms are within ±1.
	gainRange = 4
	// imbalance is the share of a weight that the rounding of others can leave without an allowed partner.
	imbalance = 1e-10

	// negligibleMass is better missing than spread over pairs that a huge cost forbids.
	negligibleMass = 1e-13
	// Rounding may use roundingShare of a tolerance, and moves the plan itself by up to roundingMoves
	// times the violation: twice for each side.
	roundingShare, roundingMoves = 0.3, 4

	// With more than leastWarmed columns, rough potentials save the simplex more than they cost. They
	// come from up to warmingSweeps sweeps, to a violation of warmingViolation, at each temperature
	// from the spread down to coolestWarming of it, by steps of warmingRatio.
	leastWarmed, warmingSweeps                     = 32, 10
	warmingViolation, coolestWarming, warmingRatio = 0.01, 0.01, 4
	// A problem is thin from thinRatio·m² rows, where a Newton step is cheap. It is warmed until about
	// thinWarming rows of each column are still blurred.
	thinRatio, thinWarming = 10, 16
)
