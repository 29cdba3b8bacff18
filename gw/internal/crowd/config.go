package crowd

import (
	"context"

	"github.com/gromov/gromov/gw/internal/couple"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// Config is a caller's validated options.
type Config struct {
	couple.Settings
	Backend    kernels.Backend
	Workers    int
	MaxEntries int
}

// UsesFeatures reports whether the spaces' features count.
func (c *Config) UsesFeatures() bool { return c.FeatureWeight > 0 && c.Cost == nil }

// Side returns how to prepare a space for a role.
func (c *Config) Side(role loss.Role) space.Config {
	return space.Config{Loss: c.Loss, Role: role, Features: c.UsesFeatures(), MaxEntries: c.MaxEntries}
}

// Prepare makes sides of spaces whose shapes have been checked, as second arguments of the loss
// and, if asked, as first ones. It turns a relative ε into one absolute ε for all pairs, from the
// spaces' mean spread under the weights; nil weighs them equally.
func (p *Pool) Prepare(ctx context.Context, label string, spaces []space.Input, weights []float64, asFirst bool) (first, second []*space.Side, err error) {
	if second, err = p.prepare(ctx, label, spaces, loss.Second); err != nil {
		return nil, nil, err
	}
	if first = second; !p.Loss.Quadratic && (asFirst || p.Relative > 0) {
		if first, err = p.prepare(ctx, label, spaces, loss.First); err != nil {
			return nil, nil, err
		}
	}
	if p.Relative > 0 {
		p.Epsilon, p.Relative = p.Relative*p.Spread(meanSpreads(first, weights), meanSpreads(second, weights)), 0
	}
	return first, second, nil
}

func (p *Pool) prepare(ctx context.Context, label string, spaces []space.Input, role loss.Role) ([]*space.Side, error) {
	sides := make([]*space.Side, len(spaces))
	return sides, p.Each(ctx, len(spaces), func(w *Worker, i int) error {
		sides[i] = new(space.Side)
		return w.Builder.Prepare(&w.Team, sides[i], space.Name{Label: label, Index: i}, spaces[i], p.Side(role))
	})
}

func meanSpreads(sides []*space.Side, weights []float64) (mean couple.Spreads) {
	for i, side := range sides {
		weight, spreads := 1/float64(len(sides)), couple.SpreadsOf(side)
		if weights != nil {
			weight = weights[i]
		}
		mean.Structure += weight * spreads.Structure
		mean.Features += weight * spreads.Features
	}
	return mean
}
