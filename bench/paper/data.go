package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

// A dataFolder holds the data sets that docs/paper.md lists.
type dataFolder string

// read returns a file's content, unzipped.
func (d dataFolder) read(name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(string(d), name))
	if err != nil || filepath.Ext(name) != ".gz" {
		return content, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(content))
	if err == nil {
		content, err = io.ReadAll(unzipped)
	}
	return content, inFile(name, err)
}

// table reads a matrix from a .npy file, or from comma-separated numbers below any header lines.
func (d dataFolder) table(name string, headerLines int) (*mat.Dense, error) {
	content, err := d.read(name)
	if err != nil {
		return nil, err
	}
	if filepath.Ext(name) == ".npy" {
		var table mat.Dense
		return &table, inFile(name, npy.Read(bytes.NewReader(content), &table))
	}
	table, err := parseTable(string(content), headerLines)
	return table, inFile(name, err)
}

func parseTable(text string, headerLines int) (*mat.Dense, error) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) <= headerLines {
		return nil, io.ErrUnexpectedEOF
	}
	lines = lines[headerLines:]
	columns := strings.Count(lines[0], ",") + 1
	table := mat.NewDense(len(lines), columns, nil)
	for i, line := range lines {
		fields := strings.Split(strings.TrimSpace(line), ",")
		if len(fields) != columns {
			return nil, fmt.Errorf("line %d has %d fields, not %d", headerLines+i+1, len(fields), columns)
		}
		for j, field := range fields {
			value, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", headerLines+i+1, err)
			}
			table.Set(i, j, value)
		}
	}
	return table, nil
}

func inFile(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
