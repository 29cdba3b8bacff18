package table

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// spellings holds names under their plain forms. The nil one lets all names count exactly.
type spellings map[string]string

// add returns an earlier name that may be the same as a new one.
func (s spellings) add(name string) (other string, clashes bool) {
	if s == nil {
		return "", false
	}
	plain := plainForm(name)
	other, clashes = s[plain]
	s[plain] = name
	return other, clashes
}

// plainForm drops what varies when a name is typed twice: case, Unicode form, blanks and a full stop.
func plainForm(name string) string {
	folded := cases.Fold().String(norm.NFKC.String(name))
	return strings.TrimRight(strings.Join(strings.Fields(folded), " "), ".")
}

// A Vocabulary is the distinct labels of one or more spaces.
type Vocabulary struct {
	labels    map[string]bool
	spellings spellings
}

// NewVocabulary returns an empty one, which refuses labels that look alike unless [Options.ExactLabels].
func NewVocabulary(opts Options) *Vocabulary {
	v := &Vocabulary{labels: map[string]bool{}}
	if !opts.ExactLabels {
		v.spellings = spellings{}
	}
	return v
}

// Add adds the labels that are new.
func (v *Vocabulary) Add(labels ...string) error {
	for _, label := range labels {
		if v.labels[label] {
			continue
		}
		if other, clashes := v.spellings.add(label); clashes {
			return fmt.Errorf("%.40q and %.40q may be one label; spell them alike, or pass --exact-labels if they are two", label, other)
		}
		v.labels[label] = true
	}
	return nil
}

// Sorted returns the labels in the order of ids: digits by value, and the rest by byte.
func (v *Vocabulary) Sorted() []string { return slices.SortedFunc(maps.Keys(v.labels), compareNatural) }
