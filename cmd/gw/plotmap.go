package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/embed"
)

// admitMap refuses a map for which there is no room: the pairs, and twice as much to embed and order them.
func admitMap(s *session, spaces int) error {
	return s.budget.Admit(fmt.Sprintf("a map of %d spaces", spaces), 3*budget.Floats(spaces, spaces))
}

// toMetrics replaces discrepancies by metrics, which unlike them behave as distances. NaN stays.
func toMetrics(values []float64) {
	for i, discrepancy := range values {
		values[i] = gw.Result{Discrepancy: max(discrepancy, 0)}.Metric()
	}
}

// A collectionMap is a collection embedded in the plane.
type collectionMap struct {
	picture.Map
	medianError float64 // of a space's distances, as parts of their metrics
}

const (
	// mapTolerance is how far the points may still creep, as a part of the median metric.
	mapTolerance = 1e-4
	// An outlier's median metric is outlierReach times the usual one.
	outlierReach = 3
)

func newCollectionMap(ctx context.Context, ids []string, metrics []float64) (collectionMap, error) {
	n := len(ids)
	points, err := embedCollection(ctx, metrics, n)
	if err != nil {
		return collectionMap{}, err
	}
	// The stress would not do as a figure of merit: an outlier makes it nearly 0.
	medianError := median(rowMedians(n, func(i, j int) float64 {
		distance, metric := math.Hypot(points[plane*i]-points[plane*j], points[plane*i+1]-points[plane*j+1]), metrics[i*n+j]
		if metric == 0 {
			return 0
		}
		return math.Abs(distance/metric - 1)
	}))
	note := fmt.Sprintf("Distances stand for the metric, with a median error of %.0f%%.", 100*medianError)
	return collectionMap{picture.Map{Title: "Map of the collection", Notes: []string{note}, Points: points, IDs: ids}, medianError}, nil
}

// embedCollection places n spaces in the plane. An outlier can take one axis of the usual start and leave
// all the rest on a line, so it also tries a start with each outlier on top of its nearest ordinary space.
func embedCollection(ctx context.Context, metrics []float64, n int) ([]float64, error) {
	medians := rowMedians(n, func(i, j int) float64 { return metrics[i*n+j] })
	typical, standIns := median(slices.Clone(medians)), indices(n)
	var opt embed.Options
	if typical > 0 {
		opt.Tolerance = mapTolerance * typical / slices.Max(metrics) // it is relative to all distances, an outlier's too
		isOutlier := func(i int) bool { return medians[i] > outlierReach*typical }
		ordinary := slices.DeleteFunc(indices(n), isOutlier)
		for i := range standIns {
			if isOutlier(i) {
				standIns[i] = slices.MinFunc(ordinary, func(j, k int) int { return cmp.Compare(metrics[i*n+j], metrics[i*n+k]) })
			}
		}
	}
	best, err := embed.Distances(ctx, metrics, n, plane, opt)
	if isFatal(err) { // points that still creep are good enough to look at
		return nil, err
	}
	if slices.Equal(standIns, indices(n)) {
		return best.Points, nil
	}
	start, err := embed.Classical(ctx, pick(metrics, n, standIns, standIns), n, plane)
	if err != nil {
		return nil, err
	}
	other, err := embed.SMACOF(ctx, metrics, n, start, opt)
	if errors.Is(err, context.Canceled) {
		return nil, err
	}
	if !isFatal(err) && other.Stress < best.Stress {
		best = other
	}
	return best.Points, nil
}

// rowMedians returns for each of n spaces its median value with the others.
func rowMedians(n int, value func(i, j int) float64) []float64 {
	medians, row := make([]float64, n), make([]float64, n-1)
	for i := range medians {
		for k := range row {
			row[k] = value(i, (i+1+k)%n)
		}
		medians[i] = median(row)
	}
	return medians
}

// median sorts values, and returns the lower of their middle ones, or 0 if there are none.
func median(values []float64) float64 {
	if slices.Sort(values); len(values) == 0 {
		return 0
	}
	return values[(len(values)-1)/2]
}

// groupsOf numbers the distinct labels, of which "" is none. If a map cannot tell them all apart, the common ones come first.
func groupsOf(labels []string) (names []string, groups []int) {
	counts := map[string]int{}
	for _, label := range labels {
		counts[label]++
	}
	delete(counts, "")
	names = slices.Sorted(maps.Keys(counts))
	if len(names) > picture.MaxGroups {
		slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	} else if !slices.ContainsFunc(names, isNoNumber) {
		slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) }) // 2 before 10
	}
	numbers := map[string]int{"": picture.NoGroup}
	for i, name := range names {
		numbers[name] = i
	}
	for _, label := range labels {
		groups = append(groups, numbers[label])
	}
	return names, groups
}

func isNoNumber(label string) bool { return strings.Trim(label, "0123456789") != "" }
