package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A reworded error keeps its kind under a new text.
type reworded struct {
	text  string
	cause error
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

// commandTerms turns the library's names into the command's. Of two with one prefix, the longer comes first.
var commandTerms = strings.NewReplacer(
	"gw: ", "", "BarycenterOptions.Weights", "--center-weights", "BarycenterOptions.", "",
	"Options has both", "there are both", "Options.", "", ", or nil for equal ones", "",
	"RelativeEpsilon", "--relative-epsilon", "Epsilon", "--epsilon", "Tolerance", "--tolerance",
	"FeatureWeight", "--feature-weight", "StartFeatures", "--start-features", "Features", "features",
	"MaxIterations", "--max-iterations", "MaxRounds", "--max-rounds", "MaxEntries", "--max-entries",
	"Restarts", "--restarts", "Workers", "--workers", "Backend", "--backend", "Lambda", "--lambda",
	"Start.C", "--start", "Start", "--start", "Init", "--init", "Cost", "--cost",
	"Graph.Lengths", "the edges' lengths", " between Points ", " between points", " (build.CapInfinite removes +Inf)", "",
	" (see build.FarthestPoints)", "", ", as build.Gaussian does", " with --gaussian",
)

var (
	// spaceName matches the library's names for a space or its field. A lone a or b is a name only before a verb, "and" or 's.
	spaceName = regexp.MustCompile(`\b(?:(?:inputs|spaces)\[(\d+)\]|(a|b|query)\b)(\.[A-Z]\w*|'s| has| and| would)?`)
	position  = regexp.MustCompile(`(\w*)\[(\d+)(?:,(\d+))?\] is`)
)

// explain rewords an error of the library in terms of files and flags. The inputs are in the order
// in which the library got them, followed by the query if there is one.
func explain(err error, inputs ...input) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, context.Canceled) {
		return reworded{"interrupted", err}
	}
	text := position.ReplaceAllStringFunc(err.Error(), countFromOne)
	// Only the text between names is reworded, since a file may be called anything.
	var out strings.Builder
	end := 0
	for _, at := range spaceName.FindAllStringIndex(text, -1) {
		out.WriteString(commandTerms.Replace(text[end:at[0]]) + nameInput(text[at[0]:at[1]], inputs))
		end = at[1]
	}
	return reworded{out.String() + commandTerms.Replace(text[end:]), err}
}

// countFromOne spells out a match of position as a person counts.
func countFromOne(match string) string {
	parts := position.FindStringSubmatch(match)
	row, _ := strconv.Atoi(parts[2])
	if column, err := strconv.Atoi(parts[3]); err == nil {
		return fmt.Sprintf("%s at row %d, column %d is", parts[1], row+1, column+1)
	}
	return fmt.Sprintf("%s, value %d is", parts[1], row+1)
}

// nameInput replaces a match of spaceName by the file that it came from.
func nameInput(match string, inputs []input) string {
	parts := spaceName.FindStringSubmatch(match)
	label, suffix := parts[2], parts[3]
	i, err := strconv.Atoi(parts[1])
	if err != nil {
		i = map[string]int{"a": 0, "b": 1, "query": len(inputs) - 1}[label]
	}
	if i < 0 || i >= len(inputs) || label != "" && suffix == "" {
		return match
	}
	switch in := inputs[i]; suffix {
	case ".Weights":
		return in.weightsPath
	case ".Features":
		return in.featuresPath
	case ".C", ".Points":
		return in.name
	default:
		return in.name + suffix
	}
}
