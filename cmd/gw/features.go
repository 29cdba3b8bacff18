package main

import (
	"fmt"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// featureColumns are the columns of the first features file that names them. All others follow their order.
type featureColumns struct {
	path  string
	names []string
}

// features reads an optional file with a row for each point.
func (r *reader) features(path string, points axis) ([]float64, error) {
	if path == "" {
		return nil, nil
	}
	if r.flags.Solver.FeatureWeight == 0 {
		return nil, refuse("the features in %s would be ignored; set --feature-weight above 0", path)
	}
	t, err := table.ReadShaped(path, points.size, 0, r.options)
	if err != nil {
		if _, labelsErr := r.labels(path, points); labelsErr == nil {
			return nil, fmt.Errorf("%w. If the file holds a label for each point, pass --one-hot", err)
		}
		return nil, err
	}
	if first := &r.featureColumns; first.names == nil {
		*first = featureColumns{path, t.ColumnNames()}
	} else if err := t.MatchColumns(first.names); err != nil {
		return nil, refuse(`the features in %s differ from those in %s: %w; give both the same names, `+
			`or start one's header with "# " to match them by position`, path, first.path, err)
	}
	return r.arrange(path, t, points, axis{})
}

// labels reads an optional file with a text label for each point. The path may name a column, as in cells.csv:type.
func (r *reader) labels(path string, points axis) ([]string, error) {
	if path == "" {
		return nil, nil
	}
	r.session.protect(path)
	return table.ReadLabels(path, points.size, points.ids, r.options)
}

// featuresOrLabels reads what an optional file says of a space's points. Without one, TU graphs bring their own.
func (r *reader) featuresOrLabels(path string, in input) (features []float64, labels []string, err error) {
	switch isOneHot := r.flags.Input.OneHot; {
	case path != "" && isOneHot:
		labels, err = r.labels(path, in.axis())
	case path != "":
		features, err = r.features(path, in.axis())
	case r.flags.Solver.FeatureWeight == 0:
	case isOneHot && in.source.Labels == nil:
		err = refuse("--one-hot needs labels, and %s has none; name their file as its features", in.name)
	case isOneHot || in.source.Attributes == nil:
		labels = in.source.Labels
	default:
		features = in.source.Attributes
	}
	return features, labels, err
}

// encodeLabels gives the inputs that have labels a feature for each label that any of them has.
func (r *reader) encodeLabels(inputs []input) error {
	vocabulary := table.NewVocabulary(r.options)
	for _, in := range inputs {
		if err := vocabulary.Add(in.labels...); err != nil {
			return refuse("%s: %w", in.featuresPath, err)
		}
	}
	columnOf := map[string]int{}
	for column, label := range vocabulary.Sorted() {
		columnOf[label] = column
	}
	width := len(columnOf)
	for i := range inputs {
		in := &inputs[i]
		if in.labels == nil {
			if width > 0 && in.Features != nil {
				return refuse("%s has numbers as features, but other spaces have labels; pass --one-hot to take all for labels", in.featuresPath)
			}
			continue
		}
		if err := admitMatrix("one-hot features", in.N, width, r.options.MaxEntries, r.options.Budget); err != nil {
			return fmt.Errorf("%s: %w", in.featuresPath, err)
		}
		in.Features = make([]float64, in.N*width)
		for point, label := range in.labels {
			in.Features[point*width+columnOf[label]] = 1
		}
	}
	return nil
}
