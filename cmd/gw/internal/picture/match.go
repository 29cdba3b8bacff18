package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

const (
	shapeSide, minShapeSide = 4.5 * vg.Inch, 2.5 * vg.Inch
	// Where points are sparse their dots grow, or the far side of a surface would show through the gaps.
	// They cover each square of densityPixels a side surfaceCover times: twice for each of two sides.
	surfaceCover, densityPixels = 4, 16
	// Dots are never single pixels, which would make a large file of a poor match.
	minDotPixels, maxDotPixels = 1.5, 6.5
	// A shape of few points has room for larger ones.
	fewPoints, largeDotPixels = 150, 10.5
	// areaCells is the side of the grid on which the area of a shape is measured.
	areaCells = 96
)

// The first shape is cut into patches: bands of hue along its length, and stripes of lightness across.
// The edges between patches show errors far smaller than a smooth gradient would.
var (
	bandColours = [...]uint32{0x5e3c99, 0x2166d1, 0x17b3c9, 0x1a9850, 0xa6cf2a, 0xf5c400, 0xf07f13, 0xd7262c, 0xd63fa6}
	stripeTones = [...]float64{-0.45, -0.2, 0.05, 0.3, 0.55} // from black at -1 to white at 1
)

// The indices in patchPalette.
const (
	blank = iota
	unmatched
	firstPatch
)

var patchPalette = func() color.Palette {
	palette := color.Palette{blank: color.White, unmatched: absentColour}
	for _, hex := range bandColours {
		for _, tone := range stripeTones {
			mix := func(v uint8) uint8 { return uint8(float64(v)*(1-math.Abs(tone)) + math.MaxUint8*max(tone, 0)) }
			c := rgb(hex)
			palette = append(palette, color.RGBA{mix(c.R), mix(c.G), mix(c.B), c.A})
		}
	}
	return palette
}()

// A Shape is N points in any number of dimensions.
type Shape struct {
	Title  string
	N      int
	Points []float64 // N rows of coordinates
}

// Match is a picture of two shapes. A is coloured by position, and each point of B has the colour of
// its heaviest partner, so a good match repeats A's patches on B. Points without mass are grey.
//
// The points are drawn as pixels, also in SVG, so that the size of the file does not depend on their number.
type Match struct {
	A, B Shape
	Arcs []gw.Arc // from the points of A to those of B
}

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (m Match) Save(path string) error {
	panels, err := m.panels()
	if err != nil {
		return err
	}
	var size vg.Point
	var headHeight vg.Length
	for _, p := range panels {
		size.X, size.Y, headHeight = max(size.X, p.side(0)), max(size.Y, p.side(1)), max(headHeight, p.height())
	}
	return save(path, 2*size.X+margin, size.Y+headHeight, func(c draw.Canvas) {
		c.StrokeLine2(borderStyle, c.Center().X, c.Min.Y, c.Center().X, c.Max.Y)
		for i, p := range panels {
			tile := draw.Tiles{Rows: 1, Cols: 2, PadX: margin}.At(c, i, 0)
			p.heading.draw(tile)
			tile.DrawImage(draw.Crop(tile, 0, 0, 0, -headHeight).Rectangle, p.raster(pixels(size.X), pixels(size.Y)))
		}
	})
}

// A shapePanel is a view with a colour for each point.
type shapePanel struct {
	heading
	view
	frame   frame
	colours []uint8 // in patchPalette
}

func (m Match) panels() (panels [2]shapePanel, err error) {
	a, errA := m.A.view()
	b, errB := m.B.view()
	if err := cmp.Or(errA, errB); err != nil {
		return panels, err
	}
	reversed := make([]gw.Arc, len(m.Arcs))
	for i, arc := range m.Arcs {
		reversed[i] = gw.Arc{Row: arc.Col, Col: arc.Row, Mass: arc.Mass}
	}
	targets, errA := match.SparseHeaviest(m.Arcs, m.A.N, m.B.N)
	sources, errB := match.SparseHeaviest(reversed, m.B.N, m.A.N)
	if err := cmp.Or(errA, errB); err != nil {
		return panels, err
	}
	coloursA, coloursB := a.patches(targets), slices.Repeat([]uint8{unmatched}, m.B.N)
	partners := slices.Repeat([]float64{math.NaN()}, len(b.points))
	for j, i := range sources {
		if i == match.None {
			continue
		}
		if coloursB[j] = coloursA[i]; !a.remote[i] {
			copy(partners[j*viewDimensions:], a.point(i))
		}
	}
	if b.isSolid {
		b.face(partners)
	}
	return [2]shapePanel{
		newShapePanel(heading{m.A.Title, []string{counted(m.A.N, "point") + ", coloured by position"}}, a, coloursA),
		newShapePanel(heading{m.B.Title, []string{counted(m.B.N, "point") + ", coloured as their matches"}}, b, coloursB),
	}, nil
}

// patches colours the points that have a target. The bands have equal areas, and so do the stripes of
// each band, so that a thin limb gets all the stripes and a finely meshed face does not take all the bands.
func (v view) patches(targets []int) []uint8 {
	along, across := 0, 1
	f := frameOf(v.points, viewDimensions, v.remote)
	if f.size[1] > f.size[0] {
		along, across = 1, 0
	}
	matched := slices.DeleteFunc(upTo(len(targets)), func(i int) bool { return targets[i] == match.None })
	colours := slices.Repeat([]uint8{unmatched}, len(targets))
	for band, members := range v.divide(f, matched, along, len(bandColours)) {
		for stripe, members := range v.divide(f, members, across, len(stripeTones)) {
			for _, i := range members {
				colours[i] = uint8(firstPatch + band*len(stripeTones) + stripe)
			}
		}
	}
	return colours
}

// divide cuts some points into parts of about equal area, by one coordinate.
func (v view) divide(f frame, members []int, axis, count int) [][]int {
	var (
		values   []float64 // one for each cell that the points occupy
		occupied [areaCells + 1][areaCells + 1]bool
	)
	grid := vg.Rectangle{Max: vg.Point{X: areaCells, Y: areaCells}}
	scale := f.scaleIn(grid)
	for _, i := range members {
		if at, _ := f.place(v.point(i), grid, scale); !occupied[int(at.X)][int(at.Y)] {
			occupied[int(at.X)][int(at.Y)], values = true, append(values, v.point(i)[axis])
		}
	}
	slices.Sort(values)
	parts := make([][]int, count)
	for _, i := range members {
		below, _ := slices.BinarySearch(values, v.point(i)[axis])
		part := min((2*below+1)*count/(2*len(values)), count-1) // a lone point gets the middle part
		parts[part] = append(parts[part], i)
	}
	return parts
}

func newShapePanel(head heading, v view, colours []uint8) shapePanel {
	var grey, remote int
	for i, colour := range colours {
		if colour == unmatched {
			grey++
		}
		if v.remote[i] {
			remote++
		}
	}
	if grey > 0 {
		head.notes = append(head.notes, fmt.Sprintf("Grey: %d without a match", grey))
	}
	if remote > 0 {
		head.notes = append(head.notes, counted(remote, "remote point")+" kept within the edge")
	}
	return shapePanel{head, v, frameOf(v.points, viewDimensions, v.remote), colours}
}

// side returns the width that the panel wants for axis 0, and the height for axis 1.
func (p shapePanel) side(axis int) vg.Length {
	if p.frame.span() == 0 {
		return minShapeSide
	}
	return max(minShapeSide, shapeSide*vg.Length(p.frame.size[axis]/p.frame.span()))
}

// raster draws a disc for each point. Nearer ones hide those behind them.
func (p shapePanel) raster(width, height int) image.Image {
	img := image.NewPaletted(image.Rect(0, 0, width, height), patchPalette)
	depths := slices.Repeat([]float64{math.Inf(-1)}, width*height)
	const inset = largeDotPixels + 1.5
	area := vg.Rectangle{Min: vg.Point{X: inset, Y: inset}, Max: vg.Point{X: vg.Length(width - inset), Y: vg.Length(height - inset)}}
	scale := p.frame.scaleIn(area)
	columns := ceilDiv(width, densityPixels)
	centres, crowds := make([]int, len(p.colours)), make([]int, ceilDiv(height, densityPixels)*columns)
	squareOf := func(pixel int) int { return pixel/width/densityPixels*columns + pixel%width/densityPixels }
	for i := range centres {
		at, _ := p.frame.place(p.point(i), area, scale)
		centres[i] = (height-1-int(at.Y))*width + int(at.X)
		crowds[squareOf(centres[i])]++
	}
	crowds = evenOut(crowds, columns)
	dots := map[int][]int{} // by the number of points in a square
	for i, centre := range centres {
		colour, depth, crowd := p.colours[i], p.point(i)[2], crowds[squareOf(centre)]
		if dots[crowd] == nil {
			radius := densityPixels * math.Sqrt(surfaceCover/math.Pi/float64(crowd))
			if radius = min(max(radius, minDotPixels), maxDotPixels); len(centres) <= fewPoints {
				radius = largeDotPixels
			}
			dots[crowd] = discOffsets(radius, width)
		}
		for _, offset := range dots[crowd] {
			// In a flat shape all depths tie, and grey must not hide a match.
			if pixel := centre + offset; depth > depths[pixel] || depth == depths[pixel] && img.Pix[pixel] == unmatched {
				img.Pix[pixel], depths[pixel] = colour, depth
			}
		}
	}
	return img
}

// evenOut raises the count of a square that only clips a dense shape, whose outline would else be lumpy.
func evenOut(crowds []int, columns int) []int {
	const steepest = 8 // the ratio between neighbouring squares
	even := slices.Clone(crowds)
	for at := range even {
		for _, beside := range []int{at - 1, at + 1, at - columns, at + columns} {
			if beside >= 0 && beside < len(crowds) {
				even[at] = max(even[at], crowds[beside]/steepest)
			}
		}
	}
	return even
}

// discOffsets lists the pixels within a radius of one, in an image of the given width.
func discOffsets(radius float64, width int) (offsets []int) {
	reach := int(radius)
	for y := -reach; y <= reach; y++ {
		for x := -reach; x <= reach; x++ {
			if float64(x*x+y*y) <= radius*radius {
				offsets = append(offsets, y*width+x)
			}
		}
	}
	return offsets
}
