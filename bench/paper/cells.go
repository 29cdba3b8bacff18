package main

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/match"
)

// An assay measured the same cells in two ways. The settings and the published score are SCOT's.
type assay struct {
	name, source, target string
	neighbors            int // counting the cell itself
	epsilon, published   float64
}

var assays = []assay{
	{"SNARE-seq", "snareseq/atac.npy", "snareseq/rna.npy", 110, 1e-3, 0.1496},
	{"scGEM", "scgem/expression.csv", "scgem/methylation.csv", 35, 5e-3, 0.1919},
}

// cellAlignments matches cells across two measurements that share no coordinates.
func (l lab) cellAlignments(ctx context.Context) error {
	for _, a := range assays {
		score, err := l.alignCells(ctx, a)
		if err != nil {
			return err
		}
		l.printf("%s: FOSCTTM %.4f (published %.4f)\n", a.name, score, a.published)
	}
	return nil
}

func (l lab) alignCells(ctx context.Context, a assay) (float64, error) {
	_, source, err := l.data.cells(a.source, a.neighbors)
	if err != nil {
		return 0, err
	}
	targetCells, target, err := l.data.cells(a.target, a.neighbors)
	if err != nil {
		return 0, err
	}
	if source.N != target.N {
		return 0, fmt.Errorf("%s has %d cells, but %s has %d", a.source, source.N, a.target, target.N)
	}
	result, err := gw.Distance(ctx, source, target, gw.Options{Epsilon: a.epsilon, Workers: l.workers})
	if err != nil {
		return 0, err
	}
	projected, err := match.ProjectRows(result.Plan, source.N, targetCells)
	if err != nil {
		return 0, err
	}
	return foscttm(projected, targetCells, source.N), nil
}

// cells returns a table's rows at unit length, and their scaled hop counts in the graph of nearest neighbors.
func (d dataFolder) cells(name string, neighbors int) (rows []float64, hops gw.Space, err error) {
	table, err := d.table(name, 0)
	if err != nil {
		return nil, hops, err
	}
	hops.N, _ = table.Dims()
	rows, err = build.UnitRows(table.RawMatrix().Data, hops.N)
	if err == nil {
		hops.C, err = build.Distances(rows, hops.N, build.Correlation)
	}
	if err == nil {
		hops.C, err = build.Hops(hops.C, hops.N, neighbors-1)
	}
	if err == nil {
		hops.C, err = build.CapInfinite(hops.C)
	}
	if err == nil {
		hops.C, err = build.ScaleByMax(hops.C)
	}
	return rows, hops, inFile(name, err)
}

// foscttm returns the fraction of samples closer than the true match, where row i of x matches
// row i of y, averaged over all n rows and both directions. 0 is perfect and 0.5 is chance.
func foscttm(x, y []float64, n int) float64 {
	a, b := mat.NewDense(n, len(x)/n, x), mat.NewDense(n, len(y)/n, y)
	distance := func(i, j int) float64 { return floats.Distance(a.RawRowView(i), b.RawRowView(j), 2) }
	closer := 0
	for i := range n {
		toMatch := distance(i, i)
		for j := range n {
			if distance(i, j) < toMatch {
				closer++
			}
			if distance(j, i) < toMatch {
				closer++
			}
		}
	}
	return float64(closer) / float64(2*n*(n-1))
}
