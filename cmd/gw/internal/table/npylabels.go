package table

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// readNPYLabels reads one row or column of integers, or of NumPy's strings of fixed width.
func readNPYLabels(in input) ([]string, error) {
	if in.column != "" {
		return nil, errNoParts
	}
	dictionary, err := readNPYDictionary(in)
	if err != nil {
		return nil, err
	}
	if dtype := npyType.FindStringSubmatch(dictionary); dtype != nil && dtype[2] == "O" {
		return nil, errors.New("the array holds Python's objects; save it with astype(str)")
	} else if dtype != nil && (dtype[2] == "U" || dtype[2] == "S") {
		return readNPYStrings(in, dictionary, dtype)
	}
	t, err := readNPYData(in, dictionary)
	if err != nil {
		return nil, err
	}
	if min(t.Rows, t.Cols) != 1 || slices.ContainsFunc(t.Data, func(x float64) bool { return !isCount(max(x, -x)) }) {
		return nil, fmt.Errorf("the %d×%d array is not one row or column of integers or strings, as labels are", t.Rows, t.Cols)
	}
	labels := make([]string, len(t.Data))
	for i, value := range t.Data {
		labels[i] = strconv.Itoa(int(value))
	}
	return labels, nil
}

func readNPYStrings(in input, dictionary string, dtype []string) ([]string, error) {
	h, err := parseNPYShape(dictionary)
	if err != nil {
		return nil, err
	}
	letter := scalarOf(map[string]string{"U": "u4", "S": "u1"}[dtype[2]], dtype[1] == ">")
	width, _ := strconv.Atoi(dtype[3]) // an overflow gives the largest int, which the entry limit refuses
	if min(h.rows, h.cols) != 1 || width < 1 {
		return nil, fmt.Errorf("the %d×%d array is not one row or column of strings", h.rows, h.cols)
	}
	count := h.rows * h.cols
	if err := in.admitTable(count, width); err != nil {
		return nil, err
	}
	raw, err := io.ReadAll(in)
	if err != nil {
		return nil, err
	}
	if int64(len(raw)) != int64(count*width)*int64(letter.size) {
		return nil, fmt.Errorf("the header claims %d strings, but the file holds %d", count, len(raw)/letter.size/width)
	}
	var labels []string
	for element := range slices.Chunk(raw, width*letter.size) {
		text := element
		if letter.size > 1 {
			text = nil
			for code := range slices.Chunk(element, letter.size) {
				text = append(text, string(rune(letter.value(code)))...)
			}
		}
		labels = append(labels, strings.TrimRight(string(text), "\x00"))
	}
	if at := slices.Index(labels, ""); at >= 0 {
		return nil, fmt.Errorf("element %d is empty; fill it in, with a word such as unknown", at)
	}
	return labels, nil
}
