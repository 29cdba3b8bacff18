package table

import (
	"strings"
	"testing"
)

const (
	mesh   = "#cube\nmtllib a.mtl\no part\nv 0 0.5 1\nvn 0 0 1\nv 2 3 4 1.0 # w\nvt 0 1\nv 5 6 7 .1 .2 .3\ns off\nf 1//1 2//1 \\\n3//1\nf 1 2 3\n"
	banner = "%%MatrixMarket matrix "
)

func TestOBJGivesItsVertices(t *testing.T) {
	got, err := ReadPoints(tempFile(t, mesh), Options{})
	wantEqual(t, got, err, &Table{Rows: 3, Cols: 3, Data: []float64{0, 0.5, 1, 2, 3, 4, 5, 6, 7}})
	got, err = ReadPoints(tempFile(t, "v 1 2 3\nf 4 5 6\n"), Options{})
	wantEqual(t, got.RowIDs, err, words("v f"))

	_, err = ReadPoints(tempFile(t, mesh+"v 1 2\n"), Options{})
	wantRefusal(t, err, "line 13…three coordinates")
	_, err = ReadPoints(tempFile(t, mesh+"w 1 2 3\n"), Options{})
	wantRefusal(t, err, `line 13…"w"`)
	_, err = ReadMatrix(tempFile(t, mesh), Options{})
	wantRefusal(t, err, "OBJ…--as points")
	_, err = ReadEdges(tempFile(t, mesh), Options{})
	wantRefusal(t, err, "OBJ…--as points")
}

func TestMatrixMarket(t *testing.T) {
	symmetric := []float64{0, 1.5, 0, 1.5, 0, 2, 0, 2, 0}
	for text, want := range map[string][]float64{
		"array real symmetric\n%\n3 3\n0\n1.5\n0\n0\n2\n0\n":       symmetric,
		"coordinate real symmetric\n%\n3 3 2\n2 1 1.5\n3 2 2\n":    symmetric,
		"Coordinate Pattern General\r\n\r\n2 2 1\r\n1 2\r\n":       {0, 1, 0, 0},
		"array integer general\n%\n2 3\n0\n3\n1\n4\n2\n5\n":        {0, 1, 2, 3, 4, 5},
		"array real skew-symmetric\n% it's \"\n3 3\n-1.5\n0\n-2\n": {0, 1.5, 0, -1.5, 0, 2, 0, -2, 0},
	} {
		got, err := ReadPoints(tempFile(t, banner+text), Options{})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, got.Data, nil, want)
	}
	got, err := ReadEdges(tempFile(t, banner+"coordinate pattern symmetric\n3 3 1\n3 1\n"), Options{})
	wantEqual(t, got, err, &Graph{words("1 2 3"), []Edge{{2, 0, 1}, {0, 2, 1}}})

	for text, want := range map[string]string{
		"coordinate complex general\n1 1 1\n1 1 2 3\n":        "line 1…real numbers",
		"coordinate pattern general\n2 2\n":                   "line 2…entries",
		"coordinate pattern general\n2 2 2\n1 2\n":            "claims 2…holds 1",
		"coordinate pattern general\n2 2 1\n1 2\n2 1\n":       "line 4…only 1",
		"coordinate pattern general\n2 2 1\n0 1\n":            "line 3…from 1",
		"coordinate real general\n2 2 1\n1 2\n":               "line 3…2 cells",
		"coordinate pattern symmetric\n2 2 2\n1 2\n2 1\n":     "line 4…line 3",
		"coordinate pattern general\n2 3 1\n1 2\n":            "not square",
		"coordinate pattern general\n999999999 999999999 0\n": "--max-entries",
	} {
		_, err := ReadEdges(tempFile(t, banner+text), Options{})
		wantRefusal(t, err, want)
	}
}

func FuzzOtherFormats(f *testing.F) {
	for _, text := range []string{
		mesh, banner + "coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 2\n", banner + "array real skew-symmetric\n3 3\n1\n0\n2\n",
		"0 1 {'weight': np.float64(2.5), 'a': \"b\"}\n#a g\n1 2 {}\n", "n,to,from,note\n3,a,b,\n2,b,c,ok\n", strings.ReplaceAll(visium, ",", " "),
	} {
		f.Add([]byte(text), uint8(0))
		f.Add([]byte(text), uint8(firstChoiceWithColumns))
	}
	f.Fuzz(checkReaders)
}
