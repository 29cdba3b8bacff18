package kernels

import "testing"

func TestEnvironmentCapsAuto(t *testing.T) {
	for _, c := range []struct {
		best  Backend
		limit string
		want  Backend
	}{{AVX512, "", AVX512}, {AVX512, "avx2", AVX2}, {AVX2, "AVX512", AVX2}, {AVX2, "generic", Generic}} {
		if got, err := capped(c.best, c.limit); got != c.want || err != nil {
			t.Errorf("%v capped at %q: got %v, %v", c.best, c.limit, got, err)
		}
	}
	if _, err := capped(AVX2, "sse"); err == nil {
		t.Error("an unknown name was accepted")
	}
}
