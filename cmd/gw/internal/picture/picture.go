// Package picture draws matrices, plans, collections, barycenters and matches as PNG or SVG files.
package picture

import (
	"fmt"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

const (
	pixelsPerInch = 144
	margin        = vg.Length(10) // in points

	titleSize, noteSize = vg.Length(13), vg.Length(9.5)
	lineSpacing         = 1.35 // in font sizes

	maxIDLength = 28 // in characters
)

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
	return table.WriteAtomic(path, canvas.encode)
}

// textStyle returns black text that is centred on its height.
func textStyle(size vg.Length, align draw.XAlignment) draw.TextStyle {
	const middle = -0.36 // of capitals and digits; draw.YCenter leaves them low
	face := font.From(plot.DefaultFont, size)
	face.Variant = "Sans"
	return draw.TextStyle{Color: color.Black, Font: face, XAlign: align, YAlign: middle, Handler: plot.DefaultTextHandler}
}

// A heading is a title, and notes under it that say how to read a picture.
type heading struct {
	title string
	notes []string
}

func (h heading) height() vg.Length {
	return lineSpacing*(titleSize+vg.Length(len(h.notes))*noteSize) + margin/2
}

// draw writes the heading at the top of c, and returns the rest of c.
func (h heading) draw(c draw.Canvas) draw.Canvas {
	at, style := vg.Point{X: c.Center().X, Y: c.Max.Y}, textStyle(titleSize, draw.XCenter)
	for _, line := range append([]string{h.title}, h.notes...) {
		step := lineSpacing * style.Font.Size
		c.FillText(style, at.Sub(vg.Point{Y: step / 2}), fit(line, style, c.Size().X))
		at.Y -= step
		style.Font.Size, style.Color = noteSize, noteColour
	}
	return draw.Crop(c, 0, 0, 0, -h.height())
}

// fit shortens text to a width.
func fit(text string, style draw.TextStyle, width vg.Length) string {
	const mostCharacters = 200 // more than any line holds
	text = shorten(text, mostCharacters)
	for limit := len([]rune(text)) - 1; limit > 1 && style.Width(text) > width; limit-- {
		text = shorten(text, limit)
	}
	return text
}

func widest(texts []string, style draw.TextStyle) (width vg.Length) {
	for _, text := range texts {
		width = max(width, style.Width(text))
	}
	return width
}

// counted returns a number with its noun, which takes an s in the plural.
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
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

// brief spells a round number without the noise in its last digits. Adding zero turns -0 into 0.
func brief(value float64) string { return fmt.Sprintf("%.6g", value+0) }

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

func ceilDiv(a, b int) int { return (a + b - 1) / b }
