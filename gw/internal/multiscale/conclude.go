package multiscale

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/euclid"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// A conclusion turns a matcher's last flows into what the caller gets.
type conclusion struct {
	*matcher
	inputs *[2]geometry.Input
}

// result spreads the plan over the points, if it has not come down to them, and values it.
func (m conclusion) result(cause error) (r Result, err error) {
	a, b := &m.sides[0], &m.sides[1]
	clustered := m.flows != nil
	exact := a.Exact && b.Exact && clustered
	if !clustered {
		a.weigh(m.total)
		b.weigh(m.total)
		m.flows = m.anyPlan()
	}
	for side := range m.sides {
		if s := &m.sides[side]; s.nodes() < s.Len() {
			m.flows = shareOut(m.flows, side, s.starts, s.units)
		}
	}
	a.centroids, b.centroids = a.Vectors, b.Vectors
	if exact && cause != nil { // the moments are those of a coarser level
		m.linearise(m.flows)
	}
	m.placed, m.flows = nil, slices.DeleteFunc(m.flows, func(f simplex.Flow) bool {
		return f.Row == leftOut || f.Col == leftOut || float64(f.Units) < simplex.Dust*float64(min(a.units[f.Row], b.units[f.Col]))
	})
	if r.Discrepancy = m.tangent.value; !exact || r.Discrepancy <= fewDigits*m.tangent.size {
		r.Discrepancy, r.StandardError, err = m.sample(fault.Fatal(cause) != nil)
		r.Discrepancy, r.StandardError = m.fuse(r.Discrepancy), (1-m.config.FeatureWeight)*r.StandardError
	}
	r.Arcs = m.arcs()
	return r, cmp.Or(fault.Fatal(cause), err, cause)
}

// arcs returns the plan in the caller's numbering, by row and then by column.
func (m conclusion) arcs() []Arc {
	a, b := &m.sides[0], &m.sides[1]
	for k, f := range m.flows {
		m.flows[k].Row, m.flows[k].Col = int32(a.Kept[f.Row]), int32(b.Kept[f.Col])
	}
	flows, starts := group(m.flows, 0, a.N)
	arcs := make([]Arc, 0, len(flows))
	for row := range a.N {
		own := flows[starts[row]:starts[row+1]]
		slices.SortFunc(own, func(f, g simplex.Flow) int { return int(f.Col - g.Col) })
		for k, f := range own {
			if k == 0 || f.Col != own[k-1].Col { // two blocks may have used one pair
				arcs = append(arcs, Arc{Row: row, Col: int(f.Col)})
			}
			arcs[len(arcs)-1].Mass += float64(f.Units) / float64(m.total)
		}
	}
	return arcs
}

// fuse adds the features' term to that of the relations.
func (m conclusion) fuse(relations float64) float64 {
	a, b, share, features := &m.sides[0], &m.sides[1], m.config.FeatureWeight, 0.0
	for k, d := 0, a.Features; k < len(m.flows) && d > 0; k++ {
		f := m.flows[k]
		features += float64(f.Units) / float64(m.total) * euclid.Square(euclid.Distance(m.inputs[0].Features[a.Kept[f.Row]*d:][:d], m.inputs[1].Features[b.Kept[f.Col]*d:][:d]))
	}
	return (1-share)*relations + share*features
}

// sample returns the loss between the true relations, as the mean over arcs of each one's loss with all. It takes
// every arc if that is cheap. Otherwise it draws two by mass from each of some equal strata, which is unbiased, and
// their differences give the standard error. Neighbours in the plan's order are near in space, so the strata help.
func (m conclusion) sample(late bool) (mean, standardError float64, err error) {
	a, b := &m.sides[0], &m.sides[1]
	ends, masses := make([][2]int32, len(m.flows)), make([]float64, len(m.flows))
	for k, f := range m.flows {
		ends[k], masses[k] = [2]int32{a.Place(f.Row), b.Place(f.Col)}, float64(f.Units)/float64(m.total)
	}
	cost := a.RowCost() + b.RowCost() + len(ends)
	draws, ctx := max(samplingEffort/cost, leastDraws)&^1, m.ctx
	if late {
		draws, ctx = max(lateEffort/cost, 2)&^1, context.Background()
	}
	drawn := m.draw(masses, draws)
	losses := make([]float64, len(drawn))
	err = m.pool.Each(ctx, len(drawn), func(w *mem.Workspace, _ *worker, k int) error {
		if err := w.Err(); err != nil {
			return err
		}
		defer w.Release(w.Mark())
		rowA, rowB, loss := a.Row(w, m.flows[drawn[k]].Row), b.Row(w, m.flows[drawn[k]].Col), 0.0
		for at, pair := range ends {
			gap := rowA[pair[0]] - rowB[pair[1]]
			loss += masses[at] * gap * gap
		}
		losses[k] = loss
		return nil
	})
	switch {
	case err != nil:
		mean, standardError, _ = m.sample(true)
	case len(drawn) < draws:
		for k, loss := range losses {
			mean += masses[k] * loss
		}
	default:
		if !late && slices.Max(losses) > fewDigits*m.tangent.size && m.featureWeight < 1 {
			model := m.modelLosses()
			for k, arc := range drawn {
				losses[k] -= model[arc]
			}
			mean = kernels.Dot(new(kernels.Team), masses, model)
		}
		for pair := range slices.Chunk(losses, 2) {
			mean, standardError = mean+(pair[0]+pair[1])/float64(draws), math.Hypot(standardError, (pair[0]-pair[1])/float64(draws))
		}
	}
	return max(mean, 0), standardError, err
}

// modelLosses returns each arc's loss with all, in the model. Their mean is known, so the sample need only
// find the model's error, which stays small even where a few far points make most of the loss.
func (m conclusion) modelLosses() (losses []float64) {
	features, at := m.sides[0].Features, &m.tangent
	relations := func(form mem.Matrix) mem.Matrix { return form.Slice(features, form.Rows, features, form.Cols) }
	m.finish(func(w *mem.Workspace) {
		for flows := range slices.Chunk(m.flows, flowsAtOnce) {
			mark := w.Mark()
			x, y := m.vectorsOf(w, flows, 0), m.vectorsOf(w, flows, 1)
			x, y = x.Slice(0, x.Rows, features, x.Cols), y.Slice(0, y.Rows, features, y.Cols)
			first, second, cross := forms(w, x, relations(at.own[0]), x), forms(w, y, relations(at.own[1]), y), forms(w, x, relations(at.cross), y)
			for k := range flows {
				losses = append(losses, (first[k]+second[k]-cross[k])/(2*(1-m.featureWeight)))
			}
			w.Release(mark)
		}
	})
	return losses
}

// draw returns an even count of arcs, two from each stratum, or all arcs if they are fewer.
func (m conclusion) draw(masses []float64, count int) []int {
	if len(masses) < count {
		return mem.Identity(make([]int, len(masses)))
	}
	drawn, random, arc, passed := make([]int, 0, count), rand.New(rand.NewPCG(m.config.Search.Seed, 0)), 0, masses[0]
	for stratum := range count / 2 {
		x, y := random.Float64(), random.Float64()
		for _, within := range [...]float64{min(x, y), max(x, y)} {
			for ; passed < (float64(stratum)+within)/float64(count/2) && arc < len(masses)-1; passed += masses[arc] {
				arc++
			}
			drawn = append(drawn, arc)
		}
	}
	return drawn
}
