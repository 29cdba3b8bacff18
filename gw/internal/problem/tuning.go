package problem

const (
	// leastMagnitude is what points of next to no weight add to the rounding: their gains are about
	// 1, whatever the weighted size.
	leastMagnitude = 1e-5
	// coldSpread is the temperature, over the spread, below which the paper's first step freezes the plan.
	coldSpread = 0.005

	// changedRows of a sparse plan are multiplied at once: one block of the product kernel's depth.
	changedRows = 256
	// Below leastListed columns, listing the arcs of a plan costs as much as a product with it.
	leastListed = 32

	// A discrepancy below fewDigits times its noise has lost too many, and is summed by its definition
	// if the plan has at most arcsPerPoint entries for each point.
	fewDigits, arcsPerPoint = 1e7, 2
	// Up to mostTallArcs, that sum takes a few hundredths of a second at most, however few the columns.
	mostTallArcs = 4096
	// Features dominate if their gain is so many times the structure's, which then keeps under 10 digits.
	dominance = 1e6
	// featureNoise, over the range of the features, is the difference that preparing them can leave.
	featureNoise = 0x1p-50
	// swapMargin below the ordinary costs, a pair loses more than one swap can gain.
	swapMargin = 8
	// arcsPerPoll of a sum over pairs of arcs hide the cost of reading the clock.
	arcsPerPoll = 64
	// entryNoise, over the range of the entries, is the difference that preparing them can leave.
	entryNoise = 1e-12
)

// The support of a plan.
const (
	// blockRows is a whole number of the product kernels' tiles, and enough to pay for gathering their operands.
	blockRows = 48
	// Fewer than leastBlocks each reach most columns, and blocks that cover over mostCovered of the plan save nothing.
	leastBlocks, mostCovered = 4, 0.7
	// A block's mass is in the columns where it has massDensity of a uniform plan's: the others hold a hundredth of that
	// in all. Its reach goes on to reachDensity, since a model's errors have heavy tails.
	massDensity, reachDensity = 2e-3, 1e-6
	// sortingAxes of a model tell which points are close.
	sortingAxes = 16
)
