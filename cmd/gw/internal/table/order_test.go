package table

import (
	"strings"
	"testing"
)

func TestInOrder(t *testing.T) {
	for _, c := range []struct {
		found, wanted string
		want          []float64 // nil for a refusal
	}{
		{"a b c", "c a b", []float64{3, 1, 2}},
		{"0 1 2", "2 0 1", []float64{3, 1, 2}},
		{"a a b", "a a b", []float64{1, 2, 3}},
		{"1 2 3", "0 1 2", []float64{1, 2, 3}},
		{"a b c", "0 1 2", []float64{1, 2, 3}},
		{"a b c", "a b d", nil},
		{"a b c", "a a b", nil},
		{"2 1 5", "0 1 2", nil},
	} {
		column := Table{Rows: 3, Cols: 1, Data: []float64{1, 2, 3}, RowIDs: strings.Fields(c.found)}
		row := Table{Rows: 1, Cols: 3, Data: column.Data, ColumnIDs: column.RowIDs}
		down, downErr := column.InOrder(strings.Fields(c.wanted), nil)
		across, acrossErr := row.InOrder(nil, strings.Fields(c.wanted))
		if c.want != nil {
			wantEqual(t, down, downErr, c.want)
			wantEqual(t, across, acrossErr, c.want)
		} else if downErr == nil || acrossErr == nil {
			t.Errorf("%q was put in the order %q", c.found, c.wanted)
		}
	}
}
