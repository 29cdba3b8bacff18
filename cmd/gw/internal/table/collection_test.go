package table

import (
	"os"
	"path/filepath"
	"testing"
)

func tempFolder(t *testing.T, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(folder, name), []byte("5,6\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestFolderInNaturalOrder(t *testing.T) {
	folder := tempFolder(t, "cell10.csv", "cell2.CSV.gz", "a.b.txt", "cell02.csv", ".DS_Store", "README.md")
	var want []Space
	files := words("a.b.txt cell02.csv cell2.CSV.gz cell10.csv")
	for i, id := range words("a.b cell02 cell2 cell10") {
		want = append(want, Space{ID: id, Path: filepath.Join(folder, files[i]), Table: &Table{Rows: 1, Cols: 2, Data: []float64{5, 6}}})
	}
	got, err := ReadCollection([]string{folder}, Options{As: Points})
	wantEqual(t, got, err, want)
}

func TestFolderRefusals(t *testing.T) {
	_, err := ReadCollection([]string{tempFolder(t, "a.csv", "a.txt")}, Options{As: Edges})
	wantRefusal(t, err, `a.txt…"a"…a.csv`)
	_, err = ReadCollection([]string{tempFolder(t)}, Options{})
	wantRefusal(t, err, "no data files")
}

func TestCondensedRows(t *testing.T) {
	for _, c := range []struct {
		text, first, second string
		opts                Options
	}{
		{text: "cell,d_0_1,d_0_2,d_1_2\n0314,3,4,5\n27,6,7,8\n", first: "0314", second: "27"},
		{text: "b 3 4 5\n1 6 7 8\n", first: "b", second: "1"},
		{text: "3,4,5\n6,7,8\n", first: "0", second: "1", opts: Options{Index: No}},
		{text: string(npyFile("|u1", "False", "2, 3", []byte{3, 4, 5, 6, 7, 8})), first: "0", second: "1"},
	} {
		path := tempFile(t, c.text)
		got, err := ReadCollection([]string{path}, c.opts)
		for i := range got {
			got[i].evidence = evidence{}
		}
		wantEqual(t, got, err, []Space{
			{ID: c.first, Path: path, IsMember: true, Table: &Table{Rows: 3, Cols: 3, Data: []float64{0, 3, 4, 3, 0, 5, 4, 5, 0}}},
			{ID: c.second, Path: path, IsMember: true, Table: &Table{Rows: 3, Cols: 3, Data: []float64{0, 6, 7, 6, 0, 8, 7, 8, 0}}},
		})
	}
}

func TestCondensedRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a,3,4,5\nb,3,4,5\na,6,7,8\n":          `line 3, column 1…"a" is also on line 1`,
		"3,4,5\n6,7,8\n":                       "2 values…--index no",
		"0,4,5,6\n4,0,7,8\n5,7,0,9\n6,8,9,0\n": "one space",
		"0.5,4\n1.5,2\n":                       "one space",
	} {
		_, err := ReadCollection([]string{tempFile(t, text)}, Options{})
		wantRefusal(t, err, want)
	}
}
