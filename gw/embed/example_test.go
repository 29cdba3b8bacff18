package embed_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gromov/gromov/gw/embed"
)

func ExampleDistances() {
	// Steps around a cycle of four, which no points in any dimension reproduce.
	dist := []float64{
		0, 1, 2, 1,
		1, 0, 1, 2,
		2, 1, 0, 1,
		1, 2, 1, 0,
	}
	result, err := embed.Distances(context.Background(), dist, 4, 2, embed.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d coordinates, stress %.3f\n", len(result.Points), result.Stress)
	// Output: 8 coordinates, stress 0.169
}

func ExampleClassical() {
	// Three points on a line, at 0, 1 and 3.
	dist := []float64{
		0, 1, 3,
		1, 0, 2,
		3, 2, 0,
	}
	points, err := embed.Classical(context.Background(), dist, 3, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", points)
	// Output: [-1.33 -0.33 1.67]
}

func ExampleSMACOF() {
	// Three points on a line, at 0, 1 and 3.
	dist := []float64{
		0, 1, 3,
		1, 0, 2,
		3, 2, 0,
	}
	start := []float64{30, 20, 10}
	result, err := embed.SMACOF(context.Background(), dist, 3, start, embed.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", result.Points)
	// Output: [1.33 0.33 -1.67]
}

func ExampleAlign() {
	previous := []float64{1, 1, 5, 1, 1, 4}
	frame := []float64{0, 0, 0, -4, -3, 0} // the same triangle, mirrored and moved
	aligned, err := embed.Align(frame, previous, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", aligned)
	// Output: [1.0 1.0 5.0 1.0 1.0 4.0]
}
