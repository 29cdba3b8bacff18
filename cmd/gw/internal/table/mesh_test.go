package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
)

// A square and a triangle that share an edge, in each format.
const (
	houseVertices = "0 0 0\n1.5 0 0\n1.5 1 0\n0 1 0\n0.75 2 -1\n"
	houseFaces    = "4 0 1 2 3\n3 3 2 4\n"
	houseOFF      = "OFF\n5 2 6\n" + houseVertices + houseFaces
	houseOBJ      = "v 0 0 0\nv 1.5 0 0\nv 1.5 1 0\nv 0 1 0\nf 1/1/1 2//1 \\\n3 -1\nf 4 3 5\nv 0.75 2 -1\n"
	houseHeader   = "ply\nformat ascii 1.0\ncomment a house\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n" +
		"element face 2\nproperty list uchar int vertex_indices\nend_header\n"
	housePLY = houseHeader + houseVertices + houseFaces
)

var house = Space{
	Table: &Table{Rows: 5, Cols: 3, Data: []float64{0, 0, 0, 1.5, 0, 0, 1.5, 1, 0, 0, 1, 0, 0.75, 2, -1}},
	Faces: [][]int{{0, 1, 2, 3}, {3, 2, 4}},
}

// binaryHouse has a property to skip among those of the vertices, and a list to skip after the corners.
func binaryHouse(format string, order binary.ByteOrder) string {
	file := []byte(strings.NewReplacer("ascii", format, "float z", "double z\nproperty float nx",
		"end_header", "property list ushort uchar flags\nend_header").Replace(houseHeader))
	for v := range slices.Chunk(house.Table.Data, 3) {
		file = slices.Concat(file, encode(order, []float32{float32(v[0]), float32(v[1])}), encode(order, v[2]), encode(order, float32(math.NaN())))
	}
	for _, face := range house.Faces {
		file = append(file, byte(len(face)))
		for _, corner := range face {
			file = append(file, encode(order, int32(corner))...)
		}
		file = append(append(file, encode(order, uint16(1))...), 7)
	}
	return string(file)
}

func TestMeshesAsProgramsSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"OBJ": houseOBJ, "OFF": houseOFF, "PLY": housePLY,
		"OBJ after a long comment": strings.Repeat("# licence\n", 200) + houseOBJ,
		"OFF without its keyword":  houseOFF[len("OFF\n"):],
		"OFF of ModelNet":          strings.Replace(houseOFF, "OFF\n", "OFF", 1),
		"OFF with colours":         "# made by hand\nCOFF 5 2 0\n" + strings.ReplaceAll(houseVertices+houseFaces, "\n", " 9 9 9 1 # grey\n"),
		"PLY from Windows":         "\ufeff" + strings.ReplaceAll(housePLY, "\n", " \r\n"),
		"little-endian PLY":        binaryHouse(plyLittleEndian, binary.LittleEndian) + "\n",
		"gzipped big-endian PLY":   gzipped([]byte(binaryHouse(plyBigEndian, binary.BigEndian))),
	} {
		t.Run(name, func(t *testing.T) {
			path := tempFile(t, text)
			got, err := ReadSpace(path, Options{As: Mesh})
			wantEqual(t, Space{Table: got.Table, Faces: got.Faces}, err, house)
			if !strings.Contains(name, "keyword") {
				points, err := ReadPoints(path, Options{})
				wantEqual(t, points, err, house.Table)
				_, err = ReadMatrix(path, Options{})
				wantRefusal(t, err, "--as mesh")
			}
		})
	}
}

func TestOBJPolylinesAreOpen(t *testing.T) {
	got, err := ReadSpace(tempFile(t, "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3\n"), Options{As: Mesh})
	wantEqual(t, got.Faces, err, [][]int{{0, 1}, {1, 2}})
	wantEqual(t, got.PointIDs(), err, words("0 1 2"))
}

func TestMalformedMeshes(t *testing.T) {
	bytesPLY := binaryHouse(plyLittleEndian, binary.LittleEndian)
	for _, c := range [][4]string{
		{houseOBJ, "f 4 3 5", "f 4 3 6", "line 7, column 4…corner 6…1 to 5"},
		{houseOBJ, "f 4 3 5", "f 0 3 5", "line 7, column 2…count from 1"},
		{houseOBJ, "f 4 3 5", "f 4 3 -5", "line 7, column 4"},
		{houseOBJ, "f 4 3 5", "f 4 3", "line 7…three corners"},
		{houseOBJ, "v 0 1 0", "v 0 nan 0", `line 4, column 3…"nan"`},
		{houseOBJ, "2 -1\n", "2 \\\n", "line 8…ends within"},
		{"v 0 0 0\nv 1 1 1\n", "", "", "no faces…--as points"},
		{"x,y,z\n1,2,3\n", "", "", "line 1…no OBJ, OFF or PLY"},
		{houseOFF, "5 2 6", "6 2 6", "line 8…announces 6 vertices"},
		{houseOFF, "5 2 6", "4 2 6", `line 7…"0.75"`},
		{houseOFF, "5 2 6", "5 3 6", "line 9…2 of the 3 faces"},
		{houseOFF, "5 2 6", "5 1 6", "line 9…goes on"},
		{houseOFF, "5 2 6", "five 2 6", "line 2…numbers of vertices"},
		{houseOFF, "3 3 2 4", "3 3 2 5", "line 9, column 4…corner 5…0 to 4"},
		{houseOFF, "3 3 2 4", "3 3 2", "line 9…2 of its 3 corners"},
		{houseOFF, "OFF", "4OFF", "line 1…three dimensions"},
		{housePLY, "vertex 5", "vertex 6", "line 16…too many…line 4"},
		{housePLY, "face 2", "face 3", "line 17…2 of the 3"},
		{housePLY, "3 3 2 4", "3 3 2", "line 17…too few"},
		{housePLY, "3 3 2 4", "3 3 2 -1", "line 17, column 4…corner -1"},
		{housePLY, "float z", "real z", `line 7…"real"`},
		{housePLY, "float z", "float w", "line 4…x, y and z"},
		{housePLY, "vertex_indices", "corners", "line 8…vertex_indices"},
		{housePLY, "end_header\n", "", "line 10…end_header"},
		{housePLY, "ascii", "text", `line 2…"text"`},
		{bytesPLY, "face 2", "face 2000000000", "face 2, at byte…ends before…line 9"},
		{bytesPLY, "face 2", "face 1", "goes on"},
		{bytesPLY, "\x03\x03\x00\x00\x00", "\x03\x09\x00\x00\x00", "face 1, at byte…corner 9"},
	} {
		_, err := ReadSpace(tempFile(t, strings.Replace(c[0], c[1], c[2], 1)), Options{As: Mesh})
		wantRefusal(t, err, c[3])
	}
}

func TestSparseGraphIsNotBoundByTheSizeOfItsMatrix(t *testing.T) {
	got, err := ReadEdges(tempFile(t, banner+"coordinate pattern general\n100000 100000 1\n1 100000\n"), Options{})
	wantEqual(t, got.Edges, err, []Edge{{0, 99999, 1}})
}

func FuzzMesh(f *testing.F) {
	for _, text := range []string{houseOBJ, houseOFF, housePLY, binaryHouse(plyBigEndian, binary.BigEndian)} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in, err := newInput(bytes.NewReader(data), Options{As: Mesh, MaxEntries: 1 << 12})
		if err != nil {
			t.Skip()
		}
		vertices, faces, err := readMesh(in)
		if err != nil {
			return
		}
		isStray := func(corner int) bool { return corner < 0 || corner >= vertices.Rows }
		if vertices.Check() != nil || slices.ContainsFunc(slices.Concat(faces...), isStray) ||
			slices.ContainsFunc(vertices.Data, func(x float64) bool { return !isFinite(x) }) {
			t.Fatalf("read %+v and %v", vertices, faces)
		}
	})
}
