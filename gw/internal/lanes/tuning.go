package lanes

// Heats are temperatures, and pushes are gains, as multiples of the problem's spread.
const (
	// jitter breaks the symmetries that the leading directions keep, such as those between twins.
	jitter = 1
	// Sweeps are over-relaxed by an excess, up to a factor. Those of a balanced problem are as bold as can be: they
	// overshoot, but heavy points' potentials have far to go, and the last sweep is a plain one.
	balancedExcess, mostBalancedExcess, relaxedExcess, mostRelaxedExcess = 1.0, 16.0, 0.5, 2.0
	// Two plans are in one basin if their squared distance is within sameBasin of their squared lengths.
	sameBasin = 0.05
	// A space repels if a product of eigenvalues is below −repellingShare of the greatest; steps are then halved.
	repellingShare = 0.5
	// leadingAxes cover a shape in space, with one to spare for a sign that does not fit.
	leadingAxes = 4
	// turningStarts have seven angles for each handedness. Right angles alone miss the best turn of one small plane shape
	// in ten, and eight angles do worse on asymmetric matrices and under KL.
	turningStarts = 14
	// A plane shape must be much rounder than a solid one to have more minima than a round of starts finds.
	planeRoundness = 8
	// Much below refitHeat, a few sweeps no longer move the potentials far enough.
	refitHeat = 0.2
	// dust is the share of a row's weight that only the rounding of float32 leaves over.
	dust = 0x1p-18
	// scoringHeat stands in for a temperature of 0 in a score: float32 can still resolve its exponents.
	scoringHeat = 0.002
	// With no entry of a kernel below e^floor and no weight below leastWeight, no product is subnormal.
	floor, leastWeight = -25, 1e-7
	// leastSquare keeps the norm of a direction that does not exist from dividing by 0.
	leastSquare = 1e-30
)

// Relaxed sides.
const (
	// looseTotal is how far a partial side's caps may be passed in all: no more than the sweeps leave anyway.
	looseTotal = 0.02
	// A lane is seeded with laneLandmarks. On a relaxed side each is the farthest of cutDraws.
	laneLandmarks, cutDraws = 6, 2
	// The gains of trialsAtOnce stay in the second-level cache.
	trialsAtOnce = 128
	// GrowthRows bounds what a growth takes from the stack, in rows of float64s as long as the larger space.
	GrowthRows = 2 * trialsAtOnce
)

// Enough landmarks tell a piece from its look-alikes, in trees and lattices too. A lane needs only a rough
// place, and no later branches, which would fill the lanes with one trial's relatives.
var (
	pieceBeam = beam{landmarks: 16, firstBranches: 3, laterBranches: 2, least: 16}
	laneBeam  = beam{landmarks: laneLandmarks, firstBranches: 2, laterBranches: 1, least: 2 * Count}
)
