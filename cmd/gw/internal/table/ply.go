package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
)

// plyValues are the numbers after a PLY header, in text or in binary.
type plyValues interface {
	// begin moves to the i-th record of an element, and end checks that it has no more values.
	begin(element *plyElement, i int) error
	end() error
	// next returns a value, or any if it is not wanted: a normal may well be NaN.
	next(kind scalar, isWanted bool) (float64, error)
	// blame places a fault at the latest value.
	blame(cause error) error
}

func (s *surface) readPLY(h plyHeader, values plyValues) error {
	for e := range h.elements {
		element := &h.elements[e]
		for i := range element.count {
			if err := values.begin(element, i); err != nil {
				return err
			}
			if err := s.readPLYRecord(element, h.vertices, values); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *surface) readPLYRecord(element *plyElement, vertices int, values plyValues) error {
	var position [meshDimensions]float64
	for _, p := range element.properties {
		var err error
		switch {
		case p.isList:
			err = s.readPLYList(p, vertices, values)
		case p.role == plySkipped:
			_, err = values.next(p.value, false)
		default:
			position[p.role], err = values.next(p.value, true)
		}
		if err != nil {
			return err
		}
	}
	if element.name == "vertex" {
		if err := s.addVertex(position); err != nil {
			return values.blame(err)
		}
	}
	return values.end()
}

func (s *surface) readPLYList(p plyProperty, vertices int, values plyValues) error {
	length, err := values.next(p.length, true)
	if err != nil {
		return err
	}
	if !isCount(length) {
		return values.blame(fmt.Errorf("%v is not the length of a list; check the header's counts", length))
	}
	isFace := p.role == plyCorners
	for range int(length) {
		vertex, err := values.next(p.value, isFace)
		if err != nil {
			return err
		}
		if isFace {
			if err := s.addCorner(vertex, vertices); err != nil {
				return values.blame(err)
			}
		}
	}
	if isFace {
		s.endFace()
	}
	return nil
}

func (s *surface) readTextPLY(lines *rowReader) error {
	h, err := readPLYHeader(func() (row, error) { return lines.nextWords(meshWords) })
	if err != nil {
		return err
	}
	if h.format != plyText {
		return errors.New("the header of this binary PLY file has been edited as text; save the mesh again")
	}
	if err := s.readPLY(h, &plyLines{surface: s, lines: lines}); err != nil {
		return err
	}
	return lines.checkEnd()
}

// plyLines hold a record a line.
type plyLines struct {
	surface *surface
	lines   *rowReader
	element *plyElement
	row     row
	taken   int
}

func (l *plyLines) begin(element *plyElement, i int) (err error) {
	l.element, l.taken = element, 0
	l.row, err = l.lines.nextOf(element.records, i, element.count)
	return err
}

func (l *plyLines) next(_ scalar, isWanted bool) (float64, error) {
	switch l.taken++; {
	case l.taken > len(l.row.cells):
		return 0, l.misfit("few")
	case !isWanted:
		return 0, nil
	}
	return l.surface.parse(l.row, l.taken-1)
}

func (l *plyLines) end() error {
	if l.taken++; l.taken <= len(l.row.cells) {
		return l.misfit("many")
	}
	return nil
}

func (l *plyLines) misfit(amount string) error {
	return l.blame(fmt.Errorf("the line has too %s values for one of the %d %s that line %d announces",
		amount, l.element.count, l.element.records, l.element.line))
}

func (l *plyLines) blame(cause error) error { return l.row.at(l.taken-1).errorf("%w", cause) }

func (s *surface) readBinaryPLY(r *bufio.Reader) error {
	values, lines := &plyBytes{r: r}, 0
	h, err := readPLYHeader(func() (row, error) {
		text, err := r.ReadString('\n')
		lines++
		values.offset += int64(len(text))
		return row{line: lines, cells: strings.Fields(text)}, err
	})
	if err != nil {
		return err
	}
	if err := s.readPLY(h, values); err != nil {
		return err
	}
	const lineEnd = "\r\n" // which some programs add
	rest, err := io.ReadAll(io.LimitReader(r, int64(len(lineEnd))+1))
	if err == nil && strings.Trim(string(rest), lineEnd) != "" {
		return fmt.Errorf("byte %d: the file goes on after all that its header announces; correct the counts", values.offset)
	}
	return err
}

// plyBytes have no lines, so a fault is placed by its record and its offset.
type plyBytes struct {
	r       *bufio.Reader
	offset  int64
	element *plyElement
	record  int
}

func (b *plyBytes) begin(element *plyElement, i int) error {
	b.element, b.record = element, i
	return nil
}

func (b *plyBytes) end() error { return nil }

func (b *plyBytes) next(kind scalar, isWanted bool) (float64, error) {
	raw, err := b.r.Peek(kind.size)
	if err == io.EOF {
		err = fmt.Errorf("the file ends before the %d %s that line %d announces", b.element.count, b.element.records, b.element.line)
	}
	if err != nil {
		return 0, b.blame(err)
	}
	value := kind.value(raw)
	if isWanted && !isFinite(value) {
		return 0, b.blame(fmt.Errorf("%v is not a finite number", value))
	}
	skipped, err := b.r.Discard(kind.size)
	b.offset += int64(skipped)
	return value, err
}

func (b *plyBytes) blame(cause error) error {
	return fmt.Errorf("%.40s %d, at byte %d: %w", b.element.name, b.record, b.offset, cause)
}
