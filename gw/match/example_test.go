package match_test

import (
	"fmt"
	"log"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

func ExampleHeaviest() {
	plan := []float64{
		0.1, 0.4,
		0.5, 0,
		0, 0,
	}
	matches, err := match.Heaviest(plan, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(matches, matches[2] == match.None)
	// Output: [1 0 -1] true
}

func ExampleProjectRows() {
	plan := []float64{
		0.1, 0.4,
		0.5, 0,
		0, 0,
	}
	columnPoints := []float64{
		0, 5,
		10, 0,
	}
	rowPoints, err := match.ProjectRows(plan, 3, columnPoints)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", rowPoints)
	// Output: [8.0 1.0 0.0 5.0 NaN NaN]
}

func ExampleProjectColumns() {
	plan := []float64{
		0.1, 0.4,
		0.5, 0,
		0, 0,
	}
	columnPoints, err := match.ProjectColumns(plan, 3, []float64{6, 12, 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", columnPoints)
	// Output: [11.0 6.0]
}

func ExampleSparseLabelRows() {
	arcs := []gw.Arc{
		{Row: 0, Col: 0, Mass: 0.125},
		{Row: 0, Col: 1, Mass: 0.375},
		{Row: 1, Col: 2, Mass: 0.5},
	}
	votes, err := match.SparseLabelRows(arcs, 2, 3, []string{"glia", "neuron", "glia"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(votes)
	// Output: [{neuron 0.75} {glia 1}]
}
