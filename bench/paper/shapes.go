package main

import (
	"context"
	"fmt"

	"github.com/gromov/gromov/bench/internal/shape"
	"github.com/gromov/gromov/gw"
)

// A shapePair names two shapes of the data folder, and two generated ones that stand in for them.
type shapePair struct {
	files     [2]string
	generated [2]shape.Silhouette
}

var shapePairs = []shapePair{
	{[2]string{"cat", "dog"}, [2]shape.Silhouette{shape.Cat, shape.Dog}},
	{[2]string{"bird", "chicken"}, [2]shape.Silhouette{shape.Duck, shape.Cat}},
	{[2]string{"star5", "man"}, [2]shape.Silhouette{shape.Dancer, shape.Duck}},
}

func (l lab) clouds(pair shapePair) ([]shape.Cloud, error) {
	if l.data == "" {
		return shape.Samples(l.shapePoints, pair.generated[:]...)
	}
	var clouds []shape.Cloud
	for _, file := range pair.files {
		name := "shapes/points/" + file + ".csv"
		table, err := l.data.table(name, 0)
		if err != nil {
			return nil, err
		}
		if rows, columns := table.Dims(); rows < l.shapePoints || columns != 2 {
			return nil, fmt.Errorf("%s: want at least %d rows of x,y", name, l.shapePoints)
		}
		// The rows are in farthest-point order, so the first ones are evenly spread.
		var cloud shape.Cloud
		for i := range l.shapePoints {
			cloud = append(cloud, table.At(i, 0), -table.At(i, 1))
		}
		clouds = append(clouds, cloud)
	}
	return clouds, nil
}

func (l lab) shapeOptions(epsilon float64) gw.BarycenterOptions {
	opt := l.barycenterOptions(epsilon)
	opt.Tolerance = shape.RoundTolerance
	return opt
}

// shapeBarycenters is Figure 2: the barycenter of two shapes grows smoother with ε.
func (l lab) shapeBarycenters(ctx context.Context) error {
	var rows [][]panel
	for i, pair := range shapePairs {
		l.printf("pair %d\n", i+1)
		row, err := l.smoothingRow(ctx, pair)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	return l.savePicture("figure2", rows)
}

func (l lab) smoothingRow(ctx context.Context, pair shapePair) ([]panel, error) {
	clouds, err := l.clouds(pair)
	if err != nil {
		return nil, err
	}
	var euclidean shape.Geometry
	spaces, err := euclidean.Spaces(clouds...)
	if err != nil {
		return nil, err
	}
	row := []panel{{"first input", clouds[0], clouds[0]}, {"second input", clouds[1], nil}}
	for _, epsilon := range []float64{0.002, 0.005, 0.01, 0.03, 0.1} {
		result, err := gw.Barycenter(ctx, spaces, l.shapePoints, l.shapeOptions(epsilon))
		if err != nil {
			return nil, err
		}
		l.printf("  ε = %-5g objective %.5f after %d rounds\n", epsilon, result.Objective, result.Rounds)
		p, err := barycenterPanel(ctx, fmt.Sprintf("ε = %g", epsilon), euclidean, result.Space, result.Plans[0], clouds[0])
		if err != nil {
			return nil, err
		}
		row = append(row, p)
	}
	return row, nil
}

// shapeInterpolation is Figure 4: the path between two shapes under each loss and distance.
func (l lab) shapeInterpolation(ctx context.Context) error {
	clouds, err := l.clouds(shapePairs[0])
	if err != nil {
		return err
	}
	var rows [][]panel
	for _, variant := range []struct {
		name     string
		geometry shape.Geometry
	}{
		{"square, Euclidean", shape.Geometry{Loss: gw.Square}},
		{"KL, Euclidean", shape.Geometry{Loss: gw.KL}},
		{"square, geodesic", shape.Geometry{Loss: gw.Square, Geodesic: true}},
		{"KL, geodesic", shape.Geometry{Loss: gw.KL, Geodesic: true}},
	} {
		l.printf("%s\n", variant.name)
		frames, err := l.interpolate(ctx, variant.geometry, clouds)
		if err != nil {
			return err
		}
		row := append([]panel{{variant.name, clouds[0], clouds[0]}}, frames...)
		rows = append(rows, append(row, panel{"second input", clouds[1], nil}))
	}
	return l.savePicture("figure4", rows)
}

func (l lab) interpolate(ctx context.Context, g shape.Geometry, clouds []shape.Cloud) ([]panel, error) {
	const epsilon = 0.002 // small, so that the ends of the path look like the inputs
	times := []float64{0, 0.25, 0.5, 0.75, 1}
	spaces, err := g.Spaces(clouds...)
	if err != nil {
		return nil, err
	}
	opt := l.shapeOptions(epsilon)
	opt.Loss = g.Loss
	frames, err := gw.Interpolate(ctx, spaces[0], spaces[1], l.shapePoints, times, opt)
	if err != nil {
		return nil, err
	}
	panels := make([]panel, len(frames))
	for i, frame := range frames {
		title := fmt.Sprintf("t = %g", times[i])
		l.printf("  %-8s objective %.5f after %d rounds\n", title, frame.Objective, frame.Rounds)
		// Points keep their meaning along the path, so the first frame's plan colors all frames.
		if panels[i], err = barycenterPanel(ctx, title, g, frame.Space, frames[0].Plans[0], clouds[0]); err != nil {
			return nil, err
		}
	}
	return panels, nil
}
