package table

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"os"
)

const (
	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04"
)

// input is the uncompressed content of a file and the options to read it with.
type input struct {
	*bufio.Reader
	Options
	column  string // of the labels, if the path names one
	gzipped bool
	square  bool // the first row then tells whether the table is over the entry limit

	isPoints, isFeatures, isEdges bool
	assumesIDs                    bool // whether Index is Yes by the format's default, and not by the user's word
}

var errNoParts = errors.New("only an .npz archive, a folder of TU graphs or a table of labels has parts to name after a colon")

// readFile reads a file, or the part of it that the path names.
func readFile[T any](path string, opts Options, read func(input) (T, error)) (result T, err error) {
	name, part := SplitPart(path)
	file, err := os.Open(name)
	if err != nil {
		return result, inFile(path, err)
	}
	defer file.Close()
	var content io.Reader = file
	if isArchive(file) {
		array, err := openArray(file, part)
		if err != nil {
			return result, inFile(name, err)
		}
		defer array.Close()
		content, part = array, ""
	} else if part != "" && !opts.takesColumn {
		return result, inFile(path, errNoParts)
	}
	in, err := newInput(content, opts)
	in.column = part
	if in.gzipped {
		defer in.readAhead().Close()
	}
	if err == nil {
		result, err = read(in)
	}
	if err != nil {
		return result, inFile(path, err)
	}
	return result, nil
}

func newInput(r io.Reader, opts Options) (input, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return input{}, err
	}
	in := input{Reader: bufio.NewReader(&metered{r, opts.Budget, 0}), Options: opts}
	if in.startsWith(zipMagic) {
		return input{}, errArchive
	}
	if in.startsWith(gzipMagic) {
		unzipped, err := gzip.NewReader(in.Reader)
		if err != nil {
			return input{}, err
		}
		in.Reader, in.gzipped = bufio.NewReader(&metered{unzipped, opts.Budget, 0}), true
	}
	return in, nil
}

// readAhead inflates in a goroutine, since that takes as long as parsing. Closing the result ends it.
func (in *input) readAhead() io.Closer {
	const chunkSize = 1 << 17
	source := in.Reader
	r, w := io.Pipe()
	go func() {
		chunks := bufio.NewWriterSize(w, chunkSize)
		_, err := chunks.ReadFrom(source)
		w.CloseWithError(cmp.Or(err, chunks.Flush()))
	}()
	in.Reader = bufio.NewReaderSize(r, chunkSize)
	return r
}

func (in input) startsWith(magic string) bool {
	head, _ := in.Peek(len(magic)) // a lasting error comes back at the next read
	return string(head) == magic
}
