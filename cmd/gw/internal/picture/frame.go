package picture

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/vg"
)

const (
	// A point is remote if it is remoteFactor times as far from the median as bulkShare of all points are.
	// Of normally distributed points in the plane, one in a billion is.
	remoteFactor, bulkShare = 3, 0.9
	// fewestForRemote is the least number of points among which one can be called remote.
	fewestForRemote = 5
	// bulkSample is enough points to find the median and the bulk.
	bulkSample = 2000
	// air is the room around a frame's points, as a factor.
	air = 1.1
)

// remotePoints marks the points, in rows of d coordinates, that would squeeze the rest into a corner.
func remotePoints(points []float64, d int) []bool {
	remote := make([]bool, len(points)/d)
	if len(remote) < fewestForRemote {
		return remote
	}
	chosen := sample(len(remote), bulkSample)
	median, values := make([]float64, d), make([]float64, len(chosen))
	for k := range median {
		for at, i := range chosen {
			values[at] = points[i*d+k]
		}
		median[k] = quantile(values, 0.5)
	}
	radius := func(i int) float64 { return floats.Distance(points[i*d:][:d], median, 2) }
	for at, i := range chosen {
		values[at] = radius(i)
	}
	if fence := remoteFactor * quantile(values, bulkShare); fence > 0 {
		for i := range remote {
			remote[i] = radius(i) > fence
		}
	}
	return remote
}

func checkPlanar(points []float64) error {
	if len(points) == 0 || len(points)%2 != 0 {
		return fmt.Errorf("picture: %d coordinates are not points in the plane", len(points))
	}
	return checkDrawable(points)
}

// A frame is the part of the plane that a picture shows.
type frame struct{ centre, size [2]float64 }

// frameOf surrounds the points whose first two of d coordinates are x and y, less the remote ones, which may be nil.
func frameOf(points []float64, d int, remote []bool) (f frame) {
	for k := range f.size {
		low, high := math.Inf(1), math.Inf(-1)
		for i := range len(points) / d {
			if remote == nil || !remote[i] {
				low, high = min(low, points[i*d+k]), max(high, points[i*d+k])
			}
		}
		f.centre[k], f.size[k] = (low+high)/2, air*(high-low)
		if isFlat(low, high) {
			f.size[k] = 0
		}
	}
	return f
}

func (f frame) span() float64 { return slices.Max(f.size[:]) }

// scaleIn returns the largest length of a unit at which the frame fits into area.
func (f frame) scaleIn(area vg.Rectangle) float64 {
	if f.span() == 0 {
		return 0
	}
	return min(float64(area.Size().X)/f.size[0], float64(area.Size().Y)/f.size[1])
}

// place returns where a point lies in area. One beyond its edge is drawn back towards the centre, and pinned there.
func (f frame) place(point []float64, area vg.Rectangle, scale float64) (at vg.Point, isPinned bool) {
	half := area.Size().Scale(0.5)
	x, y := point[0]-f.centre[0], point[1]-f.centre[1]
	most := min(float64(half.X)/math.Abs(x), float64(half.Y)/math.Abs(y))
	isPinned, scale = most < scale, min(scale, most)
	return area.Min.Add(half).Add(vg.Point{X: vg.Length(x * scale), Y: vg.Length(y * scale)}), isPinned
}

// dotRadius returns the radius at which n dots in area are large but seldom hide each other.
func dotRadius(n int, area vg.Rectangle) vg.Length {
	const cover, least, most = 0.13, 0.5, 4.5
	size := area.Size()
	return vg.Length(min(max(cover*math.Sqrt(float64(size.X*size.Y)/float64(n)), least), most))
}
