package main

import (
	"cmp"
	"slices"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// collectionFlags name many spaces.
type collectionFlags struct {
	Inputs   []string `arg:"" help:"Folders or files with one space a file, files with an id and a condensed matrix a row, or folders of TU graphs."`
	Weights  string   `placeholder:"FOLDER" group:"Input" help:"Weights of the points: a file for each space, named by its id."`
	Features string   `placeholder:"FOLDER" group:"Input" help:"Features of the points: a file for each space, named by its id."`
}

// members describes spaces with distinct ids, in an order that does not depend on that of the arguments.
func (r *reader) members(c collectionFlags) ([]input, error) {
	kind := r.flags.Input.As
	sources, err := table.ReadCollection(c.Inputs, r.spaceOptions(kind))
	if err != nil {
		return nil, err
	}
	return r.describeAll(c, sources, kind)
}

// others describes one space or many that are to meet the members of a collection, whose ids they may share.
func (r *reader) others(c collectionFlags, kind table.Kind, members []input) ([]input, error) {
	options := r.spaceOptions(kind)
	if options.ExpectsCondensed = members[0].source.IsMember; kind != members[0].kind {
		options.ExpectsCondensed, options.Columns = false, nil
	}
	sources, err := table.ReadSpaces(c.Inputs, options)
	if err != nil {
		return nil, err
	}
	return r.describeAll(c, sources, kind)
}

// isOneSpace reports whether paths name a file of one space, and not a collection that may happen to have one member.
func isOneSpace(paths []string, first table.Space) bool {
	return len(paths) == 1 && !first.IsMember && !table.IsFolder(paths[0])
}

// list reads spaces in the order of the arguments, which --lambda and --steps follow.
func (r *reader) list(c collectionFlags) ([]input, error) {
	read, kind := table.ReadSpaces, r.flags.Input.As
	if len(c.Inputs) == 1 {
		read = table.ReadCollection
	}
	var sources []table.Space
	for path := range slices.Chunk(c.Inputs, 1) {
		more, err := read(path, r.spaceOptions(kind))
		if err != nil {
			return nil, err
		}
		sources = append(sources, more...)
	}
	inputs, err := r.describeAll(c, sources, kind)
	if err != nil {
		return nil, err
	}
	return inputs, r.finish(inputs)
}

func (r *reader) describeAll(c collectionFlags, sources []table.Space, kind table.Kind) ([]input, error) {
	r.session.protect(c.Inputs...)
	weights, weightsErr := r.filesFor(sources, "--weights", c.Weights)
	features, featuresErr := r.filesFor(sources, "--features", c.Features)
	if err := cmp.Or(weightsErr, featuresErr); err != nil {
		return nil, err
	}
	inputs := make([]input, len(sources))
	for i, source := range sources {
		var err error
		if inputs[i], err = r.describe(source, kind, pointFiles{weights[source.ID], features[source.ID]}); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// filesFor finds the file for each space's id in an optional folder. A lone space may have a file instead.
func (r *reader) filesFor(sources []table.Space, flag, folder string) (map[string]string, error) {
	if folder == "" {
		return nil, nil
	}
	r.session.protect(folder)
	if len(sources) == 1 && !table.IsFolder(folder) {
		return map[string]string{sources[0].ID: folder}, nil
	}
	files, err := table.FilesByID(folder)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		if files[source.ID] == "" {
			return nil, refuse("%s %s has no file for the id %q; it needs a folder with one for each space", flag, folder, source.ID)
		}
	}
	return files, nil
}
