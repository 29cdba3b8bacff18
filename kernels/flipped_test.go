package kernels

import "testing"

func TestThinProductsDoNotTransposeTheirLongOperand(t *testing.T) {
	const thin, long = 8, 1000
	for _, backend := range Available() {
		if backend == Generic { // which packs every B
			continue
		}
		for _, transA := range []bool{false, true} {
			var team Team
			team.Start(t.Context(), backend, 1)
			a, b := Dense(thin, long, make([]float64, thin*long)), Dense(thin, long, make([]float64, thin*long))
			if transA {
				a = Dense(long, thin, a.Data)
			}
			Gemm(&team, transA, true, 1, a, b, 0, Dense(thin, thin, make([]float64, thin*thin)))
			if len(team.private) > thin*thin {
				t.Errorf("%v, A transposed %t: %d words of scratch, more than the result has", backend, transA, len(team.private))
			}
		}
	}
}
