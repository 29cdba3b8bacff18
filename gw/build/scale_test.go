package build_test

import (
	"errors"
	"testing"

	"github.com/gromov/gromov/gw/build"
	"github.com/gromov/gromov/gw/internal/fault"
)

func TestScaleByMean(t *testing.T) {
	for _, unit := range []float64{1e-300, 1, 4e307} {
		requireClose(t, must(build.ScaleByMean(times(unit, []float64{0, 4, 3, 1}))), []float64{0, 2, 1.5, 0.5})
	}
	for _, zeros := range [][]float64{nil, {0}, {0, 0, 0, 0}} {
		requireClose(t, must(build.ScaleByMean(zeros)), zeros)
	}
	if _, err := build.ScaleByMean([]float64{1, -1}); !errors.Is(err, fault.ErrInvalidInput) {
		t.Errorf("a negative distance gave %v", err)
	}
}
