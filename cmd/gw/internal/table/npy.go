package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// npyio cannot stand in. Its reader panics on a damaged header, allocates whatever a header claims,
// overlooks data that ends early and misreads subnormal float16, and its writer does not align the data.

const (
	npyMagic          = "\x93NUMPY"
	maxNPYHeaderBytes = 1 << 16
)

var (
	npyType  = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=])([a-zA-Z])(\d*)['"]`)
	npyOrder = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([\d\s,L]*)\)`)

	errNPYHeader = errors.New("the .npy header is damaged or cut short")
)

// npyDecoders turns the bits of one element into its value, by NumPy's kind and size in bytes.
var npyDecoders = map[string]func(uint64) float64{
	"b1": func(b uint64) float64 { return float64(min(b, 1)) },
	"u1": unsigned, "u2": unsigned, "u4": unsigned, "u8": unsigned,
	"i1": func(b uint64) float64 { return float64(int8(b)) },
	"i2": func(b uint64) float64 { return float64(int16(b)) },
	"i4": func(b uint64) float64 { return float64(int32(b)) },
	"i8": func(b uint64) float64 { return float64(int64(b)) },
	"f2": halfPrecision,
	"f4": func(b uint64) float64 { return float64(math.Float32frombits(uint32(b))) },
	"f8": math.Float64frombits,
}

func unsigned(bits uint64) float64 { return float64(bits) }

func halfPrecision(bits uint64) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&0x1f), float64(bits&0x3ff)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		return sign * math.Ldexp(0x400+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

// scalar is the binary form of a number.
type scalar struct {
	size      int
	bigEndian bool
	decode    func(uint64) float64
}

// scalarOf takes a key of npyDecoders.
func scalarOf(name string, bigEndian bool) scalar {
	return scalar{size: int(name[1] - '0'), bigEndian: bigEndian, decode: npyDecoders[name]}
}

func (s scalar) value(raw []byte) float64 {
	var word [8]byte
	if s.bigEndian {
		copy(word[len(word)-len(raw):], raw)
		return s.decode(binary.BigEndian.Uint64(word[:]))
	}
	copy(word[:], raw)
	return s.decode(binary.LittleEndian.Uint64(word[:]))
}

// npyHeader describes an array of one or two dimensions; the former is a column.
type npyHeader struct {
	rows, cols  int
	columnMajor bool
	element     scalar
}

func readNPY(in input) (Table, error) {
	dictionary, err := readNPYDictionary(in)
	if err != nil {
		return Table{}, err
	}
	return readNPYData(in, dictionary)
}

func readNPYData(in input, dictionary string) (Table, error) {
	h, err := parseNPYHeader(dictionary)
	if err != nil {
		return Table{}, err
	}
	if err := in.admitTable(h.rows, h.cols); err != nil {
		return Table{}, err
	}
	// Memory follows the bytes that arrive, not the claim, since gzip and pipes have no known size.
	count := int64(h.rows * h.cols)
	claimed := min(count, math.MaxInt64/16) * int64(h.element.size)
	raw, err := io.ReadAll(io.LimitReader(in, claimed+1))
	switch {
	case err != nil:
		return Table{}, err
	case int64(len(raw)) < claimed:
		return Table{}, fmt.Errorf("the header claims %d×%d entries, but the file holds %d",
			h.rows, h.cols, len(raw)/h.element.size)
	case int64(len(raw)) > claimed:
		return Table{}, fmt.Errorf("more data follows the %d×%d array; save one array a file", h.rows, h.cols)
	}
	return h.table(raw, in.Options)
}

func readNPYDictionary(r io.Reader) (string, error) {
	var start [len(npyMagic) + 2]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return "", errNPYHeader
	}
	var length [4]byte
	lengthSize := map[byte]int{1: 2, 2: 4, 3: 4}[start[len(npyMagic)]]
	if lengthSize == 0 {
		return "", fmt.Errorf("unknown .npy version %d", start[len(npyMagic)])
	}
	_, err := io.ReadFull(r, length[:lengthSize])
	size := binary.LittleEndian.Uint32(length[:])
	if err != nil || size > maxNPYHeaderBytes {
		return "", errNPYHeader
	}
	dictionary := make([]byte, size)
	if _, err := io.ReadFull(r, dictionary); err != nil {
		return "", errNPYHeader
	}
	return string(dictionary), nil
}

func parseNPYHeader(dictionary string) (npyHeader, error) {
	h, err := parseNPYShape(dictionary)
	if err != nil {
		return h, err
	}
	dtype := npyType.FindStringSubmatch(dictionary)
	if dtype == nil || npyDecoders[dtype[2]+dtype[3]] == nil {
		return h, fmt.Errorf("the dtype in %.80q is not a bool, integer or float of up to 64 bits; "+
			"save the array with astype(float)", strings.TrimSpace(dictionary))
	}
	h.element = scalarOf(dtype[2]+dtype[3], dtype[1] == ">")
	return h, nil
}

func parseNPYShape(dictionary string) (npyHeader, error) {
	order, shape := npyOrder.FindStringSubmatch(dictionary), npyShape.FindStringSubmatch(dictionary)
	if order == nil || shape == nil {
		return npyHeader{}, errNPYHeader
	}
	lengths := strings.FieldsFunc(shape[1], func(r rune) bool { return r < '0' || r > '9' })
	if len(lengths) < 1 || len(lengths) > 2 {
		return npyHeader{}, fmt.Errorf("the array has shape (%s), want one or two dimensions", shape[1])
	}
	dims := [2]int{1, 1}
	for i, length := range lengths {
		dims[i], _ = strconv.Atoi(length) // an overflow gives the largest int, which the entry limit refuses
		if dims[i] == 0 {
			return npyHeader{}, errNoData
		}
	}
	return npyHeader{rows: dims[0], cols: dims[1], columnMajor: order[1] == "True"}, nil
}

func (h npyHeader) table(raw []byte, opts Options) (Table, error) {
	t := Table{Rows: h.rows, Cols: h.cols, Data: make([]float64, 0, h.rows*h.cols)}
	rowStride, colStride := h.cols*h.element.size, h.element.size
	if h.columnMajor {
		rowStride, colStride = h.element.size, h.rows*h.element.size
	}
	for i := range h.rows {
		for j := range h.cols {
			value := h.element.value(raw[i*rowStride+j*colStride:][:h.element.size])
			if !opts.accepts(value) {
				return Table{}, fmt.Errorf("element [%d, %d] is %v, want a finite number", i, j, value)
			}
			t.Data = append(t.Data, value)
		}
	}
	return t, nil
}
