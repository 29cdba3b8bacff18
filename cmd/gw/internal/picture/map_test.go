package picture

import (
	"fmt"
	"slices"
	"testing"
)

func numberedMap(n int) Map {
	m := Map{Points: randomPoints(n, 2), GroupOf: make([]int, n)}
	for i := range n {
		m.IDs = append(m.IDs, fmt.Sprint("cell", i))
	}
	return m
}

func TestAnOutlierIsPinnedAndNamed(t *testing.T) {
	m := numberedMap(200)
	m.Groups, m.GroupOf[7], m.Points[2*7], m.Notable = []string{"near", "far"}, 1, 1e9, []int{9}
	if box, whole := boundsOf(t, m, rgb(groupColours[0]), 0.8); box.Dx() < whole.Dx()/2 {
		t.Errorf("the other spaces cover only %v of %v", box, whole)
	}
	wantTexts(t, m, "An arrow marks a space that lies beyond the edge.", "cell7", "cell9", "near (199)", "far (1)")
	if slices.Contains(textsOf(t, m), "cell8") {
		t.Error("a crowded map names every space")
	}
}

func TestSmallMapsNameEverySpace(t *testing.T) {
	for _, n := range []int{1, 2, maxNamed} {
		m := numberedMap(n)
		wantTexts(t, m, m.IDs...)
	}
	m := numberedMap(6)
	clear(m.Points)
	wantTexts(t, m, m.IDs...)
}

func TestLegendCountsEverySpace(t *testing.T) {
	m := numberedMap(MaxGroups + 5)
	m.Groups, m.GroupOf = m.IDs[:MaxGroups+2], append(upTo(MaxGroups+2), MaxGroups, 0, NoGroup)
	wantTexts(t, m, "cell0 (2)", "cell1 (1)", "2 others (3)", "no label (1)")
}

func TestEachCentreFillsItsPanel(t *testing.T) {
	centres := Centres{[]Panel{{Points: []float64{0, 0, 1, 0}}, {Points: []float64{0, 0, 1000, 0}}}, []int{1, 30}}
	for i := range centres.Panels {
		if box, whole := boundsOf(t, centres, rgb(groupColours[i]), 1); box.Dx() < whole.Dx()/3 {
			t.Errorf("centre %d covers %v of %v", i, box, whole)
		}
	}
	wantTexts(t, centres, "1 member", "30 members", "0.2", "200")
}
