package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gromov/gromov/cmd/gw/internal/picture"
	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// protect keeps outputs off the files and out of the folders at paths.
func (s *session) protect(paths ...string) {
	for _, path := range paths {
		file, _ := table.SplitPart(path)
		s.inputPaths = append(s.inputPaths, file)
	}
}

// checkOutputs refuses, before the work starts, a picture or tables that could not or should not be
// written. Empty paths are outputs that nobody asked for.
func (s *session) checkOutputs(plot string, tables ...string) error {
	var inputs []fs.FileInfo
	for _, path := range slices.Compact(s.inputPaths) {
		if info, err := os.Stat(path); err == nil {
			inputs = append(inputs, info)
		}
	}
	taken := map[string]bool{}
	for i, path := range append([]string{plot}, tables...) {
		if path == "" {
			continue
		}
		checkFormat := table.CheckPath
		if i == 0 {
			checkFormat = picture.CheckPath
		}
		absolute, err := filepath.Abs(path)
		if err = cmp.Or(err, checkFormat(path), checkPlace(path, inputs)); err != nil {
			return refusal{err}
		}
		if taken[absolute] {
			return refuse("%s would be written twice; give each output its own name", path)
		}
		taken[absolute] = true
	}
	return nil
}

func checkPlace(path string, inputs []fs.FileInfo) error {
	if path == "-" {
		return errors.New("- is not standard output here; name a file, or /dev/stdout")
	}
	isInput := func(info fs.FileInfo) bool {
		return slices.ContainsFunc(inputs, func(in fs.FileInfo) bool { return os.SameFile(in, info) })
	}
	folder := filepath.Dir(path)
	switch old, err := os.Stat(path); {
	case err != nil:
	case old.IsDir():
		return fmt.Errorf("%s is a folder; name a file", path)
	case isInput(old):
		return fmt.Errorf("%s is an input; write to another file", path)
	case table.IsStream(path):
		return nil
	}
	if info, err := os.Stat(folder); err == nil && isInput(info) {
		return fmt.Errorf("%s would be read as an input next time; write it outside %s", path, folder)
	}
	probe, err := os.CreateTemp(folder, ".gw-*.tmp")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return cmp.Or(probe.Close(), os.Remove(probe.Name()))
}

// numberedPaths turns out.csv into count paths from out-0.csv, padded so that they sort. An empty path stays empty.
func numberedPaths(path string, count int) []string {
	paths := make([]string, count)
	if path == "" {
		return paths
	}
	extension, width := filepath.Ext(path), len(strconv.Itoa(count-1))
	for i := range paths {
		paths[i] = fmt.Sprintf("%s-%0*d%s", strings.TrimSuffix(path, extension), width, i, extension)
	}
	return paths
}

// save writes a table or a picture, unless path is empty.
func save(path string, content interface{ Save(path string) error }) error {
	if path == "" {
		return nil
	}
	return content.Save(path)
}

// A saver makes its content only if it is saved.
type saver func(path string) error

// Save calls s.
func (s saver) Save(path string) error { return s(path) }

func newTable(data []float64, rows axis, columnIDs []string) *table.Table {
	return &table.Table{Rows: rows.size, Cols: len(data) / rows.size, Data: data, RowIDs: rows.ids, ColumnIDs: columnIDs}
}

// rowsOf nests a matrix for JSON.
func rowsOf(t *table.Table) [][]float64 { return slices.Collect(slices.Chunk(t.Data, t.Cols)) }
