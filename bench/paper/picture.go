package main

import (
	"context"
	"math"
	"path/filepath"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/gromov/gromov/bench/internal/figure"
	"github.com/gromov/gromov/bench/internal/shape"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/embed"
	"github.com/gromov/gromov/gw/match"
)

const (
	panelSize   = vg.Length(100) // in points
	titleHeight = vg.Length(12)
	dotRadius   = vg.Length(1.2)
)

// A panel shows one cloud, as large as it fits.
type panel struct {
	title string
	cloud shape.Cloud
	// home colors each point by where it lies there, to show correspondences. Nil is gray.
	home shape.Cloud
}

// Plot implements [plot.Plotter].
func (p panel) Plot(c draw.Canvas, _ *plot.Plot) {
	box := bounds(p.cloud)
	room := min(c.Size().X, c.Size().Y) - 2*dotRadius
	scale := room / max(box.Size().X, box.Size().Y)
	center, homeCenter := middle(box), middle(bounds(p.home))
	for i := range p.cloud.Len() {
		dot := draw.GlyphStyle{Color: figure.Gray, Radius: dotRadius, Shape: draw.CircleGlyph{}}
		if p.home != nil {
			offset := point(p.home, i).Sub(homeCenter)
			turns := math.Atan2(float64(offset.Y), float64(offset.X))/(2*math.Pi) + 1
			dot.Color = figure.Colors[int(turns*float64(len(figure.Colors)))%len(figure.Colors)]
		}
		c.DrawGlyph(dot, c.Center().Add(point(p.cloud, i).Sub(center).Scale(scale)))
	}
}

func point(c shape.Cloud, i int) vg.Point {
	return vg.Point{X: vg.Length(c[2*i]), Y: vg.Length(c[2*i+1])}
}

func bounds(c shape.Cloud) vg.Rectangle {
	far := vg.Length(math.Inf(1))
	low, high := vg.Point{X: far, Y: far}, vg.Point{X: -far, Y: -far}
	for i := range c.Len() {
		p := point(c, i)
		low, high = vg.Point{X: min(low.X, p.X), Y: min(low.Y, p.Y)}, vg.Point{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return vg.Rectangle{Min: low, Max: high}
}

func middle(r vg.Rectangle) vg.Point { return r.Min.Add(r.Max).Scale(0.5) }

// barycenterPanel embeds a space, which has no orientation of its own, and turns and colors it like
// the input that plan couples it with.
func barycenterPanel(ctx context.Context, title string, g shape.Geometry, space gw.Space, plan []float64, input shape.Cloud) (panel, error) {
	cloud, err := g.Cloud(ctx, space)
	if err != nil {
		return panel{}, err
	}
	home, err := match.ProjectRows(plan, space.N, input)
	if err != nil {
		return panel{}, err
	}
	cloud, err = embed.Align(cloud, home, space.N)
	return panel{title, cloud, home}, err
}

// savePicture writes rows of equally many panels as paper-NAME.png.
func (l lab) savePicture(name string, rows [][]panel) error {
	plots := make([][]*plot.Plot, len(rows))
	for i, row := range rows {
		for _, panel := range row {
			p := figure.NewPlot(panel.title)
			p.HideAxes()
			p.Add(panel)
			plots[i] = append(plots[i], p)
		}
	}
	path := filepath.Join(l.pictures, "paper-"+name+".png")
	if err := figure.Save(path, plots, panelSize, panelSize+titleHeight); err != nil {
		return err
	}
	l.printf("wrote %s\n", path)
	return nil
}
