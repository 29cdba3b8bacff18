package main

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"strings"

	"github.com/gromov/gromov/gw"
)

// A reworded error keeps its kind under a new text.
type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

var kindNames = map[error]string{
	gw.ErrInvalidInput: "invalid input", gw.ErrNotConverged: "not converged", gw.ErrTooLarge: "too large",
}

// commandTerms are the command's words for the library's names, other than options that have a flag of the same name.
var commandTerms = map[string]string{
	"BarycenterOptions.Weights": "--center-weights",
	"Features":                  "features",
	"Graph.Lengths":             "the edges' lengths",
	"PairwiseStream":            "--output",
	"ScaleByMax":                "--scale max or --scale mean",
	"build.CapInfinite":         "--cap-unreachable",
	"build.FarthestPoints":      "a sample",
	"build.Gaussian":            "--gaussian",
}

// explain words an error of the library in terms of files and flags. The inputs are in the order
// in which the library got them, followed by the query if there is one.
func explain(err error, inputs ...input) error {
	var cause *gw.Error
	switch {
	case errors.Is(err, context.Canceled):
		return reworded{"interrupted", err}
	case errors.As(err, &cause):
		text := cause.Describe(func(p gw.Place) string { return nameOf(p, inputs) + positionOf(p) })
		return reworded{kindNames[cause.Kind] + ": " + text, err}
	}
	return err
}

// nameOf returns the file or the flag that a place came from.
func nameOf(p gw.Place, inputs []input) string {
	index := p.Index
	switch p.Space {
	case "":
		return termOf(p.Field)
	case "Start":
		return flagOf("Start" + strings.TrimPrefix(p.Field, "C"))
	case "a":
		index = 0
	case "b":
		index = 1
	case "query":
		index = len(inputs) - 1
	}
	if index < 0 || index >= len(inputs) {
		return "the " + p.Space
	}
	switch p.Field {
	case "Weights":
		return inputs[index].weightsPath
	case "Features":
		return inputs[index].featuresPath
	}
	return inputs[index].name
}

func termOf(name string) string {
	if term, ok := commandTerms[name]; ok {
		return term
	}
	if token.IsExported(name) {
		return flagOf(name)
	}
	return name // an argument, such as "distances"
}

// positionOf spells out a place's row and column as a person counts them.
func positionOf(p gw.Place) string {
	switch {
	case p.Col >= 0:
		return fmt.Sprintf(" at row %d, column %d", p.Row+1, p.Col+1)
	case p.Row < 0:
		return ""
	case strings.EqualFold(p.Field, "Points") || p.Field == "Features":
		return fmt.Sprintf(" at row %d", p.Row+1)
	}
	return fmt.Sprintf(", value %d", p.Row+1)
}
