package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// enterRecipe moves to a new folder, and returns the command lines under a heading of the manual.
func enterRecipe(t *testing.T, heading string) (lines []string) {
	_, section, _ := strings.Cut(readFile(t, "../../docs/recipes.md"), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(strings.ReplaceAll(section, "\\\n", ""), "\n## ")
	for _, match := range regexp.MustCompile(`(?m)^gw (.*)$`).FindAllStringSubmatch(section, -1) {
		lines = append(lines, match[1])
	}
	if lines == nil {
		t.Fatalf("the manual has no recipe %q", heading)
	}
	t.Chdir(t.TempDir())
	return lines
}

// partners returns the column with the most mass in each row of a plan.
func partners(plan *table.Table) (columns []int) {
	for row := range slices.Chunk(plan.Data, plan.Cols) {
		columns = append(columns, slices.Index(row, slices.Max(row)))
	}
	return columns
}

func TestRecipeAlignsCells(t *testing.T) {
	lines := enterRecipe(t, "Align two measurements of cells")
	// Cells along a trajectory with a fork, in two assays of unlike units, features and depths.
	const cells, fork, trunk = 60, 9, 43 // arms of 9, 33 and 17, since equal ones could be exchanged
	random := rand.New(rand.NewPCG(1, 1))
	for path, features := range map[string]int{"atac.npy": 19, "rna.npy": 10} {
		assay := table.Table{Rows: cells, Cols: features}
		for cell := range cells {
			x, y := float64(cell), 0.0
			if cell >= trunk {
				x, y = fork, float64(cell-trunk+1)
			}
			depth := math.Pow(float64(features), 4) * (1 + random.Float64())
			profile := append([]float64{x - fork, fork - x, y, -y, 200, -200}, make([]float64, features-6)...)
			for _, level := range profile {
				assay.Data = append(assay.Data, depth*(level+0.1*random.NormFloat64()))
			}
		}
		must(t, assay.Save(path))
	}
	types := strings.Repeat("stem\n", fork) + strings.Repeat("trunk\n", trunk-fork) + strings.Repeat("branch\n", cells-trunk)
	writeFile(t, "rna_types.txt", types)
	succeed(t, strings.Replace(lines[0], "--knn 109", "--knn 4", 1))
	found, err := table.ReadLabels("atac_types.csv", cells, nil, table.Options{})
	must(t, err)
	wrong := 0
	for cell, label := range strings.Fields(types) {
		if found[cell] != label {
			wrong++
		}
	}
	if aligned := readTable(t, "aligned.npy"); wrong > cells/10 || aligned.Rows != cells || aligned.Cols != 10 {
		t.Errorf("%d labels are wrong, and the projection is %d×%d", wrong, aligned.Rows, aligned.Cols)
	}
	var offset float64
	for cell, partner := range partners(readTable(t, "plan.npy")) {
		offset += math.Abs(float64(cell-partner)) / cells
	}
	if offset > 2 {
		t.Errorf("cells are matched %g places from themselves on average", offset)
	}
}

func TestRecipeMatchesMeshes(t *testing.T) {
	lines := enterRecipe(t, "Match two meshes")
	// A tapering strip, flat and rolled up, with more vertices than the dense solver is used for.
	const length, width, n = 80, 12, 80 * 12
	renamed := rand.New(rand.NewPCG(4, 4)).Perm(n)
	var flat, flatFaces, rolledFaces strings.Builder
	rolled := make([]string, n)
	for v := range n {
		x := float64(v / width)
		y := float64(v%width) * (1 + x/length)
		fmt.Fprintln(&flat, "v", x, y, 0)
		rolled[renamed[v]] = fmt.Sprintln(20*math.Sin(x/20), y, 20*math.Cos(x/20))
		if v%width > 0 && v >= width {
			fmt.Fprintln(&flatFaces, "f", v+1, v, v-width, v-width+1)
			fmt.Fprintln(&rolledFaces, 4, renamed[v], renamed[v-1], renamed[v-width-1], renamed[v-width])
		}
	}
	writeFile(t, "first.obj", flat.String()+flatFaces.String())
	writeFile(t, "second.off", fmt.Sprintln("OFF", n, (length-1)*(width-1), 0)+strings.Join(rolled, "")+rolledFaces.String())
	anchors := fmt.Sprintf("--anchors 0:%d,%d:%d,%d:%d", renamed[0], width-1, renamed[width-1], n-1, renamed[n-1])
	succeed(t, regexp.MustCompile(`--anchors \S+`).ReplaceAllString(lines[0], anchors))
	var offset float64
	for row := range strings.Lines(strings.TrimPrefix(readFile(t, "pairs.csv"), "source,target,mass\n")) {
		var source, target int
		var mass float64
		_, err := fmt.Sscanf(row, "%d,%d,%g", &source, &target, &mass)
		must(t, err)
		partner := slices.Index(renamed, target)
		offset += mass * math.Hypot(float64(source/width-partner/width), float64(source%width-partner%width))
	}
	if moved := readTable(t, "moved.csv"); offset > 1 || moved.Rows != n || moved.Cols != 3 {
		t.Errorf("vertices are matched %g edges from themselves on average, and the projection is %d×%d", offset, moved.Rows, moved.Cols)
	}
}

func TestRecipeAlignsNetworks(t *testing.T) {
	lines := enterRecipe(t, "Align two networks")
	const nodes, links = 60, 3
	random := rand.New(rand.NewPCG(2, 2))
	renamed := random.Perm(nodes)
	var first, second strings.Builder
	for node := range nodes {
		for range links {
			other := random.IntN(nodes)
			fmt.Fprintf(&first, "%d,%d\n", node, other)
			fmt.Fprintf(&second, "%d,%d\n", renamed[node], renamed[other])
		}
	}
	writeFile(t, "first.csv", first.String())
	writeFile(t, "second.csv", second.String()+"0,9\n5,7\n30,41\n")
	succeed(t, lines[0])
	for node, partner := range renamed {
		wantInFile(t, "pairs.csv", fmt.Sprintf("\n%d,%d,0.01666", node, partner))
	}
}

func TestRecipeClassifiesGraphs(t *testing.T) {
	lines := enterRecipe(t, "Classify graphs by their nearest neighbours")
	// Chains and stars, whose first atoms are of another element.
	files := map[string]string{}
	first := 1
	for graph := range 12 {
		isStar, size := graph%2, 8+graph/6
		files["graph_labels"] += fmt.Sprintln(1 - 2*isStar)
		for node := range size {
			files["graph_indicator"] += fmt.Sprintln(graph + 1)
			files["node_labels"] += fmt.Sprintln(min(node, 1))
			if node > 0 {
				files["A"] += fmt.Sprintf("%d, %d\n%[2]d, %[1]d\n", first+node, first+(node-1)*(1-isStar))
			}
		}
		first += size
	}
	for name, text := range files {
		writeFile(t, "MUTAG/MUTAG_"+name+".txt", text)
	}
	for _, line := range lines {
		if got := succeedWithNote(t, line, "100.0% of the 12"); !strings.HasPrefix(got, "query,predicted,class\n1,1,1\n2,-1,-1\n") {
			t.Errorf("gw %s printed %q", line, got)
		}
	}
	got := decode[distanceReport](t, "distance --as tu --feature-weight 1 MUTAG:1 MUTAG:12")
	wantClose(t, "the shares of the other element", []float64{got.Discrepancy}, 2*(1./8-1./9))
}

func TestRecipeAddsNeurons(t *testing.T) {
	lines := enterRecipe(t, "Add ten neurons to ninety")
	random := rand.New(rand.NewPCG(3, 3))
	for path, ids := range map[string][2]int{"cells.csv": {0, 9}, "new.csv": {9, 15}} {
		text := "cell_id,d_0_1,d_0_2,d_0_3,d_1_2,d_1_3,d_2_3"
		for id := ids[0]; id < ids[1]; id++ {
			text += fmt.Sprint("\n", 314804000+id)
			for range 6 {
				text += fmt.Sprint(",", 20+20*random.Float64())
			}
		}
		writeFile(t, path, text)
	}
	classes := "cell_id,layer,dendrite_type\n"
	for id := range 9 {
		classes += fmt.Sprintf("%d,4,%s\n", 314804000+id, []string{"spiny", "aspiny"}[id%2])
	}
	writeFile(t, "labels.csv", classes)
	for _, line := range lines {
		succeed(t, line)
	}
	wantInFile(t, "map.svg", ">spiny (5)<", "no label (6)", "314804014")
	wantText(t, "grown", readFile(t, "hundred.csv"), succeed(t, "pairwise cells.csv new.csv"))
	wantText(t, "long", readFile(t, "cajal.csv"), succeed(t, "pairwise cells.csv new.csv --long"))
}
