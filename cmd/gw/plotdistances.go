package main

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/embed"
)

// embed places points in the plane by a matrix of the kind of relations that d describes.
func (p *problemFlags) embed(ctx context.Context, d spaceDescription, relations []float64) ([]float64, error) {
	distances, err := p.distances(d, relations)
	if err != nil {
		return nil, err
	}
	embedding, err := embed.Distances(ctx, distances, sideOf(distances), plane, embed.Options{})
	if isFatal(err) { // points that still creep are good enough to look at
		return nil, err
	}
	return embedding.Points, nil
}

func sideOf(square []float64) int { return int(math.Round(math.Sqrt(float64(len(square))))) }

// distances undoes whatever d does to make relations out of distances. It leaves the relations as they are.
func (p *problemFlags) distances(d spaceDescription, relations []float64) (distances []float64, err error) {
	distances = relations
	if d.gaussian > 0 || losses[p.Solver.Loss] == gw.KL && !d.isAdjacency() {
		if distances, err = build.InverseGaussian(relations, cmp.Or(d.gaussian, 1)); err != nil {
			return nil, err
		}
		if distances, err = build.CapInfinite(distances); err != nil {
			return nil, err
		}
	}
	switch {
	case d.isAdjacency():
		return hopsAlongStrongTies(distances)
	case d.metric == squaredEuclidean && d.neighbors == 0:
		distances = slices.Clone(distances)
		for i, squared := range distances {
			distances[i] = math.Sqrt(max(squared, 0)) // rounding can leave a zero slightly negative
		}
	}
	return distances, nil
}

// hopsAlongStrongTies turns an adjacency matrix into distances. A barycenter has a little of nearly every
// edge, so an edge counts only if it is at least half the strongest at one of its ends.
func hopsAlongStrongTies(weights []float64) ([]float64, error) {
	graph := build.Graph{N: sideOf(weights)}
	for i := range graph.N {
		row := slices.Clone(weights[i*graph.N:][:graph.N])
		row[i] = 0
		strongest := slices.Max(row)
		for j, weight := range row {
			if weight > 0 && weight >= strongest/2 {
				graph.Edges = append(graph.Edges, build.Edge{From: i, To: j})
			}
		}
	}
	counts, err := build.ShortestPaths(graph)
	if err != nil {
		return nil, err
	}
	return build.CapInfinite(counts)
}
