package multiscale

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gromov/gromov/gw/internal/mem"
	"github.com/gromov/gromov/gw/internal/simplex"
	"github.com/gromov/gromov/kernels"
)

// A placed flow has its position along a few random directions of the chart.
type placed struct {
	position [directions]float32
	simplex.Flow
}

// A chunk is a range of the placed flows that one worker cuts into blocks, and what comes of them.
type chunk struct {
	placed  []placed
	flows   []simplex.Flow
	moments mem.Matrix
	rise    float64
}

// pass cuts the flows into blocks of up to a size, by random halvings in the chart, and solves each under the
// tangent. It returns how far the gain rose, and changes nothing if it is interrupted.
func (m *matcher) pass(size int) (rise float64, err error) {
	m.passes++
	if err := m.place(); err != nil {
		return 0, err
	}
	chunks := []chunk{{placed: m.placed}}
	for depth := 0; len(m.placed) > max(chunkFlows, size)<<depth; depth++ {
		halves := make([]chunk, 2*len(chunks))
		if err := m.each(len(chunks), func(_ *mem.Workspace, _ *worker, k int) error {
			halves[2*k].placed, halves[2*k+1].placed = cut(chunks[k].placed, m.random(len(chunks)+k))
			return nil
		}); err != nil {
			return 0, err
		}
		chunks = halves
	}
	if err := m.each(len(chunks), func(w *mem.Workspace, own *worker, k int) error {
		c := &chunks[k]
		c.flows, c.moments = make([]simplex.Flow, 0, len(c.placed)+len(c.placed)/8), m.newMoments()
		err := m.improve(w, &own.blocks, c, c.placed, size, m.random(len(chunks)+k))
		m.addMoments(w, c.moments, c.flows)
		return cmp.Or(err, w.Err())
	}); err != nil {
		return 0, err
	}
	m.flows, m.moments = m.flows[:0], m.newMoments()
	m.finish(func(w *mem.Workspace) {
		for _, c := range chunks {
			m.flows, rise = append(m.flows, c.flows...), rise+c.rise
			kernels.Axpby(&w.Team, m.moments.Data, 1, m.moments.Data, 1, c.moments.Data)
		}
		m.tangent = m.tangentAt(w, m.moments)
	})
	return rise, nil
}

// random returns the generator of one task of this pass, which no other shares.
func (m *matcher) random(task int) *rand.Rand {
	return rand.New(rand.NewPCG(m.config.Search.Seed, uint64(m.passes)<<32|uint64(task)))
}

func (m *matcher) improve(w *mem.Workspace, s *blockSolver, c *chunk, part []placed, size int, random *rand.Rand) error {
	if len(part) > size {
		first, second := cut(part, random)
		if err := m.improve(w, s, c, first, size, random); err != nil {
			return err
		}
		return m.improve(w, s, c, second, size, random)
	}
	if err := w.Err(); err != nil || len(part) == 0 {
		return err
	}
	flows, rise, err := s.solve(w, m, part, c.flows)
	c.flows, c.rise = flows, c.rise+rise
	return err
}

// place gives each flow a position between those of its ends, nearer to the side that has more nodes: between
// few nodes and many, the few would only tell the blocks to keep to one partner each.
func (m *matcher) place() error {
	var axes [2]mem.Matrix
	var offsets [2][directions]float64
	m.finish(func(w *mem.Workspace) {
		rank, random := len(m.chart.offsets[0]), m.random(0)
		blend := mem.TakeOperand[float64](w, directions, rank)
		for k := range directions {
			row := blend.Row(k)
			for i := range row {
				row[i] = random.NormFloat64()
			}
			mem.Rescale(&w.Team, row, 1/math.Sqrt(kernels.Dot(&w.Team, row, row)), row)
		}
		for side := range axes {
			axes[side].Resize(directions, m.sides[side].Vectors.Cols)
			if clear(axes[side].Data); rank > 0 {
				kernels.Gemm(&w.Team, false, false, 1, blend, m.chart.matrices[side], 0, axes[side])
				kernels.MatVec(&w.Team, offsets[side][:], blend, m.chart.offsets[side])
			}
		}
	})
	mem.Resize(len(m.flows), &m.placed)
	nearness := float64(m.sides[0].nodes()) / float64(m.sides[0].nodes()+m.sides[1].nodes())
	return m.each((len(m.flows)+chunkFlows-1)/chunkFlows, func(w *mem.Workspace, _ *worker, k int) error {
		for first, last := k*chunkFlows, min((k+1)*chunkFlows, len(m.flows)); first < last; first += flowsAtOnce {
			flows := m.flows[first:min(first+flowsAtOnce, last)]
			mark := w.Mark()
			rows, cols := m.project(w, flows, 0, axes[0]), m.project(w, flows, 1, axes[1])
			for i, f := range flows {
				p, share := &m.placed[first+i], nearness
				if p.Flow = f; f.Row == leftOut {
					share = 0
				} else if f.Col == leftOut {
					share = 1
				}
				row, col := (*[directions]float64)(rows.Row(i)), (*[directions]float64)(cols.Row(i))
				for d := range p.position {
					p.position[d] = float32(share*(row[d]-offsets[0][d]) + (1-share)*(col[d]-offsets[1][d]))
				}
			}
			w.Release(mark)
		}
		return w.Err()
	})
}

// cut splits flows across the direction in which a sample of them is widest, at a random place near its middle.
func cut(part []placed, random *rand.Rand) (first, second []placed) {
	if len(part) < 2 {
		return part, nil
	}
	var sample [cutSample]*placed
	for k := range sample {
		sample[k] = &part[random.IntN(len(part))]
	}
	widest, width := 0, float32(0)
	for d := range directions {
		var sum float32
		for k, p := range sample[1:] {
			sum += float32(math.Abs(float64(p.position[d] - sample[k].position[d])))
		}
		if sum > width {
			widest, width = d, sum
		}
	}
	var values [cutSample]float32
	for k, p := range sample {
		values[k] = p.position[widest]
	}
	slices.Sort(values[:])
	bound, low, high := values[cutSample/3+random.IntN(cutSample/3+1)], 0, len(part)-1
	for {
		for ; low <= high && part[low].position[widest] < bound; low++ {
		}
		for ; low <= high && !(part[high].position[widest] < bound); high-- {
		}
		if low >= high {
			break
		}
		part[low], part[high] = part[high], part[low]
	}
	if low < len(part)/leastCutShare { // many are in one place
		low = len(part) / 2
	}
	low = min(max(low, 1), len(part)-1)
	return part[:low], part[low:]
}
