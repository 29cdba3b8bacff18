package picture

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

const (
	// The map grows between these sides to give each id a line of the smallest legible size.
	minHeatMapSide, maxHeatMapSide = 5.5 * vg.Inch, 10 * vg.Inch
	minIDSize, idSpacing           = vg.Length(6), 1.1 // in points, and in font sizes

	colourBarRoom = 1.1 * vg.Inch
	colourBarSize = 0.2 * vg.Inch

	// maxCells is the most rows or columns drawn, so that each gets at least a pixel.
	maxCells = 500
	// rasterSide is about the pixels on a side of the map. Viewers would blur a smaller image.
	rasterSide = 1000

	// outlierFactor is how far above the usual values the largest must be for the scale to leave it out.
	outlierFactor = 2
	// outlierShare is the part of the values that may be outliers, beside those of one space.
	outlierShare = 0.05
)

// HeatMap is a picture of a matrix as it is, with row 0 on top, its ids and a colour bar. Beyond 500
// rows or columns it shows the means of blocks, and says so.
type HeatMap struct {
	Title                 string
	RowLabel, ColumnLabel string // the names of the axes
	Matrix                *table.Table
}

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (h HeatMap) Save(path string) error {
	if err := h.check(); err != nil {
		return err
	}
	return h.save(path, layout{rows: upTo(h.Matrix.Rows), columns: upTo(h.Matrix.Cols), maxCells: maxCells, usualTop: usualEntry})
}

func (h HeatMap) check() error {
	if err := h.Matrix.Check(); err != nil {
		return err
	}
	return checkDrawable(h.Matrix.Data)
}

// A layout says how one kind of matrix is best shown.
type layout struct {
	rows, columns []int // in the order in which they are drawn
	notes         []string
	maxCells      int
	usualTop      func(cells *table.Table) float64 // the highest value that is no outlier
}

func (h HeatMap) save(path string, l layout) error {
	m, head := h.Matrix, heading{h.Title, l.notes}
	height, width := ceilDiv(m.Rows, l.maxCells), ceilDiv(m.Cols, l.maxCells)
	if height*width > 1 {
		head.notes = append(head.notes, fmt.Sprintf("Each cell is the mean of a %d×%d block.", height, width))
	}
	cells := blockMeans(m, l.rows, l.columns, height, width)
	low, high := min(slices.Min(cells.Data), 0), slices.Max(cells.Data)
	if usual := l.usualTop(cells); !isFlat(low, usual) && high-low > outlierFactor*(usual-low) {
		head.notes = append(head.notes, fmt.Sprintf("The colours end at %.3g; the largest cell is %.3g.", usual, high))
		high = usual
	}
	if isFlat(low, high) {
		high = low + max(math.Abs(low), 1)
	}

	rows, columns := newCellAxis(h.RowLabel, m.RowIDs, l.rows), newCellAxis(h.ColumnLabel, m.ColumnIDs, l.columns)
	columns.turn()
	left, bottom := rows.depth(), columns.depth()
	return save(path, left+columns.length+colourBarRoom, bottom+rows.length+head.height(), func(c draw.Canvas) {
		area := draw.Crop(head.draw(c), left, -colourBarRoom, bottom, 0)
		area.DrawImage(area.Rectangle, raster(cells, low, high))
		rows.draw(area, math.Pi/2, func(along, out vg.Length) vg.Point { return vg.Point{X: area.Min.X - out, Y: area.Max.Y - along} })
		columns.draw(area, 0, func(along, out vg.Length) vg.Point { return vg.Point{X: area.Min.X + along, Y: area.Min.Y - out} })
		area.Min.X, area.Max.X = area.Max.X+margin, area.Max.X+margin+colourBarSize
		drawColourBar(area, low, high)
	})
}

// usualEntry leaves out the heaviest row and column, so that no single space can set the scale.
func usualEntry(cells *table.Table) float64 {
	rowSums, columnSums := make([]float64, cells.Rows), make([]float64, cells.Cols)
	for at, value := range cells.Data {
		rowSums[at/cells.Cols] += value
		columnSums[at%cells.Cols] += value
	}
	heaviest := func(sums []float64) int {
		const fewest = 4 // among which one can be called an outlier
		if len(sums) < fewest {
			return -1
		}
		return floats.MaxIdx(sums)
	}
	row, column := heaviest(rowSums), heaviest(columnSums)
	var rest []float64
	for at, value := range cells.Data {
		if at/cells.Cols != row && at%cells.Cols != column {
			rest = append(rest, value)
		}
	}
	return quantile(rest, 1-outlierShare)
}

// blockMeans reorders m and shrinks it by averaging, where sampling would miss most of a sparse plan.
func blockMeans(m *table.Table, rows, columns []int, height, width int) *table.Table {
	means := &table.Table{Rows: ceilDiv(m.Rows, height), Cols: ceilDiv(m.Cols, width)}
	means.Data = make([]float64, means.Rows*means.Cols)
	for i, row := range rows {
		blockHeight := min(height, m.Rows-i/height*height)
		block := i / height * means.Cols
		for part := range slices.Chunk(columns, width) {
			var sum float64
			for _, column := range part {
				sum += m.Data[row*m.Cols+column]
			}
			means.Data[block] += sum / float64(blockHeight*len(part))
			block++
		}
	}
	return means
}

// raster draws each entry as a whole number of pixels.
func raster(m *table.Table, low, high float64) image.Image {
	height, width := ceilDiv(rasterSide, m.Rows), ceilDiv(rasterSide, m.Cols)
	img := image.NewPaletted(image.Rect(0, 0, m.Cols*width, m.Rows*height), shades)
	for y := range m.Rows * height {
		for x := range m.Cols * width {
			level := min((m.Data[y/height*m.Cols+x/width]-low)/(high-low), 1)
			img.SetColorIndex(x, y, uint8(math.Round(level*(shadeCount-1))))
		}
	}
	return img
}

// A cellAxis names the rows or the columns of a heat map: all that fit, or else evenly spaced ones.
type cellAxis struct {
	name       string
	length     vg.Length
	cells      int
	step       int      // from one named cell to the next
	labels     []string // of those cells
	style      draw.TextStyle
	labelDepth vg.Length
}

// newCellAxis calls a cell without an id by its number from 1, as the command's flags do.
func newCellAxis(name string, ids []string, order []int) cellAxis {
	const sparseLabels = 25 // few enough not to pass for all
	a := cellAxis{name: name, cells: len(order), step: 1, length: vg.Length(len(order)) * minIDSize * idSpacing}
	if a.length > maxHeatMapSide {
		a.length, a.step = 0, ceilDiv(a.cells, sparseLabels)
		a.name = fmt.Sprintf("%s (%d in all; one in %d is named)", shorten(name, maxIDLength), a.cells, a.step)
	}
	a.length = max(a.length, minHeatMapSide)
	for i := 0; i < a.cells; i += a.step {
		label := strconv.Itoa(order[i] + 1)
		if ids != nil {
			label = shorten(ids[order[i]], maxIDLength)
		}
		a.labels = append(a.labels, label)
	}
	a.style = textStyle(min(a.length/vg.Length(len(a.labels))/idSpacing, noteSize), draw.XRight)
	a.labelDepth = widest(a.labels, a.style)
	return a
}

// turn fits the labels to an axis that runs across: upright if there is room, and else on end.
func (a *cellAxis) turn() {
	if a.labelDepth+margin/2 > a.length/vg.Length(len(a.labels)) {
		a.style.Rotation = math.Pi / 2
		return
	}
	a.style.XAlign, a.style.YAlign, a.labelDepth = draw.XCenter, draw.YTop, noteSize
}

// depth returns the room that the labels and the name take beside the map.
func (a cellAxis) depth() vg.Length {
	depth := a.labelDepth + margin/2
	if a.name != "" {
		depth += 2 * noteSize
	}
	return depth
}

// draw puts the labels where locate says, and turns the name by rotation.
func (a cellAxis) draw(c draw.Canvas, rotation float64, locate func(along, out vg.Length) vg.Point) {
	for i, label := range a.labels {
		c.FillText(a.style, locate(a.length*(vg.Length(i*a.step)+0.5)/vg.Length(a.cells), margin/3), label)
	}
	style := textStyle(noteSize, draw.XCenter)
	style.Rotation = rotation
	c.FillText(style, locate(a.length/2, a.depth()-noteSize/2), fit(a.name, style, a.length))
}

// drawColourBar fills c with the shades and labels them on its right.
func drawColourBar(c draw.Canvas, low, high float64) {
	bar := image.NewPaletted(image.Rect(0, 0, shadeCount, shadeCount), shades)
	for i := range bar.Pix {
		bar.Pix[i] = uint8(shadeCount - 1 - i/bar.Stride)
	}
	c.DrawImage(c.Rectangle, bar)
	const mostTicks = 6
	step := roundStep((high - low) / mostTicks)
	for k := math.Ceil(low / step); k*step <= high; k++ {
		y := c.Y((k*step - low) / (high - low))
		c.StrokeLine2(plotter.DefaultLineStyle, c.Max.X, y, c.Max.X+margin/3, y)
		c.FillText(textStyle(noteSize, draw.XLeft), vg.Point{X: c.Max.X + margin/2, Y: y}, brief(k*step))
	}
}
