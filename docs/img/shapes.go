//go:build ignore

// Shapes writes the points of the manual's matches into the current folder. Each file is a new random sample.
package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
)

// The arms are unlike, so that the starfish has no symmetry.
var arms = []struct{ angle, length float64 }{{0, 1}, {1.1, 0.6}, {2.3, 0.85}, {3.5, 0.45}, {5, 0.7}}

func isInStarfish(x, y float64) bool {
	const body, armWidth = 0.25, 0.26
	radius := body
	for _, arm := range arms {
		turn := math.Remainder(math.Atan2(y, x)-arm.angle, 2*math.Pi) / armWidth
		radius += (arm.length - body) * math.Exp(-turn*turn)
	}
	return math.Hypot(x, y) < radius
}

// write saves those of n points of the starfish for which place returns a row.
func write(path string, n int, place func(x, y float64) string) {
	var text bytes.Buffer
	random := rand.New(rand.NewPCG(uint64(n), uint64(path[0])))
	for n > 0 {
		if x, y := 2*random.Float64()-1, 2*random.Float64()-1; isInStarfish(x, y) {
			text.WriteString(place(x, y))
			n--
		}
	}
	if err := os.WriteFile(path, text.Bytes(), 0o666); err != nil {
		log.Fatal(err)
	}
}

func flat(x, y float64) string { return fmt.Sprintf("%.6f,%.6f\n", x, y) }

// curled swirls the arms, and bends the sheet around a cylinder.
func curled(x, y float64) string {
	const swirl, radius = 0.8, 0.9
	sin, cos := math.Sincos(swirl * (x*x + y*y))
	x, y = x*cos-y*sin, x*sin+y*cos
	return fmt.Sprintf("%.6f,%.6f,%.6f\n", radius*math.Sin(x/radius), y, radius*math.Cos(x/radius))
}

// piece is about two thirds of the starfish, turned by a right angle.
func piece(x, y float64) string {
	if y < 0.02-0.25*x {
		return ""
	}
	return flat(-y, x)
}

func main() {
	write("flat.csv", 200000, flat)
	write("curled.csv", 200000, curled)
	write("whole.csv", 1500, flat)
	write("piece.csv", 1500, piece)
}
