// Package journal stores the finished pairs of a job, so that the job can be killed and
// resumed, or split into shards and merged. docs/formats.md describes the file.
package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// The kinds of refusal, for errors.Is. None of them changes a file.
var (
	// ErrFormat reports a file that is not a journal this version can read.
	ErrFormat = errors.New("not a readable journal")
	// ErrMismatch reports a journal of other inputs, other options or another shard.
	ErrMismatch = errors.New("the journal belongs to another job")
	// ErrLocked reports a journal that is open elsewhere.
	ErrLocked = errors.New("another process is using the journal")
	// ErrIncomplete reports journals that lack shards or pairs.
	ErrIncomplete = errors.New("the job is not finished")
)

// Journal is an open journal file. It is safe for concurrent use.
type Journal struct {
	header  Header
	file    *os.File
	resumed Tally

	mu   sync.Mutex
	done pairSet
	end  int64 // where the next record goes
}

// Open resumes the journal at path, which must have the given header, or creates it.
func Open(path string, header Header) (*Journal, error) {
	if err := header.Shard.check(); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	j := &Journal{header: header, file: file, resumed: Tally{}}
	if err = lock(file); err == nil {
		err = j.resume()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return j, nil
}

// resume loads the finished pairs and drops a torn tail.
func (j *Journal) resume() error {
	encoded := j.header.encode()
	j.end = int64(len(encoded))
	start, err := io.ReadAll(io.NewSectionReader(j.file, 0, j.end))
	if err != nil {
		return err
	}
	if len(start) < len(encoded) && bytes.HasPrefix(encoded, start) { // new, or killed while being created
		_, err := j.file.WriteAt(encoded, 0)
		return cmp.Or(err, j.file.Sync())
	}
	r := bufio.NewReader(j.file)
	found, err := readHeader(r)
	if err != nil {
		return err
	}
	if err := found.checkSameJob(j.header); err != nil {
		return err
	}
	if found.Shard != j.header.Shard {
		return fmt.Errorf("%w: it holds shard %v, not %v", ErrMismatch, found.Shard, j.header.Shard)
	}
	length, err := readRecords(r, found, func(rec Record) {
		j.done.add(j.header.pairOf(rec.I, rec.J))
		j.resumed[rec.Solver]++
	})
	if err != nil {
		return err
	}
	j.end += length
	return j.file.Truncate(j.end)
}

// Resumed counts the pairs that the journal held when it was opened.
func (j *Journal) Resumed() Tally { return j.resumed }

// Done reports whether the journal holds a pair, in either order if the job is symmetric.
func (j *Journal) Done(row, col int) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.done.has(j.header.pairOf(row, col))
}

// Empty reports whether the journal holds no pair.
func (j *Journal) Empty() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.end == int64(len(j.header.encode()))
}

// Append hands a record to the operating system in one write, so it outlives the process.
func (j *Journal) Append(rec Record) error {
	if err := j.header.checkPair(rec); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	// After a short write the offset stays, so that the next record covers the torn one.
	if _, err := j.file.WriteAt(rec.encode(), j.end); err != nil {
		return err
	}
	j.end += recordSize
	j.done.add(j.header.pairOf(rec.I, rec.J))
	return nil
}

// Close flushes the journal to disk and releases it.
func (j *Journal) Close() error {
	return errors.Join(j.file.Sync(), j.file.Close())
}
