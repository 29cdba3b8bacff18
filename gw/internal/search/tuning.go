package search

import "github.com/gromov/gromov/gw/internal/lanes"

// Heats are temperatures, and noises are gains, as multiples of the problem's spread.
const (
	// firstHeat leaves p·qᵀ nearly as it is, and gentleNoise leaves a saddle without choosing the basin.
	firstHeat, gentleNoise = 3, 0.04
	// At ε > 0 the noise is tiedNoise of the gain of p·qᵀ itself, so that the paper's iteration still leads.
	tiedNoise = 0.01
	// A random start is loud enough to choose its basin, and cool enough not to forget it.
	randomNoise, randomHeat = 2, 1
	// flatRows is the variance of the row means below which the gain of p·qᵀ says next to nothing.
	flatRows = 1e-3

	// Annealing ends at a heat and falls by a ratio. From largeCols columns, slower and deeper
	// cooling saves the simplex more than it costs.
	smallCoolest, smallRatio   = 0.1, 0.74
	largeCoolest, largeRatio   = 0.05, 0.82
	largeCols, annealingSweeps = 64, 6

	// A gain of mostQuickProduct multiply-adds takes a fraction of a millisecond, which a deadline can spare.
	mostQuickProduct = 1 << 21

	// A later start must win by more than rounding, or the choice would depend on the units: by
	// winningShare of the headroom and winningSize of the size.
	winningShare, winningSize = 1e-9, 1e-15
	// A plan within boundGap of the Cauchy–Schwarz bound is optimal, if its discrepancy is at least
	// sureDiscrepancy of the size: only then is it that sure of its digits.
	boundGap, sureDiscrepancy = 1e-12, 1e-6
)

// Gaps are shares of the headroom, which is in proportion to the discrepancy, unless they say otherwise.
// All were chosen on molecules, graphs, neurons, digits and shapes, as the least effort that brings 90%
// of pairs within 1% of the best value known.
const (
	// Starts agree if their values are within this gap.
	agreement = 1e-4
	// From convexHeat the entropy outweighs any direction of the gain, and there is one minimum.
	convexHeat = 4

	// Up to mostUnsummarised points the lanes take the problem itself, and up to mostScouted if a
	// summary would hold less than leastCoverage of its variance.
	mostUnsummarised, mostScouted, leastCoverage = 32, 64, 0.7
	// A summary of n points has clustersPerRoot·√n clusters, and from leastClusters, or with relaxed sides
	// leastRelaxedClusters, to mostScouted.
	clustersPerRoot, leastClusters, leastRelaxedClusters = 2.3, 16, 22
	// Spaces are round if their isotropy and the share of their leading axes are above these. They get
	// roundRounds of lanes, since every rotation is nearly a minimum.
	roundIsotropy, roundLeading, roundRounds = 0.5, 0.94, 3

	// Spaces are branched if that share is below branchedLeading, as for most geodesics within neurons and few
	// Euclidean distances. They get a round on a summary of finerRatio times the clusters, which nearly doubles the time.
	branchedLeading, finerRatio = 0.975, 1.5
	// So do plump spaces, and small ones of which a plan leaves less than likeShare unexplained, unless it leaves under a noisy copy's copyShare.
	likeShare, copyShare = 0.08, 0.005

	// At ε = 0 the potentials of a summary get hardRefits, which make its scores sharp enough for a narrow gap.
	hardRefits = 2
	// Up to mostTiny points a descent takes microseconds.
	mostTiny = 10
	// Small spaces get a second round above plumpAspect, or with less than guidingLeading of their variance along their
	// axes. That is four pairs of plane shapes in ten, whose misses it halves, and one pair of molecular graphs in twenty.
	plumpAspect, guidingLeading = 0.6, 0.95
	// All permutations of mostEnumerated points take under a millisecond, and one more point nine times that.
	mostEnumerated = 8
	// A lifted basin needs liftedSweeps in a step, since its potentials are only those of its clusters.
	liftedSweeps = 8
	// At ε > 0 the scores of a summary are nearer the truth, and its gaps shrink to entropicGapShare.
	entropicGapShare = 0.25
	// Problems of up to mostMedium points can afford to lift more basins.
	mostMedium = 200

	// Pricing all swaps is cubic, and past mostSwapped points it costs more than it finds.
	mostSwapped = 128
	// A swap must gain roughSwap to screen a basin and leastSwap to polish a plan, and always swapNoise
	// of the size, which float32 can resolve. Plans behind by more than polishedGap are not polished.
	roughSwap, leastSwap, swapNoise, polishedGap = 1e-3, 1e-4, 1e-6, 0.1
	// After a step, only plans within columnsGap of the best have their columns swapped too.
	columnsGap = 0.03
	// An entry must gain roughPivot for each unit of mass to be pivoted on in a screening. Many gain less, and
	// together they decide nothing.
	roughPivot = 0.06
	// A trade must gain leastTrade, which hardly any does among more than mostTraded arcs.
	leastTrade, mostTraded = 1e-3, 64
)

// The lanes of a small problem take leastSteps, and stepsPerPoint more for each column beyond fewPoints, up to mostSteps:
// the more points, the finer the differences between basins.
const leastSteps, stepsPerPoint, fewPoints, mostSteps = 5, 0.6, 17, 14

// A diagonal is spiked if it has spikeShare of its row's range to itself.
const spikeShare = 0.4

var (
	vertexLanes   = lanes.Options{Push: 1.7, FirstHeat: 0.8, LastHeat: 0.06, Sweeps: 4}
	vertexSieve   = sieve{lanes: vertexLanes, swapsPerRow: 0.14, stepped: quota{1, 0.1}, restepped: 0.03, sharpened: quota{3, -0.01}, concluded: quota{1, 0}}
	tinySieve     = sieve{lanes: vertexLanes, swapsPerRow: 0.5, stepped: quota{lanes.Count, 1}, restepped: 1, sharpened: quota{4, 0.04}, concluded: quota{4, 0.1}}
	entropicSieve = sieve{lanes: lanes.Options{Push: 1.7, FirstHeat: 0.8, LastHeat: 0.08, Sweeps: 8}, swapped: 4, concluded: quota{3, 0.01}}
)

// Blurred plans say little about spiked problems, so their lanes are brief, and swaps do the rest. Each
// further step at ε = 0 costs molecules about 4% of the time, and brings 0.7% more of them near the best.
var (
	spikedSieve = sieve{
		lanes:       lanes.Options{Push: 1.2, FirstHeat: 0.6, LastHeat: 0.25, Steps: 2, Sweeps: 6},
		swapsPerRow: 0.33, stepped: quota{5, 0.15}, concluded: quota{1, 0}, suffices: true,
	}
	spikedEntropicSieve = sieve{lanes: lanes.Options{Push: 2, FirstHeat: 0.8, LastHeat: 0.2, Steps: 6, Sweeps: 8}, swapped: 4, concluded: quota{2, 0}, suffices: true}
)

// summaryPush is that of every lifting's lanes. From 2 to 4.5, they find the best basin about equally often.
const summaryPush = 3

// The more points there are, the cheaper the summary is beside them, and the further it is annealed.
var (
	smallLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 0.8, LastHeat: 0.3, Steps: 7, Sweeps: 5},
		basins: 4, gap: 0.25, from: 0.3, to: 0.1, steps: 3, concluded: 0.01,
	}
	// Balanced plans at ε = 0 can be ranked after one step, which pays for longer lanes and one more basin.
	pacedLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 0.8, LastHeat: 0.3, Steps: 8, Sweeps: 6, Refits: hardRefits},
		basins: 5, gap: 0.08, from: 0.3, to: 0.1, steps: 3, trailing: 0.03, concluded: 0.005,
	}
	mediumLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 2, LastHeat: 0.2, Steps: 14, Sweeps: 6},
		basins: 4, gap: 0.2, from: 0.2, to: 0.07, steps: 3, concluded: 0.01,
	}
	// Balanced plans at ε = 0 again, with as many basins. Warmer lanes end in the wrong reflection of about one digit in a hundred.
	pacedMediumLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 2, LastHeat: 0.1, Steps: 14, Sweeps: 6, Refits: hardRefits},
		basins: 4, gap: 0.2, from: 0.3, to: 0.07, steps: 5, trailing: 0.04, concluded: 0.01,
	}
	largeLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 1.5, LastHeat: 0.12, Steps: 20, Sweeps: 6},
		basins: 2, gap: 0.05, from: 0.12, to: 0.05, steps: 4, concluded: 0.002,
	}
)

// Copies and near copies.
const (
	// Spaces are not lined up if one has more points than the other by a share of 1/orderedExcess.
	orderedExcess = 10
	// The sorted means of two samples of one shape differ by about 1/√n. Within alikeGap of that, the
	// spaces are alike. Means that vary by less than flatMeans say nothing against it.
	alikeGap, flatMeans = 0.5, 1e-4
	// An order that leaves less than nearCopy of the size runs before any other start. One that leaves
	// less than orderedGap times what the search left runs after them.
	nearCopy, orderedGap = 1e-3, 30
)

// Rugged problems.
const (
	// Spaces are rugged if their leading axes hold less than smoothLeading of their variance.
	smoothLeading = 0.75
	// Their plans take shape below ruggedFirstHeat. Starting hotter gains nothing, and cooler loses 1% or more.
	ruggedFirstHeat = 0.66
	// Tabu searches begin where smoothShare of the relations is unexplained, and have their full effort from ruggedShare.
	smoothShare, ruggedShare = 0.05, 0.1
	// That effort is movesPerPair·n² moves, which reprice at most mostTabuEntries: some tens of milliseconds.
	movesPerPair, mostTabuEntries = 8, 3e7
	// One search ends after patiencePerPoint·n moves without a record. The next first shuffles a share of the rows.
	patiencePerPoint, shuffledShare = 10, 0.3
)

// Networks, features and anchors.
const (
	// A network's plan takes shape between these temperatures, as multiples of one edge's gain. Matches
	// spread one edge further in a step, so a road map needs hundreds. Whole steps oscillate on trees.
	firstNetworkHeat, lastNetworkHeat           = 0.6, 0.05
	networkSteps, networkSweeps, networkDamping = 350, 2, 0.5
	// Steps that change φ by less than networkBrisk are cooled through faster, and so is a plan too good to be reheated.
	networkBrisk = 1e-3
	// A plan that leaves more than leastReheated of the size is annealed again, between these multiples of
	// an edge's gain. From 3 or less nothing melts. It is concluded if it ends within reheatedGap of the best.
	firstReheat, lastReheat, reheatSteps = 7, 0.1, 100
	leastReheated, reheatedGap           = 0.02, 0.25
	// With features, annealing starts at linearHeat times their spread if that is warmer.
	linearHeat = 3

	// Features with less than faintShare of the spread get a start of their own.
	faintShare = 0.2

	// blurredBarrier spreads keep the lanes off a forbidden pair at their warmest heat.
	blurredBarrier = 16

	// At anchorHeat the anchors weigh as much as a whole plan. Their own pairs get e^anchorBonus more.
	anchorHeat, anchorBonus = 0.3, 5
	// Basins more than anchoredGap spreads behind the best go against the anchors.
	anchoredGap = 0.5
)

// Relaxed marginals. These were chosen on neurons, digits, graphs and pieces of shapes.
const (
	// A plan that moves more than muchLeftOut of a side's weight gets a round of seeds.
	muchLeftOut = 0.25
	// Basins of two rounds whose scores are within sameScore are taken for one.
	sameScore = 0.005
	// The spread of a plan that may cut both sides is matchedSpread times its headroom, and at least
	// leastMatchedSpread of the problem's.
	matchedSpread, leastMatchedSpread = 2, 0.005
	// Sums that differ leave swaps more to do, so plans are polished within relaxedPolishedGap.
	relaxedPolishedGap = 0.5
	// Seeds are grown on up to mostGrown points. Another sample of n points would leave about 1/n spreads, and
	// a plan from seeds that leaves under nearPiece of that is a copy.
	mostGrown, nearPiece = 1024, 0.3
	// A rugged problem is annealed for ruggedSteps down to ruggedHeat, from noise of ruggedRank: each
	// community of a network needs a direction of its own.
	ruggedSteps, ruggedHeat, ruggedRank = 100, 0.05, 30
)

// Seeded lanes and loose sides start cooler, since heat also spreads their sums. A small problem descends from every basin that it lifts.
var (
	relaxedLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 0.4, LastHeat: 0.15, Steps: 9, Sweeps: 3},
		basins: 3, gap: 0.25, from: 0.3, to: 0.1, steps: 3, concluded: 0.02,
	}
	smallRelaxedLifting = lifting{
		lanes:  lanes.Options{FirstHeat: 0.5, LastHeat: 0.15, Steps: 5, Sweeps: 2},
		basins: 8, gap: 1, from: 0.1, to: 0.1, steps: 1, concluded: 1,
	}
)
