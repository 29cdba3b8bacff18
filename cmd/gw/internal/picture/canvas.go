package picture

import (
	"cmp"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A canvas is painted on, and then encoded as a file.
type canvas interface {
	vg.CanvasSizer
	encode(w io.Writer) error
}

// canvases makes a canvas for each file extension.
var canvases = map[string]func(width, height vg.Length) canvas{
	".png": func(width, height vg.Length) canvas {
		return pngCanvas{vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pixelsPerInch))}
	},
	".svg": func(width, height vg.Length) canvas { return svgCanvas{vgsvg.New(width, height)} },
}

// svgCanvas mends the images of vgsvg, which calls its PNG data JPEG, so that strict viewers show
// nothing, and does not stretch it over its rectangle. It also names other fonts of the same widths,
// since labels are laid out to fit.
type svgCanvas struct{ *vgsvg.Canvas }

func (c svgCanvas) encode(w io.Writer) error {
	var svg strings.Builder
	if _, err := c.WriteTo(&svg); err != nil {
		return err
	}
	// Users' text cannot match, since its quotes are escaped.
	_, err := strings.NewReplacer(
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`,
		`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	).WriteString(w, svg.String())
	return err
}

// pngCanvas keeps a picture to 256 colours, which makes its file several times smaller.
type pngCanvas struct{ *vgimg.Canvas }

func pixels(length vg.Length) int { return int(math.Round(length.Dots(pixelsPerInch))) }

// DrawImage stretches img without blending its colours. It ignores any rotation of the canvas.
func (c pngCanvas) DrawImage(area vg.Rectangle, img image.Image) {
	target, source := c.Image(), img.Bounds().Size()
	left, top := pixels(area.Min.X), target.Bounds().Dy()-pixels(area.Max.Y)
	width, height := pixels(area.Size().X), pixels(area.Size().Y)
	for y := range height {
		for x := range width {
			target.Set(left+x, top+y, img.At(x*source.X/width, y*source.Y/height))
		}
	}
}

func (c pngCanvas) encode(w io.Writer) error {
	painted := c.Image()
	bounds, counts := painted.Bounds(), map[uint32]int{}
	colours := make([]uint32, 0, bounds.Dx()*bounds.Dy())
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			r, g, b, _ := painted.At(x, y).RGBA()
			colour := r>>8<<16 | g>>8<<8 | b>>8
			colours = append(colours, colour)
			counts[colour]++
		}
	}
	// The rare colours are the soft edges of marks and letters, and become the nearest common one.
	img, indices := image.NewPaletted(bounds, nil), map[uint32]uint8{}
	byCount := func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, colour := range slices.SortedFunc(maps.Keys(counts), byCount) {
		if len(img.Palette) <= math.MaxUint8 {
			img.Palette = append(img.Palette, rgb(colour))
		}
		indices[colour] = uint8(img.Palette.Index(rgb(colour)))
	}
	for i, colour := range colours {
		img.Pix[i] = indices[colour]
	}
	return png.Encode(w, img)
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}
