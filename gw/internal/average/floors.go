package average

import "math"

// Under the square loss a plan's discrepancy is a squared distance. So if a centre moves by δ, no plan's objective
// falls from f to below f − 2δ·√f, and most inputs need no new offer (Elkan, 2003). A floor is only as sure as
// the search that gave f: it is no bound if that missed a better plan.

// shift returns that δ between two barycenters, or +Inf under another loss.
func (j *Job) shift(from, to *State) float64 {
	c, n, kept := &j.Batch.Config, j.Measure.N, j.Measure.Kept
	if !c.Loss.IsSquare {
		return math.Inf(1)
	}
	var structure, features float64
	for i, weight := range j.Measure.Weights {
		for k, other := range j.Measure.Weights {
			gap := from.C[kept[i]*n+kept[k]] - to.C[kept[i]*n+kept[k]]
			structure += weight * other * gap * gap
		}
		for dimension, k := len(to.Features)/n, 0; k < dimension; k++ {
			gap := from.Features[kept[i]*dimension+k] - to.Features[kept[i]*dimension+k]
			features += weight * gap * gap
		}
	}
	return math.Sqrt((1-c.FeatureWeight)*structure + c.FeatureWeight*features)
}

// lowerFloors follows a centre's move. It writes to no old floors, which a fork may share.
func (m *kmeans) lowerFloors(cluster int, shift float64) {
	lowered := make([]float64, len(m.Fits))
	for s, floor := range m.floors[cluster] {
		if lowered[s] = math.Inf(-1); floor > shift*shift {
			lowered[s] = floor - 2*shift*math.Sqrt(floor)
		}
	}
	m.floors[cluster] = lowered
}

// withinReach returns a cluster's members, and the inputs that its centre might serve better than their own.
func (m *kmeans) withinReach(cluster int) (chosen []int) {
	for s, floor := range m.floors[cluster] {
		if m.Labels[s] == cluster || floor < m.Fits[s].Objective {
			chosen = append(chosen, s)
		}
	}
	return chosen
}
