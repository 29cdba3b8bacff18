package table

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// groupedThousands matches a number such as 1,234, whose mark may be of either kind.
	groupedThousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	missingValue     = regexp.MustCompile(`(?i)^(|n/?a|<na>|null|none|[-?.]|#(n/a|name\?|[a-z/0]+!|#+))$`)
)

// numberParser parses the numbers of one file, which must all use the same decimal mark.
type numberParser struct {
	mark      byte  // '.' or ',', or 0 while no number has had one
	certain   bool  // whether the mark is known not to group thousands
	doubt     error // why it is not certain
	delimiter byte
	accepts   func(float64) bool
}

func newNumberParser(opts Options, delimiter byte) numberParser {
	mark := decimalMarks[opts.Decimal]
	return numberParser{mark: mark, certain: mark != 0, delimiter: delimiter, accepts: opts.accepts}
}

// parse returns the number in a cell of r.
func (p *numberParser) parse(r row, cell int) (float64, error) {
	text := r.cells[cell]
	var settledMark byte
	if p.certain {
		settledMark = p.mark
	}
	if value, ok := parseShort(text, settledMark); ok {
		return value, nil
	}
	if !p.certain {
		p.learnMark(text, r.at(cell))
	}
	value, err := parseNumber(text, p.mark)
	if err != nil || !p.accepts(value) {
		return 0, p.explain(text, r.at(cell))
	}
	return value, nil
}

func (p *numberParser) learnMark(text string, at place) {
	mark := markOf(text)
	if mark == 0 || p.mark != 0 && mark != p.mark {
		return
	}
	p.mark = mark
	// Points group thousands only in the locales whose spreadsheets separate cells by semicolons.
	if mark == '.' && p.delimiter != ';' || !groupedThousands.MatchString(text) {
		p.certain, p.doubt = true, nil
	} else if p.doubt == nil {
		p.doubt = at.errorf("the %q in %q may mark decimals or thousands; pass --decimal %c for decimals, "+
			"or save the file without thousands separators", mark, text, mark)
	}
}

// explain says why text is not a usable number.
func (p *numberParser) explain(text string, at place) error {
	value, isNumber := anyNumber(text)
	switch {
	case text == "":
		return at.errorf("the cell is empty; fill it in, remove the row, or pass --header yes or --index yes if it is a label")
	case isNumber && !isFinite(value):
		return at.errorf("%.40q is not a finite number", text)
	case isNumber:
		return at.errorf("%.40q lacks the decimal mark %q of the other numbers; save the file without thousands "+
			"separators, or pass --decimal or --delimiter", text, p.mark)
	case missingValue.MatchString(text):
		return at.errorf("%.40q is a missing value; fill it in or remove the row", text)
	case !isWord(text):
		return at.errorf("%.40q is not a plain number such as -1234.5; reformat it, or pass --delimiter if it is "+
			"several, or --header yes or --index yes if it is a label", text)
	case at.column == 1:
		return at.errorf("%.40q is not a number; pass --index yes if this column holds ids, "+
			"or start the line with \"# \" to skip it", text)
	}
	return at.errorf("%.40q is not a number; choose a space's columns with --columns, or remove this one, "+
		"or pass --header yes if this row holds column names, or --as edges for an edge list", text)
}

// markOf returns the first decimal mark in text, or 0.
func markOf(text string) byte {
	for i := range len(text) {
		if text[i] == '.' || text[i] == ',' {
			return text[i]
		}
	}
	return 0
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// parseShort is the fast path for a decimal of up to 15 characters with no exponent; a mark of 0
// admits integers only. Both operands of its division are exact, so it rounds as strconv does.
func parseShort(text string, mark byte) (value float64, ok bool) {
	text, negative := strings.CutPrefix(text, "-")
	if text == "" || len(text) > len(powersOfTen) {
		return 0, false
	}
	var digits int64
	decimals := 0
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			digits = 10*digits + int64(digit)
		} else if text[i] == mark && decimals == 0 && i < len(text)-1 {
			decimals = len(text) - 1 - i
		} else {
			return 0, false
		}
	}
	value = float64(digits) / powersOfTen[decimals]
	if negative {
		value = -value
	}
	return value, true
}

func parseNumber(text string, mark byte) (float64, error) {
	if mark == ',' {
		if strings.Contains(text, ".") || strings.HasSuffix(text, ",") {
			return 0, strconv.ErrSyntax
		}
		text = strings.Replace(text, ",", ".", 1)
	}
	if strings.IndexByte(text, '_') >= 0 { // Go would read the id 1_2 as twelve
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(text, 64)
}

// anyNumber parses text with whichever decimal mark it has.
func anyNumber(text string) (value float64, ok bool) {
	value, err := parseNumber(text, markOf(text))
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// isCount reports whether x is a whole number that is not negative, and that any int can hold.
func isCount(x float64) bool { return x >= 0 && x <= math.MaxInt32 && x == math.Trunc(x) }

// isValue reports whether a cell is a number or a failed attempt at one, such as NA, (12) or 5%.
// Taking those for labels would drop a row or a column of data unnoticed.
func isValue(cell string) bool { return cell != "" && !isWord(cell) }

// isWord reports whether a cell can only be a label.
func isWord(cell string) bool {
	if _, isNumber := anyNumber(cell); isNumber || missingValue.MatchString(cell) {
		return false
	}
	return strings.ContainsFunc(cell, unicode.IsLetter) || !strings.ContainsFunc(cell, unicode.IsDigit)
}

func all(cells []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !holds(cell) })
}

func allWords(cells []string) bool { return all(cells, isWord) }

func isFraction(cell string) bool {
	value, isNumber := anyNumber(cell)
	return isNumber && value != math.Trunc(value)
}

func isPlainInteger(cell string) bool {
	return cell != "" && strings.Trim(cell, "0123456789") == ""
}

// countsFrom reports whether cells are first, first+1, …, as pandas and R number rows and columns.
func countsFrom(first int, cells []string) bool {
	for i, cell := range cells {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return len(cells) > 0
}

func counts(cells []string) bool { return countsFrom(0, cells) || countsFrom(1, cells) }
