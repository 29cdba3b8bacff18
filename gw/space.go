package gw

import (
	"context"

	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
)

// A Space is N weighted points known by their pairwise relations. Set either C or Points.
// All matrices are row-major.
type Space struct {
	N int
	// C holds N×N relations. They need not be symmetric, metric or positive.
	C []float64
	// Points holds N×d coordinates, and stands for their squared Euclidean distances. Under the
	// square loss that matrix is never formed, unless it is no larger than the coordinates.
	Points []float64
	// Weights are not negative, and are scaled to sum to 1; nil weighs the points equally.
	// Points of weight 0 are ignored.
	Weights []float64
	// Features holds N×d values, for fused GW. They count only if Options.FeatureWeight > 0.
	Features []float64
}

func (s *Space) input() geometry.Input { return geometry.Input(*s) }

// survey checks the shapes of a list of spaces, which errors call argument.
func survey(c *config.Config, argument string, spaces []Space) (inputs []geometry.Input, v config.Survey, err error) {
	inputs = make([]geometry.Input, len(spaces))
	for i, s := range spaces {
		inputs[i] = s.input()
		if err := v.Add(c, fault.Member(argument, i), inputs[i]); err != nil {
			return nil, v, err
		}
	}
	return inputs, v, nil
}

func checkContext(ctx context.Context) error {
	if ctx == nil {
		return fault.Invalid("the context is nil; pass context.Background()")
	}
	return nil
}
