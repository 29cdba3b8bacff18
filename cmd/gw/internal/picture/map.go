package picture

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	mapWidth, minMapHeight = 6.5 * vg.Inch, 2 * vg.Inch
	arrowLength            = vg.Length(7)
	legendRadius           = vg.Length(4)
	legendLine             = 1.6 * noteSize
)

// NoGroup is the group of a point without a label.
const NoGroup = -1

// Map is a picture of a collection with a point for each space. A space that is far from all the rest
// is pinned to the edge, with an arrow, so that it cannot squeeze them together.
type Map struct {
	Title  string
	Notes  []string
	Points []float64 // x and y of each space in turn
	IDs    []string
	// Notable lists the spaces to name even if there is no room for all.
	Notable []int
	// Groups names the clusters or labels, if there are any. Those after the first MaxGroups share one mark.
	Groups  []string
	GroupOf []int // for each space, a position in Groups or NoGroup
}

// Save writes the picture to path atomically, as PNG or SVG by its extension.
func (m Map) Save(path string) error {
	if err := m.check(); err != nil {
		return err
	}
	remote := remotePoints(m.Points, 2)
	f, legend := frameOf(m.Points, 2, remote), m.legend()
	height := max(minMapHeight, vg.Length(len(legend))*legendLine)
	if f.span() > 0 {
		height = max(height, mapWidth*vg.Length(f.size[1]/f.span()))
	}
	dots := m.dots(f, vg.Rectangle{Max: vg.Point{X: mapWidth, Y: height}})
	head := heading{m.Title, slices.Clone(m.Notes)}
	if slices.Contains(dots.pinned, true) {
		head.notes = append(head.notes, "An arrow marks a space that lies beyond the edge.")
	}
	return save(path, mapWidth+2*margin+legend.width(), head.height()+height+2*margin+scaleBarRoom, func(c draw.Canvas) {
		c = head.draw(c)
		legend.draw(draw.Crop(c, mapWidth+3*margin, 0, 0, -margin))
		c = draw.Crop(c, 0, -legend.width(), 0, 0)
		drawScaleBar(c, dots.scale)
		c.Translate(c.Min.Add(vg.Point{X: margin, Y: margin + scaleBarRoom}))
		c.Rectangle = dots.area
		m.drawDots(c, dots)
		m.drawNames(c, dots)
	})
}

func (m Map) check() error {
	n := len(m.IDs)
	if len(m.Points) != 2*n || m.Groups != nil && len(m.GroupOf) != n {
		return fmt.Errorf("picture: %d coordinates and %d groups for %d ids", len(m.Points), len(m.GroupOf), n)
	}
	return checkPlanar(m.Points)
}

// dots are the spaces' places in an area.
type dots struct {
	area   vg.Rectangle
	scale  float64
	radius vg.Length
	at     []vg.Point
	pinned []bool
}

func (m Map) dots(f frame, area vg.Rectangle) dots {
	n := len(m.IDs)
	d := dots{area, f.scaleIn(area), dotRadius(n, area), make([]vg.Point, n), make([]bool, n)}
	for i := range n {
		d.at[i], d.pinned[i] = f.place(m.Points[2*i:], area, d.scale)
	}
	return d
}

func markOf(group int, radius vg.Length) draw.GlyphStyle {
	switch {
	case group == NoGroup:
		return draw.GlyphStyle{Color: noteColour, Shape: draw.RingGlyph{}, Radius: radius}
	case group >= MaxGroups:
		return draw.GlyphStyle{Color: absentColour, Shape: draw.CircleGlyph{}, Radius: radius}
	}
	return groupMark(group, radius)
}

func (m Map) drawDots(c draw.Canvas, d dots) {
	for i, at := range d.at {
		group := 0
		if m.Groups != nil {
			group = m.GroupOf[i]
		}
		c.DrawGlyphNoClip(markOf(group, d.radius), at)
		if d.pinned[i] {
			drawArrow(c, at, d.radius+1)
		}
	}
}

// drawArrow draws an arrowhead that points away from the centre of c, starting a gap away from a point.
func drawArrow(c draw.Canvas, from vg.Point, gap vg.Length) {
	const halfWidth = 3
	out := unit(from.Sub(c.Center()))
	base, across := from.Add(out.Scale(gap)), vg.Point{X: -out.Y, Y: out.X}.Scale(halfWidth)
	c.FillPolygon(noteColour, []vg.Point{base.Add(across), base.Add(out.Scale(arrowLength)), base.Sub(across)})
}

type legend []legendEntry

type legendEntry struct {
	group int
	text  string
}

func (m Map) legend() (l legend) {
	if m.Groups == nil {
		return nil
	}
	counts := map[int]int{}
	for _, group := range m.GroupOf {
		counts[min(group, MaxGroups)]++
	}
	add := func(group int, name string) {
		l = append(l, legendEntry{group, fmt.Sprintf("%s (%d)", shorten(name, maxIDLength), counts[group])})
	}
	for group, name := range m.Groups[:min(len(m.Groups), MaxGroups)] {
		add(group, name)
	}
	if len(m.Groups) > MaxGroups {
		add(MaxGroups, counted(len(m.Groups)-MaxGroups, "other"))
	}
	if counts[NoGroup] > 0 {
		add(NoGroup, "no label")
	}
	return l
}

func (l legend) width() (width vg.Length) {
	for _, entry := range l {
		width = max(width, 3*margin+textStyle(noteSize, draw.XLeft).Width(entry.text))
	}
	return width
}

func (l legend) draw(c draw.Canvas) {
	for i, entry := range l {
		at := vg.Point{X: c.Min.X + margin, Y: c.Max.Y - (vg.Length(i)+0.5)*legendLine}
		c.DrawGlyphNoClip(markOf(entry.group, legendRadius), at)
		c.FillText(textStyle(noteSize, draw.XLeft), at.Add(vg.Point{X: margin}), entry.text)
	}
}
