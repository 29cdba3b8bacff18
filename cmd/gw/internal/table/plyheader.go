package table

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// plyTypes gives NumPy's names for the types of PLY, so that both formats share their decoders.
var plyTypes = map[string]string{
	"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4", "float": "f4", "double": "f8",
	"int8": "i1", "uint8": "u1", "int16": "i2", "uint16": "u2", "int32": "i4", "uint32": "u4", "float32": "f4", "float64": "f8",
	"int64": "i8", "uint64": "u8", // beyond the format, but NumPy's users write them
}

const plyText, plyBigEndian, plyLittleEndian = "ascii", "binary_big_endian", "binary_little_endian"

// The roles of a property, other than being the coordinate 0, 1 or 2.
const plySkipped, plyCorners = -1, meshDimensions

var plyRoles = map[[2]string]int{
	{"vertex", "x"}: 0, {"vertex", "y"}: 1, {"vertex", "z"}: 2,
	{"face", "vertex_indices"}: plyCorners, {"face", "vertex_index"}: plyCorners,
}

type plyHeader struct {
	format   string
	elements []plyElement
	vertices int
}

type plyElement struct {
	name       string
	records    string // what messages call them
	count      int
	line       int
	properties []plyProperty
}

type plyProperty struct {
	role   int
	isList bool
	length scalar // of a list
	value  scalar
}

func (r *rowReader) startsPLY() bool {
	return slices.Equal(r.firstWords(), []string{"ply"})
}

var binaryPLYStart = regexp.MustCompile(`^ply[ \t\r]*\n(?:(?:comment|obj_info).*\n)*format\s+binary`)

func (in input) startsBinaryPLY() bool {
	if !in.startsWith("ply") {
		return false
	}
	head, _ := in.Peek(in.Size()) // a lasting error comes back at the next read
	return binaryPLYStart.Match(head)
}

// readPLYHeader reads lines of words up to end_header.
func readPLYHeader(next func() (row, error)) (h plyHeader, err error) {
	for last := 0; ; {
		r, err := next()
		if err == io.EOF {
			return h, place{line: last}.errorf("the file ends before end_header")
		} else if err != nil {
			return h, err
		}
		switch last = r.line; r.cell(0) {
		case "", "ply", "comment", "obj_info":
		case "format":
			h.format = r.cell(1)
			if !slices.Contains([]string{plyText, plyBigEndian, plyLittleEndian}, h.format) {
				err = r.at(1).errorf("the format is %.40q, want %s, %s or %s", h.format, plyText, plyLittleEndian, plyBigEndian)
			}
		case "element":
			err = h.addElement(r)
		case "property":
			err = h.addProperty(r)
		case "end_header":
			return h, h.check(r)
		default:
			err = r.at(0).errorf("%.40q is no keyword of a PLY header, which ends with end_header", r.cells[0])
		}
		if err != nil {
			return h, err
		}
	}
}

func (h *plyHeader) addElement(r row) error {
	count, err := strconv.Atoi(r.cell(2))
	if err != nil || count < 0 || len(r.cells) != 3 {
		return r.at(0).errorf("want an element's name and count, as in \"element vertex 8\"")
	}
	name := r.cells[1]
	if name == "vertex" {
		if h.vertices > 0 {
			return r.at(1).errorf("the header has announced its vertices before")
		}
		h.vertices = count
	}
	h.elements = append(h.elements, plyElement{name: name, records: fmt.Sprintf("%.40s records", name), count: count, line: r.line})
	return nil
}

func (h *plyHeader) addProperty(r row) error {
	p := plyProperty{role: plySkipped, isList: r.cell(1) == "list"}
	types, first := []*scalar{&p.value}, 1
	if p.isList {
		types, first = []*scalar{&p.length, &p.value}, 2
	}
	if len(h.elements) == 0 || len(r.cells) != first+len(types)+1 {
		return r.at(0).errorf(`want "property TYPE NAME" or "property list TYPE TYPE NAME", after an element`)
	}
	for i, target := range types {
		name, known := plyTypes[r.cells[first+i]]
		if !known {
			return r.at(first+i).errorf("%.40q is no type of PLY, such as uchar, int or float", r.cells[first+i])
		}
		*target = scalarOf(name, h.format == plyBigEndian)
	}
	element := &h.elements[len(h.elements)-1]
	if role, matters := plyRoles[[2]string{element.name, strings.ToLower(r.lastCell())}]; matters {
		if p.role = role; p.isList != (role == plyCorners) || element.has(role) {
			return r.at(0).errorf("want each of x, y and z once as a number, and vertex_indices once as a list")
		}
	}
	element.properties = append(element.properties, p)
	return nil
}

func (e *plyElement) has(role int) bool {
	return slices.ContainsFunc(e.properties, func(p plyProperty) bool { return p.role == role })
}

func (h *plyHeader) check(end row) error {
	if h.format == "" {
		return end.at(0).errorf("the header has no line such as \"format ascii 1.0\"")
	}
	for _, e := range h.elements {
		switch at := (place{line: e.line}); {
		case e.count == 0:
		case e.name == "vertex" && !(e.has(0) && e.has(1) && e.has(2)):
			return at.errorf("the vertices lack one of the properties x, y and z")
		case e.name == "face" && !e.has(plyCorners):
			return at.errorf("the faces lack the property vertex_indices")
		case len(e.properties) == 0:
			return at.errorf("the element %.40q has no properties", e.name)
		}
	}
	return nil
}
