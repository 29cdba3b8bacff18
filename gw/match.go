package gw

import (
	"cmp"
	"context"
	"errors"

	"github.com/gromov/gromov/gw/internal/check"
	"github.com/gromov/gromov/gw/internal/config"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/multiscale"
)

// A Matching is a sparse plan between two spaces, and its value. With [ErrNotConverged] or the context's
// error, it holds the feasible plan that was reached.
type Matching struct {
	// Arcs are the plan's entries, by row and then by column. They are about as many as the points.
	Arcs []Arc
	// Discrepancy is that of [Result], on the true relations. It is exact for small spaces, and for squared
	// Euclidean distances. Otherwise it is the mean of an unbiased sample.
	Discrepancy float64
	// StandardError is that of the sample, and 0 where the discrepancy is exact.
	StandardError float64
}

// Match finds a sparse plan at ε = 0, in memory linear in the points and in nearly linear time.
//
// That needs the square loss, and Points or the shortest paths of an undirected Graph. Small spaces, and all
// others, get the plan of [Distance] if MaxEntries and MaxMemory allow. The marginals may be [Partial].
// An iteration is one pass over the plan, and Tolerance bounds the relative decrease that further passes
// would give; 0 means 5e-4.
func Match(ctx context.Context, a, b Space, opt Options) (Matching, error) {
	c, err := opt.config(new(loss.Loss))
	if err := cmp.Or(err, checkContext(ctx), opt.checkMatch()); err != nil {
		return Matching{}, err
	}
	inputs, unlimited := [2]geometry.Input{a.input(), b.input()}, c
	unlimited.Limit = check.Unlimited
	var v config.Survey
	if err := cmp.Or(v.Add(&unlimited, fault.Space("a"), inputs[0]), v.Add(&unlimited, fault.Space("b"), inputs[1])); err != nil {
		return Matching{}, err
	}
	n, m := inputs[0].N, inputs[1].N
	obstacle, overBudget := multiscale.Obstacle(&c, &inputs), error(nil)
	if obstacle == nil {
		overBudget = c.Budget.Check("the match", multiscale.Need(&c, &inputs))
	}
	if obstacle != nil || overBudget != nil || multiscale.IsSmall(n, m) {
		matching, err := matchDensely(ctx, a, b, m, opt)
		if !errors.Is(err, ErrTooLarge) {
			return matching, err
		}
		if obstacle != nil {
			return matching, fault.TooLarge("%v, so the plan must be dense, but %v", *obstacle, err)
		}
	}
	if err := cmp.Or(checkAnchors(opt.Anchors, n, m), overBudget); err != nil {
		return Matching{}, err
	}
	c.Search.Rule.Tolerance, c.Search.Rule.Observer = cmp.Or(opt.Tolerance, multiscale.DefaultTolerance), opt.observer()
	r, err := multiscale.Match(ctx, &c, inputs, opt.Anchors)
	return Matching(r), err
}

// matchDensely lists the entries of a dense plan of m columns.
func matchDensely(ctx context.Context, a, b Space, m int, opt Options) (Matching, error) {
	r, err := Distance(ctx, a, b, opt)
	matching := Matching{Discrepancy: r.Discrepancy}
	for at, mass := range r.Plan {
		if mass > 0 {
			matching.Arcs = append(matching.Arcs, Arc{Row: at / m, Col: at % m, Mass: mass})
		}
	}
	return matching, err
}

func (o *Options) checkMatch() error {
	for side, m := range [...]Marginal{o.MarginalA, o.MarginalB} {
		if m.rule.IsRelaxed() && m.rule.Kind != marginal.Partial {
			return fault.Invalid("%v is %v, but a match takes only exact and partial marginals; use %v", marginalPlace(side), m, fault.Name("Distance"))
		}
		if m.rule.IsRelaxed() && m.rule.Share < multiscale.LeastShare {
			return fault.Invalid("%v is %v, but a match needs a share of at least %g; cut the space down first", marginalPlace(side), m, multiscale.LeastShare)
		}
	}
	return cmp.Or(
		refuseIgnored("a match is sparse, which needs an ε of 0", setting{"Epsilon", o.Epsilon != 0}, setting{"RelativeEpsilon", o.RelativeEpsilon != 0}),
		refuseIgnored("a match has no dense plan", setting{"Init", o.Init != nil}, setting{"Plan", o.Plan != nil}),
	)
}
