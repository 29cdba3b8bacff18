package multiscale

import (
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/internal/bytesize"
)

const (
	mostUnits                             = 0x1p62
	leastShare                            = 1e-3
	sampledPoints, halvingSample          = 4096, 16
	coarseTolerance, coarseIterations     = 1e-5, 200
	flowsAtOnce, chunkFlows               = 256, 2048
	directions                            = 6
	cutSample, leastCutShare              = 15, 16
	leastVariance                         = 1e-12
	fewDigits                             = 1e-8
	samplingEffort, leastDraws, lateDraws = 50_000_000, 128, 2
)

var (
	coarseNodes                        = 256
	growth                             = float64(1.9)
	blockEffort, leastBlock, mostBlock = 2000000, 96, 600
	leastValue                         = float64(1e-6)
	coarseShare, mostCoarsePasses      = float64(1), 8
	verbose                            = 0
	DefaultTolerance                   = float64(5e-4)
)

// IsSmall reports whether the dense solver is about as fast.
func IsSmall(n, m int) bool { return float64(n)*float64(m) <= float64(5e5) }

// Need returns the most memory that Match takes.
func Need(c *config.Config, inputs *[2]geometry.Input) bytesize.Size { return 0 }
