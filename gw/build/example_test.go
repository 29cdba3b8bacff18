package build_test

import (
	"fmt"
	"log"
	"math"

	"github.com/gromov/gromov/gw/build"
)

func ExampleDistances() {
	points := []float64{
		0, 0,
		3, 0,
		3, 4,
	}
	dist, err := build.Distances(points, 3, build.Euclidean)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dist)
	// Output: [0 3 5 3 0 4 5 4 0]
}

func ExampleUnitRows() {
	rows, err := build.UnitRows([]float64{3, 4, 0, -2}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", rows)
	// Output: [0.6 0.8 0.0 -1.0]
}

func ExampleGaussian() {
	kernel, err := build.Gaussian([]float64{0, 1, 2}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", kernel)
	// Output: [1.000 0.779 0.368]
}

func ExampleInverseGaussian() {
	distances, err := build.InverseGaussian([]float64{1, 0.779, 0.368, 0}, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", distances)
	// Output: [0.00 1.00 2.00 +Inf]
}

func ExampleShortestPaths() {
	dist, err := build.ShortestPaths(build.Graph{
		N:        3,
		Edges:    []build.Edge{{From: 0, To: 1}, {From: 1, To: 2}},
		Lengths:  []float64{2, 5},
		Directed: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dist)
	// Output: [0 2 7 +Inf 0 5 +Inf +Inf 0]
}

func ExampleCapInfinite() {
	capped, err := build.CapInfinite([]float64{0, 2, 7, math.Inf(1)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(capped)
	// Output: [0 2 7 7]
}

func ExampleGeodesics() {
	// The hypotenuse is nobody's nearest edge, so the path goes round the corner.
	dist := []float64{
		0, 3, 5,
		3, 0, 4,
		5, 4, 0,
	}
	geodesics, err := build.Geodesics(dist, 3, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(geodesics)
	// Output: [0 3 7 3 0 4 7 4 0]
}

func ExampleHops() {
	dist := []float64{
		0, 3, 5,
		3, 0, 4,
		5, 4, 0,
	}
	hops, err := build.Hops(dist, 3, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(hops)
	// Output: [0 1 2 1 0 1 2 1 0]
}

func ExampleFarthestPoints() {
	line := []float64{0, 1, 2, 5, 9, 10}
	chosen, err := build.FarthestPoints(line, 6, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chosen)
	// Output: [0 5 3]
}

func ExampleFarthestInMatrix() {
	dist := []float64{
		0, 3, 5,
		3, 0, 4,
		5, 4, 0,
	}
	chosen, err := build.FarthestInMatrix(dist, 3, 2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chosen)
	// Output: [0 2]
}

func ExampleScaleByMedian() {
	scaled, err := build.ScaleByMedian([]float64{0, 1, 3, 8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scaled)
	// Output: [0 0.5 1.5 4]
}

func ExampleScaleByMax() {
	scaled, err := build.ScaleByMax([]float64{0, 1, 3, 8})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scaled)
	// Output: [0 0.125 0.375 1]
}
