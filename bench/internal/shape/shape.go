// Package shape generates point clouds in the plane, and turns clouds into the spaces of the
// paper's shape experiments and back.
package shape

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/build"
)

// A Cloud holds x and y of each point, with y upwards.
type Cloud []float64

// Len returns the number of points.
func (c Cloud) Len() int { return len(c) / 2 }

// A Silhouette is a union of strokes within the square [−1, 1]².
type Silhouette []stroke

// A stroke is all that lies within radius of a segment.
type stroke struct{ x0, y0, x1, y1, radius float64 }

// None of these has a symmetry, which would make the product plan a saddle and a solver's path
// depend on rounding.
var (
	Cat = Silhouette{
		{-0.4, -0.05, 0.3, -0.05, 0.22},   // body
		{0.5, 0.25, 0.58, 0.25, 0.2},      // head
		{0.46, 0.4, 0.42, 0.58, 0.05},     // ear
		{-0.55, 0.05, -0.8, 0.7, 0.06},    // tail
		{-0.45, -0.2, -0.55, -0.7, 0.085}, // hind leg
		{0.3, -0.2, 0.42, -0.7, 0.075},    // foreleg
	}
	Dog = Silhouette{
		{-0.35, 0, 0.25, 0, 0.17},          // body
		{0.3, 0.05, 0.48, 0.4, 0.11},       // neck
		{0.5, 0.48, 0.54, 0.48, 0.16},      // head
		{0.6, 0.45, 0.85, 0.4, 0.07},       // snout
		{-0.45, 0.08, -0.93, 0.58, 0.05},   // tail
		{-0.36, -0.1, -0.66, -0.52, 0.085}, // hind leg
		{0.25, -0.1, 0.72, -0.48, 0.07},    // foreleg
	}
	Duck = Silhouette{
		{-0.3, -0.25, 0.2, -0.25, 0.33}, // body
		{0.33, -0.1, 0.38, 0.35, 0.11},  // neck
		{0.4, 0.45, 0.44, 0.45, 0.18},   // head
		{0.55, 0.42, 0.85, 0.38, 0.055}, // bill
		{-0.5, -0.15, -0.82, 0.1, 0.1},  // tail
	}
	Dancer = Silhouette{
		{0, 0.3, 0, -0.1, 0.17},         // body
		{0.03, 0.62, 0.03, 0.66, 0.16},  // head
		{-0.1, 0.35, -0.6, 0.75, 0.065}, // raised arm
		{0.1, 0.33, 0.7, 0.2, 0.065},    // other arm
		{-0.06, -0.2, -0.2, -0.9, 0.08}, // standing leg
		{0.06, -0.2, 0.6, -0.62, 0.08},  // other leg
	}
)

func (s stroke) contains(x, y float64) bool {
	x, y = x-s.x0, y-s.y0
	dx, dy := s.x1-s.x0, s.y1-s.y0
	along := min(max((x*dx+y*dy)/(dx*dx+dy*dy), 0), 1)
	return math.Hypot(x-along*dx, y-along*dy) <= s.radius
}

// Sample returns n evenly spread points of s, the same on every call.
func (s Silhouette) Sample(n int) (Cloud, error) {
	const candidatesPerPoint = 20
	random := rand.New(rand.NewPCG(1, 1))
	var candidates Cloud
	for candidates.Len() < candidatesPerPoint*n {
		x, y := 2*random.Float64()-1, 2*random.Float64()-1
		if slices.ContainsFunc(s, func(s stroke) bool { return s.contains(x, y) }) {
			candidates = append(candidates, x, y)
		}
	}
	chosen, err := build.FarthestPoints(candidates, candidates.Len(), n)
	if err != nil {
		return nil, err
	}
	cloud := make(Cloud, 0, 2*n)
	for _, i := range chosen {
		cloud = append(cloud, candidates[2*i:2*i+2]...)
	}
	return cloud, nil
}

// Samples returns n points of each silhouette.
func Samples(n int, silhouettes ...Silhouette) ([]Cloud, error) {
	clouds := make([]Cloud, len(silhouettes))
	for i, s := range silhouettes {
		var err error
		if clouds[i], err = s.Sample(n); err != nil {
			return nil, err
		}
	}
	return clouds, nil
}
