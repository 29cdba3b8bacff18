package shape

import (
	"context"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/embed"
)

// The settings of the authors' code for shapes, on gw's scale.
const (
	SquareEpsilon  = 4 * 0.1 / 15
	KLEpsilon      = 2 * 0.02
	RoundTolerance = 1e-4 // of a barycenter
)

const (
	kernelWidth       = 0.8 // in median distances
	geodesicNeighbors = 8   // few enough that no edge jumps from one limb to another
)

// A Geometry says how a cloud becomes a matrix: distances over their median under the square loss,
// and a Gaussian kernel of those under KL.
type Geometry struct {
	Loss     gw.Loss
	Geodesic bool // paths must stay within the shape
}

// Spaces returns the space of each cloud.
func (g Geometry) Spaces(clouds ...Cloud) ([]gw.Space, error) {
	spaces := make([]gw.Space, len(clouds))
	for i, cloud := range clouds {
		matrix, err := g.matrix(cloud)
		if err != nil {
			return nil, err
		}
		spaces[i] = gw.Space{N: cloud.Len(), C: matrix}
	}
	return spaces, nil
}

func (g Geometry) matrix(cloud Cloud) ([]float64, error) {
	dist, err := build.Distances(cloud, cloud.Len(), build.Euclidean)
	if err == nil && g.Geodesic {
		dist, err = build.Geodesics(dist, cloud.Len(), geodesicNeighbors)
	}
	if err == nil {
		dist, err = build.ScaleByMedian(dist)
	}
	if err == nil && g.Loss == gw.KL {
		return build.Gaussian(dist, kernelWidth)
	}
	return dist, err
}

// Cloud returns points whose Euclidean distances fit those that the space stands for.
func (g Geometry) Cloud(ctx context.Context, space gw.Space) (Cloud, error) {
	dist := space.C
	if g.Loss == gw.KL {
		var err error
		if dist, err = build.InverseGaussian(space.C, kernelWidth); err != nil {
			return nil, err
		}
	}
	fit, err := embed.Distances(ctx, dist, space.N, 2, embed.Options{})
	return fit.Points, err
}
