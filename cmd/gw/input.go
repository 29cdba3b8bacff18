package main

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gromov/gromov/cmd/gw/internal/table"
	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

// inputFlags mirror table.Options, and say how points and edges become relations.
type inputFlags struct {
	As             table.Kind   `enum:"matrix,points,edges,mesh,tu" default:"matrix" journal:"always" help:"What a file holds: a square matrix, points (one a row; see --metric), edges (two nodes and an optional length a row), a mesh (OBJ, OFF or PLY), or tu for a folder of TU graphs. FILE.npz:NAME is one array of an archive."`
	Metric         *string      `enum:"sqeuclidean,euclidean,cosine,correlation" placeholder:"NAME" help:"Distance between points: sqeuclidean (the default: SQUARED Euclidean, the fastest), euclidean, cosine or correlation."`
	UnitRows       bool         `help:"Scale each point to length 1 first."`
	Knn            int          `placeholder:"K" help:"Replace points or a matrix by the graph that joins each point to its K nearest others. Points then default to --metric euclidean."`
	Relation       *string      `enum:"geodesic,hops,adjacency" placeholder:"NAME" help:"What to compare in edges, meshes and --knn graphs: geodesic (the default: lengths of shortest paths), hops (their numbers of edges) or adjacency."`
	Directed       bool         `help:"Follow edges only from the first node to the second."`
	CapUnreachable bool         `help:"Put nodes that no path joins at the length of the longest path."`
	Scale          *string      `enum:"mean,median,max" placeholder:"NAME" help:"Divide each space's relations by their mean, median or max, so that units do not count."`
	Gaussian       float64      `placeholder:"SIGMA" help:"Replace each distance d, after --scale, by exp(-(d/SIGMA)^2), which suits --loss kl. Points then default to --metric euclidean."`
	OneHot         bool         `help:"Take each file of features for one label a point, such as its cell type. FILE:COLUMN names the column."`
	Header         table.Choice `enum:"auto,yes,no" default:"auto" journal:"-" help:"Whether the first row holds column names: auto, yes or no."`
	Index          table.Choice `enum:"auto,yes,no" default:"auto" journal:"-" help:"Whether the first column holds ids: auto, yes or no."`
	Delimiter      string       `default:"auto" journal:"-" help:"Between cells: auto, tab, space, or one of , ; : |"`
	Decimal        string       `default:"auto" journal:"-" help:"Decimal mark: auto, . or ,"`
	Columns        []string     `placeholder:"COLUMN" journal:"-" help:"The columns to read from each space's file, by name or by number from 1, as in x,y or 3-5."`
	NodeNames      bool         `journal:"-" help:"Take the nodes of an edge list as exact names, even integers and names that differ only in case."`
	ExactLabels    bool         `journal:"-" help:"Take labels that differ only in case or blanks for distinct ones."`
	Condensed      table.Choice `enum:"auto,yes,no" default:"auto" journal:"-" help:"Whether a collection's files hold an id and a condensed matrix a row: auto, yes or no."`
	MaxEntries     int          `placeholder:"N" journal:"-" help:"Most numbers in any one matrix (default: 2^28)."`
}

const squaredEuclidean, euclidean = "sqeuclidean", "euclidean"

var metrics = map[string]build.Metric{
	squaredEuclidean: build.SquaredEuclidean, euclidean: build.Euclidean,
	"cosine": build.Cosine, "correlation": build.Correlation,
}

// check refuses flags that suit none of the kinds of file, and would be ignored.
func (f *inputFlags) check(kinds []table.Kind) error {
	has := func(wanted ...table.Kind) bool {
		return slices.ContainsFunc(kinds, func(kind table.Kind) bool { return slices.Contains(wanted, kind) })
	}
	switch {
	case !has(table.Points) && (f.Metric != nil || f.UnitRows):
		return refuse("--metric and --unit-rows need --as points")
	case !has(table.Edges) && (f.Directed || f.NodeNames):
		return refuse("--directed and --node-names need --as edges")
	case !has(table.Matrix) && cmp.Or(f.Condensed, table.Auto) != table.Auto:
		return refuse("--condensed needs --as matrix")
	case !has(table.Edges, table.Mesh, table.TU) && f.Knn == 0 && (f.CapUnreachable || f.Relation != nil):
		return refuse("--relation and --cap-unreachable need a graph: --as edges, --as mesh, --as tu or --knn")
	case f.CapUnreachable && f.relation() == adjacency:
		return refuse("--relation adjacency follows no paths; leave out --cap-unreachable")
	case f.Knn < 0:
		return refuse("--knn is %d; it must be at least 1", f.Knn)
	case !has(table.Points, table.Matrix) && f.Knn > 0:
		return refuse("--knn needs --as points or --as matrix")
	case !has(table.Matrix, table.Points, table.Edges, table.Mesh) && f.Columns != nil:
		return refuse("--columns does not apply to --as tu")
	case !(f.Gaussian >= 0 && f.Gaussian <= math.MaxFloat64):
		return refuse("--gaussian is %g; it must be positive and finite, such as the median distance", f.Gaussian)
	}
	return nil
}

func valueOr[T any](flag *T, otherwise T) T {
	if flag == nil {
		return otherwise
	}
	return *flag
}

func (f *inputFlags) relation() string { return valueOr(f.Relation, geodesic) }

// metric returns the name of the distance between points, or "" for other inputs.
func (f *inputFlags) metric() string { return f.metricOf(f.As) }

func (f *inputFlags) metricOf(kind table.Kind) string {
	switch {
	case kind != table.Points:
		return ""
	case f.Gaussian > 0 || f.Knn > 0:
		return valueOr(f.Metric, euclidean)
	}
	return valueOr(f.Metric, squaredEuclidean)
}

// An input is a space and where it came from. The space has no relations until [reader.finish].
type input struct {
	gw.Space
	description               spaceDescription
	kind                      table.Kind
	labels                    []string // of the points, where they stand for the features
	source                    table.Space
	name                      string // for messages
	pointIDs                  []string
	weightsPath, featuresPath string
}

func (in input) axis() axis { return axis{in.N, in.pointIDs} }

// namedAxis numbers points without ids from 1, as --anchors does.
func (in input) namedAxis() axis {
	if in.pointIDs == nil {
		return axis{in.N, numbersUpTo(in.N)}
	}
	return in.axis()
}

func numbersUpTo(n int) []string {
	numbers := make([]string, n)
	for i := range numbers {
		numbers[i] = strconv.Itoa(i + 1)
	}
	return numbers
}

// checkPlanPath refuses a .npy plan in which the position of a numbered node would not give its number.
func (f *inputFlags) checkPlanPath(path string, inputs ...input) error {
	if f.NodeNames || !strings.EqualFold(filepath.Ext(path), ".npy") {
		return nil
	}
	for _, in := range inputs {
		if in.kind != table.Edges {
			continue
		}
		if node, found := in.source.Graph.FirstGap(); found {
			return refuse("%s: node %d is in no edge, so the later ones would shift in %s, which has no ids; write .csv, "+
				"or keep each such node with an edge to itself and --cap-unreachable", in.name, node, path)
		}
	}
	return nil
}

func spacesOf(inputs []input) []gw.Space {
	spaces := make([]gw.Space, len(inputs))
	for i, in := range inputs {
		spaces[i] = in.Space
	}
	return spaces
}

func idsOf(inputs []input) []string {
	ids := make([]string, len(inputs))
	for i, in := range inputs {
		ids[i] = in.source.ID
	}
	return ids
}
