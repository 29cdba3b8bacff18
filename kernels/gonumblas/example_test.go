package gonumblas_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/kernels/gonumblas"
)

func Example() {
	defer blas64.Use(blas64.Implementation())
	blas64.Use(gonumblas.Implementation{})

	var square mat.Dense
	a := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	square.Mul(a, a)
	fmt.Println(square.RawMatrix().Data)
	// Output: [7 10 15 22]
}

// LAPACK passes parts of one array as several operands, and n is above its block sizes.
func TestFactorisationsRestoreTheirMatrix(t *testing.T) {
	if testing.Short() {
		t.Skip("too large for -short")
	}
	const n = 200
	a, random := mat.NewDense(n, n, nil), rand.New(rand.NewPCG(1, 1))
	a.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, a)
	var gram mat.SymDense
	gram.SymOuterK(1, a)

	defer blas64.Use(blas64.Implementation())
	blas64.Use(gonumblas.Implementation{})
	var (
		lu       mat.LU
		qr       mat.QR
		cholesky mat.Cholesky
		eigen    mat.EigenSym
	)
	lu.Factorize(a)
	qr.Factorize(a)
	if !cholesky.Factorize(&gram) || !eigen.Factorize(&gram, true) {
		t.Fatal("a factorisation failed")
	}
	for name, pair := range map[string][2]mat.Matrix{"LU": {&lu, a}, "QR": {&qr, a}, "Cholesky": {&cholesky, &gram}, "EigenSym": {&eigen, &gram}} {
		if !mat.EqualApprox(pair[0], pair[1], 1e-10) {
			t.Errorf("%s: the factors' product differs", name)
		}
	}
}
