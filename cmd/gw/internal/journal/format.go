package journal

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
)

const (
	magic = "GWJOURNL"
	// A job of rows against columns has a version of its own, so that older programs still read the others.
	squareVersion, rectangleVersion = 1, 2

	wordSize   = 4
	recordSize = 24

	flagSymmetric    = 1
	flagNotConverged = 1
	solverShift      = 16 // the solver's revision is the upper half of a record's flags
)

var littleEndian = binary.LittleEndian

// Header identifies a job and one shard of it.
type Header struct {
	Inputs    string   // a fingerprint of the spaces
	Options   string   // a fingerprint of the options that affect the result; refusals quote it
	IDs       []string // one per space
	Rows      int      // if not 0, so many spaces are the rows, and meet only the others; such a job is not Symmetric
	Symmetric bool     // whether (i, j) stands for (j, i) too
	Shard     Shard
}

// Record is the result for one pair of spaces.
type Record struct {
	I, J         int // positions among the ids
	Value        float64
	NotConverged bool
	Solver       uint16 // the revision of the solver that found the value
}

// Tally counts pairs by the revision of their solver.
type Tally map[uint16]int

// checkSameJob compares everything but the shard.
func (h Header) checkSameJob(want Header) error {
	switch {
	case !slices.Equal(h.IDs, want.IDs):
		return fmt.Errorf("%w: it was made from inputs with other ids", ErrMismatch)
	case h.Rows != want.Rows:
		return fmt.Errorf("%w: it has other inputs as its rows and columns", ErrMismatch)
	case h.Inputs != want.Inputs:
		return fmt.Errorf("%w: it was made from other inputs", ErrMismatch)
	case h.Options != want.Options:
		return fmt.Errorf("%w: it was made with other options, %q and not %q", ErrMismatch, h.Options, want.Options)
	case h.Symmetric != want.Symmetric:
		return fmt.Errorf("%w: only one of the two is symmetric", ErrMismatch)
	}
	return nil
}

func (h Header) encode() []byte {
	body := appendWords(nil, flagIf(h.Symmetric, flagSymmetric), h.Shard.Index, h.Shard.Count)
	version := squareVersion
	if h.Rows > 0 {
		version, body = rectangleVersion, appendWords(body, h.Rows)
	}
	for _, text := range append([]string{h.Inputs, h.Options}, h.IDs...) {
		body = append(appendWords(body, len(text)), text...)
	}
	return appendChecksum(append(appendWords([]byte(magic), version, len(body)), body...))
}

var errDamagedHeader = fmt.Errorf("%w: its header is damaged", ErrFormat)

func readHeader(r io.Reader) (Header, error) {
	// The buffer grows with the bytes that arrive, whatever length a damaged header claims.
	var encoded bytes.Buffer
	const prefixSize = len(magic) + 2*wordSize
	if _, err := io.CopyN(&encoded, r, int64(prefixSize)); err != nil && err != io.EOF {
		return Header{}, err
	}
	words, found := bytes.CutPrefix(encoded.Bytes(), []byte(magic))
	if !found || encoded.Len() < prefixSize {
		return Header{}, ErrFormat
	}
	version := word(words, 0)
	if version != squareVersion && version != rectangleVersion {
		return Header{}, fmt.Errorf("%w: it has format version %d, and this program reads up to %d", ErrFormat, version, rectangleVersion)
	}
	_, err := io.CopyN(&encoded, r, int64(littleEndian.Uint32(words[wordSize:]))+wordSize)
	if err != nil && err != io.EOF {
		return Header{}, err
	}
	if err == io.EOF || !hasChecksum(encoded.Bytes()) {
		return Header{}, errDamagedHeader
	}
	return decodeHeaderBody(encoded.Bytes()[prefixSize:encoded.Len()-wordSize], version == rectangleVersion)
}

func decodeHeaderBody(body []byte, hasRows bool) (Header, error) {
	fixedSize := 3*wordSize + flagIf(hasRows, wordSize)
	if len(body) < fixedSize {
		return Header{}, errDamagedHeader
	}
	var texts []string
	for rest := body[fixedSize:]; len(rest) > 0; {
		if len(rest) < wordSize || word(rest, 0) < 0 || word(rest, 0) > len(rest)-wordSize {
			return Header{}, errDamagedHeader
		}
		end := wordSize + word(rest, 0)
		texts, rest = append(texts, string(rest[wordSize:end])), rest[end:]
	}
	flags, shard := word(body, 0), Shard{word(body, 1), word(body, 2)}
	if len(texts) < 2 || flags&^flagSymmetric != 0 || shard.check() != nil {
		return Header{}, errDamagedHeader
	}
	h := Header{Inputs: texts[0], Options: texts[1], IDs: texts[2:], Symmetric: flags == flagSymmetric, Shard: shard}
	if hasRows {
		if h.Rows = word(body, 3); h.Rows < 1 || h.Rows >= len(h.IDs) || h.Symmetric {
			return Header{}, errDamagedHeader
		}
	}
	return h, nil
}

func (rec Record) encode() []byte {
	flags := flagIf(rec.NotConverged, flagNotConverged) | int(rec.Solver)<<solverShift
	b := appendWords(make([]byte, 0, recordSize), rec.I, rec.J, flags)
	return appendChecksum(littleEndian.AppendUint64(b, math.Float64bits(rec.Value)))
}

// readRecords visits the intact records and returns the length up to the end of the last one.
// It steps over a damaged record, whose pair then counts as not done.
func readRecords(r io.Reader, h Header, visit func(Record)) (length int64, err error) {
	b := make([]byte, recordSize)
	for end := int64(recordSize); ; end += recordSize {
		if _, err := io.ReadFull(r, b); err == io.EOF || err == io.ErrUnexpectedEOF {
			return length, nil
		} else if err != nil {
			return 0, err
		}
		rec := Record{
			I: word(b, 0), J: word(b, 1),
			NotConverged: word(b, 2)&flagNotConverged != 0,
			Solver:       uint16(word(b, 2) >> solverShift),
			Value:        math.Float64frombits(littleEndian.Uint64(b[3*wordSize:])),
		}
		if hasChecksum(b) && h.Contains(rec.I, rec.J) {
			visit(rec)
			length = end
		}
	}
}

func appendWords(b []byte, words ...int) []byte {
	for _, w := range words {
		b = littleEndian.AppendUint32(b, uint32(w))
	}
	return b
}

// word returns the i-th word of b, signed so that it is the same on 32-bit machines.
func word(b []byte, i int) int { return int(int32(littleEndian.Uint32(b[i*wordSize:]))) }

func flagIf(set bool, flag int) int {
	if set {
		return flag
	}
	return 0
}

func appendChecksum(b []byte) []byte { return littleEndian.AppendUint32(b, crc32.ChecksumIEEE(b)) }

func hasChecksum(b []byte) bool {
	end := len(b) - wordSize
	return crc32.ChecksumIEEE(b[:end]) == littleEndian.Uint32(b[end:])
}
