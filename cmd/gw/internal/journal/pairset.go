package journal

// pair is a row and a column of the result.
type pair struct{ i, j int }

// pairSet is a sparse bit set, since a shard holds a small part of a matrix that may be huge.
// The zero value is empty.
type pairSet struct {
	words map[pair]uint64 // by row and by column/64
}

func (s *pairSet) add(p pair) {
	if s.words == nil {
		s.words = map[pair]uint64{}
	}
	s.words[pair{p.i, p.j / 64}] |= 1 << (uint(p.j) % 64)
}

func (s *pairSet) has(p pair) bool {
	return s.words[pair{p.i, p.j / 64}]&(1<<(uint(p.j)%64)) != 0
}
