package table

import (
	"encoding/binary"
	"strings"
	"testing"
)

func TestLabelsAsProgramsSaveThem(t *testing.T) {
	const types = "T cell|B cell|T cell"
	for _, c := range []struct{ text, column, want string }{
		{text: "T cell\nB cell\nT cell\n", want: types},
		{text: "\ufeffcell type\r\nT cell\r\nB cell\r\nT cell\r\n", want: types},
		{text: "c,T cell\na,T cell\nb,B cell\n", want: types},
		{text: "Run 7\n\nbarcode;kind\nz;NK\nb;B cell\na;T cell\nc;T cell\n", want: types},
		{text: ",0\n0,T cell\n1,B cell\n2,T cell\n", want: types},
		{text: "\"x\"\n\"1\" \"T cell\"\n\"2\" \"B cell\"\n\"3\" \"T cell\"\n", want: types},
		{text: "label,cell_id\nB cell,b\nT cell,a\nT cell,c\n", want: types},
		{text: "id,kind,depth\nb,B cell,2\na,T cell,\nc,T cell,3\n", column: ":kind", want: types},
		{text: "x,y,kind\n.5,1,T cell\n.5,2,B cell\n.7,3,T cell\n", column: ":3", want: types},
		{text: "id,type,note\nb,B cell,\na,T cell,odd\nc,T cell,\n", want: types},
		{text: "nai\u0308ve\nna\u00efve\nB\n", want: "naïve|naïve|B"},
		{text: "b 2\na 1\nc NA\n", want: "1|2|NA"},
		{text: "1.0e+00\n-1.0\n1.10\n", want: "1|-1|1.10"},
		{text: string(npyFile("|i1", "False", "3,", []byte{1, 255, 1})), want: "1|-1|1"},
		{text: string(npyFile("<U2", "False", "3,", encode(binary.LittleEndian, []rune("γδB\x00NK")))), want: "γδ|B|NK"},
		{text: string(npyFile("|S2", "False", "3,", []byte("T\x00B\x00NK"))), want: "T|B|NK"},
	} {
		got, err := ReadLabels(tempFile(t, c.text)+c.column, 3, words("a b c"), Options{})
		wantEqual(t, strings.Join(got, "|"), err, c.want)
	}
}

func TestLabelRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"T\nB\n":                      "found 2 labels, want 3",
		"T\nB\nT\nB\n":                "found 4 labels",
		"label\nT\n\nB\n":             "found 2 labels",
		"id\na\nb\nc\n":               "names ids",
		"T\nB\nt\n":                   "line 3…--exact-labels",
		"a,T\nb,\nc,T\n":              "line 2, column 2…empty",
		"a,T\nb,B\nd,T\n":             `the id "c"`,
		"a,T\nb,B\na,T\nc,B\n":        "line 3…also on line 1",
		"id,x,y\na,T,1\nb,B,1\nc,T,1": "FILE:COLUMN…id, x, y",
		"p T\nq B\nr T\n":             "line 3…--delimiter",
		string(npyFile("|O", "False", "3,", nil)): "astype(str)",
	} {
		_, err := ReadLabels(tempFile(t, text), 3, words("a b c"), Options{})
		wantRefusal(t, err, want)
	}
	got, err := ReadLabels(tempFile(t, "1.0,B\n0.0,T\n"), 2, words("0 1"), Options{})
	wantEqual(t, got, err, words("T B"))
	got, err = ReadLabels(tempFile(t, "Ca\nCA\n"), 2, nil, Options{ExactLabels: true})
	wantEqual(t, got, err, words("Ca CA"))
}

func FuzzLabels(f *testing.F) {
	for _, text := range []string{"T cell\nB cell\n", "id,label\nb,1\na,2\nc,3\n", "\"x\"\n\"1\" \"T\"\n\"2\" \"B\"\n", string(npyFile("<U1", "False", "2,", make([]byte, 8)))} {
		f.Add([]byte(text), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, choices uint8) {
		in, err := fuzzInput(data, choices)
		if err != nil {
			t.Skip()
		}
		in.column = []string{"", "2", "label"}[choices/firstChoiceWithColumns]
		if labels, err := readLabels(in, 2, words("a b")); err == nil && (len(labels) != 2 || labels[0] == "" || labels[1] == "") {
			t.Fatalf("read %q", labels)
		}
	})
}
