package journal

import (
	"bytes"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func job() Header {
	return Header{Inputs: "in", Options: "loss=square", IDs: []string{"a", "b", "c"}, Symmetric: true, Shard: Shard{1, 1}}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "job.journal")
	must(t, os.WriteFile(path, content, 0o666))
	return path
}

func contentOf(t *testing.T, path string) []byte {
	content, err := os.ReadFile(path)
	must(t, err)
	return content
}

func wantError(t *testing.T, err, kind error, text string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %q with %q", err, kind, text)
	}
}

// finish appends the missing pairs of a shard concurrently, and returns how many there were.
func finish(t *testing.T, path string, h Header) (computed int) {
	j, err := Open(path, h)
	must(t, err)
	var workers sync.WaitGroup
	for row, col := range h.Pairs([]int{5, 7, 6}) {
		if j.Done(row, col) {
			continue
		}
		computed++
		workers.Go(func() {
			if err := j.Append(Record{row, col, float64(10*row + col), row == 1 && col == 2, 7}); err != nil {
				t.Error(err)
			}
		})
	}
	workers.Wait()
	must(t, j.Close())
	return computed
}

func wantMerged(t *testing.T, values []float64, pairs int, paths ...string) {
	t.Helper()
	got, err := Merge(paths...)
	must(t, err)
	got.Job, got.done = Header{IDs: got.Job.IDs}, pairSet{}
	if want := (&Result{Job: Header{IDs: job().IDs}, Values: values, NotConverged: [][2]int{{1, 2}}, Solvers: Tally{7: pairs}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var symmetricValues = []float64{0, 1, 2, 1, 11, 12, 2, 12, 22}

func TestRowsAgainstColumns(t *testing.T) {
	h := job()
	h.Rows, h.Symmetric = 2, false
	folder := t.TempDir()
	paths := []string{filepath.Join(folder, "1"), filepath.Join(folder, "2")}
	for i, path := range paths {
		h.Shard = Shard{i + 1, 2}
		finish(t, path, h)
	}
	wantMerged(t, []float64{2, 12}, 2, paths...)
	h.Rows = 1
	_, err := Open(paths[1], h)
	wantError(t, err, ErrMismatch, "rows and columns")
	if version := word(job().encode()[len(magic):], 0); version != 1 {
		t.Errorf("a job of all pairs has version %d, which older programs refuse", version)
	}
}

func TestResumesAfterAKillAtAnyPoint(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new.journal")
	finish(t, path, job())
	whole, headerSize := contentOf(t, path), len(job().encode())
	for length := len(whole); length >= 0; length -= 8 {
		must(t, os.WriteFile(path, whole[:length], 0o666))
		if got, want := finish(t, path, job()), 6-max(length-headerSize, 0)/recordSize; got != want {
			t.Errorf("cut at byte %d: computed %d pairs, want %d", length, got, want)
		}
		wantMerged(t, symmetricValues, 6, path)
	}
}

func TestDamagedRecordCostsOnePair(t *testing.T) {
	path := tempFile(t, nil)
	finish(t, path, job())
	content := contentOf(t, path)
	content[len(content)-3*recordSize+15] ^= 1
	path = tempFile(t, append(content, make([]byte, 2*recordSize)...))
	if got := finish(t, path, job()); got != 1 {
		t.Errorf("computed %d pairs, want 1", got)
	}
	wantMerged(t, symmetricValues, 6, path)
}

func TestAppendReachesTheFileBeforeClose(t *testing.T) {
	path := tempFile(t, nil)
	j, err := Open(path, job())
	must(t, err)
	defer j.Close()
	must(t, j.Append(Record{I: 2, J: 1, Value: 0.5, NotConverged: true}))
	if !j.Done(1, 2) || j.Done(1, 1) || j.Append(Record{I: 3}) == nil {
		t.Error("want (1, 2) done, (1, 1) not, and (3, 0) refused")
	}
	// The bytes are spelled out because journals outlive the program that wrote them.
	const want = "47574a4f55524e4c0100000030000000010000000100000001000000" +
		"02000000696e0b0000006c6f73733d73717561726501000000610100000062010000006373d7f32a" +
		"020000000100000001000000000000000000e03f2eeece18"
	if got := hex.EncodeToString(contentOf(t, path)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefusalsLeaveTheFileAlone(t *testing.T) {
	with := func(change func(*Header)) []byte {
		h := job()
		change(&h)
		return append(h.encode(), "torn"...)
	}
	flipped := func(i int) []byte {
		content := job().encode()
		content[i] ^= 2
		return content
	}
	for _, c := range []struct {
		content []byte
		kind    error
		text    string
	}{
		{with(func(h *Header) { h.Inputs = "x" }), ErrMismatch, "other inputs"},
		{with(func(h *Header) { h.IDs = h.IDs[:1] }), ErrMismatch, "other ids"},
		{with(func(h *Header) { h.Options = "loss=kl" }), ErrMismatch, `other options, "loss=kl"`},
		{with(func(h *Header) { h.Symmetric = false }), ErrMismatch, "symmetric"},
		{with(func(h *Header) { h.Shard = Shard{2, 3} }), ErrMismatch, "shard 2/3"},
		{[]byte("1,2\n"), ErrFormat, ""},
		{flipped(len(magic)), ErrFormat, "version 3"},
		{flipped(len(magic) + 7), ErrFormat, "damaged"},
		{flipped(33), ErrFormat, "damaged"},
	} {
		path := tempFile(t, c.content)
		_, err := Open(path, job())
		wantError(t, err, c.kind, c.text)
		if !bytes.Equal(contentOf(t, path), c.content) {
			t.Errorf("%v: the file changed", err)
		}
	}
}

func TestOneWriterAtATime(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("no file locks")
	}
	path := tempFile(t, nil)
	first, err := Open(path, job())
	must(t, err)
	defer first.Close()
	_, err = Open(path, job())
	wantError(t, err, ErrLocked, path)
}

func TestMerge(t *testing.T) {
	shard := func(index, count int, options string) string {
		h, path := job(), tempFile(t, nil)
		h.Symmetric, h.Shard, h.Options = false, Shard{index, count}, options
		finish(t, path, h)
		return path
	}
	one, two, three := shard(1, 3, ""), shard(2, 3, ""), shard(3, 3, "")
	wantMerged(t, []float64{0, 1, 2, 10, 11, 12, 20, 21, 22}, 9, three, one, two)

	for _, c := range []struct {
		paths []string
		kind  error
		text  string
	}{
		{nil, ErrIncomplete, "no journals"},
		{[]string{two}, ErrIncomplete, "missing shards: 1/3, 3/3"},
		{[]string{shard(1, 20, "")}, ErrIncomplete, "11/20 and 9 more"},
		{[]string{tempFile(t, job().encode())}, ErrIncomplete, `missing pairs: ("a", "a"), ("a", "b")`},
		{[]string{one, two, two}, ErrMismatch, "shard 2/3 is also in"},
		{[]string{one, shard(2, 2, "")}, ErrMismatch, "shard 2/2"},
		{[]string{one, shard(2, 3, "x")}, ErrMismatch, "other options"},
	} {
		_, err := Merge(c.paths...)
		wantError(t, err, c.kind, c.text)
	}
}

// FuzzJournal supplies the header's checksum, which the fuzzer could not guess.
func FuzzJournal(f *testing.F) {
	encoded := job().encode()
	f.Add(encoded[:len(encoded)-wordSize], Record{I: 1, J: 2}.encode())
	f.Fuzz(func(t *testing.T, header, records []byte) {
		content := append(appendChecksum(slices.Clone(header)), records...)
		r := bytes.NewReader(content)
		h, err := readHeader(r)
		if err != nil {
			wantError(t, err, ErrFormat, "")
			return
		}
		if !bytes.HasPrefix(content, h.encode()) {
			t.Fatalf("%+v encodes differently", h)
		}
		_, err = readRecords(r, h, func(rec Record) {
			if !h.Contains(rec.I, rec.J) {
				t.Errorf("%+v is outside the job", rec)
			}
		})
		must(t, err)
	})
}
