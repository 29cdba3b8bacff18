package picture

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// maxNamed is the most points whose ids leave a map legible.
	maxNamed = 40
	nameSize = vg.Length(8)
	nameGap  = vg.Length(1.5) // around a dot
	// A name with no room beside its dot moves out by steps, with a line to it.
	leaderStep, maxLeaderSteps = 12, 5
)

// named returns the spaces to name, the most telling first.
func (m Map) named(d dots) []int {
	list := slices.DeleteFunc(upTo(len(m.IDs)), func(i int) bool { return !d.pinned[i] })
	list = list[:min(len(list), maxNamed)]
	for _, more := range [][]int{m.Notable, upTo(len(m.IDs))} {
		if len(more) > maxNamed {
			continue
		}
		for _, i := range more {
			if !slices.Contains(list, i) {
				list = append(list, i)
			}
		}
	}
	return list
}

// drawNames leaves out a name that could only cover another.
func (m Map) drawNames(c draw.Canvas, d dots) {
	style := textStyle(nameSize, draw.XCenter)
	var taken []vg.Rectangle
	for i, at := range d.at {
		if d.pinned[i] { // keep clear of its arrow
			out := unit(at.Sub(c.Center())).Scale(d.radius + arrowLength/2)
			taken = append(taken, around(at.Add(out), vg.Point{X: arrowLength / 2, Y: arrowLength / 2}))
		}
	}
	for _, i := range m.named(d) {
		name := shorten(m.IDs[i], maxIDLength)
		half := vg.Point{X: style.Width(name) / 2, Y: nameSize / 2}
		spot, found := d.findSpot(d.at[i], half, taken)
		if !found {
			continue
		}
		taken = append(taken, around(spot.centre, half))
		c.FillText(style, spot.centre, name)
		if spot.leader[0] != spot.leader[1] {
			c.StrokeLines(draw.LineStyle{Color: noteColour, Width: 0.5}, spot.leader[:])
		}
		if len(m.IDs) > maxNamed { // among so many, a name could be any dot's
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: style.Color, Shape: draw.RingGlyph{}, Radius: d.radius + nameGap}, d.at[i])
		}
	}
}

// A spot is a place for a name, and the line to it from its dot.
type spot struct {
	centre vg.Point
	leader [2]vg.Point
}

// findSpot returns the nearest of the places for a name that hide the fewest dots, given half its size.
func (d dots) findSpot(dot, half vg.Point, taken []vg.Rectangle) (best spot, found bool) {
	fewest := math.MaxInt
	for step := 0; step <= maxLeaderSteps && fewest > 0; step++ {
		for _, side := range []vg.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
			start := dot.Add(unit(side).Scale(d.radius + nameGap))
			end := start.Add(unit(side).Scale(vg.Length(step * leaderStep)))
			centre := end.Add(vg.Point{X: side.X * (half.X + nameGap), Y: side.Y * (half.Y + nameGap)})
			box := around(centre, half)
			isInside := min(box.Min.X, box.Min.Y, d.area.Max.X-box.Max.X, d.area.Max.Y-box.Max.Y) >= -margin
			if !isInside || slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(other, box) }) {
				continue
			}
			if hidden := d.under(box); hidden < fewest {
				best, fewest = spot{centre, [2]vg.Point{start, end}}, hidden
			}
		}
	}
	return best, fewest < math.MaxInt
}

func unit(p vg.Point) vg.Point { return p.Scale(vg.Length(1 / math.Hypot(float64(p.X), float64(p.Y)))) }

// under counts the dots that a box would touch.
func (d dots) under(box vg.Rectangle) (count int) {
	for _, at := range d.at {
		if overlap(box, around(at, vg.Point{X: d.radius, Y: d.radius})) {
			count++
		}
	}
	return count
}

func around(centre, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
