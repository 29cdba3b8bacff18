package main

import (
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/gromov/gromov/gw"
)

// methane has the bond lengths of qm7's first molecule, along other directions.
const methane = `5
id=0 energy=-400.5 fold=3
C 0 0 0
H 1.091983 0 0
H 0 1.091975 0
H 0 0 1.092001
H -1.092834 0 0
`

func TestCoulombMatrix(t *testing.T) {
	molecules, err := parseMolecules([]byte(methane + methane))
	if err != nil || len(molecules) != 2 {
		t.Fatalf("got %d molecules and %v, want 2", len(molecules), err)
	}
	m := molecules[1]
	if m.energy != -400.5 || m.fold != 3 {
		t.Errorf("energy %g and fold %d, want -400.5 and 3", m.energy, m.fold)
	}
	want := []float64{36.858105, 2.907612, 2.907633, 2.907565, 2.905349}
	if got := m.coulomb.C[:5]; !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("row 0 is %v, want %v", got, want)
	}
	if c := mat.NewDense(5, 5, m.coulomb.C); !mat.Equal(c, c.T()) {
		t.Error("the matrix is not symmetric")
	}
}

func TestDamagedFilesAreErrors(t *testing.T) {
	for _, xyz := range []string{methane[:len(methane)/2], strings.Replace(methane, "C", "X", 1)} {
		if _, err := parseMolecules([]byte(xyz)); err == nil {
			t.Errorf("parseMolecules accepted %q", xyz)
		}
	}
	for _, text := range []string{"", "1,2\n3", "1,x"} {
		if _, err := parseTable(text, 0); err == nil {
			t.Errorf("parseTable accepted %q", text)
		}
	}
}

func TestParseTable(t *testing.T) {
	got, err := parseTable("a,b\r\n1,2\r\n3,4e1\r\n", 1)
	if want := mat.NewDense(2, 2, []float64{1, 2, 3, 40}); err != nil || !mat.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestPredictEnergy(t *testing.T) {
	known := []molecule{{energy: 10}, {energy: 99}, {energy: 40}}
	mean, weighted := predictEnergy(known, []gw.Neighbor{{Index: 0, Discrepancy: 1}, {Index: 2, Discrepancy: 4}})
	if mean != 25 || weighted != 20 {
		t.Errorf("got %g and %g, want 25 and 20", mean, weighted)
	}
}

func TestFOSCTTM(t *testing.T) {
	y := []float64{0, 10, 20}
	for _, c := range []struct {
		x    []float64
		want float64
	}{
		{y, 0},
		{[]float64{0, 10, 12}, 1.0 / 12}, // only y[1] is closer to x[2] than its match
		{[]float64{20, 10, 0}, 8.0 / 12},
	} {
		if got := foscttm(c.x, y, 3); math.Abs(got-c.want) > 1e-15 {
			t.Errorf("foscttm(%v, %v) = %g, want %g", c.x, y, got, c.want)
		}
	}
}

func TestConfusion(t *testing.T) {
	table := tabulate([]int{4, 4, 4, 0, 0}, []int{1, 1, 2, 1, 3})
	if members, others := table.mainCluster(1); members != 2 || others != 1 || table.purity() != 0.6 {
		t.Errorf("%d members, %d others, purity %g; want 2, 1, 0.6", members, others, table.purity())
	}
}

func TestWithoutData(t *testing.T) {
	l := lab{pictures: t.TempDir(), workers: 1, shapePoints: 40, report: io.Discard}
	if err := l.run(t.Context(), []string{"table1"}); err == nil {
		t.Error("table1 ran without data")
	}
	if err := l.run(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"paper-figure2.png", "paper-figure4.png"} {
		file, err := os.Open(filepath.Join(l.pictures, name))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := png.Decode(file); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		file.Close()
	}
}
