package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// enterCollections adds condensed files of two-point spaces, whose ids tell their distances.
func enterCollections(t *testing.T) {
	enterWorkspace(t)
	writeFile(t, "old.csv", "cell_id,d_0_1\nc1,1\nc5,5\n=c9,9\n")
	writeFile(t, "new.csv", "cell_id,d_0_1\nc3,3\nc11,11\n")
	writeFile(t, "lone.csv", "cell_id,d_0_1\nc7,7\n")
}

func TestSeveralCondensedFilesAreOneCollection(t *testing.T) {
	enterCollections(t)
	got := decode[matrixReport](t, "pairwise old.csv three.csv new.csv lone.csv")
	wantText(t, "ids", fmt.Sprint(got.IDs), "[c7 c3 c11 c1 c5 =c9 three]")
	wantClose(t, "first row", got.Matrix[0], 0, 8, 8, 18, 2, 2, 8)
	wantText(t, "list", fmt.Sprint(decode[averageReport](t, "barycenter old.csv new.csv").IDs), "[c1 c5 =c9 c3 c11]")

	writeFile(t, "again.csv", readFile(t, "new.csv"))
	expect(t, t.Context(), exitBadInput, "pairwise new.csv again.csv", `"c3"`, "new.csv", "again.csv")
	writeFile(t, "either.csv", "a,3,4,5\nb,6,8,10\nc,1,1,1\n")
	expect(t, t.Context(), exitBadInput, "pairwise old.csv either.csv", "either.csv", "--condensed")
	wantText(t, "told", fmt.Sprint(decode[matrixReport](t, "pairwise lone.csv either.csv --condensed yes").IDs), "[a b c c7]")
	writeFile(t, "cloud.csv", "id,x,y,z\na,3,4,5\nb,6,8,10\n")
	expect(t, t.Context(), exitBadInput, "pairwise one.csv cloud.csv", "--as points")
	writeFile(t, "p.csv", "2.5\n")
	writeFile(t, "q.csv", "4.5\n")
	wantText(t, "numbered", fmt.Sprint(decode[matrixReport](t, "pairwise p.csv q.csv --condensed yes --index no").IDs), "[p:0 q:0]")
}

func TestAgainst(t *testing.T) {
	enterCollections(t)
	const job, want = "pairwise new.csv --against old.csv", "id,c1,c5,'=c9\nc3,2,2,18\nc11,50,18,2\n"
	wantText(t, "printed", succeed(t, job), want)
	wantText(t, "summary", succeed(t, job+" -o part.csv --plot part.svg"), "part.csv holds 2 spaces against 3\n")
	wantText(t, "journalled", readFile(t, "part.csv"), want)
	succeed(t, job+" -o shards.csv --shard 1/2")
	succeed(t, job+" -o shards.csv --shard 2/2")
	wantText(t, "merged", succeed(t, "merge shards.csv.1-of-2.journal shards.csv.2-of-2.journal"), want)
	expect(t, t.Context(), exitBadInput, "pairwise new.csv old.csv -o part.csv", "another job")

	got := decode[matrixReport](t, "pairwise three.csv --against pairs --against lone.csv")
	wantText(t, "columns", fmt.Sprint(got.IDs, got.Against), "[three] [c7 p1 p3 p10]")
	wantClose(t, "one square matrix", slices.Concat(got.Matrix...), 8, 2, 0, 24.5)
}

func TestLongForm(t *testing.T) {
	enterCollections(t)
	writeFile(t, "flat.csv", "id,d_0_1\na,0\n@b,2\n")
	const header = "first_object,second_object,gw_distance\n"
	want := header + fmt.Sprintf("a,'@b,%v\n", metricOf(2))
	for i, flags := range []string{"", "--value metric"} {
		wantText(t, flags, succeed(t, "pairwise flat.csv --long "+flags), want)
		succeed(t, fmt.Sprintf("pairwise flat.csv -o %d.csv %s", i, flags))
		wantText(t, "merged", succeed(t, fmt.Sprintf("merge --long %d.csv.journal", i)), want)
	}
	for line, rows := range map[string]int{"pairwise old.csv --loss kl --gaussian 9": 6, "pairwise lone.csv --against old.csv": 3} {
		if got := strings.Count(succeed(t, line+" --long"), "\n") - 1; got != rows {
			t.Errorf("gw %s: %d pairs, want %d", line, got, rows)
		}
	}
	expect(t, t.Context(), exitBadInput, "pairwise old.csv --long -o all.npy", ".csv")
	expect(t, t.Context(), exitBadInput, "pairwise old.csv --long --json", "--json")
}

func TestReuse(t *testing.T) {
	enterCollections(t)
	succeed(t, "pairwise old.csv -o a.csv")
	succeed(t, "pairwise new.csv --against old.csv -o b.csv")
	const job = "pairwise old.csv new.csv --reuse a.csv.journal --reuse b.csv.journal"
	want := succeed(t, "pairwise old.csv new.csv")
	wantText(t, "in memory", succeed(t, job), want)
	solved := 0
	for _, shard := range []string{"1/2", "2/2"} {
		r := decode[shardReport](t, job+" -o all.csv --shard "+shard)
		solved += r.Pairs - r.Resumed
	}
	if solved != 3 {
		t.Errorf("solved %d pairs, want the 3 among the new spaces", solved)
	}
	wantText(t, "sharded", succeed(t, "merge all.csv.1-of-2.journal all.csv.2-of-2.journal"), want)

	expect(t, t.Context(), exitBadInput, job+" --seed 1", "other options")
	expect(t, t.Context(), exitBadInput, job+" --relative-epsilon 1", "--epsilon")
	expect(t, t.Context(), exitBadInput, job+" --reuse absent.journal", "absent.journal")
	expect(t, t.Context(), exitBadInput, "pairwise new.csv --reuse a.csv.journal", `"c1"`)
	writeFile(t, "old.csv", strings.Replace(readFile(t, "old.csv"), "c5,5", "c5,6", 1))
	expect(t, t.Context(), exitBadInput, job+" -o changed.csv", "other numbers")
	if _, err := os.Stat("changed.csv.journal"); err == nil {
		t.Error("the refused job left a journal")
	}
}

func TestQueriesInTheCollectionsFormat(t *testing.T) {
	enterCollections(t)
	wantText(t, "many", succeed(t, "nearest old.csv -q new.csv -k 1"), "query,id,discrepancy\nc3,c1,2\nc11,'=c9,2\n")
	wantText(t, "one", succeed(t, "nearest old.csv -q lone.csv -k 1"), "query,id,discrepancy\nc7,c5,2\n")
	wantText(t, "each", succeed(t, "nearest new.csv --each"), "query,id,discrepancy\nc3,c11,32\nc11,c3,32\n")

	writeFile(t, "classes.csv", "id,class\nc9,unused\nc1,small\nc5,large\n'=c9,large\n")
	wantText(t, "tie", succeed(t, "nearest old.csv -q one.csv -k 2 --classes classes.csv"), "query,predicted\none,small\n")
	wantText(t, "majority", succeed(t, "nearest old.csv -q one.csv -k 3 --classes classes.csv"), "query,predicted\none,large\n")
	expect(t, t.Context(), exitBadInput, "nearest old.csv --each --classify", "--classes")
}
