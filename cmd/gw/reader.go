package main

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/budget"
	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
)

// A reader reads files as the flags say, and tells the session, which keeps outputs off them.
type reader struct {
	session *session
	flags   *problemFlags
	options table.Options
	form    spaceForm

	featureColumns featureColumns
}

// A spaceForm turns a description into what the library takes.
type spaceForm func(d spaceDescription, maxEntries int, memory budget.Budget) (gw.Space, error)

// newReader takes the kinds of any files that --as does not describe.
func (s *session) newReader(flags *problemFlags, otherKinds ...table.Kind) (*reader, error) {
	f := &flags.Input
	kinds := slices.Compact(append([]table.Kind{f.As}, otherKinds...))
	err := f.check(kinds)
	if plain := euclidean; len(kinds) > 1 && f.Metric == nil {
		f.Metric = &plain // squares would be compared with lengths
	}
	if f.OneHot && flags.Solver.FeatureWeight == 0 {
		err = cmp.Or(err, refuse("--one-hot would be ignored; set --feature-weight above 0"))
	}
	return &reader{session: s, flags: flags, form: spaceDescription.space, options: table.Options{
		Header: f.Header, Index: f.Index, Delimiter: f.Delimiter, Decimal: f.Decimal, Condensed: f.Condensed,
		NodeNames: f.NodeNames, ExactLabels: f.ExactLabels, MaxEntries: f.MaxEntries, Budget: s.budget,
	}}, err
}

// spaceOptions adds the kind and --columns, which are not meant for weights, features, costs and starts.
func (r *reader) spaceOptions(kind table.Kind) table.Options {
	options := r.options
	options.As, options.Columns = kind, r.flags.Input.Columns
	return options
}

// pointFiles name the optional files that describe the points of one space.
type pointFiles struct{ weights, features string }

// pairFlags name two spaces.
type pairFlags struct {
	A string `arg:"" help:"File of the first space."`
	B string `arg:"" help:"File of the second space."`

	AsB       *table.Kind `enum:"matrix,points,edges,mesh,tu" placeholder:"KIND" group:"Input" help:"What B holds (default: as --as). Points beside another kind default to --metric euclidean."`
	ColumnsB  []string    `placeholder:"COLUMN" group:"Input" help:"The columns to read from B (default: as --columns, if B is of A's kind)."`
	WeightsA  string      `placeholder:"FILE" group:"Input" help:"Weights of A's points (default: equal)."`
	WeightsB  string      `placeholder:"FILE" group:"Input" help:"Weights of B's points (default: equal)."`
	FeaturesA string      `placeholder:"FILE" group:"Input" xor:"a" help:"Features of A's points, one row each."`
	FeaturesB string      `placeholder:"FILE" group:"Input" xor:"b" help:"Features of B's points, one row each."`
	Anchors   []string    `placeholder:"A:B" group:"Solver" xor:"start" help:"Points known to correspond, by id or else by number from 1, as in 3:7,12:1. They choose the basin, and are not forced."`
}

// readPair reads two spaces, and returns the reader for any further files about their points.
func (s *session) readPair(p pairFlags, flags *problemFlags, form spaceForm) (r *reader, a, b input, err error) {
	kindB := valueOr(p.AsB, flags.Input.As)
	if r, err = s.newReader(flags, kindB); err != nil {
		return nil, a, b, err
	}
	r.form = form
	optionsA, optionsB := r.spaceOptions(flags.Input.As), r.spaceOptions(kindB)
	if p.ColumnsB != nil || kindB != optionsA.As {
		optionsB.Columns = p.ColumnsB
	}
	a, errA := r.space(p.A, optionsA, pointFiles{p.WeightsA, p.FeaturesA})
	b, errB := r.space(p.B, optionsB, pointFiles{p.WeightsB, p.FeaturesB})
	if err := cmp.Or(errA, errB); err != nil {
		return nil, a, b, err
	}
	both := []input{a, b}
	err = r.finish(both)
	return r, both[0], both[1], err
}

func (r *reader) space(path string, options table.Options, files pointFiles) (input, error) {
	source, err := table.ReadSpace(path, options)
	if err != nil {
		return input{}, err
	}
	return r.describe(source, options.As, files)
}

// describe gathers all that the files say of a space.
func (r *reader) describe(source table.Space, kind table.Kind, files pointFiles) (in input, err error) {
	r.session.protect(source.Path)
	in = input{source: source, kind: kind, name: source.Path, weightsPath: files.weights}
	if source.IsMember {
		in.name = fmt.Sprintf("%q in %s", source.ID, source.Path)
	}
	if in.description, err = r.flags.Input.describe(source, kind); err != nil {
		return in, fmt.Errorf("%s: %w", in.name, err)
	}
	in.N, in.pointIDs, in.featuresPath = in.description.size, in.description.ids, cmp.Or(files.features, in.name)
	if in.Weights, err = r.weights(files.weights, in.axis()); err != nil {
		return in, err
	}
	in.Features, in.labels, err = r.featuresOrLabels(files.features, in)
	return in, err
}

// finish makes spaces of all the inputs that are to be compared, which must agree on the features for their labels.
func (r *reader) finish(inputs []input) error {
	for i := range inputs {
		in := &inputs[i]
		space, err := r.form(in.description, r.options.MaxEntries, r.options.Budget)
		if err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		space.Weights, space.Features = in.Weights, in.Features
		in.Space = space
	}
	if err := r.encodeLabels(inputs); err != nil {
		return err
	}
	r.noteScales(inputs)
	return nil
}

// An axis is the points that a table's rows or columns stand for. The zero axis fits any columns.
type axis struct {
	size int
	ids  []string
}

// weights reads an optional file with a number for each point.
func (r *reader) weights(path string, points axis) ([]float64, error) {
	if path == "" {
		return nil, nil
	}
	t, err := table.ReadVector(path, points.size, r.options)
	if err != nil {
		return nil, err
	}
	return r.arrange(path, t, points, axis{})
}

// matrix reads an optional file with the given rows and columns. Only a cost may hold +Inf.
func (r *reader) matrix(path string, rows, columns axis, isCost bool) ([]float64, error) {
	if path == "" {
		return nil, nil
	}
	options := r.options
	options.Forbids = isCost
	t, err := table.ReadShaped(path, rows.size, columns.size, options)
	if err != nil {
		return nil, err
	}
	return r.arrange(path, t, rows, columns)
}

// arrange puts the table from path in the order of the axes.
func (r *reader) arrange(path string, t *table.Table, rows, columns axis) ([]float64, error) {
	r.session.protect(path)
	data, err := t.InOrder(rows.ids, columns.ids)
	if err != nil {
		return nil, refuse("%s: %w", path, err)
	}
	return data, nil
}
