package picture

import (
	"bytes"
	"encoding/xml"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

type saver interface{ Save(path string) error }

func render(t *testing.T, picture saver, name string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := picture.Save(path); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// boundsOf returns the box around the pixels of one colour in the left part of a PNG picture.
func boundsOf(t *testing.T, picture saver, colour color.Color, leftPart float64) (box, whole image.Rectangle) {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(render(t, picture, "out.PNG")))
	if err != nil {
		t.Fatal(err)
	}
	want := color.RGBAModel.Convert(colour)
	for y := range img.Bounds().Dy() {
		for x := range int(leftPart * float64(img.Bounds().Dx())) {
			if color.RGBAModel.Convert(img.At(x, y)) == want {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box, img.Bounds()
}

func textsOf(t *testing.T, picture saver) []string {
	t.Helper()
	var texts []string
	for svg := xml.NewDecoder(bytes.NewReader(render(t, picture, "out.svg"))); ; {
		token, err := svg.Token()
		if err == io.EOF {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "text" {
			texts = append(texts, "")
			if err := svg.DecodeElement(&texts[len(texts)-1], &start); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func wantTexts(t *testing.T, picture saver, want ...string) {
	t.Helper()
	texts := textsOf(t, picture)
	for _, text := range want {
		if !slices.Contains(texts, text) {
			t.Errorf("%q is not among %q", text, texts)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// randomPoints spread less along each axis than along the one before.
func randomPoints(n, d int) []float64 {
	random, points := rand.New(rand.NewPCG(uint64(n), uint64(d))), make([]float64, n*d)
	for i := range points {
		points[i] = (2*random.Float64() - 1) / float64(1+i%d)
	}
	return points
}

func TestHeatMapHasRowZeroOnTop(t *testing.T) {
	m := &table.Table{Rows: 3, Cols: 3, Data: []float64{1, 0, 0, 0, 0, 0, 0, 0, 0}}
	box, whole := boundsOf(t, HeatMap{Matrix: m}, shades[len(shades)-1], 0.8)
	if box.Empty() || box.Max.X > whole.Dx()/2 || box.Max.Y > whole.Dy()/2 {
		t.Errorf("entry (0, 0) covers %v of %v", box, whole)
	}
}

func TestLargeHeatMapShowsBlockMeans(t *testing.T) {
	m := &table.Table{Rows: 3, Cols: 3, Data: []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}}
	if got, want := blockMeans(m, []int{2, 1, 0}, upTo(3), 2, 2).Data, []float64{6, 7.5, 1.5, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	flat := HeatMap{Title: "Plan", Matrix: &table.Table{Rows: 1200, Cols: 2, Data: make([]float64, 2400)}}
	wantTexts(t, flat, "Each cell is the mean of a 3×1 block.", " (1200 in all; one in 48 is named)")
}

func TestScatterHasEqualAxes(t *testing.T) {
	box, _ := boundsOf(t, Scatter{{Title: "A", Points: []float64{0, 1000, 4, 1002}}}, plainColour, 1)
	const dot = 17 // pixels
	if ratio := float64(box.Dx()-dot) / float64(box.Dy()-dot); math.Abs(ratio-2) > 0.04 {
		t.Errorf("a 4×2 rectangle covers %v", box)
	}
}

func TestIDsStayTextInSVG(t *testing.T) {
	const id, want = "<b>&$x$\x01\xff", "<b>&$x$ \ufffd"
	for _, picture := range []saver{
		HeatMap{Matrix: &table.Table{Rows: 1, Cols: 1, Data: []float64{1e-30}, RowIDs: []string{id}}},
		slices.Repeat(Scatter{{Title: id, Points: []float64{0, 1e20}}}, 7),
		Map{Points: []float64{0, 0}, IDs: []string{id}},
		Centres{[]Panel{{Title: id, Points: []float64{0, 0}}}, []int{1}},
		Match{A: Shape{id, 1, []float64{0}}, B: Shape{"", 1, []float64{0, 0, 0}}},
	} {
		wantTexts(t, picture, want)
	}
}

func TestSVGImagesAreStretchedPNGs(t *testing.T) {
	svg := render(t, HeatMap{Matrix: &table.Table{Rows: 1, Cols: 2, Data: []float64{0, 1}}}, "out.svg")
	if n := bytes.Count(svg, []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`)); n != 2 {
		t.Errorf("found %d such images, want the map and the colour bar", n)
	}
	if !bytes.Contains(svg, []byte("Arial")) {
		t.Error("the text has no font to fall back on")
	}
}

func TestRefusalsWriteNothing(t *testing.T) {
	folder := t.TempDir()
	for name, picture := range map[string]saver{
		"dot.jpg":    Scatter{{Points: []float64{0, 0}}},
		"none.png":   Scatter{},
		"odd.png":    Scatter{{Points: []float64{0, 0, 0}}},
		"nan.png":    HeatMap{Matrix: &table.Table{Rows: 1, Cols: 1, Data: []float64{math.NaN()}}},
		"pairs.png":  Pairs{Matrix: &table.Table{}},
		"plan.png":   Plan{HeatMap: HeatMap{Matrix: &table.Table{}}},
		"ids.png":    Map{Points: []float64{0, 0}},
		"counts.png": Centres{Panels: []Panel{{Points: []float64{0, 0}}}},
		"shape.png":  Match{A: Shape{N: 2, Points: []float64{0, 0, 0}}},
		"arc.png":    Match{Shape{"", 1, []float64{0}}, Shape{"", 1, []float64{0}}, []gw.Arc{{Col: 1}}},
		"empty.png":  HeatMap{Matrix: &table.Table{}},
	} {
		if picture.Save(filepath.Join(folder, name)) == nil {
			t.Errorf("saved %s", name)
		}
	}
	if entries, err := os.ReadDir(folder); err != nil || len(entries) > 0 {
		t.Errorf("left %v, %v", entries, err)
	}
}
