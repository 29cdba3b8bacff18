package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
)

// Journals on disk hold these strings, so a change would keep them from being resumed or merged.
func TestFingerprintsStayAsWritten(t *testing.T) {
	const (
		plain     = "--as=matrix --loss=square --backend=auto"
		points    = "--as=points --loss=square --backend=auto"
		uncounted = " --header=yes --index=no --delimiter=tab --decimal=. --node-names --max-entries=9 --workers=3"
		counted   = " --metric=cosine --directed --cap-unreachable --gaussian=2.5 --epsilon=0.00001 --feature-weight=0.25" +
			" --tolerance=1e-9 --max-iterations=50 --restarts=4 --seed=18446744073709551615"
	)
	for args, want := range map[string]string{
		"": plain,
		"--marginal-a=exact --marginal-b=partial:1.0": plain,
		"--marginal-a=partial:.70 --marginal-b=free":  plain + " --marginal-a=partial:0.7 --marginal-b=free",
		uncounted:                          plain,
		"--relative-epsilon=0.02":          plain + " --relative-epsilon=0.02",
		"--as=points":                      points + " --metric=sqeuclidean",
		"--as=points --metric=sqeuclidean": points + " --metric=sqeuclidean",
		"--as=points --gaussian=1":         points + " --metric=euclidean --gaussian=1",
		"--as=edges --relation=geodesic":   "--as=edges --loss=square --backend=auto",
		"--exact-labels --condensed=yes --against=x --reuse=y --long": plain,
		"--as=points --unit-rows --knn=9 --relation=hops --scale=max --one-hot": points +
			" --metric=euclidean --unit-rows=true --knn=9 --relation=hops --scale=max --one-hot=true",
		"--as=edges --directed": "--as=edges --loss=square --backend=auto --directed=true",
		"--as=points --loss=kl --backend=generic" + counted + uncounted: "--as=points --loss=kl --backend=generic --metric=cosine" +
			" --directed=true --cap-unreachable=true --gaussian=2.5 --epsilon=1e-05 --feature-weight=0.25" +
			" --tolerance=1e-09 --max-iterations=50 --restarts=4 --seed=18446744073709551615",
	} {
		var command pairwiseCommand
		if _, err := kong.Must(&command).Parse(strings.Fields(args + " -o all.csv --shard 1/2 --weights masses cells")); err != nil {
			t.Fatal(err)
		}
		if got := command.fingerprint(); got != want+" --value=discrepancy" {
			t.Errorf("%s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestEveryFlagIsCountedOrTagged(t *testing.T) {
	var flags pairwiseCommand
	for _, flag := range kong.Must(&flags.problemFlags).Model.Flags {
		if flag.Name == "help" {
			continue
		}
		flags = pairwiseCommand{}
		before := flags.fingerprint()
		switch value := flag.Target; {
		case value.CanInt():
			value.SetInt(1)
		case value.CanUint():
			value.SetUint(1)
		case value.CanFloat():
			value.SetFloat(1)
		case value.Kind() == reflect.Bool:
			value.SetBool(true)
		case value.Kind() == reflect.String:
			value.SetString("x")
		case value.Kind() == reflect.Slice:
			value.Set(reflect.ValueOf([]string{"x"}))
		default:
			value.Set(reflect.New(value.Type().Elem()))
		}
		after := flags.fingerprint()
		counted := after != before && strings.Contains(after, "--"+flag.Name+"=")
		if tag := flag.Tag.Get("journal"); counted == (tag == "-") {
			t.Errorf("--%s has the tag %q, and turns %q into %q", flag.Name, tag, before, after)
		}
	}
}
