package table

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var errArchive = errors.New("this is a zip archive, such as .xlsx, and no .npz file on disk; unpack it, or save the table as CSV or .npy")

// SplitPart separates a path such as cells.npz:rna into a file and the name of a part of it.
// A file whose own name has a colon comes first.
func SplitPart(path string) (file, part string) {
	if _, err := os.Stat(path); err == nil {
		return path, ""
	}
	for at := len(path) - 1; at > len(filepath.VolumeName(path)); at-- {
		if path[at] != ':' {
			continue
		}
		if _, err := os.Stat(path[:at]); err == nil {
			return path[:at], path[at+1:]
		}
	}
	return path, ""
}

// isArchive is false for a pipe, since a zip archive is read from its end.
func isArchive(file *os.File) bool {
	var head [len(zipMagic)]byte
	_, err := file.ReadAt(head[:], 0)
	return err == nil && string(head[:]) == zipMagic
}

// openArray opens an array of an .npz archive, whose name may be left out if it is the only one.
func openArray(file *os.File, name string) (io.ReadCloser, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("this zip archive, such as .npz or .xlsx, is damaged or cut short: %w", err)
	}
	var names []string
	var arrays []*zip.File
	for _, entry := range archive.File {
		if stem, isArray := strings.CutSuffix(entry.Name, ".npy"); isArray {
			names, arrays = append(names, stem), append(arrays, entry)
		}
	}
	list := strings.Join(names, ", ")
	switch at := slices.Index(names, strings.TrimSuffix(name, ".npy")); {
	case len(arrays) == 0:
		return nil, errArchive
	case slices.Contains(names, "format") && slices.Contains(names, "shape") && slices.Contains(names, "data"):
		return nil, errors.New("this is a sparse matrix of SciPy's; save it with scipy.io.mmwrite")
	case at >= 0:
		return arrays[at].Open()
	case name != "":
		return nil, fmt.Errorf("the archive has no array %q, but %.200q", name, list)
	case len(arrays) > 1:
		return nil, fmt.Errorf("the archive has the arrays %.200q; name one, as in %q", list, filepath.Base(file.Name())+":"+names[0])
	}
	return arrays[0].Open()
}
