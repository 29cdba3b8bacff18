package journal

import (
	"math"
	"slices"
	"testing"
)

func TestShardsPartitionThePairsEvenly(t *testing.T) {
	var sizes []int
	for i := range 40 {
		sizes = append(sizes, 10+i*i%97)
	}
	largest := cost(slices.Max(sizes), slices.Max(sizes))
	for _, symmetric := range []bool{true, false} {
		var want []pair
		var total float64
		for i, a := range sizes {
			for j, b := range sizes {
				if i <= j || !symmetric {
					want = append(want, pair{i, j})
					total += float64(a * b * (a + b))
				}
			}
		}
		for _, count := range []int{1, 3, 16, 2000} {
			var got []pair
			for index := 1; index <= count; index++ {
				var load float64
				for i, j := range (Header{IDs: make([]string, len(sizes)), Symmetric: symmetric, Shard: Shard{index, count}}).Pairs(sizes) {
					got = append(got, pair{i, j})
					load += cost(sizes[i], sizes[j])
				}
				if even := total / float64(count); math.Abs(load-even) > largest {
					t.Errorf("shard %d/%d costs %g, want about %g", index, count, load, even)
				}
			}
			if !slices.Equal(got, want) {
				t.Errorf("%d shards do not hold every pair once", count)
			}
		}
	}
}

func TestShardText(t *testing.T) {
	var s Shard
	if err := s.UnmarshalText([]byte("2/3")); err != nil || s != (Shard{2, 3}) {
		t.Errorf("got %v, %v", s, err)
	}
	for _, text := range []string{"", "2", "0/3", "4/3", "1/3x"} {
		if s.UnmarshalText([]byte(text)) == nil {
			t.Errorf("accepted %q", text)
		}
	}
}
