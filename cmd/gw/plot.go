package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/embed"
	"github.com/gromov/gromov/gw/match"
)

const plane = 2 // dimensions

// checkPictures is checkOutputs for a command that draws two pictures.
func (s *session) checkPictures(first, second string, tables ...string) error {
	a, _ := filepath.Abs(first) // checkOutputs reports any error
	b, _ := filepath.Abs(second)
	if first != "" && a == b {
		return refuse("%s would be written twice; give each output its own name", first)
	}
	return cmp.Or(s.checkOutputs(first, tables...), s.checkOutputs(second))
}

// An embeddedPlot shows barycenters as points in the plane.
type embeddedPlot struct {
	flags  *problemFlags
	like   spaceDescription // of an input, whose kind of relations the spaces have
	spaces []gw.Space
	titles []string
	// isPath says that the spaces share their points, so that each is turned to face the one before.
	isPath bool
	// upright, if not nil, holds a rough place for each point of the first space.
	upright []float64
	// members, if not nil, says that the spaces are the centres of clusters of these sizes.
	members []int
}

// pathPlot shows a barycenter, or the frames of an interpolation at the given times.
func pathPlot(flags *problemFlags, inputs []input, frames []gw.BarycenterResult, times []float64) embeddedPlot {
	p := embeddedPlot{flags: flags, like: inputs[0].description, isPath: true}
	for i, frame := range frames {
		title := "barycenter"
		if times != nil {
			title = fmt.Sprintf("t = %.3g", times[i])
		}
		p.spaces, p.titles = append(p.spaces, frame.Space), append(p.titles, title)
	}
	if first := inputs[0].source.Table; inputs[0].kind == table.Points && first.Cols == plane {
		p.upright, _ = match.ProjectRows(frames[0].Plans[0], frames[0].Space.N, first.Data) // any orientation will do without it
	}
	return p
}

// save draws the picture, unless path is empty.
func (p embeddedPlot) save(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	scatter, err := p.scatter(ctx)
	if err != nil {
		return fmt.Errorf("drawing %s: %w", path, explain(err))
	}
	if p.members != nil {
		return picture.Centres{Panels: scatter, Members: p.members}.Save(path)
	}
	return scatter.Save(path)
}

func (p embeddedPlot) scatter(ctx context.Context) (picture.Scatter, error) {
	scatter := make(picture.Scatter, len(p.spaces))
	var previous, tints []float64
	for i, space := range p.spaces {
		shown := weightedPoints(space)
		points, err := p.flags.embed(ctx, p.like, pick(space.C, space.N, shown, shown))
		if err != nil {
			return nil, err
		}
		if i == 0 && p.upright != nil {
			previous = pick(p.upright, plane, shown, indices(plane))
		}
		if p.isPath && previous != nil {
			if points, err = embed.Align(points, previous, len(shown)); err != nil {
				return nil, err
			}
		}
		if i == 0 && p.isPath && len(p.spaces) > 1 {
			tints = pick(points, plane, indices(len(shown)), []int{0}) // so that the eye can follow a point
		}
		scatter[i], previous = picture.Panel{Title: p.titles[i], Points: points, Tints: tints}, points
	}
	return scatter, nil
}

// weightedPoints lists the points that have weight. The others have no place.
func weightedPoints(space gw.Space) []int {
	return slices.DeleteFunc(indices(space.N), func(i int) bool { return space.Weights != nil && space.Weights[i] == 0 })
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// pick copies some rows and columns of a matrix of the given width.
func pick(matrix []float64, width int, rows, columns []int) []float64 {
	picked := make([]float64, 0, len(rows)*len(columns))
	for _, i := range rows {
		for _, j := range columns {
			picked = append(picked, matrix[i*width+j])
		}
	}
	return picked
}
