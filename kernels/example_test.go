package kernels_test

import (
	"context"
	"fmt"

	"github.com/gromov/gromov/kernels"
)

func ExampleBackend_Gemm() {
	a, c := []float64{1, 2, 3, 4, 5, 6}, make([]float64, 4)
	kernels.Auto.Gemm(false, true, 2, 2, 3, 1, a, 3, a, 3, 0, c, 2)
	fmt.Println(c)
	// Output: [14 32 32 77]
}

func ExampleTeam() {
	var team kernels.Team
	team.Start(context.Background(), kernels.Auto, 0)
	defer team.Stop()
	sums := make([]float32, 2)
	kernels.RowLogSumExp(&team, sums, 1, kernels.Dense(2, 2, []float32{0, 0, 1000, 1000}), nil)
	fmt.Printf("%.2f\n", sums)
	// Output: [0.69 1000.69]
}

// Sinkhorn's algorithm in the log domain.
func ExampleUpdateRows() {
	const epsilon = 0.5
	var team kernels.Team
	cost, plan := kernels.Dense(2, 2, []float64{0, 1, 1, 0}), kernels.Dense(2, 2, make([]float64, 4))
	p, f, g := []float64{0.5, 0.5}, make([]float64, 2), make([]float64, 2)
	for range 20 {
		kernels.UpdateRows(&team, f, cost, g, p, epsilon)
		kernels.UpdateCols(&team, g, cost, f, p, epsilon)
	}
	kernels.Plan(&team, plan, cost, f, g, epsilon)
	fmt.Printf("%.3f\n", plan.Data)
	// Output: [0.440 0.060 0.060 0.440]
}
