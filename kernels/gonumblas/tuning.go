package gonumblas

import (
	"math"

	"github.com/gromov/gromov/kernels"
)

// A family of routines pays from the same size.
type family int

const (
	generalMatrix    family = iota // gemm
	symmetricMatrix                // symm, syrk and syr2k
	triangularMatrix               // trmm and trsm
	generalVector                  // gemv
	symmetricVector                // symv
	families
)

// A tuning holds the sizes at which the method changes.
type tuning struct {
	least    [families]float64 // the multiply-adds from which the kernels beat gonum in BenchmarkBLAS
	triangle int               // the side of a diagonal block that is read entry by entry, where a product would be too thin
	square   int               // the side of one that is computed whole, though half would do
}

const (
	// leastShared multiply-adds repay the goroutines, which start and end with each call.
	leastShared = 1 << 22
	// panelCols of a diagonal block's rows stay in the first-level cache while they are substituted.
	panelCols = 192

	never = math.MaxFloat64
)

var (
	withAssembly = tuning{least: [...]float64{1 << 7, 1 << 10, 1 << 12, 1 << 12, 1 << 14}, triangle: 16, square: 48}
	// In pure Go, only a large general product beats gonum's loops.
	portable = tuning{least: [...]float64{1 << 15, never, never, never, never}}
)

func (impl Implementation) tuned() *tuning {
	if impl.tuning != nil {
		return impl.tuning
	}
	if backend, _ := impl.Backend.Resolve(); backend == kernels.Generic { // the team reports an error
		return &portable
	}
	return &withAssembly
}
