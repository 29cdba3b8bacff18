package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

const (
	heatMapSide   = 6.5 * vg.Inch
	colourBarRoom = 1.1 * vg.Inch
	colourBarSize = 0.2 * vg.Inch

	// maxCells is the most rows or columns drawn, so that each gets at least a pixel.
	maxCells = 500
	// rasterSide is about the pixels on a side of the map. Viewers would blur a smaller image.
	rasterSide = 1000

	maxLabelledCells = 40
	maxIDLength      = 20
)

// shades runs from light to dark, so that a sparse plan shows as marks on paper.
var shades = func() color.Palette {
	darkToLight, err := moreland.NewLuminance([]color.Color{
		color.RGBA{8, 29, 88, 255}, color.RGBA{34, 94, 168, 255}, color.RGBA{65, 182, 196, 255},
		color.RGBA{199, 233, 180, 255}, color.RGBA{255, 255, 229, 255},
	})
	if err != nil {
		panic(err)
	}
	darkToLight.SetMax(1)
	colours := darkToLight.Palette(256).Colors()
	slices.Reverse(colours)
	return colours
}()

// HeatMap is a picture of a matrix with row 0 on top and a colour bar. Up to 40 ids label an axis.
// Beyond 500 rows or columns it shows the means of blocks, and its title says so.
type HeatMap struct {
	Title                 string
	RowLabel, ColumnLabel string // the names of the axes
	Matrix                *table.Table
}

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (h HeatMap) Save(path string) error {
	m := h.Matrix
	if err := cmp.Or(m.Check(), checkDrawable(m.Data)); err != nil {
		return err
	}
	title, shown := h.Title, m
	if height, width := ceilDiv(m.Rows, maxCells), ceilDiv(m.Cols, maxCells); height*width > 1 {
		title += fmt.Sprintf(" (means of %d×%d blocks)", height, width)
		shown = blockMeans(m, height, width)
	}
	low, high := slices.Min(shown.Data), slices.Max(shown.Data)
	if isFlat(low, high) {
		high = low + max(math.Abs(low), 1)
	}

	p := newPlot(title)
	// Row i is drawn at -i, which puts row 0 on top.
	p.Add(plotter.NewImage(raster(shown, low, high), -0.5, 0.5-float64(m.Rows), float64(m.Cols)-0.5, 0.5))
	p.X.Label.Text, p.Y.Label.Text = printable(h.ColumnLabel), printable(h.RowLabel)
	p.X.Tick.Marker, p.Y.Tick.Marker = cellTicks(m.Cols, m.ColumnIDs, 1), cellTicks(m.Rows, m.RowIDs, -1)
	p.X.Padding, p.Y.Padding = 0, 0
	if showsIDs(m.ColumnIDs) {
		p.X.Tick.Label.Rotation = math.Pi / 2
		p.X.Tick.Color = color.Transparent // turned labels would run into the marks
		p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = draw.XRight, draw.YCenter
	}
	return save(path, heatMapSide+colourBarRoom, heatMapSide, func(c draw.Canvas) {
		mapArea := draw.Crop(c, 0, -colourBarRoom, 0, 0)
		p.Draw(mapArea)
		barArea := p.DataCanvas(mapArea)
		barArea.Min.X, barArea.Max.X = mapArea.Max.X+margin, mapArea.Max.X+margin+colourBarSize
		drawColourBar(barArea, low, high, p.Y.Tick.Label)
	})
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// blockMeans shrinks m by averaging, where sampling would miss most of a sparse plan.
func blockMeans(m *table.Table, height, width int) *table.Table {
	rows, cols := ceilDiv(m.Rows, height), ceilDiv(m.Cols, width)
	means := make([]float64, rows*cols)
	for i := range m.Rows {
		blocks := means[i/height*cols:]
		blockHeight := min(height, m.Rows-i/height*height)
		for j := range cols {
			part := m.Data[i*m.Cols+j*width : i*m.Cols+min((j+1)*width, m.Cols)]
			blocks[j] += floats.Sum(part) / float64(blockHeight*len(part))
		}
	}
	return &table.Table{Rows: rows, Cols: cols, Data: means}
}

// raster draws each entry as a whole number of pixels.
func raster(m *table.Table, low, high float64) image.Image {
	height, width := ceilDiv(rasterSide, m.Rows), ceilDiv(rasterSide, m.Cols)
	img := image.NewPaletted(image.Rect(0, 0, m.Cols*width, m.Rows*height), shades)
	for y := range m.Rows * height {
		for x := range m.Cols * width {
			level := (m.Data[y/height*m.Cols+x/width] - low) / (high - low)
			img.SetColorIndex(x, y, uint8(math.Round(level*float64(len(shades)-1))))
		}
	}
	return img
}

func showsIDs(ids []string) bool { return ids != nil && len(ids) <= maxLabelledCells }

// cellTicks labels n cells, of which cell i lies at direction·i, by id or else by position.
func cellTicks(n int, ids []string, direction float64) plot.ConstantTicks {
	var ticks plot.ConstantTicks
	if showsIDs(ids) {
		for i, id := range ids {
			ticks = append(ticks, plot.Tick{Value: direction * float64(i), Label: shorten(id, maxIDLength)})
		}
		return ticks
	}
	for i := 0; i < n; i += int(roundStep(max(float64(n)/10, 1))) {
		ticks = append(ticks, plot.Tick{Value: direction * float64(i), Label: strconv.Itoa(i)})
	}
	return ticks
}

// drawColourBar fills c with the shades and labels them on its right, where a plot has no axis.
func drawColourBar(c draw.Canvas, low, high float64, style draw.TextStyle) {
	bar := image.NewPaletted(image.Rect(0, 0, len(shades), len(shades)), shades)
	for i := range bar.Pix {
		bar.Pix[i] = uint8(len(shades) - 1 - i/bar.Stride)
	}
	c.DrawImage(c.Rectangle, bar)
	style.XAlign, style.YAlign = draw.XLeft, draw.YCenter
	for _, tick := range (valueTicks{}).Ticks(low, high) {
		y := c.Y((tick.Value - low) / (high - low))
		c.StrokeLine2(plotter.DefaultLineStyle, c.Max.X, y, c.Max.X+margin/3, y)
		c.FillText(style, vg.Point{X: c.Max.X + margin/2, Y: y}, tick.Label)
	}
}
