package table

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"
)

// cornerName heads the column of ids, and marks the header as one even if all ids are numbers.
const cornerName = "id"

// CheckPath reports whether [Table.Save] knows the extension of path, so that a job can fail before it starts.
func CheckPath(path string) error {
	_, err := writerFor(path)
	return err
}

// CheckTextPath is [CheckPath] for rows of ids or labels, such as [Pairs].
func CheckTextPath(path string) error {
	if ext := filepath.Ext(path); strings.EqualFold(ext, ".npy") || CheckPath(path) != nil {
		return fmt.Errorf("%s: these rows have ids, and cannot be written as %s; use .csv", path, ext)
	}
	return nil
}

func writerFor(path string) (func(*Table, io.Writer) error, error) {
	switch ext := filepath.Ext(path); strings.ToLower(ext) {
	case ".csv", ".txt", "":
		return (*Table).WriteCSV, nil
	case ".npy":
		return (*Table).WriteNPY, nil
	default:
		return nil, fmt.Errorf("%s: cannot write a table as %s; use .csv or .npy", path, ext)
	}
}

// Save writes t to path with [WriteAtomic], as CSV or .npy by its extension.
func (t *Table) Save(path string) error {
	write, err := writerFor(path)
	if err != nil {
		return err
	}
	return WriteAtomic(path, func(w io.Writer) error { return write(t, w) })
}

// WriteNPY writes t as a two-dimensional float64 array. The format has no place for ids.
func (t *Table) WriteNPY(w io.Writer) error {
	if err := t.Check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	out.Write(npyPreamble(t.Rows, t.Cols))
	for _, value := range t.Data {
		out.Write(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), math.Float64bits(value)))
	}
	return out.Flush()
}

// npyPreamble returns all that precedes the data in version 1 of the format.
func npyPreamble(rows, cols int) []byte {
	const start, lengthSize, alignment = npyMagic + "\x01\x00", 2, 64
	header := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", rows, cols)
	unpadded := len(start) + lengthSize + len(header) + len("\n")
	header += strings.Repeat(" ", alignment-unpadded%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(start), uint16(len(header))), header...)
}

// WriteCSV writes t with the shortest digits that read back exactly. A table with any ids gets both a
// header and an index, numbered from 0 where it has none, since either alone could pass for data.
func (t *Table) WriteCSV(w io.Writer) error {
	if err := t.Check(); err != nil {
		return err
	}
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	labelled := t.RowIDs != nil || t.ColumnIDs != nil
	var rowIDs []string
	if labelled {
		rowIDs = orNumbered(t.RowIDs, t.Rows)
		out.WriteString(cornerName)
		for _, id := range orNumbered(t.ColumnIDs, t.Cols) {
			out.WriteString("," + CSVCell(id))
		}
		out.WriteByte('\n')
	}
	var text []byte
	for i := range t.Rows {
		text = text[:0]
		if labelled {
			text = append(text, CSVCell(rowIDs[i])+","...)
		}
		for j, value := range t.Data[i*t.Cols:][:t.Cols] {
			text = strconv.AppendFloat(text, value, 'g', -1, 64)
			if i == 0 && j == 0 && counts([]string{string(text)}) {
				text = append(text, ".0"...) // or it could start row or column numbers
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
		out.Write(text)
	}
	return out.Flush()
}

func orNumbered(ids []string, n int) []string {
	if ids == nil {
		return numbered(n)
	}
	return ids
}
