package search

import (
	"math"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/frankwolfe"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/transport"
)

func (c *contest) solveLinear(it *transport.Iterate) error {
	_, err := c.transport.Solve(c.w, &c.p.Problem, it, &c.monitor)
	return err
}

// refine goes on from a feasible plan.
func (c *contest) refine(it *transport.Iterate) error {
	if c.p.Temperature > 0 {
		return c.mirror.Descend(c.w, c.p, it, mirror.Start{}, c.Aim, &c.monitor)
	}
	return c.frankWolfe.Descend(c.w, c.p, c.method(0), it, &c.monitor)
}

// rescue goes on from a cold plan that did not converge. Entropic steps crawl where the plan has fractional
// entries, and Frank–Wolfe steps, which ignore so small an ε, do not.
func (c *contest) rescue(it *transport.Iterate) error {
	it.CopyFrom(&c.w.Team, c.best)
	if err := fault.Fatal(c.frankWolfe.Descend(c.w, c.p, c.method(0), it, &c.monitor)); err != nil {
		return err
	}
	return c.refine(it)
}

// conclude goes on from an iterate that was annealed down to a temperature, and the gain that it had there.
func (c *contest) conclude(it *transport.Iterate, hint mem.Matrix, temperature float64) error {
	if c.p.Temperature > 0 {
		if !c.p.IsCold() {
			temperature = 0
		}
		return c.mirror.Descend(c.w, c.p, it, mirror.Start{Temperature: temperature}, c.Aim, &c.monitor)
	}
	by := c.method(0)
	if c.finished > 0 && c.err == nil && it != c.best {
		by.Known = c.best
	}
	return c.frankWolfe.Jump(c.w, c.p, by, hint, it, &c.monitor)
}

// method returns the parts of the next Frank–Wolfe descent, whose swaps have this patience.
func (c *contest) method(patience int) frankwolfe.Method {
	if !c.swaps {
		return frankwolfe.Method{Oracle: &c.oracle}
	}
	c.polisher.bar, c.polisher.known, c.polisher.patience = math.Inf(-1), math.Inf(-1), patience
	if c.finished > 0 && patience == 0 {
		gap := polishedGap
		if c.p.Sides.AreRelaxed() {
			gap = relaxedPolishedGap
		}
		c.polisher.bar, c.polisher.known = -c.score-gap*c.p.Headroom(-c.score), -c.score
	}
	return frankwolfe.Method{Oracle: &c.oracle, Escape: &c.polisher}
}
