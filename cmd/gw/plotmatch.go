package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

// drawPlanAsMatch is drawMatch for a dense plan.
func (p *problemFlags) drawPlanAsMatch(ctx context.Context, path string, a, b input, plan []float64) error {
	if path == "" {
		return nil
	}
	arcs, err := match.Arcs(plan, a.N)
	if err != nil {
		return explain(err)
	}
	return p.drawMatch(ctx, path, a, b, arcs)
}

// drawMatch shows colours carried from a to b, unless path is empty.
func (p *problemFlags) drawMatch(ctx context.Context, path string, a, b input, arcs []gw.Arc) (err error) {
	if path == "" {
		return nil
	}
	m := picture.Match{Arcs: arcs}
	if m.A, err = p.shapeOf(ctx, a); err == nil {
		m.B, err = p.shapeOf(ctx, b)
	}
	if err != nil {
		return fmt.Errorf("drawing %s: %w", path, err)
	}
	return m.Save(path)
}

// shapeOf returns an input's own coordinates, or else embeds its matrix in the plane.
func (p *problemFlags) shapeOf(ctx context.Context, in input) (shape picture.Shape, err error) {
	shape = picture.Shape{Title: in.source.ID, N: in.N}
	if p.Input.As == table.Points {
		shape.Points = in.source.Table.Data
	} else if shape.Points, err = p.embed(ctx, slices.Clone(in.C), in.N); err != nil {
		return shape, fmt.Errorf("%s: %w", in.name, explain(err))
	}
	return shape, nil
}
