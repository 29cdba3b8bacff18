// Package picture draws heat maps and scatter plots as PNG or SVG files.
package picture

import (
	"fmt"
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

const (
	pixelsPerInch = 144
	margin        = vg.Length(10) // in points
)

// canvases makes a canvas for each file extension.
var canvases = map[string]func(width, height vg.Length) vg.CanvasWriterTo{
	".png": func(width, height vg.Length) vg.CanvasWriterTo {
		return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pixelsPerInch))}
	},
	".svg": func(width, height vg.Length) vg.CanvasWriterTo { return svgCanvas{vgsvg.New(width, height)} },
}

// svgCanvas mends the images of vgsvg, which calls its PNG data JPEG, so that strict viewers show
// nothing, and does not stretch it over its rectangle.
type svgCanvas struct{ *vgsvg.Canvas }

// WriteTo implements [io.WriterTo].
func (c svgCanvas) WriteTo(w io.Writer) (int64, error) {
	var svg strings.Builder
	if _, err := c.Canvas.WriteTo(&svg); err != nil {
		return 0, err
	}
	// Users' text cannot match, since its quotes are escaped.
	n, err := io.WriteString(w, strings.ReplaceAll(svg.String(),
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" xlink:href="data:image/png;`))
	return int64(n), err
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckPath reports whether path has the extension of a picture, so that a job can fail before it starts.
func CheckPath(path string) error {
	if canvases[extension(path)] == nil {
		return fmt.Errorf("%s: a picture's name must end in .png or .svg", path)
	}
	return nil
}

// save paints a picture on white, inside a margin, and writes it to path atomically.
func save(path string, width, height vg.Length, paint func(draw.Canvas)) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	canvas := canvases[extension(path)](width+2*margin, height+2*margin)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Rectangle.Path())
	paint(draw.Crop(whole, margin, -margin, margin, -margin))
	return table.WriteAtomic(path, func(w io.Writer) error {
		_, err := canvas.WriteTo(w)
		return err
	})
}

func newPlot(title string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	p.Title.Text = printable(title)
	p.Title.Padding = margin / 2
	for _, style := range []*draw.TextStyle{
		&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		style.Font.Variant = "Sans"
	}
	return p
}

// printable replaces line breaks, and the characters that XML forbids even when escaped.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}

// shorten cuts the middle out of a long label, since ids tend to differ at either end.
func shorten(text string, limit int) string {
	runes := []rune(printable(text))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit/2]) + "…" + string(runes[len(runes)-(limit-1)/2:])
}

// maxMagnitude leaves room for the sums and squares that laying out an axis takes.
const maxMagnitude = 1e150

func checkDrawable(values []float64) error {
	if i := slices.IndexFunc(values, func(x float64) bool { return !(math.Abs(x) <= maxMagnitude) }); i >= 0 {
		return fmt.Errorf("picture: cannot draw the value %v", values[i])
	}
	return nil
}

// valueTicks labels an axis briefly at any scale; the default spells out every zero of 1e-12.
type valueTicks struct{}

// Ticks implements [plot.Ticker].
func (valueTicks) Ticks(low, high float64) []plot.Tick {
	step := roundStep((high - low) / 6)
	var ticks []plot.Tick
	for k := math.Ceil(low / step); k*step <= high; k++ {
		value := k*step + 0 // adding zero turns -0 into 0
		ticks = append(ticks, plot.Tick{Value: value, Label: fmt.Sprintf("%.12g", value)})
	}
	return ticks
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that is at least step.
func roundStep(step float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*unit >= step {
			return factor * unit
		}
	}
	return 10 * unit
}

// isFlat reports whether a range is too narrow to carry distinct ticks.
func isFlat(low, high float64) bool {
	return high-low <= max(1e-9*math.Abs(low), 1/maxMagnitude)
}
