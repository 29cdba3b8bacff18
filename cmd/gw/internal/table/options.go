package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
)

// DefaultMaxEntries bounds the numbers in one table unless [Options] sets another limit.
const DefaultMaxEntries = 1 << 28

// Kind says what the numbers of a file mean.
type Kind string

// The values of --as.
const (
	Matrix Kind = "matrix"
	Points Kind = "points"
	Edges  Kind = "edges"
	Mesh   Kind = "mesh"
	TU     Kind = "tu"
)

// Choice answers a question about a file, or leaves it to the reader.
type Choice string

// The values of --header, --index and --condensed.
const (
	Auto Choice = "auto"
	Yes  Choice = "yes"
	No   Choice = "no"
)

// Options mirrors the command's input flags. The zero value reads matrices and infers the rest.
type Options struct {
	As          Kind     // what ReadSpace and ReadCollection read
	Header      Choice   // whether a row of column names tops the table
	Index       Choice   // whether the first column holds row ids
	Delimiter   string   // "auto", "tab", "space", or one of , ; : |
	Decimal     string   // "auto", "." or ","
	Columns     []string // the columns to read, each a name, a number from 1 or a range such as 3-5; none means all
	NodeNames   bool     // whether to take an edge list's endpoints as exact names, even integers and names that look alike
	ExactLabels bool     // whether labels that look alike are distinct
	Condensed   Choice   // whether a file among several holds a condensed matrix a row, and not one square matrix
	MaxEntries  int      // the most numbers in one table; 0 means DefaultMaxEntries

	Budget  budget.Budget // of the whole command
	Forbids bool          // whether the table is a cost, in which +Inf forbids a pair
	// AllowsGaps lets a table of labels lack some ids or labels. Those get the label "".
	AllowsGaps bool
	// ExpectsCondensed says that the file is to be compared with condensed matrices, so that it needs no proof of being such.
	ExpectsCondensed bool

	takesColumn bool // whether a part of a file that is no archive is a column
}

var (
	delimiters = map[string]byte{
		"auto": 0, ",": ',', ";": ';', ":": ':', "|": '|',
		"tab": '\t', "\t": '\t', `\t`: '\t', "space": ' ', " ": ' ',
	}
	decimalMarks = map[string]byte{"auto": 0, ".": '.', ",": ','}
)

// withDefaults fills in the unset options and checks the others.
func (o Options) withDefaults() (Options, error) {
	o.As, o.Condensed = cmp.Or(o.As, Matrix), cmp.Or(o.Condensed, Auto)
	o.Header, o.Index = cmp.Or(o.Header, Auto), cmp.Or(o.Index, Auto)
	o.Delimiter, o.Decimal = cmp.Or(o.Delimiter, "auto"), cmp.Or(o.Decimal, "auto")
	o.MaxEntries = cmp.Or(o.MaxEntries, DefaultMaxEntries)
	if _, ok := delimiters[o.Delimiter]; !ok {
		return o, fmt.Errorf("--delimiter is %q, want auto, tab, space, or one of , ; : |", o.Delimiter)
	}
	if o.MaxEntries < 0 {
		return o, fmt.Errorf("--max-entries is %d, want a positive number", o.MaxEntries)
	}
	return o, cmp.Or(
		checkOneOf("--as", string(o.As), "matrix", "points", "edges", "mesh", "tu"),
		checkOneOf("--header", string(o.Header), "auto", "yes", "no"),
		checkOneOf("--index", string(o.Index), "auto", "yes", "no"),
		checkOneOf("--condensed", string(o.Condensed), "auto", "yes", "no"),
		checkOneOf("--decimal", o.Decimal, "auto", ".", ","),
	)
}

func checkOneOf(flag, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, want %s", flag, value, strings.Join(allowed, " or "))
}

// checkSize refuses a table over the entry limit.
func (o Options) checkSize(rows, cols int) error {
	if cols > 0 && rows > o.MaxEntries/cols {
		return fmt.Errorf("%w: %d×%d entries exceed the limit of %d; raise it with --max-entries",
			ErrTooLarge, rows, cols, o.MaxEntries)
	}
	return nil
}

// accepts reports whether a table may hold a value.
func (o Options) accepts(value float64) bool { return isFinite(value) || o.Forbids && value > 0 }
