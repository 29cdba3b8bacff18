package embed_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/gromov/gromov/gw/embed"
)

// reflect mirrors points in the plane through the origin with the given normal.
func reflect(points, normal []float64) []float64 {
	points = slices.Clone(points)
	for point := range slices.Chunk(points, len(normal)) {
		floats.AddScaled(point, -2*floats.Dot(point, normal)/floats.Dot(normal, normal), normal)
	}
	return points
}

func TestAlignUndoesRigidMotions(t *testing.T) {
	for _, n := range []int{1, 2, 3, 40} {
		for d := 1; d <= 4; d++ {
			for _, unit := range []float64{1, 1e-200, 1e200, 0} {
				target := times(unit, randomPoints(n, d))
				moved := slices.Clone(target)
				for normal := range slices.Chunk(randomPoints(4, d), d) { // two reflections make a rotation
					moved = reflect(moved, normal)
					floats.AddConst(unit, moved)
					requireClose(t, must(embed.Align(moved, target, n)), target, 1e-12)
				}
			}
		}
	}
}

func TestAlignBeatsEveryAngle(t *testing.T) {
	const n = 15
	points, target := times(3, randomPoints(n, 2)), randomPoints(2*n, 1)
	aligned := must(embed.Align(points, target, n))
	requireClose(t, euclidean(aligned, n), euclidean(points, n), 1e-12)
	for angle := 0.0; angle < math.Pi; angle += 0.01 {
		mirrored := reflect(aligned, []float64{math.Cos(angle), math.Sin(angle)})
		for _, rival := range [][]float64{mirrored, reflect(mirrored, []float64{1, 0})} {
			if floats.Distance(rival, target, 2) < floats.Distance(aligned, target, 2)*(1-1e-12) {
				t.Fatalf("a mirror at angle %g fits better", angle)
			}
		}
	}
}
