package table

import (
	"errors"
	"math"
	"regexp"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/internal/bytesize"
)

// provenPoints is the least size of condensed matrices that are taken for such without a word of the user's
// or of the header's. Three points have three distances, which could as well be coordinates.
const provenPoints = 4

// evidence is what a file has to show for holding condensed matrices.
type evidence struct {
	isNumbered bool // whether the members have no ids of their own
	namesPairs bool // whether the columns have names such as d0_1
}

// readMatrices reads a file that holds either one square matrix or condensed ones.
func readMatrices(f file, opts Options) ([]Space, error) {
	if opts.Condensed == Yes {
		return readCondensedFile(f, opts)
	}
	square, squareErr := readSpace(f, opts)
	if opts.Condensed == No || IsStream(f.path) || squareErr == nil && square.Table.isPlainlySquare() { // a pipe is read once
		return []Space{square}, squareErr
	}
	spaces, err := readCondensedFile(f, opts)
	switch {
	case err != nil && opts.ExpectsCondensed && errors.Is(squareErr, errNotSquare):
		return nil, err
	case err != nil:
		return []Space{square}, squareErr
	case spaces[0].namesPairs:
		return spaces, nil
	case squareErr == nil:
		return nil, inFile(f.path, errors.New("this may be one square matrix, or an id and a condensed matrix a row; pass --condensed no or --condensed yes"))
	case opts.ExpectsCondensed, spaces[0].Table.Rows >= provenPoints && !spaces[0].isNumbered:
		return spaces, nil
	}
	return nil, squareErr
}

// isPlainlySquare reports whether a square table shows that its rows are not the members of a collection.
func (t *Table) isPlainlySquare() bool {
	if t.RowIDs == nil || slices.Equal(t.RowIDs, t.ColumnIDs) {
		return true
	}
	isSymmetric, isHollow := true, true
	for i := range t.Rows {
		isHollow = isHollow && t.Data[i*t.Cols+i] == 0
		for j := range i {
			isSymmetric = isSymmetric && t.Data[i*t.Cols+j] == t.Data[j*t.Cols+i]
		}
	}
	return isHollow || isSymmetric && t.Rows > 1
}

func readCondensedFile(f file, opts Options) ([]Space, error) {
	spaces, err := readFile(f.path, opts, readCondensed)
	for i := range spaces {
		spaces[i].Path, spaces[i].IsMember = f.path, true
	}
	return spaces, err
}

// readCondensed reads rows that each hold a matrix's entries above the diagonal, in SciPy's order.
func readCondensed(in input) ([]Space, error) {
	in.assumesIDs = in.Index == Auto
	if in.assumesIDs {
		in.Index = Yes
	}
	g, err := readGrid(in)
	if err != nil {
		return nil, err
	}
	if err := g.settleLabels(); err != nil {
		return nil, err
	}
	if in.assumesIDs && g.isOneSpace() {
		return nil, g.rowStart(0).errorf("this looks like one space, not one id and condensed matrix a row; " +
			"give a folder or several files, or pass --index yes or --index no to say whether the rows have ids")
	}
	n := int(math.Round((1 + math.Sqrt(1+8*float64(g.Cols))) / 2))
	if n*(n-1)/2 != g.Cols {
		return nil, g.rowStart(0).errorf("%d values are not a condensed matrix, which has n(n-1)/2; "+
			"pass --index no if the rows have no ids", g.Cols)
	}
	if err := in.checkSize(n, n); err != nil {
		return nil, err
	}
	if err := in.Budget.AdmitInput(budget.Floats(n, n) * bytesize.Size(g.Rows)); err != nil {
		return nil, err
	}
	if err := g.sortPairColumns(n); err != nil {
		return nil, err
	}
	shown := evidence{isNumbered: g.RowIDs == nil, namesPairs: g.ColumnIDs != nil && all(g.ColumnIDs, pairName.MatchString)}
	if shown.isNumbered {
		g.RowIDs = numbered(g.Rows)
	}
	spaces := make([]Space, g.Rows)
	rowOfID := map[string]int{}
	for i, id := range g.RowIDs {
		if id == "" {
			return nil, g.rowStart(i).errorf("the id is empty")
		}
		if earlier, taken := rowOfID[id]; taken {
			return nil, g.rowStart(i).errorf("the id %.40q is also on line %d; rename one, "+
				"or pass --index no if the rows have no ids", id, g.lines[earlier])
		}
		rowOfID[id] = i
		spaces[i] = Space{ID: id, Table: expandCondensed(g.Data[i*g.Cols:][:g.Cols], n), evidence: shown}
	}
	return spaces, nil
}

// isOneSpace reports whether the supposed ids are those of a square matrix, its first column, or coordinates.
func (g *grid) isOneSpace() bool {
	if g.RowIDs == nil {
		return false
	}
	zeroDiagonal := g.Rows == g.Cols+1
	for i := 1; zeroDiagonal && i < g.Rows; i++ {
		zeroDiagonal = g.Data[i*g.Cols+i-1] == 0
	}
	return zeroDiagonal || slices.Equal(g.RowIDs, g.ColumnIDs) || slices.ContainsFunc(g.RowIDs, isFraction)
}

// pairName matches a name such as d3_7, which says what two points an entry is between.
var pairName = regexp.MustCompile(`^\D*(\d+)\D+(\d+)\D*$`)

// sortPairColumns puts columns in condensed order if their names spell out every pair of n points.
func (t *Table) sortPairColumns(n int) error {
	pairs, points := map[string][]string{}, map[string]bool{}
	for _, name := range t.ColumnIDs {
		match := pairName.FindStringSubmatch(name)
		if match == nil || match[1] == match[2] {
			return nil
		}
		pairs[name] = slices.SortedFunc(slices.Values(match[1:]), compareDigits)
		points[match[1]], points[match[2]] = true, true
	}
	if len(points) != n || len(pairs) != t.Cols {
		return nil
	}
	sorted := slices.SortedStableFunc(slices.Values(t.ColumnIDs), func(a, b string) int {
		return slices.CompareFunc(pairs[a], pairs[b], compareDigits)
	})
	return t.MatchColumns(sorted)
}

func expandCondensed(upper []float64, n int) *Table {
	data := make([]float64, n*n)
	for i := range n {
		for j := i + 1; j < n; j++ {
			data[i*n+j], data[j*n+i] = upper[0], upper[0]
			upper = upper[1:]
		}
	}
	return &Table{Rows: n, Cols: n, Data: data}
}
