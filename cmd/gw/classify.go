package main

import (
	"bufio"
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// readClasses gives the spaces the classes in a file, or checks that they came with some.
func (r *reader) readClasses(path string, inputs []input) error {
	if path == "" {
		for _, in := range inputs {
			if in.source.Class == "" {
				return refuse("%s has no class; pass --classes with a table of ids and classes", in.name)
			}
		}
		return nil
	}
	classes, err := r.labels(path, axis{len(inputs), idsOf(inputs)})
	for i, class := range classes {
		inputs[i].source.Class = class
	}
	return err
}

// vote returns the most frequent among classes, and among equals the one that comes first.
func vote(classes []string) (winner string) {
	votes := map[string]int{}
	for _, class := range classes {
		votes[class]++
	}
	for _, class := range classes {
		if votes[class] > votes[winner] {
			winner = class
		}
	}
	return winner
}

type classesReport struct {
	Queries   []string `json:"queries"`
	Predicted []string `json:"predicted"`
	Classes   []string `json:"classes,omitempty"`  // the queries' own, if all have one
	Accuracy  *float64 `json:"accuracy,omitempty"` // likewise
	Converged bool     `json:"converged"`
}

func classify(queries []input, found []nearestReport, converged bool) classesReport {
	r := classesReport{Queries: idsOf(queries), Converged: converged}
	right := 0
	for i, query := range queries {
		r.Predicted = append(r.Predicted, vote(found[i].classes))
		if class := query.source.Class; class != "" {
			if r.Classes = append(r.Classes, class); class == r.Predicted[i] {
				right++
			}
		}
	}
	if len(r.Classes) < len(queries) {
		r.Classes = nil
		return r
	}
	accuracy := float64(right) / float64(len(queries))
	r.Accuracy = &accuracy
	return r
}

func (r classesReport) writeText(w *bufio.Writer) {
	w.WriteString("query,predicted")
	if r.Classes != nil {
		w.WriteString(",class")
	}
	for i, query := range r.Queries {
		fmt.Fprintf(w, "\n%s,%s", table.CSVCell(query), table.LabelCell(r.Predicted[i]))
		if r.Classes != nil {
			w.WriteString("," + table.LabelCell(r.Classes[i]))
		}
	}
	w.WriteByte('\n')
}
