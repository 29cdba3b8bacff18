package main

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gromov/gromov/cmd/gw/internal/table"
)

// fixtures are small enough to solve by hand: two points at distances a and b have a discrepancy of (a−b)²/2.
var fixtures = map[string]string{
	"one.csv":            "0,1\n1,0\n",
	"three.csv":          "0,3\n3,0\n",
	"near.csv":           "x,y\n1.5,0\n1.5,1\n",
	"far.csv":            "x,y\n3,0\n0,4\n",
	"path.csv":           "source,target\nx,y\ny,z\n",
	"line.csv":           "source,target,length\np,q,1\nq,r,3\n",
	"split.csv":          "source,target\nw,x\ny,z\n",
	"uneven.csv":         "3\n1\n",
	"negative.csv":       "3\n-1\n",
	"colours.csv":        "5.0\n7.0\n",
	"swapped.csv":        "8.0\n6.0\n",
	"two.csv":            "id,d\nshort,1\nlong,3\n",
	"pairs/p1.csv":       "0,1\n1,0\n",
	"pairs/p3.csv":       "0,3\n3,0\n",
	"pairs/p10.csv":      "0,10\n10,0\n",
	"masses/short.csv":   "3\n1\n",
	"masses/long.csv":    "3\n1\n",
	"features/short.csv": "5.0\n5.0\n",
	"features/long.csv":  "7.0\n7.0\n",
}

// enterWorkspace moves the test to a new folder with the fixtures and the samples.
func enterWorkspace(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(filepath.Join(folder, "samples"), os.DirFS("../../samples")))
	t.Chdir(folder)
	for path, text := range fixtures {
		writeFile(t, path, text)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func readTable(t *testing.T, path string) *table.Table {
	t.Helper()
	found, err := table.ReadPoints(path, table.Options{})
	must(t, err)
	return found
}

// expect runs a command line, and checks its exit code and that its message has the given parts.
func expect(t *testing.T, ctx context.Context, code int, line string, parts ...string) (stdout string) {
	t.Helper()
	var out, message strings.Builder
	if got := run(ctx, strings.Fields(line), &out, &message); got != code || (code == exitSuccess) != (message.Len() == 0) {
		t.Fatalf("gw %s: exit code %d, want %d; message %q", line, got, code, &message)
	}
	for _, part := range parts {
		if !strings.Contains(filepath.ToSlash(message.String()), part) {
			t.Errorf("gw %s: the message %q lacks %q", line, &message, part)
		}
	}
	return out.String()
}

func succeed(t *testing.T, line string) string {
	t.Helper()
	return expect(t, t.Context(), exitSuccess, line)
}

// decode runs a command line with --json.
func decode[T any](t *testing.T, line string) (report T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(succeed(t, line+" --json")), &report))
	return report
}

func wantClose(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= 1e-9 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantText(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
