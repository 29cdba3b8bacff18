package picture

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

var (
	noteColour = rgb(0x555555)
	// absentColour is for points without a label or a match.
	absentColour = rgb(0xaaaaaa)
	borderStyle  = draw.LineStyle{Color: absentColour, Width: 0.5}
)

// shadeCount leaves half of a PNG's palette for the edges of letters.
const shadeCount = 128

// shades runs from light to dark, so that a sparse plan shows as marks on paper.
var shades = func() color.Palette {
	darkToLight, err := moreland.NewLuminance([]color.Color{rgb(0x081d58), rgb(0x225ea8), rgb(0x41b6c4), rgb(0xc7e9b4), rgb(0xffffe5)})
	if err != nil {
		panic(err)
	}
	darkToLight.SetMax(1)
	colours := darkToLight.Palette(shadeCount).Colors()
	slices.Reverse(colours)
	return colours
}()

// plainColour is for points where colour has nothing to say.
var plainColour = shades[shadeCount*3/4]

// Groups differ in shape as well as in colour, and the colours are Okabe and Ito's, for the colour-blind.
// The two lists' lengths have no common factor, so every combination comes once.
var (
	groupColours = [...]uint32{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x222222}
	groupShapes  = [...]draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
)

// MaxGroups is the most groups that a [Map] tells apart.
const MaxGroups = len(groupColours) * len(groupShapes)

func groupMark(group int, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: rgb(groupColours[group%len(groupColours)]), Shape: groupShapes[group%len(groupShapes)], Radius: radius}
}
