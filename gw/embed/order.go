package embed

import (
	"math"
	"slices"
)

// Order returns the n points in an order that puts similar ones side by side, as for the rows of a heat map.
//
// They are the leaves of the average-linkage tree, so each of its clusters is a run. Two runs are joined
// at their closest ends (Gruvaeus and Wainer, 1972). It takes time n², by chains of nearest neighbours.
func Order(dist []float64, n int) ([]int, error) {
	delta, err := newDissimilarities(dist, n)
	if err != nil {
		return nil, err
	}
	tree := linkage{delta, make([][]int, n)}
	for i := range n {
		tree.runs[i] = []int{i}
	}
	// A cluster is known by its lowest point, so 0 always is one.
	for chain := []int{0}; len(tree.runs[0]) < n; {
		last := len(chain) - 1
		tip, previous := chain[last], chain[max(last-1, 0)]
		if next := tree.nearest(tip, previous); next != previous {
			chain = append(chain, next)
			continue
		}
		tree.merge(min(tip, previous), max(tip, previous), dist)
		chain = chain[:max(last-1, 1)]
	}
	return tree.runs[0], nil
}

// A linkage holds the clusters so far, and the mean dissimilarities between them.
type linkage struct {
	dissimilarities
	runs [][]int // nil for a cluster that has joined another
}

func (l linkage) between(a, b int) *float64 { return &l.row(max(a, b))[min(a, b)] }

// nearest returns the cluster nearest to a. A tie goes to preferred, unless that is a, so that a chain cannot cycle.
func (l linkage) nearest(a, preferred int) (best int) {
	least := math.Inf(1)
	for b, run := range l.runs {
		if run == nil || b == a {
			continue
		}
		if d := *l.between(a, b); d < least || d == least && b == preferred {
			best, least = b, d
		}
	}
	return best
}

// merge moves cluster b into a.
func (l linkage) merge(a, b int, dist []float64) {
	first, second := l.runs[a], l.runs[b]
	share := float64(len(second)) / float64(len(first)+len(second))
	for c, run := range l.runs {
		if run != nil && c != a && c != b {
			mean := l.between(a, c)
			*mean += share * (*l.between(b, c) - *mean)
		}
	}
	gap := func(i, j int) float64 { return dist[i*l.n+j]/2 + dist[j*l.n+i]/2 }
	head, tail := second[0], second[len(second)-1]
	if start, end := first[0], first[len(first)-1]; min(gap(start, head), gap(start, tail)) < min(gap(end, head), gap(end, tail)) {
		slices.Reverse(first)
	}
	if end := first[len(first)-1]; gap(end, tail) < gap(end, head) {
		slices.Reverse(second)
	}
	l.runs[a], l.runs[b] = append(first, second...), nil
}
