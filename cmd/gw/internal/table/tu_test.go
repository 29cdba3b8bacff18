package table

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// tuFiles hold a path of three nodes, and an edge beside an isolated node.
var tuFiles = map[string]string{
	"A": "1, 2\n2, 1\n2, 3\n3, 2\n4, 6\n6, 4\n", "graph_indicator": "1\n1\n1\n2\n2\n2\n", "graph_labels": "1\r\n-1\r\n",
	"node_labels": "0\n1\n0\n2\n2\n1.0\n", "node_attributes": "1, .5\n2, .5\n3, .5\n4, .5\n5, .5\n6, .5\n",
}

func writeTU(t *testing.T, changed map[string]string) string {
	folder := t.TempDir()
	for name, text := range tuFiles {
		if err := os.WriteFile(filepath.Join(folder, "DS_"+name+".txt"), []byte(cmp.Or(changed[name], text)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestTUFolder(t *testing.T) {
	folder := writeTU(t, nil)
	second := Space{
		ID: "2", Path: folder, IsMember: true, Graph: &Graph{words("4 5 6"), []Edge{{0, 2, 1}, {2, 0, 1}}},
		Class: "-1", Labels: words("2 2 1"), Attributes: []float64{4, .5, 5, .5, 6, .5}, evidence: evidence{isNumbered: true},
	}
	all, err := ReadCollection([]string{folder}, Options{As: TU, Header: Yes})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, all[1:], err, []Space{second})
	got, err := ReadSpace(folder+":2", Options{As: TU})
	wantEqual(t, got, err, second)

	for path, want := range map[string]string{
		folder: "2 graphs…:1", folder + ":3": "no graph…1 to 2", t.TempDir(): "no NAME_A.txt", filepath.Join(folder, "DS_A.txt"): "folder",
	} {
		_, err := ReadSpace(path, Options{As: TU})
		wantRefusal(t, err, want)
	}
	_, err = ReadCollection([]string{folder}, Options{As: Edges})
	wantRefusal(t, err, "--as tu")
}

func TestMalformedTUFolders(t *testing.T) {
	for _, c := range [][3]string{
		{"A", "1, 2\n3, 4\n", "line 2…graphs 1 and 2"},
		{"A", "0, 1\n", "line 1, column 1…from 1 to 6"},
		{"A", "1, 2\n1, 7\n", "line 2, column 2…from 1 to 6"},
		{"A", "1, 2\n2\n2, 1\n", "line 2…1 cells"},
		{"graph_indicator", "1\n1\n3\n", `line 3…"3"`},
		{"graph_indicator", "\n", "no numbers"},
		{"graph_labels", "1\n", "1 of the 2 graphs"},
		{"graph_labels", "class\n1\n", `line 1…"class"`},
		{"node_labels", "0\n0\n0\n0\n0\n0\n0\n", "line 7…only 6 nodes"},
		{"node_attributes", "1, 2\n1, 2\n1\n1, 2\n1, 2\n1, 2\n", "line 3…2 cells"},
		{"node_attributes", "1, 2\n1, nan\n", `line 2, column 2…"nan"`},
	} {
		_, err := ReadCollection([]string{writeTU(t, map[string]string{c[0]: c[1]})}, Options{As: TU})
		wantRefusal(t, err, "DS_"+c[0]+".txt…"+c[2])
	}
}

func FuzzTU(f *testing.F) {
	f.Add(tuFiles["A"], tuFiles["graph_indicator"], tuFiles["node_labels"], tuFiles["node_attributes"])
	f.Fuzz(func(t *testing.T, edges, indicator, labels, attributes string) {
		graphs, _ := readTU(writeTU(t, map[string]string{
			"A": edges, "graph_indicator": indicator, "node_labels": labels, "node_attributes": attributes,
		}), Options{})
		for _, s := range graphs {
			n := len(s.Graph.Nodes)
			if len(s.Labels) != n || len(s.Attributes)%n != 0 {
				t.Fatalf("read %+v", s)
			}
			for _, e := range s.Graph.Edges {
				if max(e.From, e.To) >= n {
					t.Fatalf("read the edge %v among %d nodes", e, n)
				}
			}
		}
	})
}
