package table

import (
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	objStatement = regexp.MustCompile(`^(v[ntp]?|[fglops]|mg|(mtl|map)lib|use(mtl|map)|bevel|[cd]_interp|lod|(shadow|trace)_obj|[cs]tech|` +
		`cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con)$`)
	objVector = regexp.MustCompile(`^v[nt]?$`)
)

// startsOBJ reports whether the first lines are Wavefront OBJ statements. A table with such ids would not
// repeat one. Where a mesh is expected, any start will do that could be theirs.
func (r *rowReader) startsOBJ(isExpected bool) bool {
	if first := r.firstWords(); isExpected {
		return first == nil || objStatement.MatchString(first[0])
	}
	var vectors []string
	for _, l := range r.pending {
		switch words := meshWords(l.text); {
		case len(words) == 0:
		case !objStatement.MatchString(words[0]):
			return false
		case objVector.MatchString(words[0]) && len(words) > 2 && all(words[1:], isValue):
			if slices.Contains(vectors, words[0]) {
				return true
			}
			vectors = append(vectors, words[0])
		}
	}
	return false
}

// objReader remembers the highest corner, since a face may come before its vertices.
type objReader struct {
	*surface
	highest   int
	highestAt place
}

func (s *surface) readOBJ(lines *rowReader) error {
	obj := objReader{surface: s}
	for {
		r, err := lines.nextStatement()
		switch {
		case err == io.EOF && obj.highest > s.vertices.Rows:
			return obj.highestAt.errorf("a face has the corner %d, but the vertices are 1 to %d", obj.highest, s.vertices.Rows)
		case err == io.EOF:
			return nil
		case err == nil:
			err = obj.add(r)
		}
		if err != nil {
			return err
		}
	}
}

// nextStatement returns the words of a line, and of those that a backslash joins to it.
func (r *rowReader) nextStatement() (row, error) {
	statement, err := r.nextWords(meshWords)
	for err == nil && strings.HasSuffix(statement.lastCell(), `\`) {
		var more row
		if more, err = r.nextWords(meshWords); err == io.EOF {
			return statement, place{line: r.scanned}.errorf("the file ends within a statement")
		}
		last := len(statement.cells) - 1
		statement.cells = append(statement.cells[:last], strings.Fields(strings.TrimSuffix(statement.cells[last], `\`))...)
		statement.cells = append(statement.cells, more.cells...)
	}
	return statement, err
}

func (o *objReader) add(r row) error {
	switch keyword := r.cells[0]; {
	case keyword == "v":
		return o.parseVertex(r, 1)
	case keyword == "vn", keyword == "vt": // common enough to spare them the pattern
	case keyword == "f" && o.opts.As == Mesh:
		if len(r.cells) <= 3 {
			return r.at(len(r.cells)).errorf("a face has at least three corners")
		}
		return o.addFace(r, 1, len(r.cells))
	case keyword == "l" && o.opts.As == Mesh:
		for cell := 1; cell+1 < len(r.cells); cell++ { // a polyline is not closed, as a face is
			if err := o.addFace(r, cell, cell+2); err != nil {
				return err
			}
		}
	case keyword != "f" && !objStatement.MatchString(keyword):
		return r.at(0).errorf("%.40q is no statement of an OBJ file", keyword)
	}
	return nil
}

// addFace reads corners such as 7, 7/2/5 or -1, which is the latest vertex.
func (o *objReader) addFace(r row, first, end int) error {
	for cell := first; cell < end; cell++ {
		text, _, _ := strings.Cut(r.cells[cell], "/")
		number, err := strconv.Atoi(text)
		if number < 0 {
			number += o.vertices.Rows + 1
		}
		if err != nil || number < 1 {
			return r.at(cell).errorf("%.40q is no vertex; they count from 1, or back from -1", r.cells[cell])
		}
		if number > o.highest {
			o.highest, o.highestAt = number, r.at(cell)
		}
		o.corners = append(o.corners, number-1)
	}
	o.endFace()
	return nil
}
