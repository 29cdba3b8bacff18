package gw

import (
	"context"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/mem"
)

// LowerBound returns a value that the discrepancy of no plan between a and b is below. It is the
// best of Mémoli's bounds from the distribution of all entries and of each row, and counts the
// features or Options.Cost. It needs the square loss and exact marginals, and holds whatever ε, starts and limits a plan was found with.
func LowerBound(ctx context.Context, a, b Space, opt Options) (float64, error) {
	if err := refuseIgnored("a bound has no plan", setting{"Plan", opt.Plan != nil}, setting{"Init", opt.Init != nil}, setting{"Anchors", opt.Anchors != nil}); err != nil {
		return 0, err
	}
	pool, inputs, _, err := opt.pool(ctx, "spaces", []Space{a, b})
	if err != nil {
		return 0, err
	}
	if !pool.Config.HasBounds() {
		return 0, fault.Invalid("lower bounds are known only for the square loss, with exact marginals")
	}
	if err := pool.Config.Limit.Check("a plan", inputs[0].N, inputs[1].N); err != nil {
		return 0, err
	}
	if err := pool.AdmitBound(inputs[0], inputs[1], opt.Cost != nil); err != nil {
		return 0, err
	}
	pool.Prepared = opt.prepared()
	spaces, err := pool.PrepareSeconds(ctx, "spaces", inputs, nil)
	if err != nil {
		return 0, err
	}
	var value float64
	err = pool.Alone(ctx, func(w *mem.Workspace, m *batch.Memory) (err error) {
		value, err = m.Bounder.Best(w, spaces[0], spaces[1], opt.FeatureWeight, opt.Cost)
		return err
	})
	return value, err
}
