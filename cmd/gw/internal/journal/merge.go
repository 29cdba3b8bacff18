package journal

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
)

// Merge combines the journals of all the shards of a job, in any order. An unsharded job has one.
func Merge(paths ...string) (*Result, error) {
	if len(paths) == 0 {
		return nil, fmt.Errorf("%w: there are no journals", ErrIncomplete)
	}
	m := merger{firstPath: paths[0], pathOfShard: map[int]string{}}
	for _, path := range paths {
		if err := withHeader(path, func(h Header, r io.Reader) error { return m.add(path, h, r) }); err != nil {
			return nil, err
		}
	}
	if err := m.checkShards(); err != nil {
		return nil, err
	}
	if err := m.checkPairs(); err != nil {
		return nil, err
	}
	return m.result()
}

// ReadHeader returns what a journal says of its job.
func ReadHeader(path string) (header Header, err error) {
	err = withHeader(path, func(h Header, _ io.Reader) error {
		header = h
		return nil
	})
	return header, err
}

// ReadRecords visits the intact records of a journal, finished or not, up to visit's first error.
func ReadRecords(path string, visit func(Record) error) error {
	return withHeader(path, func(h Header, records io.Reader) (failed error) {
		_, err := readRecords(records, h, func(rec Record) {
			if failed == nil {
				failed = visit(rec)
			}
		})
		return cmp.Or(failed, err)
	})
}

func withHeader(path string, read func(h Header, records io.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := bufio.NewReader(file)
	h, err := readHeader(r)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return read(h, r)
}

// merger holds records until they are known to fill the matrix, which may be far larger than they are.
type merger struct {
	job         Header
	firstPath   string
	pathOfShard map[int]string
	records     []Record
	done        pairSet
}

func (m *merger) add(path string, h Header, r io.Reader) error {
	if len(m.pathOfShard) == 0 {
		m.job = h
	}
	if err := h.checkSameJob(m.job); err != nil {
		return fmt.Errorf("%s, unlike %s: %w", path, m.firstPath, err)
	}
	if h.Shard.Count != m.job.Shard.Count {
		return fmt.Errorf("%s: %w: it holds shard %v, but %s holds %v", path, ErrMismatch, h.Shard, m.firstPath, m.job.Shard)
	}
	if other, seen := m.pathOfShard[h.Shard.Index]; seen {
		return fmt.Errorf("%s: %w: shard %v is also in %s", path, ErrMismatch, h.Shard, other)
	}
	m.pathOfShard[h.Shard.Index] = path
	_, err := readRecords(r, h, func(rec Record) {
		if p := h.pairOf(rec.I, rec.J); !m.done.has(p) {
			m.done.add(p)
			m.records = append(m.records, rec)
		}
	})
	return err
}

// maxNamed bounds the missing shards or pairs that a message lists.
const maxNamed = 10

func (m *merger) checkShards() error {
	count := m.job.Shard.Count
	var missing []string
	for i := 0; i < count && len(missing) < maxNamed; i++ {
		if _, seen := m.pathOfShard[i+1]; !seen {
			missing = append(missing, Shard{i + 1, count}.String())
		}
	}
	return incomplete("shards", missing, int64(count-len(m.pathOfShard)))
}

func (m *merger) checkPairs() error {
	ids := m.job.IDs
	var missing []string
	for i, j := range m.job.AllPairs() {
		if !m.done.has(pair{i, j}) {
			if missing = append(missing, fmt.Sprintf("(%q, %q)", ids[i], ids[j])); len(missing) == maxNamed {
				break
			}
		}
	}
	return incomplete("pairs", missing, m.job.pairCount()-int64(len(m.records)))
}

// incomplete names the first few of count missing things, if there are any.
func incomplete(things string, first []string, count int64) error {
	if count == 0 {
		return nil
	}
	list := strings.Join(first, ", ")
	if rest := count - int64(len(first)); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return fmt.Errorf("%w: missing %s: %s", ErrIncomplete, things, list)
}

func (m *merger) result() (*Result, error) {
	r := NewResult(m.job)
	for _, rec := range m.records {
		if err := r.Append(rec); err != nil {
			return nil, err
		}
	}
	r.Sort()
	return r, nil
}
