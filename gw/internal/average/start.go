package average

import (
	"cmp"
	"math"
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

// chooseStarts returns the inputs to start from, and decides whether the plans will become stale. Plans
// line the inputs up by their likeness to the start, and no one input suits every collection: it takes
// the most typical and the one with most structure, among those of greatest λ.
func (r *run) chooseStarts(from *State) []int {
	greatest := slices.Max(r.lambda)
	heaviest := slices.DeleteFunc(slices.Clone(r.active), func(s int) bool { return r.lambda[s] < greatest })
	typical := r.mostTypical(heaviest)
	// A barycenter of two inputs lies on the way from one to the other, and their best plan stays the best.
	geodesic := from.C == nil && !r.Batch.Config.IsRelaxed() && len(r.active) <= 2 && r.Inputs[typical].Len() == r.Measure.Len()
	r.stale = !geodesic && !r.Batch.Config.Search.SingleStart && from.Fits[typical].Status == transport.Blank
	r.apart = r.stale && !r.FixStructure && !r.isEntropic() // blurred plans are held too little to pay for it
	richest := slices.MaxFunc(heaviest, func(a, b int) int { return cmp.Compare(momentsOf(r.Inputs[a])[1], momentsOf(r.Inputs[b])[1]) })
	if !r.stale || from.C != nil || richest == typical {
		return []int{typical}
	}
	return []int{typical, richest}
}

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

// momentsOf returns the lengths of an input's matrix along three orthogonal parts, which no plan changes:
// its mean, what is left without the means of rows and columns, and those means.
func momentsOf(input *geometry.Space) [3]float64 {
	return [...]float64{input.Mean, input.Scale * input.Deviation, input.Scale * math.Sqrt(2*input.Square*input.Rows.Variance)}
}

// mostTypical returns the candidate whose moments are nearest to the mean of all.
func (r *run) mostTypical(candidates []int) int {
	var mean [3]float64
	for _, s := range r.active {
		for k, moment := range momentsOf(r.Inputs[s]) {
			mean[k] += r.lambda[s] * moment
		}
	}
	typical, least := candidates[0], math.Inf(1)
	for _, s := range candidates {
		gap := 0.0
		for k, moment := range momentsOf(r.Inputs[s]) {
			gap = math.Hypot(gap, moment-mean[k])
		}
		if gap < least*(1-tiedMoments) {
			typical, least = s, gap
		}
	}
	return typical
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
	return state, r.update(&state, &State{}, []int{s}, lambda)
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
