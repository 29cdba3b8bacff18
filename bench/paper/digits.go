package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/gromov/gromov/bench/internal/shape"
	"github.com/gromov/gromov/gw"
)

const (
	digitClasses   = 5   // 0 to 4
	digitPoints    = 100 // of a barycenter; about as many as the median digit has
	digitsAveraged = 10
	digitEpsilon   = 0.01
)

// A digitSet holds digits as their bright pixels, and as the scaled distances between those.
type digitSet struct {
	clouds []shape.Cloud
	spaces []gw.Space
}

// digits returns the set of each class.
func (d dataFolder) digits() ([]digitSet, error) {
	const name, side = "mnist/mnist500.csv.gz", 28
	table, err := d.table(name, 0)
	if err != nil {
		return nil, err
	}
	count, columns := table.Dims()
	if columns != 1+side*side {
		return nil, fmt.Errorf("%s: %d columns do not hold a label and %d×%[3]d pixels", name, columns, side)
	}
	sets := make([]digitSet, digitClasses)
	for class := range sets {
		set := &sets[class]
		for i := range count {
			if row := table.RawRowView(i); row[0] == float64(class) {
				set.clouds = append(set.clouds, brightPixels(row[1:], side))
			}
		}
		if len(set.clouds) < digitsAveraged {
			return nil, fmt.Errorf("%s: want at least %d images of the digit %d", name, digitsAveraged, class)
		}
		if set.spaces, err = (shape.Geometry{}).Spaces(set.clouds...); err != nil {
			return nil, inFile(name, err)
		}
	}
	return sets, nil
}

func brightPixels(image []float64, width int) shape.Cloud {
	var cloud shape.Cloud
	for i, brightness := range image {
		if brightness > 127 {
			cloud = append(cloud, float64(i%width), -float64(i/width))
		}
	}
	return cloud
}

// averageDigits returns a set's barycenter from the default start, and then from each of several
// random ones: the distances between points that are uniform in a square.
func (l lab) averageDigits(ctx context.Context, set digitSet, epsilon float64, randomStarts int) ([]gw.BarycenterResult, error) {
	random := rand.New(rand.NewPCG(1, 1))
	clouds := make([]shape.Cloud, randomStarts)
	for i := range clouds {
		for range digitPoints {
			clouds[i] = append(clouds[i], random.Float64(), random.Float64())
		}
	}
	starts, err := shape.Geometry{}.Spaces(clouds...)
	if err != nil {
		return nil, err
	}
	var results []gw.BarycenterResult
	for _, start := range slices.Insert(starts, 0, gw.Space{}) {
		opt := l.barycenterOptions(epsilon)
		opt.Start = start.C
		result, err := gw.Barycenter(ctx, set.spaces[:digitsAveraged], digitPoints, opt)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

// digitBarycenters is Figure 1: a digit's shape emerges from a random matrix.
func (l lab) digitBarycenters(ctx context.Context) error {
	const inputsShown, randomStarts = 3, 3
	sets, err := l.data.digits()
	if err != nil {
		return err
	}
	rows := make([][]panel, len(sets))
	for class, set := range sets {
		for _, cloud := range set.clouds[:inputsShown] {
			rows[class] = append(rows[class], panel{"input", cloud, nil})
		}
		results, err := l.averageDigits(ctx, set, digitEpsilon, randomStarts)
		if err != nil {
			return err
		}
		for i, result := range results {
			title := "default start"
			if i > 0 {
				title = fmt.Sprintf("random start %d", i)
			}
			l.printf("digit %d, %-15s objective %.5f after %d rounds\n", class, title+":", result.Objective, result.Rounds)
			p, err := barycenterPanel(ctx, title, shape.Geometry{}, result.Space, result.Plans[0], set.clouds[0])
			if err != nil {
				return err
			}
			rows[class] = append(rows[class], p)
		}
	}
	return l.savePicture("figure1", rows)
}

// randomStarts measures how much a barycenter's objective depends on its start.
func (l lab) randomStarts(ctx context.Context) error {
	const randomStarts = 20
	sets, err := l.data.digits()
	if err != nil {
		return err
	}
	l.printf("ε     digit  default  least    median   greatest  spread  below default\n")
	for _, epsilon := range []float64{digitEpsilon, 0} {
		for class, set := range sets {
			results, err := l.averageDigits(ctx, set, epsilon, randomStarts)
			if err != nil {
				return err
			}
			var objectives []float64
			for _, result := range results[1:] {
				objectives = append(objectives, result.Objective)
			}
			slices.Sort(objectives)
			byDefault, least, greatest := results[0].Objective, objectives[0], objectives[randomStarts-1]
			below, _ := slices.BinarySearch(objectives, byDefault)
			l.printf("%-5g %-6d %.5f  %.5f  %.5f  %.5f   %5.1f%%  %d of %d\n", epsilon, class, byDefault,
				least, stat.Quantile(0.5, stat.Empirical, objectives, nil), greatest, 100*(greatest/least-1), below, randomStarts)
		}
	}
	return nil
}
