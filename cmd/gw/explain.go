package main

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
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
	"Distance":                  "gw distance",
	"Features":                  "features",
	"Graph.Lengths":             "the edges' lengths",
	"Match":                     "gw match",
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
		return reworded{kindNames[cause.Kind] + ": " + respellMarginal(text) + adviceOn(cause, inputs), err}
	}
	return err
}

// marginalCall matches a flag with the library's spelling of its value, such as Unbalanced(2).
var marginalCall = regexp.MustCompile(`^(--marginal-[ab] is )(\w+)\(([^)]*)\)`)

func respellMarginal(text string) string {
	call := marginalCall.FindStringSubmatch(text)
	if call == nil {
		return text
	}
	value := strings.TrimPrefix(flagOf(call[2]), "--") + ":" + call[3]
	return call[1] + strings.TrimSuffix(value, ":") + text[len(call[0]):]
}

// adviceOn adds the ways out of a graph in several pieces that only the command has.
func adviceOn(cause *gw.Error, inputs []input) string {
	places := cause.Places()
	if cause.Kind != gw.ErrInvalidInput || len(places) == 0 || places[0].Field != "Graph" {
		return ""
	}
	advice := "; or pass --cap-unreachable, which needs the whole matrix"
	if slices.ContainsFunc(inputs, func(in input) bool { return in.description.neighbors > 0 }) {
		advice = "; or raise --knn" + advice
	}
	return advice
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
	case "Graph":
		return "the graph of " + inputs[index].name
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
