package picture

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	frameSide, centreSide = 2.25 * vg.Inch, 3 * vg.Inch
	// maxGridSide bounds the memory that thousands of panels take. They shrink to fit.
	maxGridSide    = 40 * vg.Inch
	maxPanelsInRow = 5
	scaleBarRoom   = 2 * noteSize
)

// Panel is a titled set of points in the plane.
type Panel struct {
	Title  string
	Points []float64 // x and y of each point in turn
	Tints  []float64 // nil, or a value for each point that sets its colour, from light to dark
}

// Scatter is a picture of panels in a row, or in a grid if there are more than five. All have the
// same scale both ways, and each is centred on its own points. There are no axes, since an embedding
// has no origin or direction.
type Scatter []Panel

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (s Scatter) Save(path string) error {
	var shared frame
	for _, panel := range s {
		if err := panel.check(); err != nil {
			return err
		}
		span := max(shared.span(), frameOf(panel.Points, 2, nil).span())
		shared.size = [2]float64{span, span}
	}
	return savePanels(path, len(s), frameSide, func(i int, c draw.Canvas) {
		area := heading{title: s[i].Title}.draw(c)
		s[i].draw(area, shared.scaleIn(area.Rectangle), draw.GlyphStyle{Shape: draw.CircleGlyph{}, Color: plainColour})
	})
}

// Centres is a picture of the centres of clusters, with the marks that the clusters have in a [Map].
// Each fills its panel, so that a large one cannot dwarf the rest, and has a bar for its scale.
type Centres struct {
	Panels  []Panel
	Members []int // how many each cluster has
}

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (s Centres) Save(path string) error {
	if len(s.Members) != len(s.Panels) {
		return fmt.Errorf("picture: %d counts for %d centres", len(s.Members), len(s.Panels))
	}
	for _, panel := range s.Panels {
		if err := panel.check(); err != nil {
			return err
		}
	}
	return savePanels(path, len(s.Panels), centreSide, func(i int, c draw.Canvas) {
		c.SetLineStyle(borderStyle)
		c.Stroke(c.Rectangle.Path()) // or a centre in two clumps would seem to belong to its neighbours
		c = draw.Crop(c, margin/2, -margin/2, 0, -margin/2)
		panel := s.Panels[i]
		area := draw.Crop(heading{panel.Title, []string{counted(s.Members[i], "member")}}.draw(c), 0, 0, scaleBarRoom, 0)
		scale := frameOf(panel.Points, 2, nil).scaleIn(area.Rectangle)
		panel.draw(area, scale, groupMark(i, 0))
		drawScaleBar(c, scale)
	})
}

// savePanels lays out square panels.
func savePanels(path string, count int, side vg.Length, paint func(i int, c draw.Canvas)) error {
	if count == 0 {
		return errors.New("picture: no panels to draw")
	}
	grid := draw.Tiles{Cols: count, PadX: margin, PadY: margin}
	if count > maxPanelsInRow {
		grid.Cols = int(math.Ceil(math.Sqrt(float64(count))))
	}
	grid.Rows = ceilDiv(count, grid.Cols)
	width, height := vg.Length(grid.Cols)*side, vg.Length(grid.Rows)*side
	shrink := min(maxGridSide/width, 1)
	return save(path, shrink*width, shrink*height, func(c draw.Canvas) {
		c.Translate(c.Min)
		c.Scale(float64(shrink), float64(shrink))
		c.Rectangle = vg.Rectangle{Max: vg.Point{X: width, Y: height}}
		for i := range count {
			paint(i, grid.At(c, i%grid.Cols, i/grid.Cols))
		}
	})
}

func (panel Panel) check() error {
	if panel.Tints != nil && 2*len(panel.Tints) != len(panel.Points) {
		return fmt.Errorf("picture: %d tints for %d coordinates", len(panel.Tints), len(panel.Points))
	}
	return cmp.Or(checkPlanar(panel.Points), checkDrawable(panel.Tints))
}

func (panel Panel) draw(area draw.Canvas, scale float64, mark draw.GlyphStyle) {
	const tintSteps = 12 // few colours keep a PNG small
	f, n := frameOf(panel.Points, 2, nil), len(panel.Points)/2
	var low, high float64
	if panel.Tints != nil {
		low, high = slices.Min(panel.Tints), slices.Max(panel.Tints)
	}
	mark.Radius = dotRadius(n, area.Rectangle)
	for i := range n {
		if visible := shades[shadeCount/4:]; high > low { // the lightest shades do not show on white
			step := int(math.Round(tintSteps * (panel.Tints[i] - low) / (high - low)))
			mark.Color = visible[step*(len(visible)-1)/tintSteps]
		}
		at, _ := f.place(panel.Points[2*i:], area.Rectangle, scale)
		area.DrawGlyphNoClip(mark, at)
	}
}

// drawScaleBar draws a round distance along the bottom of c, given the length of a unit.
func drawScaleBar(c draw.Canvas, scale float64) {
	if scale == 0 {
		return
	}
	const leastShare = 0.12 // of the width
	distance := roundStep(leastShare * float64(c.Size().X) / scale)
	half, middle := vg.Length(distance*scale/2), vg.Point{X: c.Center().X, Y: c.Min.Y + scaleBarRoom/2}
	c.StrokeLine2(draw.LineStyle{Color: noteColour, Width: 1.5}, middle.X-half, middle.Y, middle.X+half, middle.Y)
	style := textStyle(noteSize, draw.XLeft)
	style.Color = noteColour
	c.FillText(style, middle.Add(vg.Point{X: half + margin/2}), brief(distance))
}
