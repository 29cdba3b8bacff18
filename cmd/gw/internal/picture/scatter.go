package picture

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	panelSide      = 2.25 * vg.Inch
	maxPanelsInRow = 5
	maxTitleLength = 24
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
	if len(s) == 0 {
		return errors.New("picture: no panels to draw")
	}
	plots := make([]*plot.Plot, len(s))
	var span float64
	for i, panel := range s {
		p, err := panel.plot()
		if err != nil {
			return err
		}
		plots[i] = p
		span = max(span, extent(p.X), extent(p.Y))
	}
	if span == 0 {
		span = 1
	}
	grid := draw.Tiles{Cols: len(s), PadX: margin, PadY: margin}
	if len(s) > maxPanelsInRow {
		grid.Cols = int(math.Ceil(math.Sqrt(float64(len(s)))))
	}
	grid.Rows = ceilDiv(len(s), grid.Cols)
	return save(path, vg.Length(grid.Cols)*panelSide, vg.Length(grid.Rows)*panelSide, func(c draw.Canvas) {
		drawPanels(c, grid, plots, 1.1*span) // with some air around the points
	})
}

func (panel Panel) plot() (*plot.Plot, error) {
	n := len(panel.Points) / 2
	if n == 0 || len(panel.Points) != 2*n || panel.Tints != nil && len(panel.Tints) != n {
		return nil, fmt.Errorf("picture: %d coordinates are not points in the plane", len(panel.Points))
	}
	if err := checkDrawable(slices.Concat(panel.Points, panel.Tints)); err != nil {
		return nil, err
	}
	dots := &plotter.Scatter{XYs: make(plotter.XYs, n)}
	for i := range dots.XYs {
		dots.XYs[i] = plotter.XY{X: panel.Points[2*i], Y: panel.Points[2*i+1]}
	}
	radius := min(max(20/math.Sqrt(float64(n)), 0.5), 3)
	dots.GlyphStyle = draw.GlyphStyle{Shape: draw.CircleGlyph{}, Color: shades[len(shades)*3/4], Radius: vg.Points(radius)}
	if panel.Tints != nil {
		dots.GlyphStyleFunc = tinted(dots.GlyphStyle, panel.Tints)
	}
	p := newPlot(shorten(panel.Title, maxTitleLength))
	p.HideAxes()
	p.Add(dots)
	return p, nil
}

// tinted spreads tints over a few of the shades that show on white. Few colours keep a PNG small.
func tinted(style draw.GlyphStyle, tints []float64) func(int) draw.GlyphStyle {
	const steps = 12
	visible, low, high := shades[len(shades)/4:], slices.Min(tints), slices.Max(tints)
	return func(i int) draw.GlyphStyle {
		if high > low {
			step := int(math.Round(steps * (tints[i] - low) / (high - low)))
			style.Color = visible[step*(len(visible)-1)/steps]
		}
		return style
	}
}

// extent returns the length of an axis, or if its points coincide one that keeps its ends apart.
func extent(a plot.Axis) float64 {
	if isFlat(a.Min, a.Max) {
		return 1e-6 * math.Abs(a.Min)
	}
	return a.Max - a.Min
}

// drawPanels gives every plot a square of the same size that covers span on both axes.
func drawPanels(c draw.Canvas, grid draw.Tiles, plots []*plot.Plot, span float64) {
	tile := func(i int) draw.Canvas { return grid.At(c, i%grid.Cols, i/grid.Cols) }
	sizes := make([]vg.Point, len(plots))
	side := panelSide
	for i, p := range plots {
		for _, axis := range []*plot.Axis{&p.X, &p.Y} {
			centre := (axis.Min + axis.Max) / 2
			axis.Min, axis.Max = centre-span/2, centre+span/2
		}
		sizes[i] = p.DataCanvas(tile(i)).Size()
		side = min(side, sizes[i].X, sizes[i].Y)
	}
	for i, p := range plots {
		p.Draw(draw.Crop(tile(i), sizes[i].X-side, 0, sizes[i].Y-side, 0))
	}
}
