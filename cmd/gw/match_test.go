package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

func enterMatchWorkspace(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "named.csv", "id,x,y\n=a,0,0\n\"b,c\",1,0\nd,4,0\n")
	writeFile(t, "plain.csv", "0.5,4\n0.5,0\n0.5,1\n")
	writeFile(t, "kinds.csv", "id,label\nd,T cell\n=a,@home\n\"b,c\",-1\n")
	writeFile(t, "umap.csv", "id,u\nd,30\n=a,10\n\"b,c\",20\n")
}

func TestMatchPrintsIDsAsText(t *testing.T) {
	enterMatchWorkspace(t)
	got := succeedWithNote(t, "match --as points named.csv plain.csv", "the discrepancy is", "standard error of 0")
	wantText(t, "rows", got, fmt.Sprintf("source,target,mass\n'=a,2,%v\n\"b,c\",3,%[1]v\nd,1,%[1]v\n", 1./3))
	succeed(t, "match --as points named.csv plain.csv -o rows.csv")
	wantText(t, "file", readFile(t, "rows.csv"), got)
	for _, partner := range []string{"1", "2"} {
		wantText(t, "anchored", decode[matchReport](t, "match one.csv three.csv --anchors 1:"+partner).Target[0], partner)
	}
}

func TestTransfersGoEitherWay(t *testing.T) {
	enterMatchWorkspace(t)
	for _, command := range []string{"match -o rows.csv", "distance"} {
		for _, flags := range []string{
			"named.csv plain.csv --labels-a kinds.csv --coordinates-a umap.csv --project-b onto.csv --project-a back.csv",
			"plain.csv named.csv --labels-b kinds.csv --coordinates-b umap.csv --project-a onto.csv --project-b back.csv",
		} {
			succeed(t, command+" --as points --output-labels found.csv "+flags)
			wantText(t, flags, readFile(t, "found.csv"), "id,label,share\n1,\"T cell\",1\n2,'@home,1\n3,-1,1\n")
			wantClose(t, flags, append(readTable(t, "onto.csv").Data, readTable(t, "back.csv").Data...), 30, 10, 20, 0.5, 0, 0.5, 1, 0.5, 4)
		}
	}
}

func writeCloud(t *testing.T, path string, n int, seed uint64) {
	random, cloud := rand.New(rand.NewPCG(seed, 0)), table.Table{Rows: n, Cols: 3}
	for range n {
		cloud.Data = append(cloud.Data, 4*random.Float64()*random.Float64(), 2*random.Float64(), 1+random.Float64())
	}
	must(t, cloud.Save(path))
}

func TestMatchComparesWhatDistanceDoes(t *testing.T) {
	enterWorkspace(t)
	writeCloud(t, "a.npy", 12, 1)
	writeCloud(t, "b.npy", 9, 2)
	const points, edges = "--as points a.npy b.npy ", "--as edges samples/tram.csv samples/bus.csv "
	for _, flags := range []string{
		points, points + "--scale max", points + "--metric euclidean --scale mean", points + "--metric cosine --scale median",
		points + "--metric correlation", points + "--knn 4 --scale max", points + "--knn 4 --relation hops --scale mean",
		points + "--knn 5 --metric correlation", points + "--knn 4 --metric sqeuclidean", points + "--knn 1 --cap-unreachable",
		points + "--gaussian 2", edges + "--scale median", edges + "--relation adjacency", edges + "--directed --cap-unreachable",
	} {
		got, want := decode[matchReport](t, "match "+flags), decode[distanceReport](t, "distance "+flags)
		wantClose(t, flags, []float64{got.Discrepancy / want.Discrepancy}, 1)
	}
}

func TestMatchFormsNoMatrix(t *testing.T) {
	t.Chdir(t.TempDir())
	writeCloud(t, "a.npy", 1200, 1)
	for _, flags := range []string{"--metric euclidean --scale max", "--metric cosine", "--knn 8 --cap-unreachable --scale mean"} {
		line := "--as points --max-entries 1000000 a.npy a.npy " + flags
		expect(t, t.Context(), exitBadInput, "distance "+line, "--max-entries", "gw match takes")
		if got := decode[matchReport](t, "match "+line); got.Arcs < 1200 || !(math.Abs(got.Discrepancy) < 0.01) {
			t.Errorf("%s: a copy has %d arcs and a discrepancy of %v", flags, got.Arcs, got.Discrepancy)
		}
	}
}

func TestMatchRefusals(t *testing.T) {
	enterMatchWorkspace(t)
	writeFile(t, "downhill.csv", "p,q,1\nq,r,-1\n")
	writeFile(t, "clumps.csv", "0.5\n1\n10\n11\n")
	var chain strings.Builder
	for i := range maxEmbedded {
		fmt.Fprintf(&chain, "%d,%d\n", i, i+1)
	}
	writeFile(t, "chain.csv", chain.String())
	const points, edges = "match --as points named.csv plain.csv ", "match --as edges path.csv "
	for line, want := range map[string]string{
		edges + "split.csv --scale mean":                             "the graph of split.csv has 2 components, of 2, 2 vertices",
		"match --as points --knn 1 clumps.csv clumps.csv":            "or raise --knn; or pass --cap-unreachable",
		edges + "split.csv --cap-unreachable --max-entries 15":       "split.csv: --cap-unreachable, on a graph in several pieces, needs the whole matrix, but 4×4",
		edges + "chain.csv --relation adjacency --max-entries 20000": "chain.csv: --relation adjacency needs the whole matrix",
		edges + "downhill.csv":                                       `downhill.csv: the edge from node "q" to node "r" has the length -1`,
		edges + "chain.csv --plot match.png":                         "chain.csv cannot be drawn: it has no coordinates",
		edges + "line.csv --project-a onto.csv":                      "line.csv has no coordinates to project onto; pass --coordinates-b",
		points + "--epsilon 1":                                       "--epsilon would be ignored",
		points + "--anchors d:4":                                     "a number from 1 to 3",
		points + "-o rows.npy":                                       "use .csv",
		points + "--labels-a kinds.csv":                              "--output-labels",
		points + "--labels-a kinds.csv --output-labels kinds.csv":    "is an input",
		points + "--coordinates-a umap.csv":                          "--coordinates-a would be ignored",
		points + "--project-a x.csv --output-mass-b x.csv":           "written twice",
	} {
		wantText(t, line, expect(t, t.Context(), exitBadInput, line, want), "")
	}
}
