package average

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/crowd"
	"github.com/gromov/gromov/gw/internal/space"
	"github.com/gromov/gromov/kernels"
)

// start fills in what the state lacks from the heaviest input, and prepares r.side.
func (r *run) start(state *State) error {
	if state.C == nil || state.Features == nil && r.pool.FeatureWeight > 0 {
		heaviest := slices.Index(r.lambda, slices.Max(r.lambda))
		drawn, err := r.resample(heaviest)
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
	if err := r.pool.Each(r.ctx, 1, func(w *crowd.Worker, _ int) error { return w.Team.Err() }); err != nil {
		return State{}, err // the inputs may be only half prepared
	}
	input, centre := r.inputs[s], &r.Measure
	rows, cols := identity(centre.Len()), identity(input.Len())
	if len(rows) == len(cols) {
		// If the weights are the same in any order, this is a relabelling.
		sortBy(rows, centre.Weights)
		sortBy(cols, input.Weights)
	} else {
		r.alone(func(t *kernels.Team) { newLine(t, input).arrange(cols, max(len(cols)/len(rows)/4, 2)) })
	}
	plan := make([]float64, centre.Full*input.Full)
	j, left := 0, input.Weights[cols[0]]
	for _, i := range rows {
		for need := centre.Weights[i]; need > 0; {
			mass := need
			if j < len(cols)-1 {
				mass = min(need, left)
			}
			plan[centre.Kept[i]*input.Full+input.Kept[cols[j]]] += mass
			if need, left = need-mass, left-mass; left <= 0 && j < len(cols)-1 {
				j++
				left = input.Weights[cols[j]]
			}
		}
	}
	state, lambda := r.newState(), make([]float64, len(r.inputs))
	state.Plans[s], lambda[s] = plan, 1
	return state, r.update(&state, &State{}, []int{s}, lambda)
}

func identity(n int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	return order
}

func sortBy(order []int, key []float64) {
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(key[i], key[j]) })
}

// A line orders a side's points so that similar ones are close, by halving between far-apart poles.
type line struct {
	team                        *kernels.Team
	side                        *space.Side
	diagonal, key, row, scratch []float64
}

func newLine(t *kernels.Team, side *space.Side) *line {
	n := side.Len()
	l := &line{t, side, make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)}
	side.Diagonal(t, l.diagonal, l.row)
	return l
}

// measureFrom adds sign·|P[i,i] + P[k,k] − 2·P[i,k]| to each point's key, and returns the point for
// which that is largest. It grows with distance whether P holds distances or a kernel.
func (l *line) measureFrom(i int, points []int, sign float64) (farthest int) {
	row, longest := l.side.Row(l.team, l.row, l.scratch, i, 1), -1.0
	for _, k := range points {
		length := math.Abs(l.diagonal[i] + l.diagonal[k] - 2*row[k])
		if l.key[k] += sign * length; length > longest {
			farthest, longest = k, length
		}
	}
	return farthest
}

// arrange leaves groups of at most finest points in any order.
func (l *line) arrange(points []int, finest int) {
	if len(points) <= finest || l.team.Err() != nil {
		return
	}
	for _, k := range points {
		l.key[k] = 0
	}
	pole := l.measureFrom(points[0], points, 0)
	l.measureFrom(l.measureFrom(pole, points, 1), points, -1)
	sortBy(points, l.key)
	l.arrange(points[:len(points)/2], finest)
	l.arrange(points[len(points)/2:], finest)
}
