package mirror

// Precision. Residuals and changes are L1 distances between plans, whose mass is 1.
const (
	// A step resolves a residual of the precision's noise times baseExponent plus the exponents' size.
	singleNoise, doubleNoise, baseExponent = 1e-6, 2e-15, 10
	// float32 is exhausted once it cannot resolve finestStep of a damped step.
	finestStep = 0.01
	// A target below float32's resolution calls for float64 once the residual is within nearResolution of it.
	nearResolution = 30
	// A Sinkhorn solve that ends over lostViolation times its resolution has failed, not just been rounded.
	lostViolation = 100
)

// Models and their corrections.
const (
	// uncorrected is about the best residual that a low-rank model reaches by itself.
	uncorrected = 2e-3
	// outdated is the share of a residual at which the certifying step that showed it no longer holds. Corrections
	// cost less, and are renewed at renewed.
	outdated, renewed = 0.03, 0.15
	// After correctionPatience corrections that do not halve the residual, the full matrices are faster. Fewer
	// would mistake the way past a saddle for that.
	correctionPatience = 8
	// Below leastPatient rows, a model's step costs a third of a full one or more, and one correction that leaves
	// worstCorrection of the residual shows that.
	leastPatient, worstCorrection = 192, 0.1
	// So many corrections are mixed, into one that is at most correctionReach plain ones long. A model misjudges
	// only a few slow directions, but those by much.
	correctionDepth, correctionReach = 3, 10
	// In float32 and on the support alone, corrections are right to finestCorrection of the residual that they began at.
	finestCorrection = 1e-3
	// farResidual shows that the model has led to another plan altogether.
	farResidual = 0.5
	// mostCopied is the number of entries beyond which a float32 copy of a space costs too much memory.
	mostCopied = 1 << 23
)

// Certification.
const (
	// A descent aims for targetShare of the tolerance, since it only estimates its residual. The
	// certifying step's own error may be certifyingShare of that.
	targetShare, certifyingShare = 0.5, 0.25
	// A descent has stalled if it leaves more than stallShare of the certified residual.
	stallShare = 0.5
	// unknownResidual is the guess before any step: half of the plan.
	unknownResidual = 1
	// Mass may have far to go to mend the marginals, so a plan's error is up to detour times theirs.
	detour = 16
	// A target whose estimate proved too hopeful shrinks by at most mostTightening, and by targetShare.
	mostTightening = 0.1
	// mostStalls of the dearest stage end the descent.
	mostStalls = 4
)

// Annealing and cooling.
const (
	// An annealing step aims for a violation of looseViolation: the next temperature moves the plan
	// further than that anyway.
	looseViolation = 0.02
	// annealingGrowth restores the damping after a step that did not overshoot.
	annealingGrowth = 1.5
	// On the way down to a cold problem's, the temperature falls by coolingRatio whenever the residual
	// is within passingResidual.
	coolingRatio, passingResidual = 0.5, 0.1
	// noiseRank is that of a start's random plan: enough to break the symmetries of a shape in space.
	// A start may ask for up to mostNoiseRank.
	noiseRank, mostNoiseRank = 3, 40
	// leastNoise, over the spread, is a random gain that is only rounding.
	leastNoise = 1e-15
)

// Steps at one temperature.
const (
	// The marginals need only be right to violationShare of the coming change, and to mostViolation. Their errors
	// blur the slopes that acceleration needs, so from leastLarge columns, where steps cost many sweeps, largeShare is better.
	violationShare, mostViolation, leastLarge, largeShare = 0.04, 0.01, 64, 0.02
	// patience is the number of steps without progress after which a descent is left to be measured.
	patience = 50
	// Progress is a residual below progressShare of the least so far, or a fall of the objective that
	// is clearMargin times what rounding or the entropy's curvature could explain.
	progressShare, clearMargin = 0.9, 100
	// A damped descent has settled once its exponents have less than settledExponent to go, as an RMS.
	settledExponent = 5
	// Up to a change of shortMove the objective is about quadratic. A move counts as a descent if its
	// slopes give one with descentMargin to spare.
	shortMove, descentMargin = 0.25, 0.9
	// curvatureBound is that of φ in the L1 norm, for centred entries within ±1.
	curvatureBound = 16
	// The damping grows by these after a plain and an accelerated step that were still descending.
	plainGrowth, acceleratedGrowth = 1.25, 1.1
)

// Acceleration.
const (
	// While a plain step changes the plan by more than acceleratedBelow, plain steps keep to the basin
	// that the paper's iteration finds. An accelerated one changes it by at most longestChange.
	acceleratedBelow, longestChange = 0.06, 0.1
	// While plain steps leave less than briskShare of the slope, there is nothing to accelerate.
	briskShare = 0.4
	// An accelerated step may be firstReach plain ones long. That grows to reachGrowth times a step
	// that succeeded, and shrinks to half of one that failed, but not below leastReach.
	firstReach, reachGrowth, leastReach = 4, 3, 2
	// The mixer sees each entry with ghostMass/(n·m) more mass for each unit of its exponent. Without
	// it, the mixer is blind to an exponent that must rise far before its entry shows in the plan.
	ghostMass = 0.1
	// A descent that is still going after slowSteps is creeping along a flat valley, as a cycle does while it turns.
	// The ghost would drown that valley's curvature, and fades to a share of itself.
	slowSteps, fadedGhost = 60, 1e-3
	// The history takes at most historyPlans float64 plans, or leastHistory float64s if that is more. Beside that
	// of corrections, it takes correctedHistoryPlans. It always has leastDepth iterates.
	historyPlans, correctedHistoryPlans, leastHistory, leastDepth = 6, 2, 1 << 19, 2
)

// mostSkipped temperatures at once cannot jump over the range in which a plan takes shape.
const mostSkipped = 24

// Two relaxed sides leave out the points of huge entries, so fineSweeps anneal them finely enough.
// Solving to the tolerance took a hundred times as long.
const fineSweeps = 30
