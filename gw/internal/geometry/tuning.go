package geometry

const (
	// stripEntries is the size of the strips in which a large matrix is mapped or mirrored: they
	// stay in the last-level cache. leastStripRows keeps the kernels efficient on very long rows.
	stripEntries, leastStripRows = 1 << 18, 8
	// skewNoise is the mean asymmetry, over the deviation, that rounding alone can leave.
	skewNoise = 0x1p-50
	// leastScale keeps the reciprocal of a constant matrix's range finite, and leastCloudScale the
	// reciprocal of its square.
	leastScale, leastCloudScale = 0x1p-1000, 0x1p-500

	// samplePoints stand for a space of more than leastSampled once the time is up.
	samplePoints, leastSampled = 128, 1024
	// So they do for Points with more than leastSampledCoordinates, which take milliseconds to centre.
	leastSampledCoordinates = 1 << 18

	// leastFactored is the number of points below which dense products are as cheap as factored ones.
	leastFactored = 64
	// A basis pays only if it has at most 1/leastCompression as many vectors as there are points.
	leastCompression = 3
	// Against a space of m points, whole products are cheaper than finding more than
	// max(rankPerPartner·m, mostFirstRank) vectors.
	rankPerPartner = 4
	// The first sketch has leastFirstRank vectors, and one more for every pointsPerRank points up to
	// mostFirstRank: about what distances in the plane or in space need.
	leastFirstRank, pointsPerRank, mostFirstRank = 16, 32, 64
	// faint is the most that a model leaves out, beside its first direction. Corrections of a poorer
	// one cost more than it saves.
	faint = 0.08
	// rankNoise is what rounding leaves of the entries, over their deviation, outside a whole basis.
	rankNoise = 1e-13

	// Sparse products pay from leastSparse points, with at most 1/leastSparsity of the entries set apart
	// from the background. sparseSample entries are enough to find that, or to rule it out.
	leastSparse, leastSparsity, sparseSample = 64, 8, 16
	// Beyond 1/denseSources of the rows, two vector passes over a matrix beat reading columns one by one.
	denseSources = 8

	// The first unpolledRank vectors of a basis are too few to be worth reading the clock.
	unpolledRank = 16
	// preparedVectors bounds those on the stack while a space is prepared.
	preparedVectors = 12

	// tieGap, times the deviation, is the least difference that tells two points apart.
	tieGap = 1e-9
	// leastDeviation, over the root mean square, stands in for the deviation where row and column means
	// are nearly all there is.
	leastDeviation = 1. / 30

	// Mixtures of up to entriesPerPoint entries for each row and column are multiplied as sparse ones, from
	// leastListed of each: below that, listing them costs as much as the products.
	entriesPerPoint, leastListed = 2, 32
)
