package main

import (
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

// maxEmbedded is the most points that are placed in the plane by their relations, at a cost of N² a step.
const maxEmbedded = 5000

// drawMatch shows colours carried from a to b, unless path is empty.
func (r *reader) drawMatch(path string, a, b side, arcs []gw.Arc) (err error) {
	if path == "" {
		return nil
	}
	m := picture.Match{Arcs: arcs}
	if m.A, err = r.shapeOf(a); err == nil {
		m.B, err = r.shapeOf(b)
	}
	if err != nil {
		return fmt.Errorf("drawing %s: %w", path, err)
	}
	return m.Save(path)
}

// shapeOf returns a space's coordinates, or else embeds its relations in the plane.
func (r *reader) shapeOf(s side) (shape picture.Shape, err error) {
	shape = picture.Shape{Title: s.source.ID, N: s.N}
	if s.coordinates != nil {
		shape.Points = s.coordinates.Data
		return shape, nil
	}
	space := s.Space
	if space.C == nil {
		s.description.capUnreachable = true // points without weight may lie apart
		space, err = s.description.space(r.options.MaxEntries, r.options.Budget)
	}
	if err == nil {
		shape.Points, err = r.flags.embed(r.session.ctx, s.description, space.C)
	}
	if err != nil {
		return shape, fmt.Errorf("%s: %w", s.name, explain(err))
	}
	return shape, nil
}

// drawPlan shows a plan in the order of its spaces' neighbours, unless path is empty.
func (p *problemFlags) drawPlan(path string, a, b input, plan *table.Table) (err error) {
	if path == "" {
		return nil
	}
	for _, in := range []*input{&a, &b} {
		if !in.description.isAdjacency() {
			continue
		}
		if in.C, err = p.distances(in.description, in.C); err != nil { // or the neighbours would pass for the most remote
			return fmt.Errorf("drawing %s: %s: %w", path, in.name, explain(err))
		}
	}
	heat := picture.HeatMap{Title: "Plan", RowLabel: a.source.ID, ColumnLabel: b.source.ID, Matrix: plan}
	return picture.Plan{HeatMap: heat, A: a.Space, B: b.Space}.Save(path)
}
