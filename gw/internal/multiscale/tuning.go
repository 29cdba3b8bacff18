package multiscale

// DefaultTolerance bounds what further passes would gain, over the discrepancy. It leaves about 0.1%.
const DefaultTolerance = 5e-4

// mostDense points on a side take the dense solver no longer than the levels would.
const mostDense = 768

// Masses.
const (
	// mostUnits leaves room in an int64 for the plan and all that is left out.
	mostUnits = 0x1p62
	// LeastShare of a partial side keeps a point's mass right to 1e-12.
	LeastShare = 1e-3
)

// The coarse level.
const (
	// It has leastCoarse clusters, and up to mostCoarse while they hide more than mostHidden of the scatter.
	// More did not improve shapes in space, and the search takes their square.
	leastCoarse, mostCoarse, mostHidden = 256, 1024, 0.1
	// Its plan need only show its basin.
	coarseTolerance, coarseIterations = 1e-5, 200
	// A variance is taken from sampledPoints, and the widest axis of a small cluster from halvingSample.
	sampledPoints, halvingSample = 4096, 16
)

// Levels and blocks.
const (
	// A level has at least growth times the flows of the last. With fewer levels, values are 0.1% higher.
	growth = 1.9
	// A block costs its size for each flow, and leastBlock gains most for its time on surfaces. A level of few flows
	// can afford blockEffort in all, in blocks of up to mostCheapBlock.
	leastBlock, mostCheapBlock, blockEffort = 128, 1024, 2e6
	// Each dimension past flatDimension calls for blockGrowth times the size, within mostBlockEffort and mostBlock.
	flatDimension, blockGrowth, mostBlockEffort, mostBlock = 2.8, 6, 2e7, 2048
	// A level before the last takes at most mostCoarsePasses.
	mostCoarsePasses = 8
	// A pass is taken to gain at most slowestRatio of what the last did. Random cuts make the ratio noisy.
	slowestRatio = 0.93
	// A value below leastValue of its terms is as good as 0.
	leastValue = 1e-6
)

// Cutting flows into blocks.
const (
	// A cut is across one of so many random directions.
	directions = 6
	// It is placed by cutSample flows, and leaves at least 1/leastCutShare before it.
	cutSample, leastCutShare = 15, 16
	// A worker takes chunkFlows at a time, and multiplies the vectors of flowsAtOnce, which stay in the cache.
	chunkFlows, flowsAtOnce = 2048, 256
	// leastVariance, over a mean square, is what cancellation leaves of a constant's.
	leastVariance = 1e-12
)

// The value.
const (
	// One below fewDigits of its terms has cancelled too many, and is found from the relations instead.
	fewDigits = 1e-8
	// A sample takes about samplingEffort distances, and at least leastDraws, which show its error too.
	// After a deadline it takes lateEffort, and at least the two draws that give a standard error.
	samplingEffort, leastDraws, lateEffort = 50_000_000, 128, 1_000_000
)
