package table

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
)

func npyFile(dtype, fortran, shape string, data []byte) []byte {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", dtype, fortran, shape)
	return slices.Concat(binary.LittleEndian.AppendUint16([]byte(npyMagic+"\x01\x00"), uint16(len(header))), []byte(header), data)
}

func encode(order binary.ByteOrder, values any) []byte {
	data, err := binary.Append(nil, order, values)
	if err != nil {
		panic(err)
	}
	return data
}

func gzipped(data []byte) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write(data)
	w.Close()
	return out.String()
}

func TestNPYDtypes(t *testing.T) {
	for dtype, c := range map[string]struct {
		stored any
		want   []float64
	}{
		"b1": {[]bool{true, false}, []float64{1, 0}},
		"i1": {[]int8{-3, 4}, []float64{-3, 4}},
		"i2": {[]int16{-300, 4}, []float64{-300, 4}},
		"i4": {[]int32{-70000, 4}, []float64{-70000, 4}},
		"i8": {[]int64{-1 << 40, 4}, []float64{-1 << 40, 4}},
		"u1": {[]uint8{255, 4}, []float64{255, 4}},
		"u2": {[]uint16{65535, 4}, []float64{65535, 4}},
		"u4": {[]uint32{1 << 31, 4}, []float64{1 << 31, 4}},
		"u8": {[]uint64{1 << 63, 4}, []float64{1 << 63, 4}},
		"f2": {[]uint16{0xc100, 0x0001}, []float64{-2.5, 0x1p-24}},
		"f4": {[]float32{-2.5, 4}, []float64{-2.5, 4}},
		"f8": {[]float64{0.1, 4}, []float64{0.1, 4}},
	} {
		for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
			path := tempFile(t, string(npyFile(mark+dtype, "False", "2,", encode(order, c.stored))))
			if got, err := ReadVector(path, 2, Options{}); err != nil || !slices.Equal(got.Data, c.want) {
				t.Errorf("%s%s: got %v, %v; want %v", mark, dtype, got, err, c.want)
			}
		}
	}
}

func TestNPYColumnMajorGzipped(t *testing.T) {
	got, err := ReadPoints(tempFile(t, gzipped(npyFile("|u1", "True", "2, 3", []byte{1, 4, 2, 5, 3, 6}))), Options{})
	wantEqual(t, got, err, &Table{Rows: 2, Cols: 3, Data: []float64{1, 2, 3, 4, 5, 6}})
}

func TestNPYRefusals(t *testing.T) {
	for want, file := range map[string][]byte{
		"claims 16000×16000 entries, but the file holds 1": npyFile("<f8", "False", "16000, 16000", make([]byte, 8)),
		"--max-entries":          npyFile("<f8", "False", "99999999999999999999, 2", nil),
		"more data follows":      npyFile("|u1", "False", "1,", make([]byte, 2)),
		"astype(float)":          npyFile("<c16", "False", "1,", make([]byte, 16)),
		"one or two dimensions":  npyFile("|u1", "False", "1, 1, 1", make([]byte, 1)),
		"no numbers":             npyFile("<f8", "False", "0, 3", nil),
		"element [1, 0] is NaN":  npyFile("<f8", "False", "2,", encode(binary.LittleEndian, []float64{1, math.NaN()})),
		"element [0, 0] is +Inf": npyFile("<f2", "False", "1,", []byte{0x00, 0x7c}),
		"damaged":                []byte(npyMagic + "\x02\x00\xff\xff\xff\xff"),
	} {
		_, err := ReadPoints(tempFile(t, string(file)), Options{})
		wantRefusal(t, err, want)
		if errors.Is(err, ErrTooLarge) != (want == "--max-entries") {
			t.Errorf("errors.Is(%v, ErrTooLarge) is wrong", err)
		}
	}
}
