package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/gromov/gromov/gw"
	"github.com/gromov/gromov/gw/build"
)

const indexMembers, indexPoints = 10000, 64

// boxes returns clouds in boxes of random sides, many of which are alike.
func boxes(random *rand.Rand) [][]float64 {
	clouds := make([][]float64, indexMembers)
	for i := range clouds {
		sides := [...]float64{0.5 + random.Float64(), 0.5 + random.Float64(), 0.5 + random.Float64()}
		for k := range indexPoints * len(sides) {
			clouds[i] = append(clouds[i], sides[k%len(sides)]*random.Float64())
		}
	}
	return clouds
}

func distanceSpaces(b *testing.B, clouds ...[]float64) []gw.Space {
	spaces := make([]gw.Space, len(clouds))
	for i, cloud := range clouds {
		c, err := build.Distances(cloud, indexPoints, build.Euclidean)
		if err != nil {
			b.Fatal(err)
		}
		spaces[i] = gw.Space{N: indexPoints, C: c}
	}
	return spaces
}

func serialIndex(b *testing.B, spaces []gw.Space) *gw.Index {
	index, err := gw.NewIndex(spaces, gw.Options{Workers: 1})
	if err != nil {
		b.Fatal(err)
	}
	return index
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkIndexBuild also reports the memory that the index keeps, over that of its inputs.
func BenchmarkIndexBuild(b *testing.B) {
	spaces := distanceSpaces(b, boxes(rand.New(rand.NewPCG(1, 1)))...)
	var index *gw.Index
	before := liveBytes()
	for b.Loop() {
		index = serialIndex(b, spaces)
	}
	b.ReportMetric((liveBytes()-before)/(8*indexMembers*indexPoints*indexPoints), "×inputs")
	runtime.KeepAlive(index)
	runtime.KeepAlive(spaces)
}

// BenchmarkIndexQuery asks for jittered copies of members, and reports how often the member comes first.
func BenchmarkIndexQuery(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	clouds := boxes(random)
	index := serialIndex(b, distanceSpaces(b, clouds...))
	clouds = clouds[:200]
	for _, cloud := range clouds {
		for k := range cloud {
			cloud[k] += 0.02 * random.NormFloat64()
		}
	}
	queries := distanceSpaces(b, clouds...)
	for _, c := range []struct {
		k        int
		deadline time.Duration // 0 for none
	}{{5, time.Millisecond}, {5, 2 * time.Millisecond}, {5, 5 * time.Millisecond}, {1, 0}, {5, 0}} {
		b.Run(fmt.Sprintf("k=%d/deadline=%v", c.k, c.deadline), func(b *testing.B) {
			right := 0
			for i := 0; b.Loop(); i++ {
				ctx, cancel := context.Background(), func() {}
				if c.deadline > 0 {
					ctx, cancel = context.WithTimeout(ctx, c.deadline)
				}
				found, _ := index.Nearest(ctx, queries[i%len(queries)], c.k)
				if cancel(); len(found) > 0 && found[0].Index == i%len(queries) {
					right++
				}
			}
			b.ReportMetric(float64(right)/float64(b.N), "right")
		})
	}
}
