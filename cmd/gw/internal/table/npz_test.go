package table

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
)

// archive returns a zip file of names and contents in turn.
func archive(t *testing.T, method uint16, entries ...string) string {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for entry := range slices.Chunk(entries, 2) {
		part, err := w.CreateHeader(&zip.FileHeader{Name: entry[0], Method: method})
		if err == nil {
			_, err = part.Write([]byte(entry[1]))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestNPZ(t *testing.T) {
	first, second := string(npyFile("|u1", "False", "1, 2", []byte("AB"))), string(npyFile("|u1", "False", "1, 2", []byte{7, 8}))
	want := &Table{Rows: 1, Cols: 2, Data: []float64{7, 8}}
	both := archive(t, zip.Store, "atac.npy", first, "rna.npy", second)
	for path, id := range map[string]string{
		tempFile(t, both) + ":rna": "data:rna", tempFile(t, archive(t, zip.Deflate, "arr_0.npy", second)): "data",
	} {
		got, err := ReadSpace(path, Options{As: Points})
		wantEqual(t, got, err, Space{ID: id, Path: path, Table: want})
	}
	for path, want := range map[string]string{
		tempFile(t, both):             `"atac, rna"…data.csv:atac`,
		tempFile(t, both) + ":dna":    `no array "dna"…atac, rna`,
		tempFile(t, both[:100]):       "cut short",
		tempFile(t, "1,2\n") + ":rna": "only an .npz",
		tempFile(t, strings.Replace(both, "AB", "AC", 1)) + ":atac":                                    "data.csv:atac…checksum",
		tempFile(t, archive(t, zip.Store, "xl/workbook.xml", "")):                                      ".xlsx…CSV",
		tempFile(t, archive(t, zip.Store, "data.npy", first, "format.npy", first, "shape.npy", first)): "mmwrite",
	} {
		_, err := ReadPoints(path, Options{})
		wantRefusal(t, err, want)
	}
}
