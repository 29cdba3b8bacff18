package picture

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gromov/gromov/gw"
)

// matchOf matches random points to their images under move, which are listed in reverse.
func matchOf(n, d int, move func(point []float64)) Match {
	m := Match{A: Shape{N: n, Points: randomPoints(n, d)}, B: Shape{N: n, Points: make([]float64, n*d)}}
	for i := range n {
		image := m.B.Points[(n-1-i)*d:][:d]
		copy(image, m.A.Points[i*d:])
		move(image)
		m.Arcs = append(m.Arcs, gw.Arc{Row: i, Col: n - 1 - i, Mass: 1})
	}
	return m
}

func TestColoursFollowTheHeaviestArc(t *testing.T) {
	const n = 2000
	for _, d := range []int{1, 2, 3, 20} {
		m := matchOf(n, d, slices.Reverse)
		m.Arcs[0] = gw.Arc{Row: 1, Col: 0, Mass: 0.5} // a lighter arc, in place of the only one between 0 and n−1
		panels := must(m.panels())
		a, b := panels[0].colours, slices.Clone(panels[1].colours)
		if slices.Reverse(b); !slices.Equal(a, b) || a[0] != unmatched || slices.Contains(a[1:], unmatched) {
			t.Errorf("%d dimensions: the colours were not carried over", d)
		}
		if used := len(slices.Compact(slices.Sorted(slices.Values(a)))); used < len(bandColours) || d > 1 && used != len(patchPalette)-1 {
			t.Errorf("%d dimensions: %d colours are used", d, used)
		}
		wantTexts(t, m, "Grey: 1 without a match")
	}
}

func TestSolidsAreTurnedButNotMirrored(t *testing.T) {
	const n = 500
	for handedness, move := range map[float64]func([]float64){
		1:  func(p []float64) { p[0], p[1], p[2] = 1e6-p[1], -p[2], p[0] },
		-1: func(p []float64) { p[0] = -p[0] },
	} {
		panels := must(matchOf(n, 3, move).panels())
		for axis, want := range []float64{1, 1, handedness} {
			var a, b []float64
			for i := range n {
				a, b = append(a, panels[0].point(i)[axis]), append(b, panels[1].point(n - 1 - i)[axis])
			}
			if got := stat.Correlation(a, b, nil); !(got*want > 0.99) {
				t.Errorf("handedness %v: axis %d correlates by %v", handedness, axis, got)
			}
		}
	}
}

func TestARemotePointDoesNotShrinkAShape(t *testing.T) {
	m := matchOf(500, 3, slices.Reverse)
	m.A.Points[2] = 1e12
	if f := must(m.panels())[0].frame; f.span() < 1 || f.span() > 3 {
		t.Errorf("the frame is %v", f)
	}
	wantTexts(t, m, "1 remote point kept within the edge")
}

func TestLargeMatchesAreSmallFiles(t *testing.T) {
	const n, most = 100_000, 250 << 10
	m := matchOf(n, 3, slices.Reverse)
	for i, j := range rand.New(rand.NewPCG(1, 2)).Perm(n) { // noise is the hardest to compress
		m.Arcs[i].Col = j
	}
	for _, name := range []string{"out.png", "out.svg"} {
		if size := len(render(t, m, name)); size > most {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
}
