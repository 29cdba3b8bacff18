package average

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/gw/internal/batch"
	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/loss"
	"github.com/gromov/gromov/gw/internal/marginal"
	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/pair"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/gw/internal/transport"
	"github.com/gromov/gromov/kernels"
)

// start fills in what the state lacks from an input, and prepares r.centre.
func (r *run) start(state *State, input int) error {
	if state.C == nil || state.Features == nil && r.Batch.Config.FeatureWeight > 0 {
		drawn, err := r.resample(input)
		if err != nil {
			return err
		}
		if state.C == nil {
			state.C = drawn.C
		}
		if state.Features == nil {
			state.Features = drawn.Features
		}
	}
	return r.prepare(state, "Start")
}

// resample returns one input on the barycenter's points. It lays both along a line and matches
// them in order, which merges neighbours or splits points as the sizes demand.
func (r *run) resample(s int) (State, error) {
	input, centre, masses := r.Inputs[s], &r.Measure, r.Inputs[s].Weights
	rows, cols := mem.Identity(make([]int32, centre.Len())), mem.Identity(make([]int32, input.Len()))
	err := r.Batch.Alone(r.ctx, func(w *mem.Workspace, m *batch.Memory) (err error) {
		if masses, err = r.sharedMasses(w, m, s); err != nil {
			return err
		}
		switch {
		case w.Err() != nil: // the inputs may be only half prepared
		case len(rows) == len(cols) && !r.Batch.Config.IsRelaxed(): // if the weights are the same in any order, this is a relabelling
			mem.SortBy(rows, centre.Weights)
			slices.SortFunc(cols, func(a, b int32) int {
				return cmp.Or(cmp.Compare(input.Weights[a], input.Weights[b]), cmp.Compare(input.Kept[a], input.Kept[b]))
			})
		default:
			mem.SortBy(cols, input.RowMeans)
			newLine(w, input).arrange(cols, max(len(cols)/len(rows)/groupsPerMerge, 2))
		}
		return w.Err()
	})
	if err != nil {
		return State{}, err
	}
	state, lambda := State{Fits: r.newFits()}, make([]float64, len(r.Inputs))
	layout := transport.Arrange(centre, &input.Measure)
	p, q := centre.Weights, masses
	if layout.Transposed {
		rows, cols, p, q = cols, rows, q, p
	}
	state.Fits[s].Plan.Resize(len(rows), len(cols))
	simplex.Add(state.Fits[s].Plan, 1, simplex.NorthWest(nil, p, q, rows, cols))
	lambda[s] = 1
	return state, r.update(&state, &State{}, []int{s}, 0, lambda)
}

// sharedMasses returns the weights of an input, or for a relaxed one those of the part that it shares with
// the next. A start that took in its outliers would draw the other inputs' outliers too.
func (r *run) sharedMasses(w *mem.Workspace, m *batch.Memory, s int) ([]float64, error) {
	c, input := r.Batch.Config, r.Inputs[s]
	next := r.active[(slices.Index(r.active, s)+1)%len(r.active)]
	if rule := c.Marginals[loss.Second]; !rule.IsRelaxed() || rule.Kind == marginal.Free || !c.Loss.IsSquare || next == s {
		return input.Weights, nil
	}
	defer w.Release(w.Mark())
	c.Marginals[loss.First], c.Search.Rule.Tolerance, c.Search.Aim = c.Marginals[loss.Second], loosestPlan, mirror.Estimate
	plan := kernels.Dense(input.N, r.Inputs[next].N, mem.Take[float64](w, input.N*r.Inputs[next].N))
	if _, err := m.Pair.Solve(w, &c, input, r.Inputs[next], pair.Given{}, plan.Data); fault.Fatal(err) != nil {
		return nil, err
	}
	sums, _ := marginal.Sums(w, plan)
	masses := make([]float64, input.Len())
	for i, at := range input.Kept {
		masses[i] = sums[at]
	}
	return masses, nil
}

// A line orders a space's points so that similar ones are close, by halving between far-apart poles.
type line struct {
	w                  *mem.Workspace
	form               *geometry.Form[float64]
	diagonal, key, row []float64
}

func newLine(w *mem.Workspace, s *geometry.Space) *line {
	n := s.Len()
	l := &line{w, &s.Full, make([]float64, n), make([]float64, n), make([]float64, n)}
	s.Full.Diagonal(w, l.diagonal)
	return l
}

// measureFrom adds sign times its separation from point i to each point's key, and returns the farthest.
func (l *line) measureFrom(i int32, points []int32, sign float64) (farthest int32) {
	l.form.Separations(l.w, l.row, l.diagonal, int(i))
	farthest = points[0]
	for _, k := range points {
		l.key[k] += sign * l.row[k]
		if l.row[k] > l.row[farthest] {
			farthest = k
		}
	}
	return farthest
}

// arrange leaves groups of at most finest points in any order.
func (l *line) arrange(points []int32, finest int) {
	if len(points) <= finest || l.w.Err() != nil {
		return
	}
	for _, k := range points {
		l.key[k] = 0
	}
	pole := l.measureFrom(points[0], points, 0)
	l.measureFrom(l.measureFrom(pole, points, 1), points, -1)
	mem.SortBy(points, l.key)
	l.arrange(points[:len(points)/2], finest)
	l.arrange(points[len(points)/2:], finest)
}
