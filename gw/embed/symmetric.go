package embed

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/gw/internal/fault"
)

// symmetric is an n×n matrix stored as its lower triangle, diagonal included.
type symmetric struct {
	n      int
	packed []float64
}

func newSymmetric(n int) symmetric { return symmetric{n, make([]float64, n*(n+1)/2)} }

// row returns a[i,j] for j ≤ i.
func (a symmetric) row(i int) []float64 { return a.packed[i*(i+1)/2:][:i+1] }

// times returns a·v for each vector, reading a from memory once.
func (a symmetric) times(vectors [][]float64) [][]float64 {
	products := make([][]float64, len(vectors))
	for k := range products {
		products[k] = make([]float64, a.n)
	}
	for i := range a.n {
		row := a.row(i)
		for k, v := range vectors {
			products[k][i] = floats.Dot(row, v[:i+1])
			floats.AddScaled(products[k][:i], v[i], row[:i])
		}
	}
	return products
}

// decompose is leadingEigenpairs by a full decomposition.
func (a symmetric) decompose(count int) ([]eigenpair, error) {
	dense := mat.NewSymDense(a.n, nil)
	for i := range a.n {
		for j, v := range a.row(i) {
			dense.SetSym(i, j, v)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(dense, true) {
		return nil, fault.NotConverged("the eigendecomposition of dist failed; call SMACOF with a start of your own")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	ascending := eigen.Values(nil)
	pairs := make([]eigenpair, count)
	for k := range pairs {
		pairs[k] = eigenpair{ascending[a.n-1-k], mat.Col(nil, a.n-1-k, &vectors)}
	}
	return pairs, nil
}
