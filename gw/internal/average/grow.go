package average

import (
	"cmp"
	"math"
	"slices"

	"github.com/gromov/gromov/gw/internal/fault"
	"github.com/gromov/gromov/gw/internal/geometry"
	"github.com/gromov/gromov/gw/internal/mirror"
	"github.com/gromov/gromov/gw/internal/transport"
)

// firstRound is round for a state that may lack any part. It never writes to from, which is the caller's.
func (r *run) firstRound(from State, aim mirror.Aim) (state State, unfinished, err error) {
	order := typicalFirst(r.Inputs, r.lambda, r.active)
	r.staleness = staleness{r.searchDue(&from, order[0]), r.lambda[order[0]]}
	state, unfinished, err = r.grow(from, order, aim)
	// The start leaves its mark if there are only two inputs, or if a part that is drawn from it stays fixed.
	// The input with most structure may then do better than the typical one.
	lasts := from.C == nil && (len(order) == 2 || r.FixStructure) || from.Features == nil && r.FixFeatures
	other := richest(r.Inputs, r.lambda, order)
	if err != nil || !lasts || !r.isStale() || other == 0 {
		return state, unfinished, err
	}
	order[0], order[other] = order[other], order[0]
	rival, failure, err := r.grow(from, order, aim)
	switch {
	case err != nil:
		return state, nil, err
	case rival.Objective < state.Objective:
		return rival, failure, nil
	}
	return state, unfinished, r.prepare(&state, "barycenter")
}

// grow is the first round from the first input of an order.
//
// Plans line the inputs up by their likeness to the start, and no one input suits them all. So a barycenter
// without a start grows: a few inputs at a time are coupled to the average of those before them, as in the
// progressive alignment of sequences (Feng and Doolittle, 1987).
func (r *run) grow(from State, order []int, aim mirror.Aim) (state State, unfinished, err error) {
	grows := r.isStale() && from.C == nil && !r.FixStructure
	if err := r.start(&from, order[0]); err != nil {
		return State{C: from.C, Features: from.Features}, nil, err
	}
	state = State{Fits: r.newFits(), Rounds: 1}
	for done, count := 0, len(order); done < len(order) && err == nil; done = count {
		if grows {
			count = min(max(done+done/growthShare, done+1, 2), len(order))
		}
		failure := r.coupleBy(r.first(), state.Fits, &from, order[done:count], r.planTolerance(1), aim)
		if unfinished, err = cmp.Or(unfinished, failure), fault.Fatal(failure); err == nil {
			err = r.average(&state, &from, order[:count], done)
		}
	}
	if err == nil {
		err = r.evaluate(&state)
	}
	if err != nil {
		return State{C: from.C, Features: from.Features}, nil, err
	}
	return state, unfinished, nil
}

// searchDue returns how the first plans must be found again, once the barycenter has moved.
func (r *run) searchDue(from *State, typical int) finding {
	c := &r.Batch.Config
	// A barycenter of two inputs lies on the way from one to the other, and their best plan stays the best.
	geodesic := from.C == nil && !c.IsRelaxed() && len(r.active) <= 2 && r.Inputs[typical].Len() == r.Measure.Len()
	switch {
	case geodesic || c.Search.SingleStart || from.Fits != nil && from.Fits[typical].Status != transport.Blank:
		return descended
	case r.FixStructure || r.isEntropic(): // blurred plans are held too little by their own terms to pay for more
		return searched
	}
	return searchedApart
}

// typicalFirst returns the active inputs by falling λ, and among equals by how near their moments are to the mean.
func typicalFirst(inputs []*geometry.Space, lambda []float64, active []int) []int {
	var mean [3]float64
	for _, s := range active {
		for k, moment := range momentsOf(inputs[s]) {
			mean[k] += lambda[s] * moment
		}
	}
	gaps := make([]float64, len(inputs))
	for _, s := range active {
		for k, moment := range momentsOf(inputs[s]) {
			gaps[s] = math.Hypot(gaps[s], moment-mean[k])
		}
	}
	// Two inputs of equal λ are equally far from their mean, and rounding must not choose between them.
	widest := slices.Max(gaps)
	return slices.SortedStableFunc(slices.Values(active), func(a, b int) int {
		return cmp.Or(cmp.Compare(lambda[b], lambda[a]), cmp.Compare(float32(gaps[a]/widest), float32(gaps[b]/widest)))
	})
}

// richest returns the place in that order of the input with most structure, among those of greatest λ.
func richest(inputs []*geometry.Space, lambda []float64, order []int) (place int) {
	for k, s := range order {
		if lambda[s] == lambda[order[0]] && momentsOf(inputs[s])[1] > momentsOf(inputs[order[place]])[1] {
			place = k
		}
	}
	return place
}

// momentsOf returns the lengths of an input's matrix along three orthogonal parts, which no plan changes:
// its mean, what is left without the means of rows and columns, and those means.
func momentsOf(input *geometry.Space) [3]float64 {
	return [...]float64{input.Mean, input.Scale * input.Deviation, input.Scale * math.Sqrt(2*input.Square*input.Rows.Variance)}
}
