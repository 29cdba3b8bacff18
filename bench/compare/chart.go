package main

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"

	"github.com/gromov/gromov/bench/internal/figure"
)

const chartWidth, chartHeight = 330, 280 // in points

// saveChart draws what was measured of one backend.
func (r results) saveChart(path string, backend int) error {
	var charts []*plot.Plot
	if len(r.solves) > 0 {
		charts = append(charts, r.solveChart(backend))
	}
	if len(r.products) > 0 {
		charts = append(charts, r.productChart(backend))
	}
	return figure.Save(path, [][]*plot.Plot{charts}, chartWidth, chartHeight)
}

func (r results) solveChart(backend int) *plot.Plot {
	p := newChart(fmt.Sprintf("Solvers on %v, one thread", r.backends[backend]), "speed-up over POT")
	for i, k := range kinds {
		var speedUps plotter.XYs
		for _, s := range r.solves {
			if s.kind == k.name {
				speedUps = append(speedUps, plotter.XY{X: float64(s.n), Y: s.speedUp(backend)})
			}
		}
		addSeries(p, k.name, speedUps, figure.Colors[i%len(figure.Colors)], i)
	}
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.TickerFunc(roundTicks)
	p.Y.Min = min(1, p.Y.Min)
	p.Y.Max *= math.Pow(p.Y.Max/p.Y.Min, 0.2) // room for the legend
	return p
}

func (r results) productChart(backend int) *plot.Plot {
	p := newChart(fmt.Sprintf("n×n products on %v, one thread", r.backends[backend]), "GFLOP/s")
	var ours, theirs plotter.XYs
	for _, s := range r.products {
		if s.isPlainSquare() {
			ours = append(ours, plotter.XY{X: float64(s.n), Y: s.ours[backend]})
			theirs = append(theirs, plotter.XY{X: float64(s.n), Y: s.theirs})
		}
	}
	addSeries(p, "kernels.Backend.Gemm", ours, figure.Colors[0], 0)
	addSeries(p, r.blas, theirs, figure.Gray, 1)
	p.Y.Min, p.Y.Max = 0, 1.2*p.Y.Max
	return p
}

func newChart(title, quantity string) *plot.Plot {
	p := figure.NewPlot(title)
	p.X.Label.Text, p.Y.Label.Text = "n", quantity
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.TickerFunc(roundTicks)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Vertical.Width = color.Gray{0xcc}, 0.6
	grid.Horizontal = grid.Vertical
	p.Add(grid)
	p.Legend.Top, p.Legend.Padding = true, 2
	return p
}

func addSeries(p *plot.Plot, name string, xys plotter.XYs, ink color.Color, marker int) {
	line, dots := &plotter.Line{XYs: xys}, &plotter.Scatter{XYs: xys}
	line.Color, line.Width = ink, 1.5
	dots.Color, dots.Radius, dots.Shape = ink, 2.5, plotutil.Shape(marker)
	p.Add(line, dots)
	p.Legend.Add(name, line, dots)
}

// roundTicks marks 1, 2 and 5 times the powers of ten.
func roundTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent++ {
		for _, factor := range []float64{1, 2, 5} {
			if value := factor * math.Pow10(exponent); low <= value && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: fmt.Sprint(value)})
			}
		}
	}
	return ticks
}
