package table

import (
	"regexp"
	"strings"
)

// splitCells appends the cells of text to cells, without their quotes or the blanks around them,
// and reports whether every quote was closed. The delimiter ' ' stands for any run of blanks.
func splitCells(cells []string, text string, delimiter byte) (_ []string, closed bool) {
	text = strings.TrimRight(text, "\r\n")
	isPadding := func(c byte) bool { return c == ' ' || c == '\t' && delimiter != '\t' }
	alternative := delimiter
	if delimiter == ' ' {
		alternative = '\t'
	}
	for i := 0; i <= len(text); i++ {
		for i < len(text) && isPadding(text[i]) {
			i++
		}
		var quoted string
		if i < len(text) && text[i] == '"' {
			length := quotedLength(text[i:])
			if length < 0 {
				return append(cells, text[i:]), false
			}
			quoted = strings.ReplaceAll(text[i+1:i+length-1], `""`, `"`)
			i += length
		}
		start := i
		for i < len(text) && text[i] != delimiter && text[i] != alternative {
			i++
		}
		end := i
		for end > start && isPadding(text[end-1]) {
			end--
		}
		cell := text[start:end]
		if quoted != "" {
			cell = quoted + cell
		}
		cells = append(cells, cell)
	}
	return cells, true
}

// quotedLength returns the length of the quoted string that starts text, or -1 if it has no end.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return i + 1
		}
	}
	return -1
}

// spacedDecimalCommas matches a line such as "1,5 2,25 3", whose commas separate nothing.
var spacedDecimalCommas = regexp.MustCompile(`^\s*("[^"]*"\s+)?(-?\d+(,\d+)?([eE][-+]?\d+)?\s+)+-?\d+(,\d+)?([eE][-+]?\d+)?\s*$`)

// inferDelimiter returns the delimiter that splits the most lines in the lower half of the sample,
// which is clear of titles. Ties go to the one less likely to occur inside a cell.
func inferDelimiter(sample []string, decimalMark byte) byte {
	best, bestCount := byte(';'), 0 // any serves for a single column
	var cells []string
	for _, delimiter := range []byte("\t;, ") {
		if delimiter == decimalMark {
			continue
		}
		count := 0
		for _, text := range sample[len(sample)/2:] {
			cells, _ = splitCells(cells[:0], strings.TrimSpace(text), delimiter)
			if len(cells) > 1 && !(delimiter == ',' && spacedDecimalCommas.MatchString(text)) {
				count++
			}
		}
		if count > bestCount {
			best, bestCount = delimiter, count
		}
	}
	return best
}

// formulaStart matches an id that a spreadsheet would run, or such an id behind apostrophes.
var formulaStart = regexp.MustCompile(`^'*\s*[-=+@]|^'*[\t\r]`)

// CSVCell returns id as a cell of a CSV file. An id that a spreadsheet would run as a formula gets a
// leading apostrophe, which the readers remove.
func CSVCell(id string) string {
	if formulaStart.MatchString(id) {
		id = "'" + id
	}
	if id == "" || strings.ContainsAny(id, "\",;# \t\r\n") {
		return `"` + strings.ReplaceAll(id, `"`, `""`) + `"`
	}
	return id
}

// LabelCell is [CSVCell] for a label. A class such as -1 is a number, and no formula.
func LabelCell(label string) string {
	if isPlainInteger(strings.TrimPrefix(label, "-")) {
		return label
	}
	return CSVCell(label)
}

// idOf returns the id in a cell, as a copy that does not keep the cell's whole line in memory.
func idOf(cell string) string {
	if rest, found := strings.CutPrefix(cell, "'"); found && formulaStart.MatchString(rest) {
		cell = rest
	}
	return strings.Clone(cell)
}

func idsOf(cells []string) []string {
	ids := make([]string, len(cells))
	for i, cell := range cells {
		ids[i] = idOf(cell)
	}
	return ids
}
