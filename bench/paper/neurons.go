package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gromov/gromov/gw"
)

// neuronScaling times Pairwise with one worker and with all.
func (l lab) neuronScaling(ctx context.Context) error {
	const repeats = 3
	neurons, err := l.data.neurons()
	if err != nil {
		return err
	}
	var (
		times         [2][]time.Duration
		discrepancies [2][]float64
	)
	// Taking turns spreads any other load on the machine over both.
	for range repeats {
		for i, workers := range []int{1, l.workers} {
			start := time.Now()
			if discrepancies[i], err = gw.Pairwise(ctx, neurons, gw.Options{Workers: workers}); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start))
		}
	}
	if !slices.Equal(discrepancies[0], discrepancies[1]) {
		return errors.New("the discrepancies depend on the number of workers")
	}
	one, all := slices.Min(times[0]).Seconds(), slices.Min(times[1]).Seconds()
	l.printf("%d neurons, best of %d: %.2f s with 1 worker, %.2f s with %d; speed-up %.2f, same bits\n",
		len(neurons), repeats, one, all, l.workers, one/all)
	return nil
}

// neurons reads rows of an id and the entries above the diagonal of a distance matrix.
func (d dataFolder) neurons() ([]gw.Space, error) {
	const name, n = "neurons/icdm_euclidean.csv.gz", 50
	table, err := d.table(name, 1)
	if err != nil {
		return nil, err
	}
	count, columns := table.Dims()
	if columns != 1+n*(n-1)/2 {
		return nil, fmt.Errorf("%s: %d columns do not hold an id and the distances of %d points", name, columns, n)
	}
	spaces := make([]gw.Space, count)
	for s := range spaces {
		c, entries := make([]float64, n*n), table.RawRowView(s)[1:]
		for i := range n {
			for j := i + 1; j < n; j++ {
				c[i*n+j], c[j*n+i], entries = entries[0], entries[0], entries[1:]
			}
		}
		spaces[s] = gw.Space{N: n, C: c}
	}
	return spaces, nil
}
