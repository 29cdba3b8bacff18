package table

import (
	"errors"
	"fmt"
	"io"
	"strings"
)

// github.com/unixpickle/model3d cannot stand in. Its OFF reader gives faces without their vertices' numbers,
// allocates whatever a header claims and refuses comments and colours, and its PLY reader names no line.

const meshDimensions = 3

// surface is a mesh as it is read.
type surface struct {
	vertices Table
	corners  []int // of all faces, one after another, from 0
	ends     []int // where each face ends among the corners

	opts    Options
	numbers numberParser
}

// A meshFormat reads its files into a surface.
type meshFormat struct {
	name string
	read func(*surface, *rowReader) error
}

// sniff returns the rows of a file that is not .npy, and its format if it is a mesh.
// A binary mesh has no rows.
func (in input) sniff() (*rowReader, *meshFormat) {
	if in.startsBinaryPLY() {
		return nil, &meshFormat{"a PLY", func(s *surface, _ *rowReader) error { return s.readBinaryPLY(in.Reader) }}
	}
	switch rows := newRowReader(in); {
	case rows.startsPLY():
		return rows, &meshFormat{"a PLY", (*surface).readTextPLY}
	case rows.startsOFF(in.As == Mesh):
		return rows, &meshFormat{"an OFF", (*surface).readOFF}
	case rows.startsOBJ(in.As == Mesh):
		return rows, &meshFormat{"an OBJ", (*surface).readOBJ}
	default:
		return rows, nil
	}
}

func (f *meshFormat) refusal() error {
	return fmt.Errorf("this is %s mesh; pass --as mesh to compare its surface, or --as points for its vertices alone", f.name)
}

func (f *meshFormat) surface(rows *rowReader, opts Options) (*surface, error) {
	s := &surface{vertices: Table{Cols: meshDimensions}, opts: opts, numbers: newNumberParser(opts, ' ')}
	if err := f.read(s, rows); err != nil {
		return nil, err
	}
	if s.vertices.Rows == 0 {
		return nil, errors.New("the mesh has no vertices")
	}
	return s, s.numbers.doubt
}

// vertices reads a mesh in place of a table of points.
func (f *meshFormat) vertices(rows *rowReader, in input) (Table, error) {
	if !in.isPoints {
		return Table{}, f.refusal()
	}
	s, err := f.surface(rows, in.Options)
	if err != nil {
		return Table{}, err
	}
	return s.vertices, nil
}

func readMesh(in input) (vertices *Table, faces [][]int, err error) {
	rows, format := in.sniff()
	if format == nil {
		first, err := rows.nextWords(meshWords)
		if err == io.EOF {
			return nil, nil, errNoData
		} else if err != nil {
			return nil, nil, err
		}
		return nil, nil, first.at(0).errorf("%.40q starts no OBJ, OFF or PLY mesh; pass --as points for a table of coordinates", first.cells[0])
	}
	s, err := format.surface(rows, in.Options)
	if err != nil {
		return nil, nil, err
	}
	if len(s.ends) == 0 {
		return nil, nil, errors.New("the mesh has no faces; pass --as points for its vertices, with --knn for geodesics among them")
	}
	faces = make([][]int, len(s.ends))
	start := 0
	for i, end := range s.ends {
		faces[i], start = s.corners[start:end:end], end
	}
	vertices = &Table{Rows: s.vertices.Rows, Cols: meshDimensions, Data: s.vertices.Data}
	return vertices, faces, vertices.keepColumns(in.Columns)
}

// meshWords splits a line of an OBJ or OFF file, less its comment.
func meshWords(text string) []string {
	text, _, _ = strings.Cut(text, "#")
	return strings.Fields(text)
}

// firstWords returns the first line with words among those that are pending.
func (r *rowReader) firstWords() []string {
	for _, l := range r.pending {
		if words := meshWords(l.text); len(words) > 0 {
			return words
		}
	}
	return nil
}

// parse is that of numberParser, without its advice on the columns of a table.
func (s *surface) parse(r row, cell int) (float64, error) {
	value, err := s.numbers.parse(r, cell)
	if err != nil {
		return 0, r.at(cell).errorf("%.40q is not a finite number such as -1234.5, with the file's one decimal mark", r.cells[cell])
	}
	return value, nil
}

// parseVertex adds the vertex whose coordinates start at a cell. Any weight, normal or colour follows them.
func (s *surface) parseVertex(r row, first int) (err error) {
	if len(r.cells) < first+meshDimensions {
		return r.at(len(r.cells)).errorf("a vertex has three coordinates on its line")
	}
	var position [meshDimensions]float64
	for axis := range position {
		if position[axis], err = s.parse(r, first+axis); err != nil {
			return err
		}
	}
	if err := s.addVertex(position); err != nil {
		return place{line: r.line}.errorf("%w", err)
	}
	return nil
}

func (s *surface) addVertex(position [meshDimensions]float64) error {
	s.vertices.Rows++
	s.vertices.Data = append(s.vertices.Data, position[:]...)
	return s.opts.checkSize(s.vertices.Rows, meshDimensions)
}

// addCorner adds to the current face one of count vertices that are numbered from 0.
func (s *surface) addCorner(vertex float64, count int) error {
	if !isCount(vertex) || vertex >= float64(count) {
		return fmt.Errorf("a face has the corner %v, but the vertices are 0 to %d", vertex, count-1)
	}
	s.corners = append(s.corners, int(vertex))
	return nil
}

func (s *surface) endFace() { s.ends = append(s.ends, len(s.corners)) }

// nextOf returns the line of the next among count things that a header has announced, of which done are read.
func (r *rowReader) nextOf(things string, done, count int) (row, error) {
	next, err := r.nextWords(meshWords)
	if err == io.EOF {
		err = place{line: r.scanned}.errorf("the file ends after %d of the %d %s that its header announces", done, count, things)
	}
	return next, err
}

// checkEnd refuses lines beyond those that a header has announced.
func (r *rowReader) checkEnd() error {
	switch next, err := r.nextWords(meshWords); err {
	case io.EOF:
		return nil
	case nil:
		return next.at(0).errorf("the file goes on after all that its header announces; correct the counts")
	default:
		return err
	}
}
