package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// fingerprint spells out the flags that turn the numbers in the files into results. It walks the
// fields, so a new flag counts whenever it is set. The tags journal:"always" and "last" list a flag even at
// its default, and journal:"-" leaves out one that cannot change a result, or only changes the numbers read.
//
// The backend counts as given, not as resolved, so that a job may spread over unlike machines.
func (c pairwiseCommand) fingerprint() string {
	if metric := c.Input.metric(); metric != "" {
		c.Input.Metric = &metric
	}
	if c.Input.relation() == geodesic {
		c.Input.Relation = nil
	}
	var always, set, last []string
	var walk func(flags reflect.Value)
	walk = func(flags reflect.Value) {
		for i := range flags.NumField() {
			field, value := flags.Type().Field(i), flags.Field(i)
			_, embedded := field.Tag.Lookup("embed")
			switch tag := field.Tag.Get("journal"); {
			case tag == "-":
			case embedded || field.Anonymous:
				walk(value)
			case tag == "always":
				always = append(always, spell(field.Name, value))
			case tag == "last":
				last = append(last, spell(field.Name, value))
			case !value.IsZero():
				set = append(set, spell(field.Name, value))
			}
		}
	}
	walk(reflect.ValueOf(c))
	return strings.Join(slices.Concat(always, set, last), " ")
}

// holdsMetric reports whether the values of a job with a fingerprint are metrics, and not discrepancies.
func holdsMetric(fingerprint string) bool { return strings.HasSuffix(fingerprint, "--value=metric") }

// digest identifies the numbers in the inputs' files, whatever their format. Relations derived from
// them would not do, since their last bits may differ between machines.
func digest(inputs []input) string {
	hash := sha256.New()
	write := func(values ...float64) {
		_ = binary.Write(hash, binary.LittleEndian, int64(len(values))) // a hash never fails
		_ = binary.Write(hash, binary.LittleEndian, values)
	}
	for _, in := range inputs {
		write(float64(in.N))
		if graph := in.source.Graph; graph != nil {
			for _, edge := range graph.Edges {
				write(float64(edge.From), float64(edge.To), edge.Length)
			}
		} else {
			write(in.source.Table.Data...)
		}
		if faces := in.source.Faces; faces != nil {
			fmt.Fprint(hash, faces)
		}
		write(in.Weights...)
		if in.labels != nil {
			fmt.Fprintf(hash, "%+q", in.labels) // their features depend on the labels of the other spaces
		} else {
			write(in.Features...)
		}
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

func spell(field string, value reflect.Value) string {
	return fmt.Sprintf("%s=%v", flagOf(field), reflect.Indirect(value))
}

// flagOf returns the flag that a field such as MaxIterations is set by.
func flagOf(field string) string {
	flag := "-"
	for _, letter := range field {
		if unicode.IsUpper(letter) {
			flag += "-"
		}
		flag += string(unicode.ToLower(letter))
	}
	return flag
}
