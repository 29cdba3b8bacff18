package table

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Space is one input of the kind that [Options.As] names.
type Space struct {
	ID       string
	Path     string
	IsMember bool    // whether it is a row of a condensed file, or a graph of a TU folder
	Table    *Table  // for Matrix and Points, and the vertices of a Mesh
	Faces    [][]int // for Mesh, with corners from 0
	Graph    *Graph  // for Edges and TU

	// What a TU folder may say of a graph.
	Class      string
	Labels     []string  // one for each node
	Attributes []float64 // a row for each node

	evidence
}

// PointIDs returns the ids of the points, or nil. The vertices of a mesh are numbered from 0.
func (s Space) PointIDs() []string {
	switch {
	case s.Graph != nil:
		return s.Graph.Nodes
	case s.Faces != nil:
		return numbered(s.Table.Rows)
	}
	return s.Table.RowIDs
}

// file is a path to read, which may name a part, and the id of a space that is all of it.
type file struct{ id, path string }

// fileAt returns a file that the user has named. Its id is its name without the extension and .gz, and any part.
func fileAt(path string) file {
	name, part := SplitPart(path)
	return file{withPart(idOfFile(name), part), path}
}

func withPart(name, part string) string {
	if part == "" {
		return name
	}
	return name + ":" + part
}

// ReadSpace reads one space as [Options.As] says.
func ReadSpace(path string, opts Options) (Space, error) {
	if opts.As != TU {
		return readSpace(fileAt(path), opts)
	}
	graphs, err := readTU(path, opts)
	if err != nil {
		return Space{}, err
	}
	if len(graphs) > 1 {
		return Space{}, inFile(path, fmt.Errorf("the folder holds %d graphs; name one, as in %s", len(graphs), withPart(filepath.Clean(path), "1")))
	}
	return graphs[0], nil
}

func readSpace(f file, opts Options) (Space, error) {
	return readFile(f.path, opts, func(in input) (s Space, err error) {
		s.ID, s.Path = f.id, f.path
		switch in.As {
		case Edges:
			s.Graph, err = readEdges(in)
		case Mesh:
			s.Table, s.Faces, err = readMesh(in)
		case Points:
			s.Table, err = readPoints(in)
		default:
			s.Table, err = readMatrix(in)
		}
		return s, err
	})
}

// ReadCollection is [ReadSpaces], except that a single file read as Matrix holds condensed matrices,
// since one space is no collection.
func ReadCollection(paths []string, opts Options) ([]Space, error) {
	if len(paths) == 1 && !IsFolder(paths[0]) && opts.Condensed != No {
		opts.Condensed = Yes
	}
	return ReadSpaces(paths, opts)
}

// ReadSpaces reads spaces with distinct ids. Files, and the files in folders, come in the natural order of
// their names: cell2 before cell10. Each is one space, or holds an id and a condensed matrix a row,
// which keep their order.
func ReadSpaces(paths []string, opts Options) (spaces []Space, err error) {
	var files []file
	if opts.As == TU {
		for _, path := range paths {
			files = append(files, fileAt(path))
		}
	} else if files, err = listFiles(paths); err != nil {
		return nil, err
	}
	slices.SortStableFunc(files, func(a, b file) int { return compareNatural(a.id, b.id) })
	pathOfID := map[string]string{}
	for _, f := range files {
		more, err := readMembers(f, opts)
		if err != nil {
			return nil, err
		}
		for _, s := range more {
			if len(files) > 1 && s.isNumbered { // numbers would repeat from one file to the next
				s.ID = withPart(fileAt(s.Path).id, s.ID)
			}
			if err := claimID(pathOfID, file{s.ID, f.path}); err != nil {
				return nil, err
			}
			spaces = append(spaces, s)
		}
	}
	return spaces, nil
}

func readMembers(f file, opts Options) ([]Space, error) {
	switch cmp.Or(opts.As, Matrix) {
	case TU:
		return readTU(f.path, opts)
	case Matrix:
		return readMatrices(f, opts)
	}
	s, err := readSpace(f, opts)
	return []Space{s}, err
}

// FilesByID returns the paths of a folder's data files under the ids that they would have as spaces.
func FilesByID(folder string) (map[string]string, error) {
	files, err := listFiles([]string{folder})
	if err != nil {
		return nil, err
	}
	paths := make(map[string]string, len(files))
	for _, f := range files {
		if err := claimID(paths, f); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func claimID(pathOfID map[string]string, f file) error {
	if other, taken := pathOfID[f.id]; taken {
		return inFile(f.path, fmt.Errorf("the id %q is also in %s; rename one", f.id, other))
	}
	pathOfID[f.id] = f.path
	return nil
}

// clutter matches the files that sit in a folder of data without being data, such as a mesh's materials.
var clutter = regexp.MustCompile(`(?i)^(\.|~\$|(readme|licen[cs]e)(\.|$)|thumbs\.db$|desktop\.ini$)|\.(md|mtl)$`)

// IsFolder reports whether path is a folder, or names a part of one.
func IsFolder(path string) bool {
	name, _ := SplitPart(path)
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// listFiles replaces each folder in paths by its files. A part that follows a folder is that of each file.
func listFiles(paths []string) ([]file, error) {
	var files []file
	for _, path := range paths {
		if !IsFolder(path) {
			files = append(files, fileAt(path)) // reading it reports any error
			continue
		}
		folder, part := SplitPart(path)
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, inFile(path, err)
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || clutter.MatchString(e.Name()) })
		if len(entries) == 0 {
			return nil, inFile(path, errors.New("the folder holds no data files"))
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), "_graph_indicator.txt") {
				return nil, inFile(path, errors.New("this is a folder of TU graphs; pass --as tu"))
			}
			files = append(files, file{idOfFile(entry.Name()), withPart(filepath.Join(folder, entry.Name()), part)})
		}
	}
	return files, nil
}

func idOfFile(path string) string {
	name := filepath.Base(path)
	if ext := filepath.Ext(name); strings.EqualFold(ext, ".gz") {
		name = strings.TrimSuffix(name, ext)
	}
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

var digitsOrOther = regexp.MustCompile(`\d+|\D+`)

// compareNatural orders runs of digits by value and the rest by byte, the same in every locale.
func compareNatural(a, b string) int {
	byRuns := slices.CompareFunc(digitsOrOther.FindAllString(a, -1), digitsOrOther.FindAllString(b, -1), func(x, y string) int {
		if isPlainInteger(x) && isPlainInteger(y) {
			return compareDigits(x, y)
		}
		return strings.Compare(x, y)
	})
	return cmp.Or(byRuns, strings.Compare(a, b))
}

// compareDigits orders integers of any length.
func compareDigits(a, b string) int {
	a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
}
