package table

import (
	"regexp"
	"strconv"
)

// offKeyword matches the first word of Geomview's OFF format. ModelNet's files run on into the first count.
var offKeyword = regexp.MustCompile(`^(?:ST)?C?N?(4?n?)OFF(\d*)$`)

// startsOFF reports whether the file starts with the keyword, which is optional where a mesh is expected.
func (r *rowReader) startsOFF(isExpected bool) bool {
	first := r.firstWords()
	if len(first) == 0 {
		return false
	}
	if offKeyword.MatchString(first[0]) {
		return len(first) == 1 || first[1] == "BINARY" || isPlainInteger(first[1])
	}
	return isExpected && len(first) == 3 && all(first, isPlainInteger)
}

func (s *surface) readOFF(lines *rowReader) error {
	vertices, faces, err := readOFFCounts(lines)
	if err != nil {
		return err
	}
	width := 0
	for i := range vertices {
		r, err := lines.nextOf("vertices", i, vertices)
		if err != nil {
			return err
		}
		if i > 0 && len(r.cells) != width {
			return r.at(0).errorf("vertex %d has %d numbers, but those before it have %d; the header announces %d vertices", i, len(r.cells), width, vertices)
		}
		width = len(r.cells)
		if err := s.parseVertex(r, 0); err != nil {
			return err
		}
	}
	for i := range faces {
		r, err := lines.nextOf("faces", i, faces)
		if err == nil {
			err = s.parseOFFFace(r)
		}
		if err != nil {
			return err
		}
	}
	return lines.checkEnd()
}

func readOFFCounts(lines *rowReader) (vertices, faces int, err error) {
	r, err := lines.nextWords(meshWords)
	if err != nil {
		return 0, 0, err
	}
	switch keyword := offKeyword.FindStringSubmatch(r.cells[0]); {
	case keyword == nil:
	case keyword[1] != "" || r.cell(1) == "BINARY":
		return 0, 0, r.at(0).errorf("only OFF in text and in three dimensions is read; save the mesh so, or as PLY or OBJ")
	case keyword[2] != "":
		r.cells[0] = keyword[2]
	case len(r.cells) > 1:
		r.cells = r.cells[1:]
	default:
		if r, err = lines.nextOf("lines of counts", 0, 1); err != nil {
			return 0, 0, err
		}
	}
	vertices, verticesErr := strconv.Atoi(r.cell(0))
	faces, facesErr := strconv.Atoi(r.cell(1))
	if verticesErr != nil || facesErr != nil || len(r.cells) > 3 || !all(r.cells, isPlainInteger) {
		return 0, 0, place{line: r.line}.errorf("want the numbers of vertices, faces and edges of an OFF mesh")
	}
	return vertices, faces, nil
}

// parseOFFFace reads the number of corners and then the corners. A colour may follow.
func (s *surface) parseOFFFace(r row) error {
	corners, err := strconv.Atoi(r.cells[0])
	if err != nil || corners < 1 {
		return r.at(0).errorf("%.40q is not a face's number of corners; the header announces %d vertices", r.cells[0], s.vertices.Rows)
	}
	if corners >= len(r.cells) {
		return r.at(len(r.cells)).errorf("the face ends after %d of its %d corners", len(r.cells)-1, corners)
	}
	for cell := 1; cell <= corners; cell++ {
		vertex, err := s.parse(r, cell)
		if err != nil {
			return err
		}
		if err := s.addCorner(vertex, s.vertices.Rows); err != nil {
			return r.at(cell).errorf("%w", err)
		}
	}
	s.endFace()
	return nil
}
