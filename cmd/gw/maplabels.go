package main

import (
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// readMapLabels returns the label of each id, or "" where there is none, from an optional FILE or
// FILE:COLUMN. The ids are in its first column, and the labels by default in its second.
func readMapLabels(s *session, source string, ids []string) ([]string, error) {
	if source == "" {
		return nil, nil
	}
	path, name := source, ""
	if colon := strings.LastIndexByte(source, ':'); colon > len(filepath.VolumeName(source)) && !exists(source) {
		path, name = source[:colon], source[colon+1:]
	}
	s.protect(path)
	file, err := os.Open(path)
	if err != nil {
		return nil, refusal{err}
	}
	defer file.Close()

	positions := map[string]int{}
	for i, id := range ids {
		positions[id] = i
		positions[strings.Trim(table.CSVCell(id), `"`)] = i // as cluster prints one that looks like a formula
	}
	rows := csv.NewReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	labels, column := make([]string, len(ids)), 1
	for isFirst := true; ; isFirst = false {
		row, err := rows.Read()
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, refuse("%s: %w", path, err)
		}
		line, _ := rows.FieldPos(0)
		for i, cell := range row {
			row[i] = strings.TrimSpace(cell)
		}
		if len(row) < 2 {
			return nil, refuse("%s: line %d: a row needs an id and a label, with a comma between them", path, line)
		}
		if isFirst && name != "" {
			if column = slices.Index(row, name); column < 0 {
				return nil, refuse("%s: line %d: there is no column %q among %q", path, line, name, row)
			}
		} else if i, known := positions[row[0]]; known { // a header is no id, and neither are further spaces
			if labels[i] != "" && labels[i] != row[column] {
				return nil, refuse("%s: line %d: %q already has the label %q", path, line, row[0], labels[i])
			}
			labels[i] = row[column]
		}
	}
	if slices.Max(labels) == "" {
		return nil, refuse("%s labels none of the spaces; its first column needs their ids, such as %q", path, ids[0])
	}
	return labels, nil
}
