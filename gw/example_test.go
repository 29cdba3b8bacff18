package gw_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/gromov/gromov/gw"
)

// line is a space of points on a line, known only by their distances.
func line(places ...float64) gw.Space {
	s := gw.Space{N: len(places)}
	for _, x := range places {
		for _, y := range places {
			s.C = append(s.C, math.Abs(x-y))
		}
	}
	return s
}

func ExampleDistance() {
	a := gw.Space{N: 3, C: []float64{0, 3, 4, 3, 0, 5, 4, 5, 0}}
	b := gw.Space{N: 3, C: []float64{0, 5, 3, 5, 0, 4.5, 3, 4.5, 0}}
	r, err := gw.Distance(context.Background(), a, b, gw.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("distance %.4f\nplan %.2f\n", r.Metric(), r.Plan)
	// Output:
	// distance 0.1179
	// plan [0.00 0.00 0.33 0.33 0.00 0.00 0.00 0.33 0.00]
}

// Features decide between the two ways of matching a symmetric space.
func ExampleDistance_fused() {
	a, b := line(0, 1), line(0, 1)
	a.Features, b.Features = []float64{6, 8}, []float64{8, 6}
	r, err := gw.Distance(context.Background(), a, b, gw.Options{FeatureWeight: 0.5})
	fmt.Println(r.Plan, r.Discrepancy, err)
	// Output: [0 0.5 0.5 0] 0 <nil>
}

func ExampleSolver() {
	var solver gw.Solver
	opt := gw.Options{RelativeEpsilon: 0.05, Workers: 1, Plan: make([]float64, 9)}
	for _, end := range []float64{3, 4, 5} {
		r, err := solver.Distance(context.Background(), line(0, 1, 3), line(0, 1, end), opt)
		fmt.Printf("%.3f %v\n", r.Discrepancy, err)
	}
	// Output:
	// 0.000 <nil>
	// 0.444 <nil>
	// 1.778 <nil>
}

// The loss (√a − √b)² is a + b − √a·2√b.
func ExampleCustomLoss() {
	same := func(x float64) float64 { return x }
	loss := &gw.CustomLoss{F1: same, F2: same, H1: math.Sqrt, H2: func(b float64) float64 { return 2 * math.Sqrt(b) }}
	r, err := gw.Distance(context.Background(), line(0, 1), line(0, 9), gw.Options{CustomLoss: loss})
	fmt.Printf("%.3f %v\n", r.Discrepancy, err)
	// Output: 2.000 <nil>
}

func ExampleBarycenter() {
	r, err := gw.Barycenter(context.Background(), []gw.Space{line(0, 1, 4), line(6, 0, 5)}, 3, gw.BarycenterOptions{})
	fmt.Printf("%.1f %v\n", r.Space.C[:3], err)
	// Output: [0.0 1.0 5.0] <nil>
}

func ExampleBarycenter_fused() {
	a, b := line(0, 1), line(0, 3)
	a.Features, b.Features = []float64{0, 10}, []float64{12, 2}
	opt := gw.BarycenterOptions{Options: gw.Options{FeatureWeight: 0.5}}
	r, err := gw.Barycenter(context.Background(), []gw.Space{a, b}, 2, opt)
	fmt.Printf("%.1f %.1f %v\n", r.Space.C[1], r.Space.Features, err)
	// Output: 2.0 [1.0 11.0] <nil>
}

func ExampleInterpolate() {
	frames, err := gw.Interpolate(context.Background(), line(0, 1), line(0, 5), 2, []float64{0, 0.25, 1}, gw.BarycenterOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, frame := range frames {
		fmt.Printf("%.1f\n", frame.Space.C[1])
	}
	// Output:
	// 1.0
	// 2.0
	// 5.0
}

func ExampleKMeans() {
	spaces := []gw.Space{line(0, 1), line(0, 9), line(0, 2), line(0, 11)}
	r, err := gw.KMeans(context.Background(), spaces, 2, 2, gw.BarycenterOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, label := range r.Labels {
		fmt.Printf("%.1f ", r.Centroids[label].C[1])
	}
	// Output: 1.5 10.0 1.5 10.0
}

func ExamplePairwise() {
	values, err := gw.Pairwise(context.Background(), []gw.Space{line(0, 1), line(0, 3)}, gw.Options{})
	fmt.Printf("%.1f %v\n", values, err)
	// Output: [0.0 2.0 2.0 0.0] <nil>
}

func ExamplePairwiseStream() {
	spaces := []gw.Space{line(0, 1), line(0, 3), line(0, 5)}
	pairs := gw.PairRange(len(spaces), true, 1, 3)
	err := gw.PairwiseStream(context.Background(), spaces, pairs, gw.Options{}, func(p gw.Pair) error {
		_, err := fmt.Printf("%d %d %.1f\n", p.I, p.J, p.Discrepancy)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// 0 1 2.0
	// 0 2 8.0
}

func ExampleIndex_Nearest() {
	index, err := gw.NewIndex([]gw.Space{line(0, 1), line(0, 3), line(0, 5)}, gw.Options{})
	if err != nil {
		log.Fatal(err)
	}
	nearest, err := index.Nearest(context.Background(), line(0, 4.5), 1)
	fmt.Printf("%d %.3f %v\n", nearest[0].Index, nearest[0].Discrepancy, err)
	// Output: 2 0.125 <nil>
}

func ExampleLowerBound() {
	bound, err := gw.LowerBound(context.Background(), line(0, 1), line(0, 3), gw.Options{})
	fmt.Printf("%.3f %v\n", bound, err)
	// Output: 2.000 <nil>
}

func ExampleTransport() {
	problem := gw.TransportProblem{N: 2, M: 2, Cost: []float64{0, 4, 2, 0}, P: []float64{3, 1}}
	r, err := gw.Transport(context.Background(), problem, gw.Options{})
	fmt.Println(r.Plan, r.Discrepancy, err)
	// Output: [0.5 0.25 0 0.25] 1 <nil>
}

// Each of the two distances in a is 2 too short, and has weight ¼.
func ExampleGradient() {
	r, err := gw.Gradient(context.Background(), line(0, 1), line(0, 3), gw.Options{})
	fmt.Printf("%.1f %v\n", r.A.C[1], err)
	// Output: -1.0 <nil>
}
