package picture

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r3"

	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/embed"
)

const (
	// viewDimensions are to the right, up, and towards the viewer.
	viewDimensions = 3
	// axesSample is enough points to find a shape's principal axes to a few degrees.
	axesSample = 1000
)

// A view is a shape as it is seen.
type view struct {
	points  []float64 // in rows of viewDimensions
	remote  []bool
	isSolid bool // whether the shape has more than two dimensions, and so no way up of its own
}

func (v view) point(i int) []float64 { return v.points[i*viewDimensions:][:viewDimensions] }

func vector(point []float64) r3.Vec { return r3.Vec{X: point[0], Y: point[1], Z: point[2]} }

// view leaves a flat shape as it is, and shows any other from its broadest side, with its length upright.
func (s Shape) view() (view, error) {
	if s.N < 1 || len(s.Points) == 0 || len(s.Points)%s.N != 0 {
		return view{}, fmt.Errorf("picture: %d coordinates are not %d points", len(s.Points), s.N)
	}
	if err := checkDrawable(s.Points); err != nil {
		return view{}, err
	}
	d := len(s.Points) / s.N
	v := view{make([]float64, s.N*viewDimensions), remotePoints(s.Points, d), d >= viewDimensions}
	if !v.isSolid {
		for i := range s.N {
			copy(v.point(i), s.Points[i*d:][:d])
		}
		return v, nil
	}
	var bulk []float64
	for _, i := range sample(s.N, axesSample) {
		if !v.remote[i] {
			bulk = append(bulk, s.Points[i*d:][:d]...)
		}
	}
	axes, err := principalAxes(bulk, d)
	if err != nil {
		return view{}, err
	}
	axes[0], axes[1] = axes[1], axes[0]
	if d == viewDimensions { // turn it, but do not mirror it
		front := r3.Cross(vector(axes[0]), vector(axes[1]))
		axes[2] = []float64{front.X, front.Y, front.Z}
	}
	for i := range s.N {
		for k, axis := range axes {
			v.point(i)[k] = floats.Dot(s.Points[i*d:][:d], axis)
		}
	}
	return v, nil
}

// principalAxes returns the unit vectors along which points spread most, or zero where they do not.
// It goes by their distances, whose number does not grow with d. It overwrites points.
func principalAxes(points []float64, d int) (axes [viewDimensions][]float64, err error) {
	n, origin := len(points)/d, slices.Clone(points[:d])
	for point := range slices.Chunk(points, d) {
		floats.Sub(point, origin) // or a distant origin would drown the sums below in rounding
	}
	distances, err := build.Distances(points, n, build.Euclidean)
	if err != nil {
		return axes, err
	}
	scores, err := embed.Classical(context.Background(), distances, n, viewDimensions) // too brief to need cancelling
	if err != nil {
		return axes, err
	}
	for k := range axes {
		axis := make([]float64, d)
		for i := range n {
			floats.AddScaled(axis, scores[i*viewDimensions+k], points[i*d:][:d])
		}
		if length := floats.Norm(axis, 2); length > 1/math.MaxFloat64 {
			floats.Scale(math.Copysign(1/length, floats.Max(axis)+floats.Min(axis)), axis) // so that up in the data stays up
		}
		axes[k] = axis
	}
	return axes, nil
}

// face turns a solid view to stand as its partners do, whose places are NaN for points without any.
// It never mirrors it, so that a match to the mirror image shows as one.
func (v view) face(partners []float64) {
	matched := slices.DeleteFunc(upTo(len(v.remote)), func(i int) bool { return v.remote[i] || math.IsNaN(partners[i*viewDimensions]) })
	var centre, partnersCentre, right, up r3.Vec
	for _, i := range matched {
		centre = r3.Add(centre, r3.Scale(1/float64(len(matched)), vector(v.point(i))))
		partnersCentre = r3.Add(partnersCentre, r3.Scale(1/float64(len(matched)), vector(partners[i*viewDimensions:])))
	}
	for _, i := range matched {
		own, partner := r3.Sub(vector(v.point(i)), centre), r3.Sub(vector(partners[i*viewDimensions:]), partnersCentre)
		right, up = r3.Add(right, r3.Scale(partner.X, own)), r3.Add(up, r3.Scale(partner.Y, own))
	}
	up = r3.Unit(up)
	front := r3.Unit(r3.Cross(r3.Unit(right), up))
	if math.IsNaN(r3.Norm(front)) { // the match gives no two directions
		return
	}
	right = r3.Cross(up, front)
	for i := range v.remote {
		point := v.point(i)
		old := vector(point)
		point[0], point[1], point[2] = r3.Dot(old, right), r3.Dot(old, up), r3.Dot(old, front)
	}
}
