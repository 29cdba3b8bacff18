package sinkhorn

import (
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/kernels"
)

// The limits fit together: what is flushed below e^floor stays negligible after scaling by e^±reach,
// even in a column of the least mass, and no product is subnormal.
func floor[F kernels.Float]() float64      { return mem.ByPrecision[F](-45, -150) }
func reach[F kernels.Float]() float64      { return mem.ByPrecision[F](12, 30) }
func maxScaling[F kernels.Float]() float64 { return mem.ByPrecision[F](1.6e5, 1.07e13) } // e^reach
func leastMass[F kernels.Float]() float64  { return marginal.LeastMass[F]() }

// A relaxed row keeps e^rowFloor of the best one's density, and a column e^columnFloor, so that their scalings
// stay normal. A column's sum is at least leastSum, which is less than any that was not flushed.
func rowFloor[F kernels.Float]() float64    { return mem.ByPrecision[F](-20, -70) }
func columnFloor[F kernels.Float]() float64 { return mem.ByPrecision[F](-70, -250) }
func leastSum[F kernels.Float]() float64    { return mem.ByPrecision[F](1e-24, 1e-80) }

// Resolution is the least violation of the marginals that is worth asking for.
func Resolution[F kernels.Float]() float64 { return mem.ByPrecision[F](2e-6, 1e-14) }

// leastRidge keeps the Hessian positive definite through the rounding of its factorisation.
func leastRidge[F kernels.Float]() float64 { return mem.ByPrecision[F](1e-5, 1e-13) }

const (
	// The Newton steps allowed from warm potentials, and at each temperature of a cold start.
	warmSteps, coldSteps = 25, 200
	// cooling divides the temperature of a cold start at each stage: each then needs a few steps.
	cooling = 4
	// widestCooling bounds the ratio of the last temperature to the first, by float64's digits.
	widestCooling = 1e-16

	// rescueSweeps is the cost of an update in the log domain, in sweeps.
	rescueSweeps = 4
	// The clock is read every sweepsPerPoll sweeps, or after each if it passes over pollEntries.
	sweepsPerPoll, pollEntries = 16, 1 << 16
	// Finishing by Newton steps costs as much as newtonSweeps sweeps, and as many again for every
	// newtonColumns columns. With a factor in hand and up to smallFactor columns, a step costs one.
	newtonSweeps, newtonColumns, smallFactor = 3, 10, 32

	// longestStep bounds a Newton step in log v; beyond it the exponentials are far from quadratic.
	longestStep = 4
	// quadraticSpan is the range of a step in log v within which the dual is nearly quadratic.
	quadraticSpan = 2
	// A line search shortens its step by at most leastShrink, at most mostBacktracks times. Where caps are
	// just full, it takes that many to find the narrow band between two kinks of the dual.
	leastShrink, mostBacktracks = 0.2, 20
	// A factor is stale once a step with it leaves more than this share of the violation.
	staleFactor = 0.3
	// ridge, times the violation, damps the Hessian: much when far off, and not at all in the end.
	ridge = 0.05
	// A column whose curvature is rigid times its mass does not move in a Newton step.
	rigid = 1e6
	// A partial side's total is fitted to fitShare of the resolution, or of a loose solve's tolerance.
	fitShare = 0.25
	// Below noiseViolation times the resolution, a line search would follow rounding.
	noiseViolation = 10
)

// The coarse space.
const (
	// From leastCoarsened columns it has a function for every columnsPerFunction, up to mostCoarseRank.
	leastCoarsened, columnsPerFunction, mostCoarseRank = 64, 8, 32
	// Factorising costs about coarseSweeps sweeps. It is done once a solve has taken as many, and again every coarsePeriod.
	coarseSweeps, coarsePeriod = 8, 32
	// coarseRidge bounds a step in the space, to 1/coarseRidge times a sweep's.
	coarseRidge = 2e-3
)

// excess over-relaxes the sweeps of Approach, by a factor of up to mostOverrelaxed. That about halves the number needed.
const excess, mostOverrelaxed = 0.5, 2
