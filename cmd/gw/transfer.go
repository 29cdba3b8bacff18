package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/match"
)

// transferFlags say what to read off a plan between two spaces.
type transferFlags struct {
	ProjectA     string `placeholder:"FILE" help:"Write where the plan puts each point of A in B's coordinates, as .csv or .npy."`
	ProjectB     string `placeholder:"FILE" help:"Write where it puts each point of B in A's coordinates."`
	CoordinatesA string `placeholder:"FILE" help:"Coordinates of A's points, to project onto and to draw (default: its points or vertices)."`
	CoordinatesB string `placeholder:"FILE" help:"The same for B."`
	LabelsA      string `placeholder:"FILE" xor:"labels" help:"Labels of A's points, to transfer to B's. FILE:COLUMN names the column."`
	LabelsB      string `placeholder:"FILE" xor:"labels" help:"Labels of B's points, to transfer to A's."`
	OutputLabels string `placeholder:"FILE" help:"Write the transferred labels as rows of id,label,share."`
	OutputMassA  string `placeholder:"FILE" help:"Write the matched mass of each point of A, as .csv or .npy."`
	OutputMassB  string `placeholder:"FILE" help:"The same for B."`
}

// tables lists the paths that are written.
func (f *transferFlags) tables() []string {
	return []string{f.ProjectA, f.ProjectB, f.OutputLabels, f.OutputMassA, f.OutputMassB}
}

// A side is one of two spaces, with what a plan can carry from it to the other.
type side struct {
	input
	coordinates *table.Table // or nil
	classes     []string     // the labels to transfer, or nil
}

// read gathers what the transfers need, and the picture of the match if its path is not empty.
func (f *transferFlags) read(r *reader, inputA, inputB input, picture string) (a, b side, err error) {
	if (f.OutputLabels == "") != (f.LabelsA+f.LabelsB == "") {
		return a, b, refuse("to transfer labels, pass --output-labels with --labels-a or --labels-b")
	}
	if err := table.CheckTextPath(f.OutputLabels); err != nil {
		return a, b, refusal{err}
	}
	a, errA := r.side(inputA, "--coordinates-a", f.CoordinatesA, f.LabelsA, f.ProjectB != "", picture != "")
	b, errB := r.side(inputB, "--coordinates-b", f.CoordinatesB, f.LabelsB, f.ProjectA != "", picture != "")
	for _, path := range f.tables() {
		err = cmp.Or(err, r.flags.Input.checkPlanPath(path, inputA, inputB))
	}
	return a, b, cmp.Or(errA, errB, err)
}

func (r *reader) side(in input, flag, coordinatesPath, labelsPath string, isTarget, isDrawn bool) (s side, err error) {
	s.input = in
	switch points := in.description.points; {
	case coordinatesPath != "" && !isTarget && !isDrawn:
		return s, refuse("%s would be ignored; project the other space onto them, or draw the match", flag)
	case coordinatesPath != "":
		if s.coordinates, err = table.ReadShaped(coordinatesPath, in.N, 0, r.options); err != nil {
			return s, err
		}
		if s.coordinates.Data, err = r.arrange(coordinatesPath, s.coordinates, in.axis(), axis{}); err != nil {
			return s, err
		}
	case points != nil:
		s.coordinates = newTable(points, in.axis(), in.source.Table.ColumnIDs)
	case isTarget:
		return s, refuse("%s has no coordinates to project onto; pass %s", in.name, flag)
	case isDrawn && in.N > maxEmbedded:
		return s, refuse("%s cannot be drawn: it has no coordinates, and placing its %d points would take all their distances, "+
			"which is done for up to %d; pass %s", in.name, in.N, maxEmbedded, flag)
	}
	s.classes, err = r.labels(labelsPath, in.axis())
	return s, err
}

// write saves all that was asked for.
func (f *transferFlags) write(a, b side, arcs []gw.Arc) error {
	return cmp.Or(
		save(f.OutputMassA, saver(func(path string) error { return massTable(a, arcs, func(arc gw.Arc) int { return arc.Row }).Save(path) })),
		save(f.OutputMassB, saver(func(path string) error { return massTable(b, arcs, func(arc gw.Arc) int { return arc.Col }).Save(path) })),
		saveProjection(f.ProjectA, a, b, func(onto []float64) ([]float64, error) { return match.SparseProjectRows(arcs, a.N, b.N, onto) }),
		saveProjection(f.ProjectB, b, a, func(onto []float64) ([]float64, error) { return match.SparseProjectColumns(arcs, a.N, b.N, onto) }),
		saveLabels(f.OutputLabels, a, b, arcs),
	)
}

func massTable(s side, arcs []gw.Arc, pointOf func(gw.Arc) int) *table.Table {
	masses := make([]float64, s.N)
	for _, arc := range arcs {
		masses[pointOf(arc)] += arc.Mass
	}
	return newTable(masses, s.namedAxis(), []string{"mass"})
}

func saveProjection(path string, moved, target side, project func(onto []float64) ([]float64, error)) error {
	if path == "" {
		return nil
	}
	places, err := project(target.coordinates.Data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, explain(err))
	}
	return newTable(places, moved.namedAxis(), target.coordinates.ColumnIDs).Save(path)
}

func saveLabels(path string, a, b side, arcs []gw.Arc) error {
	if path == "" {
		return nil
	}
	transfer, from, to := match.SparseLabelRows[string], b, a
	if a.classes != nil {
		transfer, from, to = match.SparseLabelColumns[string], a, b
	}
	votes, err := transfer(arcs, a.N, b.N, from.classes)
	if err != nil {
		return fmt.Errorf("%s: %w", path, explain(err))
	}
	return table.WriteAtomic(path, func(w io.Writer) error {
		out := bufio.NewWriter(w) // it keeps the first error for Flush
		fmt.Fprintln(out, "id,label,share")
		for i, id := range to.namedAxis().ids {
			fmt.Fprintf(out, "%s,%s,%v\n", table.CSVCell(id), table.LabelCell(votes[i].Label), votes[i].Share)
		}
		return out.Flush()
	})
}
