package choose

import (
	"slices"
	"testing"
)

func TestParts(t *testing.T) {
	offered := []string{"a", "b"}
	if got, err := Parts(nil, offered); err != nil || !slices.Equal(got, offered) {
		t.Errorf("no names: got %v, %v; want %v", got, err, offered)
	}
	if got, err := Parts([]string{"b"}, offered); err != nil || !slices.Equal(got, []string{"b"}) {
		t.Errorf("one name: got %v, %v; want [b]", got, err)
	}
	if _, err := Parts([]string{"a", "c"}, offered); err == nil {
		t.Error("an unknown name was accepted")
	}
}
