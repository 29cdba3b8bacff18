package check

import (
	"errors"
	"math"
	"testing"

	"github.com/gromov/gromov/gw/internal/fault"
)

func TestSize(t *testing.T) {
	for _, c := range []struct {
		rows, cols int
		want       error
	}{
		{1 << 14, 1 << 14, nil},
		{1 << 14, 1<<14 + 1, fault.ErrTooLarge},
		{1 << 16, 1 << 16, fault.ErrTooLarge}, // the product is 0 in 32 bits
		{math.MaxInt, math.MaxInt, fault.ErrTooLarge},
	} {
		if err := Size(c.rows, c.cols); !errors.Is(err, c.want) {
			t.Errorf("Size(%d, %d) = %v, want %v", c.rows, c.cols, err, c.want)
		}
	}
}
