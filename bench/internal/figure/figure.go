// Package figure lays plots out in a grid and writes them as a small PNG file.
package figure

import (
	"bytes"
	"image"
	"image/color"
	"image/color/palette"
	imagedraw "image/draw"
	"image/png"
	"os"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	pixelsPerInch = 120
	gap           = vg.Length(8) // in points
)

// Colors are web-safe, so that Save keeps them exactly.
var Colors = []color.Color{
	color.RGBA{0x00, 0x66, 0xcc, 0xff},
	color.RGBA{0x33, 0xcc, 0xcc, 0xff},
	color.RGBA{0x33, 0x99, 0x33, 0xff},
	color.RGBA{0xff, 0x99, 0x00, 0xff},
	color.RGBA{0xcc, 0x33, 0x33, 0xff},
	color.RGBA{0x99, 0x33, 0x99, 0xff},
}

// Gray is for what is shown only for comparison.
var Gray = color.Gray{0x66}

// NewPlot returns an empty plot in the figures' type.
func NewPlot(title string) *plot.Plot {
	p := plot.New()
	p.Title.Text = title
	for _, style := range []*draw.TextStyle{
		&p.Title.TextStyle, &p.Legend.TextStyle,
		&p.X.Label.TextStyle, &p.X.Tick.Label, &p.Y.Label.TextStyle, &p.Y.Tick.Label,
	} {
		style.Font.Variant, style.Font.Size = "Sans", 10
	}
	return p
}

// Save writes rows of equally many plots, each of the given size, and makes the folder if need be.
func Save(path string, rows [][]*plot.Plot, width, height vg.Length) error {
	tiles := draw.Tiles{
		Rows: len(rows), Cols: len(rows[0]),
		PadTop: gap, PadBottom: gap, PadLeft: gap, PadRight: gap, PadX: gap, PadY: gap,
	}
	canvas := vgimg.NewWith(vgimg.UseDPI(pixelsPerInch),
		vgimg.UseWH(vg.Length(tiles.Cols)*(width+gap)+gap, vg.Length(tiles.Rows)*(height+gap)+gap))
	whole := draw.New(canvas)
	for y, row := range rows {
		for x, p := range row {
			p.Draw(tiles.At(whole, x, y))
		}
	}

	// A palette makes the file several times smaller.
	small := image.NewPaletted(canvas.Image().Bounds(), palette.WebSafe)
	imagedraw.Draw(small, small.Rect, canvas.Image(), image.Point{}, imagedraw.Src)
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, small); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
