package multiscale

import (
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/factor"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/parallel"
	"github.com/gromov/gromov/internal/bytesize"
)

const (
	// pointWords is a point's share of the order, the units, the levels and the result, with up to two flows.
	pointWords = 40
	// A block has its gain, and vectors for each side with their images.
	blockVectors = 6
	// The tangent, the chart and their decompositions take chartMatrices of the size of the moments.
	chartMatrices = 24
)

// Need returns about the most memory that Match holds at once, for inputs that have no [Obstacle].
func Need(c *config.Config, inputs *[2]geometry.Input) bytesize.Size {
	var shared, coarse mem.Room
	var extents [2]geometry.Extent
	points, width, rows := inputs[0].N+inputs[1].N, 1, 0.0
	for side := range inputs {
		in, own := &inputs[side], factor.Width(&inputs[side], c.UsesFeatures())
		shared.Keep(factor.Words(in, c.UsesFeatures()) + float64(in.N)*float64(pointWords+own))
		extents[side] = geometry.MatrixExtent(min(in.N, mostCoarse), len(in.Features)/in.N)
		new(geometry.Space).Reserve(&coarse, extents[side])
		coarse.Keep(2 * mem.Words(extents[side].N, extents[side].N))
		width, rows = width+own, rows+mem.Words(4, in.N)
	}
	shape := c.Shape(extents[0], extents[1], 0)
	new(pair.Solver).Reserve(&coarse, &shape)
	block, processors := min(points, mostBlock), parallel.Processors(c.Workers)
	shared.Keep(float64(chartMatrices+4*points/chunkFlows) * mem.Words(width, width))
	shared.Keep(float64(processors) * (mem.Words(block, block) + blockVectors*mem.Words(block, width) + rows))
	return shared.Kept() + coarse.Total(processors)
}

// IsSmall reports whether the dense solver is as fast on these sizes.
func IsSmall(n, m int) bool { return max(n, m) <= mostDense }
